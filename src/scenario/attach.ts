import { z } from 'zod'
import type { Attach, Attached } from '../model/attach.ts'
import { addressText, consistencies, saslMechanisms } from '../model/endpoint.ts'
import { matchSpelling } from '../model/spelling.ts'

// No message here repeats what the user wrote, which may be a password in the wrong place.

const MOST_ADDRESSES = 100
const ADDRESS = /^(?:(\w+):\/\/)?(?:\[([\da-f:.]+)\]|([\w.-]+))(?::(\d{1,5}))?\/?$/i
const SECURE_SCHEME = /^\s*(https|ssl|sasl_ssl):/i
const FROM_ENVIRONMENT = 'Put the password in an environment variable, and give its name as passwordEnv.'

type Context = z.core.$RefinementCtx
type Written = Omit<Attached, 'address'> & { address: string | string[] }

const choice = <T extends string>(choices: readonly [T, ...T[]]): z.ZodType<T> =>
  z.preprocess((value) => (typeof value === 'string' && matchSpelling(value, choices)) || value, z.enum(choices))

const text = (pattern: RegExp, rule: string): z.ZodOptional<z.ZodString> => z.string().regex(pattern, rule).optional()

const address = z
  .union([z.string(), z.array(z.string()).min(1).max(MOST_ADDRESSES)], 'give host:port, or a list of them.')
  .describe('host:port, or a list of them')

const security = {
  tls: z.boolean().optional().describe("Encrypts, and trusts the system's authorities unless there is a caFile"),
  caFile: z.string().min(1).optional().describe('The certificates to trust, in PEM. It turns tls on'),
  user: z.string().min(1).optional(),
  passwordEnv: text(
    /^[A-Z_][A-Z\d_]*$/,
    'this is the name of an environment variable, in capitals and with no $, such as KAFKA_PASSWORD.',
  ).describe('The environment variable that holds the password'),
  password: z.never(`a password is never written in a file. ${FROM_ENVIRONMENT}`).optional(),
}

function refuse(context: Context, key: string, message: string): void {
  context.addIssue({ code: 'custom', path: [key], message, input: '' })
}

function readAddress(written: string, usualPort: number, key: string, context: Context): string {
  const [, scheme = '', ipv6, name, port] = ADDRESS.exec(written.trim()) ?? []
  const host = (ipv6 ?? name ?? '').toLowerCase()
  const number = Number(port ?? { http: 80, https: 443 }[scheme.toLowerCase()] ?? usualPort)
  if (written.includes('@')) refuse(context, key, `an address holds no user or password. ${FROM_ENVIRONMENT}`)
  else if (!host) refuse(context, key, `write it as host:port, such as db1.example.org:${usualPort}.`)
  else if (number < 1 || number > 65_535) refuse(context, key, 'a port is from 1 to 65535.')
  return addressText({ host, port: number })
}

function read({ address, overlord, ...rest }: Written, usualPort: number, context: Context): Attached {
  const { tls, caFile, user, passwordEnv, sasl } = rest
  const texts = [address].flat().flatMap((list) => list.trim().replace(/,$/, '').split(','))
  const all = [...texts, overlord ?? '']
  const needsTls = caFile !== undefined || all.some((one) => SECURE_SCHEME.test(one))
  if (needsTls && tls === false) refuse(context, 'tls', 'it is off, but the address or the caFile asks for TLS.')
  if ((tls || needsTls) && all.some((one) => /^\s*(http|plaintext|sasl_plaintext):/i.test(one)))
    refuse(context, 'address', 'its scheme has no TLS, but another key or address asks for TLS.')
  if (user && !passwordEnv) refuse(context, 'user', `a user needs a password. ${FROM_ENVIRONMENT}`)
  if (!user && (passwordEnv || sasl)) refuse(context, 'user', 'is missing.')
  return {
    address: texts.map((one) => readAddress(one, usualPort, 'address', context)),
    ...rest,
    ...(needsTls && { tls: true }),
    ...(overlord && { overlord: readAddress(overlord, 8081, 'overlord', context) }),
  }
}

/** An address alone, or a map that has one. */
function service(usualPort: number, shape: z.ZodRawShape): z.ZodType<Attached> {
  const map = z.strictObject({ address, ...shape })
  const spelt = (value: unknown): unknown =>
    typeof value === 'string' || Array.isArray(value) ? { address: value } : value
  return z.preprocess(spelt, map).transform((written, context) => read(written as Written, usualPort, context))
}

export const attachedKafkaSchema = service(9092, {
  ...security,
  sasl: choice(saslMechanisms).optional().describe('PLAIN if there is a user and no mechanism'),
  topicPrefix: text(/^[a-zA-Z\d][\w.-]{0,99}$/, 'it has up to 100 letters, digits, dots, hyphens and underscores.'),
})

export const attachedCassandraSchema = service(9042, {
  ...security,
  keyspace: text(/^\w{1,48}$/, 'it has up to 48 letters, digits and underscores.').describe('One that exists'),
  dataCenter: z.string().min(1).optional().describe("The first node's by default"),
  consistency: choice(consistencies).optional().describe('Of writes and reads. LOCAL_QUORUM by default'),
})

export const attachedHbaseSchema = service(2181, {
  znode: text(/^(\/[\w.-]+)+$/, 'it is a path in ZooKeeper, such as /hbase.'),
  namespace: text(/^\w+$/, 'it has letters, digits and underscores.').describe('One that exists'),
})

export const attachedDruidSchema = service(8888, {
  ...security,
  overlord: z
    .string()
    .min(1)
    .optional()
    .describe('Where the address is a broker, or a router with no management proxy'),
}).refine(({ address }) => address.length === 1, 'give one address: a router, or a load balancer before several.')

const attachedStormSchema = service(6627, {})

export const attachSchema: z.ZodType<Attach> = z
  .strictObject({
    kafka: attachedKafkaSchema.optional(),
    cassandra: attachedCassandraSchema.optional(),
    hbase: attachedHbaseSchema.optional(),
    druid: attachedDruidSchema.optional(),
    storm: attachedStormSchema.optional(),
  })
  .describe('Your own clusters. The other services are started as usual')
