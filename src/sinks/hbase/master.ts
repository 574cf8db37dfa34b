import { connect } from 'node:net'
import type { Endpoint } from '../../model/endpoint.ts'
import { within } from '../../model/time.ts'
import { locate } from './locate.ts'
import { envelopes, FrameReader, FrameWriter, type MasterMethod, masterMessages, USER } from './protocol.ts'
import { Refusal } from './refusal.ts'

// The protocol's name, its version, and the code for no authentication.
const PREAMBLE = Buffer.from('HBas\x00P')
const CALL_TIMEOUT_MS = 60_000

/** One call on a connection of its own. The package has the master's messages, and connects only to region servers. */
export async function callMaster(
  endpoint: Endpoint,
  methodName: MasterMethod,
  request: object,
  signal: AbortSignal,
): Promise<void> {
  const { ConnectionHeader, RequestHeader, ResponseHeader } = envelopes
  const socket = connect({ ...(await locate(endpoint, 'master')), noDelay: true })
  try {
    const answer = new Promise<[header: Buffer]>((resolve, reject) => {
      new FrameReader(socket).once('messages', resolve)
      socket.on('error', reject).on('end', () => reject(new Error("HBase's master hung up")))
    })
    const writer = new FrameWriter(socket)
    const greeting = new ConnectionHeader({
      serviceName: 'MasterService',
      userInfo: { effectiveUser: USER },
    }).toBuffer()
    writer.write(PREAMBLE)
    writer.writeInt(greeting.length)
    writer.write(greeting)
    writer.writeDelimitedBuffers(
      new RequestHeader({ callId: 1, methodName, requestParam: true }).toBuffer(),
      new masterMessages[`${methodName}Request`](request).toBuffer(),
    )
    const failure = `HBase's master did not answer ${methodName}`
    const [header] = await within(answer, { ms: CALL_TIMEOUT_MS, failure, signal })
    const { exception } = ResponseHeader.decode(header)
    if (exception) throw new Refusal(exception.exceptionClassName, exception.stackTrace)
  } finally {
    socket.destroy()
  }
}
