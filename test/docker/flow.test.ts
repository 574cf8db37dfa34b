import { chmodSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { addressText } from '../../src/model/endpoint.ts'
import { kafkaServer } from '../../src/services/kafka/server.ts'
import { start, startProgram } from '../support/command.ts'
import { bundleInto, checkoutFile, eventually, numbers, openTopic, valuesIn } from '../support/flow-commands.ts'
import { scratch } from '../support/scratch.ts'
import { freshName, openTestServers } from '../support/test-servers.ts'
import { containersOf, docker, inspect } from './engine.ts'

test("the adapter's image runs a program on a broker, and stops gracefully as a container's first process", async () => {
  const folder = scratch()
  await bundleInto(folder)
  const image = freshName('kappabench-adapter')
  const base = process.env.KAPPABENCH_BASE_IMAGE
  const baseArgument = base ? ['--build-arg', `BASE_IMAGE=${base}`] : []
  docker('build', '--quiet', ...baseArgument, '-f', checkoutFile('docker/adapter.Dockerfile'), '-t', image, folder)
  onTestFinished(() => void docker('rmi', '--force', image))
  const servers = await openTestServers()
  onTestFinished(() => servers.close())
  const { endpoint: broker } = await servers.start(kafkaServer)
  const input = await openTopic(broker)
  await input.send(numbers(100))
  const config = {
    kafka: addressText(broker),
    command: ['cat'],
    progress: 'chunk',
    inputs: input.topic,
    outputs: 'out',
  }
  writeFileSync(join(folder, 'adapter.yaml'), JSON.stringify(config))
  chmodSync(folder, 0o755)

  const container = docker('create', '--network', 'host', '--volume', `${folder}:/work:ro`, image)
  onTestFinished(() => void docker('rm', '--force', container))
  const run = startProgram(['docker', 'start', '--attach', container])
  await run.printed('adapter: running')
  await eventually(() => valuesIn(broker, 'out')).toEqual(numbers(100))
  // Each run of the program leaves an orphan to the first process, which must reap it.
  const { Pid } = inspect([container])[0].State
  await eventually(() => readFileSync(`/proc/${Pid}/task/${Pid}/children`, 'utf8').trim().split(' ')).toHaveLength(1)
  docker('stop', container)
  expect(await run.ended).toMatchObject({ code: 130, stderr: expect.stringContaining('adapter: stopped') })
})

test("a flow runs its steps in containers that see the flow's folder, and leaves none", async () => {
  const flow = {
    runtime: 'docker',
    source: { file: 'in.txt', topic: 'in' },
    steps: {
      double: { command: ['awk', '-f', 'double.awk'], progress: 'chunk', inputs: 'in', outputs: 'doubled' },
      where: { command: ['sh', '-c', 'cat; ls /.dockerenv'], inputs: 'doubled', outputs: 'out' },
    },
    results: 'out',
  }
  const cwd = scratch({ 'f.json': JSON.stringify(flow), 'in.txt': '1\n2\n', 'double.awk': '{ print 2 * $1 }' })
  const run = start(cwd, ['flow', 'f.json'])
  const { code, stdout, stderr } = await run.ended
  expect([code, stdout], stderr).toEqual([0, '2\n4\n/.dockerenv\n'])
  expect(containersOf(run.child.pid)).toEqual([])
})
