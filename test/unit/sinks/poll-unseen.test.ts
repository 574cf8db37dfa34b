import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { pollUnseen } from '../../../src/sinks/poll-unseen.ts'

const never = new AbortController().signal
const textOf = ({ partition, seq }) => `${partition}:${seq}`

/** Watches a store that gains one list of ids before each look. */
async function watch(partitions, arrivals) {
  const stored = []
  const looks = []
  const look = async (ranges) => {
    stored.push(...arrivals[looks.length])
    const found = stored.filter((id) =>
      ranges.some(({ partition, from, to }) => partition === id.partition && from <= id.seq && id.seq < to),
    )
    looks.push({ read: found.length })
    return found
  }
  for await (const ids of pollUnseen(partitions, look, never)) {
    looks.at(-1).yielded = ids
    if (looks.length === arrivals.length) break
  }
  return looks
}

test('each row is yielded once, by the first look after it is stored, in whatever order rows come', async () => {
  const ids = fc.array(fc.record({ partition: fc.nat(2), seq: fc.nat(25) }), { maxLength: 25 })
  const property = fc.property(fc.array(ids, { minLength: 1, maxLength: 5 }), async (arrivals) => {
    for (const [at, { yielded }] of (await watch(3, arrivals)).entries()) {
      const earlier = arrivals.slice(0, at).flat().map(textOf)
      const fresh = new Set(arrivals[at].map(textOf).filter((id) => !earlier.includes(id)))
      expect(yielded.map(textOf).sort()).toEqual([...fresh].sort())
    }
  })
  await fc.assert(property, { numRuns: 25 })
})

test('a row that never comes does not make later looks read more', async () => {
  const hundredFrom = (first) => Array.from({ length: 100 }, (_, at) => ({ partition: 0, seq: first + at }))
  const looks = await watch(1, [1, 101, 201, 301].map(hundredFrom))
  expect(looks.map(({ read }) => read)).toEqual([100, 100, 100, 100])
})

test('a look that finds nothing is still yielded', async () => {
  expect((await watch(1, [[], []])).map(({ yielded }) => yielded)).toEqual([[], []])
})

test('an abort ends the watch without an error, even during a look that never returns', async () => {
  const stopping = new AbortController()
  const next = pollUnseen(1, () => new Promise(() => {}), stopping.signal).next()
  stopping.abort()
  expect(await next).toEqual({ done: true, value: undefined })
})

test('a look that fails ends the watch with its error', async () => {
  const look = () => Promise.reject(new Error('the store is down'))
  await expect(pollUnseen(1, look, never).next()).rejects.toThrow('the store is down')
})
