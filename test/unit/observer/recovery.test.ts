import { expect, test } from 'vitest'
import { untilLatencyIsNormal, untilRowsAppear } from '../../../src/observer/recovery.ts'

/** A row each 10 ms for 10 s, at 1,000 samples a second. */
async function* rows(visibleAt) {
  yield Array.from({ length: 1000 }, (_, row) => ({ due: 10 * (row + 1), visibleMs: visibleAt(10 * (row + 1)) }))
}
/** Stops at 3 s, goes on at 5 s, and then works this many times as fast as the load comes. */
const outage = (speed) => (dueMs) => (dueMs < 3000 ? dueMs + 5 : Math.max(dueMs + 5, 5000 + (dueMs - 3000) / speed))

test('recovery lasts until the backlog is gone, not until the first row', async () => {
  const { recoveryMs, caughtUp } = await untilLatencyIsNormal(rows(outage(2)), 1000, 3000)
  expect(recoveryMs).toBeGreaterThan(3900)
  expect(recoveryMs).toBeLessThan(4000)
  expect(caughtUp).toBe(true)
})

test('a pipeline that is still behind when the load ends has not caught up', async () => {
  expect(await untilLatencyIsNormal(rows(outage(1.1)), 1000, 3000)).toMatchObject({ caughtUp: false })
})

test('a later hiccup is no part of the recovery', async () => {
  const withHiccup = (dueMs) => (dueMs === 9000 ? 9500 : outage(10)(dueMs))
  expect((await untilLatencyIsNormal(rows(withHiccup), 1000, 3000)).recoveryMs).toBeLessThan(2300)
})

test('a fault that no row feels takes no time', async () => {
  expect(
    await untilLatencyIsNormal(
      rows((dueMs) => dueMs + 5),
      1000,
      3000,
    ),
  ).toEqual({ recoveryMs: 0, caughtUp: true })
})

test('with no schedule, recovery ends the longest silence, and not at a row that was already on its way', async () => {
  expect(await untilRowsAppear(rows(outage(2)), 2980)).toMatchObject({ recoveryMs: 2020 })
})
