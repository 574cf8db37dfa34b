import type { EventEmitter } from 'node:events'
import { createRequire } from 'node:module'
import type { Socket } from 'node:net'

// hbase-rpc-client has no types. These describe the parts of it that are used.

export interface Bytes {
  toBuffer(): Buffer
}

interface MessageType<Decoded> {
  new (fields: object): Bytes
  decode(bytes: Buffer): Decoded
}

export interface Cell {
  row: Bytes
  qualifier: Bytes
  value: Bytes
}

/** The failure of a whole call. */
export interface CallException {
  exceptionClassName: string
  stackTrace: string
}

/** The failure of one region or one row within a call that succeeded. */
export interface ActionException {
  name: string
  value: Bytes
}

export interface RegionResponses {
  Scan: { results: { cell: Cell[] }[]; moreResultsInRegion: boolean }
  Multi: {
    regionActionResult: {
      exception: ActionException | null
      resultOrException: { exception: ActionException | null }[]
    }[]
  }
}

export type CallFailure = CallException | Error | 'timedout'

export interface PackageConnection extends EventEmitter {
  socket: Socket
  /** Of the next call. */
  callId: number
  calls: Record<number, { complete(failure: Error): void }>
  rpc: {
    [Method in keyof RegionResponses]: (
      request: object,
      done: (failure: CallFailure | null, response: RegionResponses[Method]) => void,
    ) => void
  }
}

interface Put {
  add(family: string, qualifier: Buffer, value: Buffer): void
  getFields(): object
}

// The package has its own old protobufjs, which only its own folder resolves.
const fromPackage = createRequire(createRequire(import.meta.url).resolve('hbase-rpc-client'))

// This comes first, since loading it chooses how every later message names its fields.
export const Put: new (row: Buffer) => Put = fromPackage('./index.js').Put
export const Connection: new (options: object) => PackageConnection = fromPackage('./lib/connection.js')
export const FrameReader: new (socket: Socket) => EventEmitter = fromPackage('./lib/data-input-stream.js')
export const FrameWriter: new (
  socket: Socket,
) => {
  write(bytes: Buffer): void
  writeInt(value: number): void
  writeDelimitedBuffers(...messages: Buffer[]): void
} = fromPackage('./lib/output-buffer.js').DataOutputStream

const protobuf = fromPackage('protobufjs')
const protoFile = (name: string): string => fromPackage.resolve(`./proto/${name}.proto`)
const messagesOf = <Types>(name: string): Types => protobuf.loadProtoFile(protoFile(name)).build()

/** The package's scan response is older than the field that tells a page cut short from the end of a region. */
export const ScanPage: MessageType<RegionResponses['Scan']> = protobuf
  .loadProto(
    'message ScanPage { repeated Result results = 5; optional bool more_results_in_region = 8; }',
    protobuf.loadProtoFile(protoFile('Client')),
  )
  .build('ScanPage')

export const envelopes = messagesOf<{
  ConnectionHeader: MessageType<unknown>
  RequestHeader: MessageType<unknown>
  ResponseHeader: MessageType<{ exception: CallException | null }>
}>('RPC')

export type MasterMethod = 'CreateTable' | 'DisableTable' | 'DeleteTable' | 'GetNamespaceDescriptor'

export const masterMessages = messagesOf<
  Record<`${MasterMethod}Request`, MessageType<unknown>> & {
    RegionInfo: MessageType<{ startKey: Bytes; endKey: Bytes; offline: boolean | null }>
  }
>('Master')

interface ZooKeeperClient {
  connect(): void
  close(): void
  getData(path: string, done: (error: { name: string } | null, data: Buffer) => void): void
}

export const zooKeeper: { createClient(addresses: string, options: object): ZooKeeperClient } = createRequire(
  fromPackage.resolve('zookeeper-watcher'),
)('node-zookeeper-client')

/** The nodes of the master and of hbase:meta both start with a server's name. */
export const decodeServerNode: (data: Buffer) => { server: { hostName: string; port: number } } | undefined =
  fromPackage('./lib/zk-protobuf.js').decodeMeta

export const USER = 'kappabench'
