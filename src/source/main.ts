import { DEFAULT_BATCH_BYTES, Producer } from '../kafka/producer.ts'
import { encodeRecords } from '../kafka/record-encoder.ts'
import { BATCHES_REMEMBERED } from '../kafka/send-window.ts'
import { TICK_MS } from '../model/tick.ts'
import { serveControl } from '../runtimes/control-channel.ts'
import { bufferBytesFor, sendLoad } from './send-load.ts'
import type { Source, SourceOptions } from './source.ts'

let producer: Producer | undefined

serveControl<Source>({
  async open(options: SourceOptions): Promise<Record<string, string>> {
    const batchBytes = options.batchBytes ?? DEFAULT_BATCH_BYTES
    producer = await Producer.open({ ...options, batchBytes })
    const canary = encodeRecords([Buffer.from(options.canary, 'base64')])
    for (let partition = 0; partition < options.partitions; partition++) producer.append(partition, canary)
    await producer.deliver()
    return {
      acks: options.acks,
      'enable.idempotence': String(options.acks === 'all'),
      'compression.type': options.compression,
      'batch.size': String(batchBytes),
      'linger.ms': String(TICK_MS),
      'buffer.memory': String(bufferBytesFor(options.rate)),
      'max.in.flight.requests.per.connection': String(BATCHES_REMEMBERED),
    }
  },

  async send({ input, load }: Parameters<Source['send']>[0]): ReturnType<Source['send']> {
    if (!producer) throw new Error('it is not open')
    return sendLoad(producer, input, load)
  },

  progress: async () => producer?.acknowledgedRecords ?? 0,

  async close(): Promise<void> {
    await producer?.[Symbol.asyncDispose]()
    producer = undefined
  },
})
