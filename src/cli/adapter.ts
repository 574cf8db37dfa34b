import { dirname, parse } from 'node:path'
import { type AdapterConfig, checkAdapterConfig } from '../flow/adapter-config.ts'
import { TOKEN_VARIABLE } from '../flow/coordinator-contract.ts'
import { deploy } from '../flow/deploy.ts'
import { readText } from '../flow/document.ts'
import { fetchConfig } from '../flow/fetch-config.ts'
import { runAdapter } from '../flow/run-adapter.ts'
import { identifier } from '../flow/values.ts'
import type { AdapterEvent } from '../model/adapter-status.ts'
import { InputError } from '../model/errors.ts'
import { exitCodes } from './exit-codes.ts'
import { interruptibly } from './interrupt.ts'

export interface AdapterFlags {
  coordinator?: string
  id?: string
  member?: string
  toEnd?: boolean
}

export function adapter(file: string | undefined, flags: AdapterFlags): Promise<void> {
  return interruptibly(async (signal) => {
    const config = await configOf(file, flags, signal)
    // The token lets its holder run any command, and the program inherits this environment.
    delete process.env[TOKEN_VARIABLE]
    const id = checkedName('id', flags.id ?? config.id ?? parse(file ?? '').name)
    const member = flags.member === undefined ? undefined : checkedName('member', flags.member)
    const plan = await deploy(
      config,
      { id, member, toEnd: flags.toEnd ?? false, directory: dirname(file ?? '.') },
      signal,
    )
    const ending = await runAdapter(plan, {
      signal,
      onEvent: (event) => show(id, event),
      onStderr: (bytes) => process.stderr.write(bytes),
    })
    if (ending === 'stopped') process.exitCode = exitCodes.interrupted
  })
}

async function configOf(file: string | undefined, flags: AdapterFlags, signal: AbortSignal): Promise<AdapterConfig> {
  const { coordinator, id } = flags
  if (file !== undefined && coordinator === undefined) return checkAdapterConfig(await readText(file), file)
  if (file === undefined && coordinator !== undefined && id !== undefined)
    return checkAdapterConfig(await fetchConfig(coordinator, checkedName('id', id), signal), id)
  throw new InputError('Give either a configuration file, or --coordinator and --id.')
}

function checkedName(flag: string, name: string): string {
  const { error } = identifier.safeParse(name)
  if (error) throw new InputError(`"${name}" cannot be the --${flag}: ${error.issues[0]?.message}`)
  return name
}

function show(id: string, event: AdapterEvent): void {
  if (event.kind === 'warning') console.error(`${id}: ${event.message}`)
  // A failure's reason is the command's last message.
  else console.error(`${id}: ${event.state}${event.reason && event.state !== 'failed' ? `. ${event.reason}` : ''}`)
}
