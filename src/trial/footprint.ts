import { isUsedBy } from '../model/attach.ts'
import type { Endpoint } from '../model/endpoint.ts'
import { loadOf } from '../model/load.ts'
import { isReflow } from '../model/mechanism-settings.ts'
import type { Point, Scenario } from '../model/scenario.ts'
import { type Settings, storesOf } from '../model/settings.ts'
import { formatBytes, formatCount } from '../model/units.ts'
import type { InputSummary } from '../model/workload.ts'
import { attachedEndpoint } from '../services/attached-endpoint.ts'
import { Attachment } from './attachment.ts'
import { describeMade } from './made.ts'
import { madeBy, type Sites } from './places.ts'

const OURS: Endpoint = { host: '', port: 0 }

function sitesOf({ attach }: Scenario, settings: Settings): Sites {
  const at = (service: keyof typeof attach): Endpoint | undefined =>
    attach[service] && isUsedBy(service, settings) ? attachedEndpoint(attach[service]) : undefined
  const stores = storesOf(settings).map((kind) => ({ kind, endpoint: at(kind) ?? OURS }))
  return { broker: at('kafka') ?? OURS, nimbus: at('storm'), stores, attachment: new Attachment(attach) }
}

/** For a dry run: what the trials would create in the user's clusters, and how much they would send. */
export function describeFootprint(
  scenario: Scenario,
  trials: readonly { point: Point; warmUpSamples: readonly number[] }[],
  input: InputSummary,
): string[] {
  const all = trials.map(({ point }) => point.settings)
  // Trials of one kind make the same things.
  const kinds = [...new Map(all.map((one) => [[one.processor, one.sink].join(), one])).values()]
  const reflowing = all.find(isReflow)
  const things = [...kinds, ...(reflowing ? [reflowing] : [])].flatMap((settings) =>
    madeBy({ name: 'kbRUN_N', settings, table: [] }, sitesOf(scenario, settings)),
  )
  const names = new Set(things.filter(({ endpoint }) => endpoint.attached).map(describeMade))
  if (names.size === 0) return []

  const bytesOf = (samples: number): string => formatBytes(Math.round((samples * input.bytes) / input.samples))
  const measured = all.filter(({ load }) => load !== 'search').map((one) => loadOf(one, input.samples).samples)
  const warmUps = trials.flatMap(({ warmUpSamples }) => warmUpSamples)
  const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0)
  const largest = [...measured, ...warmUps].reduce((most, value) => Math.max(most, value), 0)
  return [
    "Each trial would create those of these that it uses, and then remove them. RUN is the run's id, and N the trial's number:",
    ...[...names].map((name) => `  ${name}`),
    `The source would send Kafka ${bytesOf(sum(measured))} in ${formatCount(measured.length)} trials, before compression and replication.`,
    ...(warmUps.length > 0
      ? [`Warm-ups add up to ${bytesOf(sum(warmUps))}, unless a server fails or is recycled, and must be warmed again.`]
      : []),
    `One topic would hold up to ${bytesOf(largest)} at a time.`,
    ...(measured.length < all.length
      ? ['A search sends more than that: its rate rises until the pipeline falls behind.']
      : []),
  ]
}
