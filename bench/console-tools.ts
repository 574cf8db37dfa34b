// Kafka's console tools as pieces of a shell script. They get the fetches and batches that the adapter uses.
import { DEFAULT_BATCH_BYTES } from '../dist/kafka/producer.js'
import { addressText, type Endpoint } from '../dist/model/endpoint.js'
import { jdkTool } from '../dist/runtimes/java-tools.js'

function tool(name: string, broker: Endpoint, topic: string, properties: string[]): string {
  return [
    `"$1" -Xms512m -Xmx512m -XX:+UseParallelGC -cp "$2" org.apache.kafka.tools.${name}`,
    `--bootstrap-server ${addressText(broker)} --topic ${topic}`,
    ...properties.map((property) => `--command-property ${property}`),
  ].join(' ')
}

export function consumerOf(broker: Endpoint, topic: string, group: string): string {
  return tool('consumer.ConsoleConsumer', broker, topic, [
    `group.id=${group}`,
    'auto.offset.reset=earliest',
    'max.poll.records=10000',
    'receive.buffer.bytes=-1',
  ])
}

export function producerOf(broker: Endpoint, topic: string): string {
  return tool('ConsoleProducer', broker, topic, [
    'acks=all',
    'enable.idempotence=true',
    `batch.size=${DEFAULT_BATCH_BYTES}`,
    'linger.ms=100',
    'buffer.memory=67108864',
    'send.buffer.bytes=-1',
  ])
}

export function shellWithTools(script: string, classPath: string): string[] {
  return ['sh', '-c', script, 'sh', jdkTool('java'), classPath]
}
