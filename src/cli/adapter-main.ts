#!/usr/bin/env node
// The entry of the one-file adapter, which scripts/bundle-adapter.mjs builds.
import { Command } from 'commander'
import { describeAdapterCommand } from './adapter-command.ts'
import { execute } from './execute.ts'

const program = new Command('kappabench-adapter').exitOverride()
describeAdapterCommand(program)
await execute(program)
