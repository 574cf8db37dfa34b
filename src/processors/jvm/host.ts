import { declarations, type NativeValue } from '../../model/settings.ts'
import { ROWS_PER_WRITE, WRITES_IN_FLIGHT } from '../../model/sink.ts'
import { javaCommand, moduleFlags } from '../../services/jvm.ts'
import type { ServerContext, ServerDefinition } from '../../services/server.ts'

/** The Kafka consumer's properties that both engines start from. */
export const consumerDefaults = {
  'max.partition.fetch.bytes': 2 ** 20,
  // Kafka's default is below the largest kafkaBuffer.
  'fetch.max.bytes': declarations.kafkaBuffer.form.most,
  // A consumer has one fetch at a broker, so a partition that it resumes waits behind a fetch of idle ones.
  'fetch.max.wait.ms': 25,
  // Left to the kernel, the socket's buffer grows past Kafka's 64 kB.
  'receive.buffer.bytes': -1,
}

export interface EngineHost {
  /** The JVM's own flags, then the main class and its arguments. */
  command: readonly string[]
  files: Readonly<Record<string, string>>
  /** The engine's settings that a job's own, and then its native ones, override. */
  jobDefaults: Readonly<Record<string, NativeValue>>
}

export function defineEngineHost(context: ServerContext, engine: EngineHost): ServerDefinition {
  const java = javaCommand(context)
  const batching = { rowsPerWrite: ROWS_PER_WRITE, writesInFlight: WRITES_IN_FLIGHT }
  return {
    endpoint: { host: context.host, port: context.ports[0] ?? 0 },
    settings: batching,
    controlled: true,
    files: { ...engine.files, 'setup.json': JSON.stringify({ ...batching, jobDefaults: engine.jobDefaults }) },
    command: [
      ...java,
      // The heap starts at its full size, so that no trial pays for growing it.
      ...java.filter((flag) => flag.startsWith('-Xmx')).map((flag) => flag.replace('-Xmx', '-Xms')),
      // G1's concurrent threads and write barriers would take time from the few cores that a pipeline shares.
      ...(context.jit === 'quick' ? [] : ['-XX:+UseParallelGC']),
      // Loading the engine's classes would otherwise cause several full collections.
      '-XX:MetaspaceSize=256m',
      // HBase's client takes slower paths without these.
      ...moduleFlags('opens', 'java.base', ['java.nio', 'sun.nio.ch']),
      ...engine.command,
    ],
  }
}
