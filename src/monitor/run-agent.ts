import { reachClusters } from '../flow/clusters.ts'
import type { Endpoint } from '../model/endpoint.ts'
import { InputError } from '../model/errors.ts'
import { Agent } from './agent.ts'
import { openEventSender } from './event-sender.ts'
import type { MonitorConfig } from './monitor-file.ts'
import { claimFolder } from './positions.ts'
import type { MonitorWatch } from './run-monitor.ts'

/** Sends this host's events to the user's Kafka, where a monitor elsewhere takes them up. */
export async function runAgent(config: MonitorConfig, watch: Omit<MonitorWatch, 'onStatus'>): Promise<never> {
  const { signal, onActivity, warn } = watch
  if (!config.kafka) throw new InputError("An agent needs the monitor's Kafka, as in kafka: kafka1.example.org:9092.")
  await using _claim = await claimFolder(config.archive)
  using agent = await Agent.open(config, warn)
  const { kafka } = await reachClusters(config, [], config.directory, signal)
  await using sender = await openEventSender(kafka as Endpoint, config.topic, signal)
  onActivity(`Sending the events of ${config.host} to ${config.topic}. Ctrl-C stops.`)
  await agent.run({ send: sender.send, secure: async () => {} }, signal)
  throw signal.reason
}
