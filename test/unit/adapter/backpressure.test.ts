import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { Pressure, Throttle } from '../../../src/adapter/mechanisms/pressure.ts'
import { mechanismTuningOf } from '../../../src/model/mechanism-settings.ts'

const defaults = mechanismTuningOf({})
const TICK_MS = 10

/** The times at which the level changes while the queue has these lengths. */
function changes(pressure, lengthAt, fromMs, toMs) {
  const times = []
  for (let atMs = fromMs; atMs < toMs; atMs += TICK_MS) if (pressure.sample(lengthAt(atMs), atMs)) times.push(atMs)
  return times
}

function atLevel(level) {
  const pressure = new Pressure(defaults)
  for (let atMs = -10_000; pressure.level < level; atMs += TICK_MS) pressure.sample(1024, atMs)
  return pressure
}

const lengths = (min, max) =>
  fc.array(fc.integer({ min, max }), { minLength: 1 }).map((all) => (atMs) => all[(atMs / TICK_MS) % all.length])

test('sustained overload adds one level about every sensitivity, up to the highest', async () => {
  await fc.assert(
    fc.property(lengths(769, 5000), (lengthAt) => {
      const pressure = new Pressure(defaults)
      expect(changes(pressure, lengthAt, 0, 3000)).toEqual([100, 210, 320, 430, 540, 650, 760, 870, 980, 1090])
      expect(pressure.level).toBe(10)
    }),
  )
})

test('recovery removes one level every sixteen sensitivities', async () => {
  await fc.assert(
    fc.property(lengths(0, 255), (lengthAt) => {
      const pressure = atLevel(3)
      expect(changes(pressure, lengthAt, 0, 8000)).toEqual([1600, 3200, 4800])
      expect(pressure.level).toBe(0)
    }),
  )
})

test('a queue between the marks changes nothing', async () => {
  await fc.assert(
    fc.property(lengths(256, 768), fc.nat(10), (lengthAt, level) => {
      expect(changes(atLevel(level), lengthAt, 0, 4000)).toEqual([])
    }),
  )
})

test('a short spike adds no level, and starts the hold anew', () => {
  expect(changes(atLevel(1), (atMs) => (atMs === 1000 ? 1024 : 0), 0, 4000)).toEqual([2610])
})

test('each level leaves one step of the rate that the sender had, down to the least rate', () => {
  const throttle = new Throttle(defaults)
  let atMs = 0
  const sendFor = (ms) => {
    let sent = 0
    for (const endMs = atMs + ms; atMs < endMs; atMs += TICK_MS) {
      const count = Math.min(80, Math.floor(throttle.allowance))
      throttle.spend(count)
      sent += count
      throttle.advance(atMs)
    }
    return sent
  }
  const rates = [0, 1, 1, 3, 10, 0].map((level) => {
    throttle.obey(level)
    sendFor(500)
    return sendFor(1000)
  })
  expect(rates).toEqual([8000, 4000, 4000, 1000, 100, 8000])
})

test('pressure spreads up a chain of full queues, every record arrives, and every level goes again', async () => {
  const tuning = { ...defaults, backpressureQueue: 100, backpressureHold: 2, backpressureLevels: 3 }
  await fc.assert(
    fc.property(fc.integer({ min: 1, max: 4 }), fc.integer({ min: 1500, max: 3000 }), (storeSpeed, records) => {
      const link = () => ({ length: 0, highest: 0, pressure: new Pressure(tuning), throttle: new Throttle(tuning) })
      const [program, sink] = [link(), link()]
      const source = { length: records }
      let stored = 0
      for (let atMs = 0; atMs < 40_000; atMs += TICK_MS) {
        for (const [from, to] of [
          [source, program],
          [program, sink],
        ]) {
          const count = Math.min(from.length, 100 - to.length, Math.floor(to.throttle.allowance))
          to.throttle.spend(count)
          from.length -= count
          to.length += count
          to.throttle.advance(atMs)
          if (to.pressure.sample(to.length, atMs)) to.throttle.obey(to.pressure.level)
          to.highest = Math.max(to.highest, to.pressure.level)
        }
        const count = Math.min(storeSpeed, sink.length)
        sink.length -= count
        stored += count
      }
      expect(stored).toBe(records)
      expect([program, sink].map(({ highest, pressure }) => [highest > 0, pressure.level])).toEqual([
        [true, 0],
        [true, 0],
      ])
    }),
    { numRuns: 20 },
  )
})
