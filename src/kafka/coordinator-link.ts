import { Connection, ResponseError } from '@platformatic/kafka'
import { findCoordinatorV4 } from '@platformatic/kafka/apis'
import { type Address, addressesOf, type Endpoint } from '../model/endpoint.ts'
import { connectTo } from './connect.ts'
import { connectionOptions } from './connection-options.ts'

const GROUP_KEY = 0
const MOVED = ['NOT_COORDINATOR', 'COORDINATOR_NOT_AVAILABLE']

/** The broker's refusal of a request about a group. */
export class GroupRefusal extends Error {
  readonly id: string
  readonly isRetriable: boolean
  /** The id that the broker wants a new member to use. */
  readonly memberId: string

  constructor({ errors: [first] }: ResponseError) {
    super(`${first.message} (${first.apiId})`)
    this.id = first.apiId
    this.isRetriable = first.canRetry
    this.memberId = first.memberId ?? ''
  }
}

/** A connection to a group's coordinator, which is found again when it fails or moves. */
export class CoordinatorLink implements Disposable {
  private readonly connections = new Set<Connection>()
  private current: Promise<Connection> | undefined
  private turn = 0
  private isClosed = false

  constructor(
    private readonly broker: Endpoint,
    private readonly group: string,
  ) {}

  /** One attempt. */
  async ask<T>(request: (connection: Connection) => Promise<T>): Promise<T> {
    this.current ??= this.find()
    const asked = this.current
    try {
      return await request(await asked)
    } catch (thrown) {
      const error = thrown instanceof ResponseError ? new GroupRefusal(thrown) : thrown
      const isSound = error instanceof GroupRefusal && !MOVED.includes(error.id) && (await asked.catch(() => false))
      if (!isSound && this.current === asked) this.disconnect()
      throw error
    }
  }

  [Symbol.dispose](): void {
    this.isClosed = true
    this.disconnect()
  }

  private disconnect(): void {
    this.current = undefined
    for (const connection of this.connections) connection.socket?.destroy()
    this.connections.clear()
  }

  private async find(): Promise<Connection> {
    const addresses = addressesOf(this.broker)
    const any = await this.connect(addresses[this.turn++ % addresses.length] as Address)
    const { coordinators } = await findCoordinatorV4.api.async(any, GROUP_KEY, [this.group])
    any.socket.destroy()
    return this.connect(coordinators[0] as Address)
  }

  private async connect({ host, port }: Address): Promise<Connection> {
    if (this.isClosed) throw new Error('The Kafka client is closed.')
    const connection = new Connection('kappabench-adapter', connectionOptions({ ...this.broker, host }))
    // Requests report their own failures.
    connection.on('error', () => {})
    this.connections.add(connection)
    await connectTo(connection, { host, port })
    return connection
  }
}
