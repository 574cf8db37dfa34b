import { once } from 'node:events'
import { existsSync, readdirSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { createServer } from 'node:http'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { kafkaServer } from '../../src/services/kafka/server.ts'
import { scratch } from '../support/scratch.ts'
import { never } from '../support/test-servers.ts'
import { NO_JAVA, openDocker } from './engine.ts'

test("Maven and javac run in a container, and follow the user's settings (runtime: docker)", async () => {
  const repository = join(homedir(), '.m2/repository')
  expect(existsSync(join(repository, 'org/apache/kafka')), 'Run node scripts/fetch-jars.mjs first').toBe(true)
  const mirror = createServer((request, response) =>
    readFile(join(repository, request.url)).then(
      (bytes) => response.end(bytes),
      () => response.writeHead(404).end(),
    ),
  ).listen(0, '127.0.0.1')
  await once(mirror, 'listening')
  const own = `<mirror><id>own</id><mirrorOf>*</mirrorOf><url>\${env.MIRROR}</url></mirror>`
  const settings = `<settings><mirrors>${own}</mirrors></settings>`
  const home = scratch({ '.m2/settings.xml': settings })
  const env = {
    HOME: home,
    KAPPABENCH_CACHE: join(home, 'cache'),
    MIRROR: `http://127.0.0.1:${mirror.address().port}`,
    ...NO_JAVA,
  }
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value)
  onTestFinished(() => {
    vi.unstubAllEnvs()
    mirror.close()
  })

  await using runtime = await openDocker({ java: true })
  const { lib, classPath } = await runtime.resolveJars(
    { ...kafkaServer.jars, sources: ['test/docker/Probe.java'] },
    never,
    () => {},
  )
  expect(readdirSync(lib)).toContain(`kafka-clients-${kafkaServer.version}.jar`)
  expect(readdirSync(classPath.split(':')[0])).toContain('Probe.class')
  expect(readdirSync(join(home, '.m2/repository/org/apache'))).toContain('kafka')
})
