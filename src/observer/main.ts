import type { Place } from '../model/sink.ts'
import { Wakeup } from '../model/wakeup.ts'
import { serveControl } from '../runtimes/control-channel.ts'
import { loadSink } from '../sinks/sinks.ts'
import { audit } from './audit.ts'
import type { Audit, AuditOrder, Observer, Visible } from './observer.ts'
import { Sightings } from './sightings.ts'

const changes = new Wakeup()
let stores: Sightings[] = []
let watching = new AbortController()
let watches: Promise<unknown> = Promise.resolve()

serveControl<Observer>({
  async watch(places: Place[]): Promise<void> {
    const current = new AbortController()
    watching = current
    stores = await Promise.all(places.map(async (place) => new Sightings(await loadSink(place.kind), place)))
    watches = Promise.all(
      stores.map((store) => store.watch(() => changes.wake(), current.signal).catch((error) => current.abort(error))),
    )
  },

  async watchDeadLetters(topic: string): Promise<void> {
    const current = watching
    const watchOne = (store: Sightings): Promise<void> =>
      store.watchDeadLetters(topic, () => changes.wake(), current.signal).catch((error) => current.abort(error))
    watches = Promise.all([watches, ...stores.map(watchOne)])
  },

  async wait({ canaries, rows, timeoutMs }: Visible & { timeoutMs: number }): Promise<Visible[]> {
    let isLate = false
    const timer = setTimeout(() => {
      isLate = true
      changes.wake()
    }, timeoutMs)
    const isVisible = (): boolean => stores.every((store) => store.canaries >= canaries && store.rows >= rows)
    await changes.until(() => isLate || isVisible(), watching.signal).finally(() => clearTimeout(timer))
    return stores.map((store) => ({ canaries: store.canaries, rows: store.rows }))
  },

  async stopWatching(): Promise<number> {
    const resolutionMs = Math.max(0, ...stores.map((store) => store.resolutionMs))
    watching.abort()
    await watches
    return resolutionMs
  },

  audit: (order: AuditOrder): Promise<Audit> => audit(order, stores),
})
