import { connect } from 'node:net'
import { type Address, addressesOf, type Endpoint } from '../../model/endpoint.ts'
import { messageOf } from '../../model/errors.ts'
import { retry, sleep } from '../../model/time.ts'

// Three calls in Thrift's framed binary protocol, so that checking and cleaning need no JVM.

const CALL_TIMEOUT_MS = 8000
/** Twice what a supervisor takes by default: 3 s to notice, and 3 s before it kills a worker. */
const WORKERS_LINGER_MS = 12_000
const MOST_ANSWER_BYTES = 2 ** 20
const CALL = 0x8001_0001
const REPLY = 0x8001_0002
const types = { i32: 8, string: 11, struct: 12 }
const STOP = Buffer.of(0)

function int32(value: number): Buffer {
  const bytes = Buffer.alloc(4)
  bytes.writeUInt32BE(value)
  return bytes
}

const sized = (bytes: Buffer): Buffer => Buffer.concat([int32(bytes.length), bytes])
const field = (type: keyof typeof types, id: number, ...value: Buffer[]): Buffer =>
  Buffer.concat([Buffer.of(types[type], 0, id), ...value])
const nameField = (name: string): Buffer => field('string', 1, sized(Buffer.from(name)))

/** Gives the fields of the result. Field 0 is the value, and any other is an exception. */
async function call(address: Address, method: string, ...fields: Buffer[]): Promise<Buffer> {
  const header = Buffer.concat([int32(CALL), sized(Buffer.from(method)), int32(0)])
  const socket = connect({ ...address, signal: AbortSignal.timeout(CALL_TIMEOUT_MS) })
  socket.write(sized(Buffer.concat([header, ...fields, STOP])))
  let answer = Buffer.alloc(0)
  for await (const piece of socket) {
    answer = Buffer.concat([answer, piece])
    if (answer.length < 8) continue
    if (answer.readUInt32BE() > MOST_ANSWER_BYTES) break
    if (answer.length < 4 + answer.readUInt32BE()) continue
    if (answer.readUInt32BE(4) !== REPLY) throw new Error(`Nimbus refused ${method}`)
    return answer.subarray(4 + header.length)
  }
  throw new Error('it did not answer as a Nimbus with no TLS or Kerberos does')
}

function callAny(nimbus: Endpoint, method: string, ...fields: Buffer[]): Promise<Buffer> {
  const calls = addressesOf(nimbus).map(async (address) => {
    const result = await call(address, method, ...fields)
    if (result.length > 1 && result.readInt16BE(1) !== 0) throw new Error(`Nimbus refused ${method}`)
    return result
  })
  return Promise.any(calls).catch(({ errors: [error] }: AggregateError) => {
    throw new Error(error.name === 'AbortError' ? 'Nimbus did not answer' : messageOf(error))
  })
}

/** Storm takes no dot in a topology's name. */
export const topologyNameOf = (group: string): string => group.replaceAll('.', '_')

export async function checkNimbus(nimbus: Endpoint): Promise<void> {
  await callAny(nimbus, 'getLeader')
}

/** Resolves once the topology and its workers are gone, which they may be already. */
export async function killTopology(nimbus: Endpoint, name: string, signal: AbortSignal): Promise<void> {
  const atOnce = field('struct', 2, field('i32', 1, int32(0)), STOP)
  const isGone = async (): Promise<boolean> =>
    (await callAny(nimbus, 'isTopologyNameAllowed', nameField(name)))[3] === 1
  if (await isGone()) return
  const kill = async (): Promise<void> => {
    if (await isGone()) return
    await callAny(nimbus, 'killTopologyWithOpts', nameField(name), atOnce)
    throw new Error('it is still there')
  }
  await retry(kill, { ms: 60_000, pauseMs: 500, failure: `Nimbus did not remove the topology ${name}`, signal })
  // Until they end, their producers would bring a deleted topic back on a cluster that creates topics on demand.
  await sleep(WORKERS_LINGER_MS, signal)
}
