import { type Attach, type AttachableName, attachableNames, isOnLoopback, isUsedBy, titles } from '../model/attach.ts'
import type { Scenario } from '../model/scenario.ts'
import {
  declarations,
  defaultSettings,
  nativeSettingsOf,
  type SettingName,
  type Settings,
  storesOf,
} from '../model/settings.ts'

export interface Refusal {
  path: string[]
  message: string
}

/** The settings that only starting a service can apply. */
const startSettings: Partial<Record<AttachableName, SettingName[]>> = {
  kafka: ['brokers', 'brokerMemory', 'brokerCpus'],
  storm: ['processorCpus'],
}

/** The defaults of a scenario. Those that would describe a broker of ours are null for an attached one. */
export function defaultsWith(attach: Attach): Settings {
  const unknown = attach.kafka ? (startSettings.kafka ?? []) : []
  return { ...defaultSettings, ...Object.fromEntries(unknown.map((name) => [declarations[name].key, null])) }
}

function inapplicable(service: AttachableName, settings: Settings): string | undefined {
  const isSet = (name: SettingName): boolean =>
    ![null, defaultSettings[declarations[name].key]].includes(settings[declarations[name].key])
  // Storm's native settings are a topology's, and go to Nimbus with it.
  const native = service === 'storm' ? [] : Object.keys(nativeSettingsOf(settings, service))
  const name = startSettings[service]?.find(isSet) ?? native.map((key) => `native.${service}.${key}`)[0]
  return name && `${name} cannot be applied to an attached ${titles[service]}. Remove it, or set it on the cluster.`
}

function harmful(service: AttachableName, settings: Settings): string | undefined {
  const { fault, processor } = settings
  const targets: Record<string, string[]> = {
    'kill-broker': ['kafka'],
    'kill-processor': [processor],
    'pause-sink': storesOf(settings),
  }
  if (!targets[fault]?.includes(service)) return undefined
  return `the fault ${fault} would touch the attached ${titles[service]}. It works only on a service that kappabench starts.`
}

function unreachable(service: AttachableName, settings: Settings, attach: Attach): string | undefined {
  const isLocal = (name: AttachableName): boolean => !attach[name] || isOnLoopback(attach[name])
  if (isLocal(service)) return undefined
  // For the druid sink, an engine writes only to Kafka.
  const stores = storesOf(settings).filter((kind) => kind !== 'druid')
  const needed: AttachableName[] = service === 'druid' ? ['kafka'] : service === 'storm' ? ['kafka', ...stores] : []
  const local = needed.find(isLocal)
  return (
    local &&
    `a ${titles[service]} on another machine cannot reach a ${titles[local]} on this one's loopback. ` +
      `Attach a ${titles[local]} at an address that both machines reach.`
  )
}

/** Why the scenario cannot run on its attached services, if it cannot. */
export function attachRefusal({ attach, points }: Pick<Scenario, 'attach' | 'points'>): Refusal | undefined {
  for (const service of attachableNames.filter((name) => attach[name])) {
    for (const { settings } of points.filter((point) => isUsedBy(service, point.settings))) {
      const reason =
        inapplicable(service, settings) ?? harmful(service, settings) ?? unreachable(service, settings, attach)
      if (reason) return { path: ['attach', service], message: `attach.${service}: ${reason}` }
    }
  }
  return undefined
}

/** Why a point cannot run on a cluster of ours. An attached one is asked. */
export function clusterSkipReason({ brokers, replicationFactor }: Settings, attach: Attach): string | null {
  if (attach.kafka || (replicationFactor ?? 1) <= brokers) return null
  return `A replication factor of ${replicationFactor} needs as many brokers, and there ${brokers === 1 ? 'is 1' : `are ${brokers}`}.`
}
