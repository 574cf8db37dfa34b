import { readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { describe, expect, test } from 'vitest'
import { javaClientProperties } from '../../../src/kafka/java-client-properties.ts'
import { defaultSettings } from '../../../src/model/settings.ts'
import { attachSchema } from '../../../src/scenario/attach.ts'
import { clusterSkipReason } from '../../../src/scenario/attach-refusal.ts'
import { loadScenario } from '../../../src/scenario/load-scenario.ts'
import { attachedEndpoint } from '../../../src/services/attached-endpoint.ts'
import { scratch } from '../../support/scratch.ts'
import { makeCertificates } from '../../support/secured-servers.ts'

async function load(text, overrides = []) {
  const directory = scratch({ 's.yaml': text })
  return { directory, ...(await loadScenario(join(directory, 's.yaml'), overrides)).scenario }
}
const refusal = (text, overrides = []) =>
  load(text, overrides).then(
    () => 'accepted',
    (error) => error.message,
  )

describe('attach in a scenario', () => {
  test.each([
    ['kafka: a', ['a:9092']],
    ['kafka: "A:1, b:2,"', ['a:1', 'b:2']],
    ['kafka: [a:1, "[::1]:2"]', ['a:1', '[::1]:2']],
    ['Kafka: { Address: "PLAINTEXT://a:1" }', ['a:1']],
    ['cassandra: a', ['a:9042']],
    ['hbase: "a,b:2182"', ['a:2181', 'b:2182']],
    ['druid: https://a/', ['a:443']],
    ['druid: a', ['a:8888']],
  ])('%s gives the addresses %j', async (line, address) => {
    expect(Object.values((await load(`attach:\n  ${line}\n`)).attach)).toMatchObject([{ address }])
  })

  test("a caFile starts from the scenario's folder, and what was read can be read again", async () => {
    const kafka = '{ address: a, ca_file: ca.pem, user: u, passwordEnv: P, sasl: scram_sha_256 }'
    const { attach, directory } = await load(`attach: { kafka: ${kafka} }`)
    expect(attach.kafka).toMatchObject({ tls: true, sasl: 'SCRAM-SHA-256' })
    expect(resolve(attach.kafka.caFile)).toBe(join(directory, 'ca.pem'))
    expect(attachSchema.parse(JSON.parse(JSON.stringify(attach)))).toEqual(attach)
  })

  test.each([
    ['attach: { kafka: { address: a, user: u, password: hunter2 } }', []],
    ['attach: { cassandra: { address: a, user: u, Password: hunter2 } }', []],
    ['attach: { kafka: { address: a, user: u, passwordEnv: hunter2 } }', []],
    ['attach: { druid: "https://u:hunter2@a" }', []],
    ['attach: { kafka: { address: a } }', ['attach.kafka.password=hunter2']],
    ['attach: {}', ['attach.kafka={ address: a, password: hunter2 }']],
  ])('a password in %s %j is refused, and not repeated', async (text, overrides) => {
    const message = await refusal(text, overrides)
    expect(message).toContain('environment variable')
    expect(message).not.toContain('hunter2')
  })

  test.each([
    ['attach: { kafka: { address: a, user: u } }', 'a user needs a password'],
    ['attach: { kafka: { address: a, sasl: plain } }', 'attach.kafka.user: is missing'],
    ['attach: { kafka: "a:70000" }', 'a port is from 1 to 65535'],
    ['attach: { druid: { address: "http://a", tls: true } }', 'its scheme has no TLS'],
    ['attach: { druid: { address: "https://a", overlord: "http://b" } }', 'its scheme has no TLS'],
    ['attach: { druid: "a, b" }', 'one address'],
    ['attach: { hbase: { address: a, tls: true } }', 'unknown key "tls"'],
    ['attach: { kafka: a }\nbrokers: [1, 3]', 'brokers cannot be applied to an attached Kafka'],
    ['attach: { kafka: a }\nbrokerMemory: 2GB', 'brokerMemory cannot be applied'],
    ['attach: { kafka: a }\nnative.kafka.num.io.threads: 2', 'native.kafka.num.io.threads cannot be applied'],
    ['attach: { cassandra: a }\nnative.cassandra.concurrent_writes: 2', 'attached Cassandra'],
    ['attach: { kafka: a }\nfault: kill-broker', 'kill-broker would touch the attached Kafka'],
    ['attach: { kafka: a }\nsink: kafka\nfault: pause-sink', 'pause-sink would touch the attached Kafka'],
    ['attach: { storm: localhost }\nprocessor: storm\nfault: kill-processor', 'would touch the attached Storm'],
    ['attach: { druid: a }\nsink: druid', 'a Druid on another machine cannot reach a Kafka'],
    ['attach: { druid: a, kafka: 127.0.0.1 }\nsink: druid', 'a Druid on another machine cannot reach a Kafka'],
    ['attach: { storm: a, kafka: b }\nprocessor: storm', 'a Storm on another machine cannot reach a Cassandra'],
  ])('%j is refused with its place in the file', async (text, expected) => {
    const message = await refusal(text)
    expect(message).toContain(expected)
    expect(message).toMatch(/s\.yaml:1:\d+ /)
  })

  test.each([
    'attach: { kafka: a }\nfault: [kill-processor, pause-sink, flaky-sink]\nreplicationFactor: [2, 3]',
    'attach: { cassandra: a }\nfault: kill-broker\nbrokers: 3',
    'attach: { druid: localhost }\nsink: druid',
    'attach: { storm: a, kafka: b }\nprocessor: storm\nsink: druid',
    'attach: { druid: a }\nsink: hbase',
  ])('%j is accepted', async (text) => {
    expect(await refusal(text)).toBe('accepted')
  })

  test('more replicas than brokers skips a point, unless the cluster is attached', () => {
    const settings = { ...defaultSettings, replicationFactor: 3 }
    expect(clusterSkipReason(settings, {})).toContain('there is 1')
    expect(clusterSkipReason({ ...settings, brokers: 3 }, {})).toBeNull()
    expect(clusterSkipReason(settings, { kafka: { address: ['a:1'] } })).toBeNull()
  })
})

test('a CA file gives its certificates and never a private key, however it was saved', () => {
  const { ca, caFile } = makeCertificates(scratch())
  const key = readFileSync(caFile.replace('.pem', '.key'), 'utf8')
  const der = Buffer.from(ca.replace(/-.*-/g, ''), 'base64')
  const directory = scratch({ mixed: `\ufeff${key}${ca}`.replaceAll('\n', '\r\n'), der, key })
  const read = (name) => attachedEndpoint({ address: ['a:1'], tls: true, caFile: name }, directory).tls.ca
  expect([read('mixed'), read('der')]).toEqual([ca, ca])
  expect(() => read('key')).toThrow('holds no certificate')
  expect(() => read('missing')).toThrow('no such file')
})

test("a Java client's settings name the password's variable", () => {
  const login = { user: 'a"b', passwordEnv: 'SECRET' }
  expect(javaClientProperties({ host: 'a', port: 1, others: [{ host: '::1', port: 2 }], login })).toMatchObject({
    'bootstrap.servers': 'a:1,[::1]:2',
    'security.protocol': 'SASL_PLAINTEXT',
    'sasl.jaas.config': expect.stringMatching(
      /PlainLoginModule required username="a\\"b" password="\$\{env:SECRET}";$/,
    ),
  })
})
