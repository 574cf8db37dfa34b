import type { Address } from '../../model/endpoint.ts'
import { DeadlineError } from '../../model/errors.ts'
import {
  type CallFailure,
  Connection,
  type PackageConnection,
  type RegionResponses,
  ScanPage,
  USER,
} from './protocol.ts'
import { Refusal } from './refusal.ts'

/**
 * The package's connection to one region server, on which every call ends. The package itself never answers a call
 * that waits for a refused connection, and leaves one on a lost connection to its timer.
 */
export class RegionConnection implements Disposable {
  private readonly connection: PackageConnection
  private readonly connected: Promise<void>
  private readonly name: string
  private loss: Error | undefined

  constructor(
    { host, port }: Address,
    private readonly timeoutMs: number,
  ) {
    this.name = `HBase's region server at ${host}:${port}`
    // With Nagle's algorithm on, every call would take 45 ms.
    this.connection = new Connection({ host, port, tcpNoDelay: true, callTimeout: timeoutMs, effectiveUser: USER })
    this.connected = new Promise((resolve) => this.connection.once('connect', resolve).once('close', resolve))
    this.connection.once('close', () => {
      this.loss = new Error(`The connection to ${this.name} was refused or lost`)
      for (const call of Object.values(this.connection.calls)) call.complete(this.loss)
    })
  }

  get isLost(): boolean {
    return this.loss !== undefined
  }

  async call<Method extends keyof RegionResponses>(method: Method, request: object): Promise<RegionResponses[Method]> {
    await this.connected
    if (this.loss) throw this.loss
    return new Promise((resolve, reject) => {
      const done = (failure: CallFailure | null, response: RegionResponses[Method]): void =>
        failure ? reject(this.errorFor(failure)) : resolve(response)
      const { callId, calls, rpc } = this.connection
      rpc[method](request, done)
      // The package's own callback would refuse a response of any class but its own.
      const call = calls[callId]
      if (call && method === 'Scan') Object.assign(call, { responseClass: ScanPage, cb: done })
    })
  }

  [Symbol.dispose](): void {
    this.connection.socket.destroy()
  }

  private errorFor(failure: CallFailure): Error {
    if (failure === 'timedout') return new DeadlineError(`${this.name} did not answer within ${this.timeoutMs} ms`)
    return failure instanceof Error ? failure : new Refusal(failure.exceptionClassName, failure.stackTrace)
  }
}
