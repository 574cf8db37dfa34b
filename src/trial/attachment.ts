import { type Attach, type AttachableName, attachableNames, isUsedBy } from '../model/attach.ts'
import type { Endpoint } from '../model/endpoint.ts'
import type { ServerRecord } from '../model/run.ts'
import type { Scenario } from '../model/scenario.ts'
import type { Settings } from '../model/settings.ts'
import type { Inspection } from '../model/sink.ts'
import { attachedEndpoint } from '../services/attached-endpoint.ts'
import { checkNimbus } from '../services/storm/nimbus.ts'
import { checkAttached, checking } from '../sinks/check-attached.ts'
import { inspectKafka, requireQuotable } from './attached-kafka.ts'
import { type Entry, record, removalDeadline, settle } from './journal.ts'
import type { Failure, Made } from './made.ts'

/** A run's hold on the user's own clusters. Disposing of it removes whatever its trials have left in them. */
export class Attachment implements AsyncDisposable {
  readonly endpoints: Partial<Record<AttachableName, Endpoint>> = {}
  /** For the stored run. */
  readonly records: Record<string, ServerRecord> = {}
  readonly versions: Record<string, string> = {}
  private readonly entries = new Map<string, Entry>()

  constructor(
    readonly attach: Attach = {},
    private readonly warn: (text: string) => void = console.error,
  ) {}

  /** Connects to each attached service that a point uses, and throws an `InputError` if one cannot be used. */
  static async open(
    { attach, points }: Pick<Scenario, 'attach' | 'points'>,
    signal: AbortSignal,
    warn?: (text: string) => void,
  ): Promise<Attachment> {
    const attachment = new Attachment(attach, warn)
    const settings = points.map((point) => point.settings)
    const used = attachableNames.filter((service) => settings.some((point) => isUsedBy(service, point)))
    if (used.includes('druid') && attach.kafka) requireQuotable(attach.kafka)
    await Promise.all(used.map((service) => attachment.connect(service, settings, signal)))
    return attachment
  }

  get topicPrefix(): string {
    return this.attach.kafka?.topicPrefix ?? ''
  }

  /** Call it before any of them is created. */
  async record(trial: string, things: readonly Made[]): Promise<void> {
    if (things.length > 0) this.entries.set(trial, await record(trial, [...things]))
  }

  /** Removes all that is recorded. */
  async settle(signal: AbortSignal): Promise<Failure[]> {
    const failures: Failure[] = []
    for (const [trial, entry] of this.entries) {
      failures.push(...(await settle(entry, signal)))
      if (entry.things.length === 0) this.entries.delete(trial)
    }
    return failures
  }

  async [Symbol.asyncDispose](): Promise<void> {
    const failures = await this.settle(removalDeadline())
    if (failures.length > 0)
      this.warn([...failures.map(({ message }) => message), '"kappabench clean --keep-jars" tries again.'].join('\n'))
  }

  private async connect(service: AttachableName, points: readonly Settings[], signal: AbortSignal): Promise<void> {
    const attached = this.attach[service]
    if (!attached) return
    const { endpoint, version, settings } = await this.inspect(service, attachedEndpoint(attached), points, signal)
    this.endpoints[service] = endpoint
    this.versions[service] = version ? `${version} (attached)` : 'attached'
    const { tls, login } = endpoint
    const access = { address: attached.address.join(', '), tls: String(!!tls), ...(login && { user: login.user }) }
    const durability = "Attached: as the user's own cluster is set up. Its CPU and memory are not measured."
    this.records[service] = { flags: [], settings: { attached: 'true', ...access, ...settings }, durability }
  }

  private async inspect(
    service: AttachableName,
    endpoint: Endpoint,
    points: readonly Settings[],
    signal: AbortSignal,
  ): Promise<Inspection> {
    if (service === 'kafka')
      return checking(
        service,
        endpoint,
        () => inspectKafka(endpoint, `${this.topicPrefix}kb0_0`, points, signal),
        signal,
      )
    if (service !== 'storm') return checkAttached(service, endpoint, signal)
    await checking(service, endpoint, () => checkNimbus(endpoint), signal)
    return { endpoint, version: null, settings: {} }
  }
}
