import { Connection } from '@platformatic/kafka'
import { metadataV12 } from '@platformatic/kafka/apis'
import { type Address, addressesOf, addressText, type Endpoint } from '../model/endpoint.ts'
import { within } from '../model/time.ts'
import { connectTo } from './connect.ts'
import { connectionOptions } from './connection-options.ts'

/** How long a client goes on trying while nothing succeeds. */
export const GIVE_UP_MS = 120_000
export const RETRY_PAUSE_MS = 50

/** One topic's leaders, and a connection to each. */
export class TopicLinks implements AsyncDisposable {
  /** By partition. */
  leaders: Connection[] = []
  /** Kafka's id of the topic. One that is made again under the same name has another. */
  topicId: string | undefined
  private readonly connections = new Map<string, Connection>()
  /** Brokers to ask for the leaders. Each attempt takes the next, until one has answered. */
  private untried: Address[] = []
  private closed = false

  constructor(
    private readonly bootstrap: Endpoint,
    readonly topic: string,
  ) {}

  /** One attempt to find and reach every leader. */
  async refresh(): Promise<void> {
    if (this.untried.length === 0) this.untried = addressesOf(this.bootstrap)
    const asked = this.untried.shift() as Address
    const { brokers, topics } = await this.ask(await this.connect(asked), (connection) =>
      metadataV12.api.async(connection, [this.topic], false, false),
    )
    // A broker that is cut off from its cluster goes on naming old leaders, so it is asked last the next time.
    const isAsked = (broker: Address): number => Number(addressText(broker) === addressText(asked))
    this.untried = brokers.toSorted((a, b) => isAsked(a) - isAsked(b))
    const leaders: Connection[] = []
    for (const { partitionIndex, leaderId } of topics[0]?.partitions ?? []) {
      const leader = brokers.find(({ nodeId }) => nodeId === leaderId)
      if (!leader) throw new Error(`${this.topic}, partition ${partitionIndex}, has no leader`)
      leaders[partitionIndex] = await this.connect(leader)
    }
    this.leaders = leaders
    this.topicId = topics[0]?.topicId
  }

  /** Drops the connection if the request fails, since the library cannot read on after one that timed out. */
  async ask<T>(connection: Connection, request: (connection: Connection) => Promise<T>): Promise<T> {
    try {
      return await request(connection)
    } catch (error) {
      connection.socket.destroy()
      throw error
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.closed = true
    const connections = [...this.connections.values()]
    // With acks=0 the last requests may still be in the socket, so it gets a moment to empty.
    const emptied = Promise.all(connections.map((connection) => connection.close()))
    await within(emptied, { ms: 5000, failure: 'Kafka did not take the last requests' }).catch(() => {})
    for (const connection of connections) connection.socket?.destroy()
  }

  private async connect({ host, port }: Address): Promise<Connection> {
    if (this.closed) throw new Error('The Kafka client is closed.')
    const address = addressText({ host, port })
    const existing = this.connections.get(address)
    if (existing?.isConnected() && !existing.socket.destroyed) return existing
    const connection = new Connection('kappabench', {
      ...connectionOptions({ ...this.bootstrap, host }),
      handleBackPressure: true,
    })
    // Requests report their own failures.
    connection.on('error', () => {})
    this.connections.set(address, connection)
    await connectTo(connection, { host, port })
    return connection
  }
}
