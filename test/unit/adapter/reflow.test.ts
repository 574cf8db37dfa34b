import { setMaxListeners } from 'node:events'
import * as fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import { RetryShare } from '../../../src/adapter/mechanisms/areas.ts'
import { DEAD, Reflow } from '../../../src/adapter/mechanisms/reflow.ts'
import { formatCopy, parseCopy } from '../../../src/model/copied-row.ts'
import { mechanismTuningOf } from '../../../src/model/mechanism-settings.ts'
import { seededRandom } from '../../../src/model/random.ts'

const turn = () => new Promise(setImmediate)
const range = (count) => Array.from({ length: count }, (_, index) => index)
const distinct = (rows) => [...new Set(rows.map(({ seq }) => seq))].sort((a, b) => a - b)

// A pause between swaps is one turn of the event loop, so that a seed always gives the same run.
vi.mock('../../../src/model/time.ts', async (original) => ({
  ...(await original()),
  sleep: async (_, signal) => {
    await new Promise(setImmediate)
    signal.throwIfAborted()
  },
}))

/** One partition's topics, commits and store, which outlast each session. */
function world(rows, refuses, tuning = {}) {
  const logs = [[], [], []]
  const committed = { eden: 0, a: 0, b: 0 }
  const stored = []
  const topics = {
    names: ['a', 'b', 'dead'],
    async append(topic, copies) {
      await turn()
      logs[topic].push(...copies.map(formatCopy))
      await turn()
    },
    async ends(area) {
      await turn()
      await turn()
      return [logs[area].length]
    },
    async read(area, offsets) {
      const copies = logs[area].slice(offsets.get(0), offsets.get(0) + 150).map((text) => parseCopy(text, 'a'))
      return [{ partition: 0, copies, startOffset: offsets.get(0), endOffset: offsets.get(0) + copies.length }]
    },
  }
  const writer = {
    async write(batch) {
      await turn()
      if (refuses(batch)) throw new Error('refused')
      stored.push(...batch)
    },
  }
  /** Runs for some turns, or to the end, and then crashes. It commits in every third turn. */
  async function session(turns = Number.POSITIVE_INFINITY, commits = true) {
    const crash = new AbortController()
    const { signal } = crash
    setMaxListeners(0, signal)
    const onFailure = (error) => crash.abort(error)
    const starts = ['a', 'b'].map((topic) => ({ topic, partition: 0, offset: committed[topic], metadata: '' }))
    const reflow = new Reflow(topics, starts, {
      options: mechanismTuningOf(tuning),
      counts: { copies: 0 },
      warn() {},
      signal,
    })
    const queue = reflow.queueFor({ name: 'store', id: 'store', writer }, { signal, onFailure, onStored() {} })
    const first = committed.eden
    for (let seq = first; seq < rows; seq++) queue.add({ partition: 0, seq, values: [seq] })
    queue.send()
    reflow.run().catch(onFailure)
    for (let now = 1; now <= turns && !(queue.stored === queue.added && reflow.areas.isEmpty); now++) {
      await turn()
      signal.throwIfAborted()
      if (now % 3 > 0 || !commits) continue
      committed.eden = first + queue.stored
      for (const { topic, offset } of reflow.areas.dueCommits()) committed[topic] = offset
    }
    crash.abort()
  }
  return { session, committed, stored, logs, dead: () => logs[DEAD].map((text) => parseCopy(text, 'dead')) }
}

test('through failing writes and crashes, every poisonous row ends dead and every other one stored', async () => {
  const poisons = fc.uniqueArray(fc.nat(249), { maxLength: 4 })
  await fc.assert(
    fc.property(fc.nat(), poisons, fc.array(fc.nat(40), { maxLength: 4 }), async (seed, poison, crashes) => {
      const random = seededRandom(seed)
      const { session, stored, dead } = world(
        250,
        (rows) => random() < 0.2 || rows.some(({ seq }) => poison.includes(seq)),
      )
      for (const turns of crashes) await session(turns)
      await session()
      expect(distinct(dead())).toEqual(poison.toSorted((a, b) => a - b))
      expect(distinct(stored)).toEqual(range(250).filter((seq) => !poison.includes(seq)))
    }),
    { numRuns: 40 },
  )
})

const holds = (poison) => (rows) => rows.some(({ seq }) => seq === poison)

test("Eden's commit passes a poisonous row that is still being retried", async () => {
  const { session, committed, dead } = world(1000, holds(7), { retryMaxAge: 10_000 })
  await session(30)
  expect(committed.eden).toBe(1000)
  expect(dead()).toEqual([])
})

test.each([1, 15])(
  'with a highest age of %d, a poisonous row is copied that often, and dies alone',
  async (retryMaxAge) => {
    const { session, logs, dead } = world(100, holds(7), { retryMaxAge })
    await session()
    expect(logs[0].length + logs[1].length).toBe(99 + retryMaxAge)
    expect(dead()).toEqual([
      { store: 'store', partition: 0, seq: 7, values: [7], age: retryMaxAge + 1, error: 'refused' },
    ])
  },
)

test('a crash between a copy and its commit gives a duplicate, and no loss', async () => {
  let isDown = true
  const { session, stored, logs } = world(1, () => isDown)
  await session(3, false)
  expect(logs.flat()).toHaveLength(1)
  isDown = false
  await session()
  expect(stored.map(({ seq }) => seq)).toEqual([0, 0])
})

test('while new rows wait, retries get their share and no more', async () => {
  await fc.assert(
    fc.property(fc.integer({ min: 1, max: 70 }), fc.integer({ min: 1, max: 100 }), (percent, size) => {
      const share = new RetryShare(percent)
      let [fresh, retried] = [0, 0]
      while (fresh < 50_000) {
        share.noteNew(100)
        fresh += 100
        while (share.admit(size)) retried += size
      }
      expect((100 * retried) / (fresh + retried)).toBeLessThanOrEqual(percent + 1e-9)
      expect((100 * retried) / (fresh + retried)).toBeGreaterThan(percent - 0.5)
    }),
  )
})

test('a record of another format is refused by its topic', () => {
  expect(() => parseCopy('{"kappabench":2,"seq":1}', 'g-reflow-a')).toThrow('g-reflow-a holds a record that this')
})
