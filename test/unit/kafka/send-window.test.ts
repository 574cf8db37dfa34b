import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { BATCHES_REMEMBERED, SendWindow } from '../../../src/kafka/send-window.ts'

/** A producer's window, the wire, and Kafka's rule for one producer in one partition. */
function simulation() {
  const window = new SendWindow(true)
  const state = { window, added: [], log: [], gaveUp: false }
  const wire = []
  let remembered = []
  function append(batch) {
    if (remembered.includes(batch)) return true
    const last = state.log.at(-1)
    if (last && batch.sequence !== last.sequence + last.records) return false
    state.log.push(batch)
    remembered = [...remembered, batch].slice(-BATCHES_REMEMBERED)
    return true
  }
  function land(outcome) {
    const sent = wire.shift()
    if (!sent) return
    const stored = outcome !== 'request lost' && append(sent.batch)
    if (outcome !== 'answered') window.fail(sent)
    else if (stored) window.acknowledge(sent)
    else if (!window.refuseAsOutOfOrder(sent)) state.gaveUp = true
  }
  const steps = {
    add() {
      state.added.push({ sequence: window.nextSequence, records: 1 + (state.added.length % 3) })
      window.add(state.added.at(-1), state.added.at(-1).records)
    },
    send: () => wire.push(...[window.take() ?? []].flat()),
    answer: () => land('answered'),
    loseRequest: () => land('request lost'),
    loseResponse: () => land('response lost'),
    restartBroker() {
      remembered = state.log.slice(-1)
    },
  }
  const run = (names) => {
    for (const name of names) steps[name]()
  }
  const settle = () => run(Array.from({ length: 3 * state.added.length + 20 }, () => ['send', 'answer']).flat())
  return { state, run, settle }
}

test('whatever is lost and whenever the broker restarts, every batch is stored once and in order', async () => {
  const step = fc.constantFrom(
    'add',
    'add',
    'send',
    'send',
    'send',
    'answer',
    'loseRequest',
    'loseResponse',
    'restartBroker',
  )
  await fc.assert(
    fc.property(fc.array(step, { maxLength: 300, size: 'max' }), (steps) => {
      const { state, run, settle } = simulation()
      for (const step of steps) {
        run([step])
        if (state.window.acknowledged > state.log.reduce((sum, { records }) => sum + records, 0)) expect.unreachable()
      }
      settle()
      expect(state).toMatchObject({ gaveUp: false, log: state.added, window: { acknowledged: state.window.added } })
    }),
    { numRuns: 500 },
  )
})

test('it gives up if the broker has lost an acknowledged batch', () => {
  const { state, run, settle } = simulation()
  run(['add', 'send', 'answer', 'add', 'send', 'answer', 'add', 'add', 'send', 'send'])
  state.log.pop()
  run(['restartBroker'])
  settle()
  expect(state).toMatchObject({ gaveUp: true, window: { acknowledged: 3 } })
})

test('without idempotence, a later acknowledgement says nothing of an earlier batch', () => {
  const window = new SendWindow(false)
  for (const batch of ['a', 'b', 'c']) window.add(batch, 1)
  window.acknowledge(window.take())
  const [b, c] = [window.take(), window.take()]
  window.fail(b)
  expect(window.acknowledge(c)).toEqual([])
  expect(window.acknowledge(window.take())).toEqual(['b', 'c'])
})

test('sequence numbers wrap as a signed 32-bit integer does', () => {
  const window = new SendWindow(true)
  window.add('first', 2 ** 31 + 5)
  expect(window.nextSequence).toBe(5)
})
