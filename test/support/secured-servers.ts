import { execFileSync } from 'node:child_process'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import cassandra from 'cassandra-driver'
import { retry } from '../../src/model/time.ts'
import { freePorts } from '../../src/runtimes/free-ports.ts'
import { cassandraServer } from '../../src/services/cassandra/server.ts'
import { kafkaServer } from '../../src/services/kafka/server.ts'

export const USER = 'bench'
export const PASSWORD_ENV = 'TEST_CLUSTER_PASSWORD'
export const PASSWORD = 'hush-7 f3a$&c9e1'
export const KEY_STORE_PASSWORD = 'key-store'
// Every process that a test starts inherits it.
process.env[PASSWORD_ENV] = PASSWORD

/** An authority of our own, and a certificate from it for 127.0.0.1 and localhost. */
export function makeCertificates(parent) {
  const directory = join(parent, 'certificates')
  mkdirSync(directory, { recursive: true })
  const openssl = (words) => execFileSync('openssl', words.split(' '), { cwd: directory, stdio: 'pipe' })
  const newKey = '-newkey rsa:2048 -nodes'
  writeFileSync(join(directory, 'names.cnf'), 'subjectAltName=IP:127.0.0.1,DNS:localhost\n')
  openssl(`req -x509 ${newKey} -days 2 -subj /CN=test-authority -keyout ca.key -out ca.pem`)
  openssl(`req ${newKey} -subj /CN=test-server -keyout server.key -out server.csr`)
  openssl('x509 -req -days 2 -in server.csr -CA ca.pem -CAkey ca.key -set_serial 1 -extfile names.cnf -out server.pem')
  openssl(
    `pkcs12 -export -name server -in server.pem -inkey server.key -passout pass:${KEY_STORE_PASSWORD} -out server.p12`,
  )
  const caFile = join(directory, 'ca.pem')
  return { caFile, ca: readFileSync(caFile, 'utf8'), keyStore: join(directory, 'server.p12') }
}

/**
 * `endpoint` takes SASL over TLS, with PLAIN or either SCRAM. `open` is a listener with neither, for a test's own looks.
 * `servers` comes from `openTestServers`.
 */
export async function startSecuredKafka(servers, { ca, keyStore }, native = {}) {
  const [port] = await freePorts(1)
  const module = (name) => `org.apache.kafka.common.security.${name}LoginModule required`
  const define = (context) => {
    const { settings } = kafkaServer.define(context)
    const secured = (listeners) => `${listeners},SASL_SSL://127.0.0.1:${port}`
    const definition = kafkaServer.define({
      ...context,
      native: {
        listeners: secured(settings.listeners),
        'advertised.listeners': secured(settings['advertised.listeners']),
        'listener.security.protocol.map': 'PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SASL_SSL:SASL_SSL',
        'sasl.enabled.mechanisms': 'PLAIN,SCRAM-SHA-256,SCRAM-SHA-512',
        'listener.name.sasl_ssl.plain.sasl.jaas.config': `${module('plain.Plain')} user_${USER}="${PASSWORD}";`,
        'listener.name.sasl_ssl.scram-sha-256.sasl.jaas.config': `${module('scram.Scram')};`,
        'listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config': `${module('scram.Scram')};`,
        'ssl.keystore.type': 'PKCS12',
        'ssl.keystore.location': keyStore,
        'ssl.keystore.password': KEY_STORE_PASSWORD,
        ...native,
      },
    })
    const users = [256, 512].flatMap((bits) => ['--add-scram', `SCRAM-SHA-${bits}=[name=${USER},password=${PASSWORD}]`])
    return { ...definition, prepare: [...definition.prepare, ...users] }
  }
  const started = await servers.start({ ...kafkaServer, name: 'secured-kafka', define })
  const login = { user: USER, passwordEnv: PASSWORD_ENV, mechanism: 'SCRAM-SHA-512' }
  return {
    ...started,
    open: started.endpoint,
    endpoint: { host: '127.0.0.1', port, attached: true, tls: { ca }, login },
  }
}

/** It takes only a password over TLS, and has the keyspace `Herd` in the data centre `datacenter1`. */
export async function startSecuredCassandra(servers, { ca, keyStore }) {
  const native = {
    authenticator: 'PasswordAuthenticator',
    client_encryption_options: {
      enabled: true,
      optional: false,
      keystore: keyStore,
      keystore_password: KEY_STORE_PASSWORD,
      store_type: 'PKCS12',
    },
  }
  // The usual check speaks no TLS. The first statement below waits instead.
  const secured = { ...cassandraServer, name: 'secured-cassandra', checkReady: undefined }
  const started = await servers.start(secured, { native })
  const { host, port } = started.endpoint
  /** Runs a statement as the superuser. */
  const cql = async (statement) => {
    const client = new cassandra.Client({
      contactPoints: [`${host}:${port}`],
      localDataCenter: 'datacenter1',
      isMetadataSyncEnabled: false,
      credentials: { username: 'cassandra', password: 'cassandra' },
      sslOptions: { ca, host },
    })
    return (await client.execute(statement).finally(() => client.shutdown())).rows
  }
  await retry(() => cql(`CREATE ROLE IF NOT EXISTS ${USER} WITH PASSWORD = '${PASSWORD}' AND LOGIN = true`), {
    ms: 120_000,
    pauseMs: 300,
    failure: 'Cassandra had no superuser',
  })
  await cql(`CREATE KEYSPACE "Herd" WITH replication = {'class': 'NetworkTopologyStrategy', 'datacenter1': 1}`)
  const login = { user: USER, passwordEnv: PASSWORD_ENV }
  const endpoint = { host, port, attached: true, tls: { ca }, login, keyspace: 'Herd', dataCenter: 'datacenter1' }
  return { ...started, endpoint, cql }
}
