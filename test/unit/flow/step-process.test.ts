import { expect, test } from 'vitest'
import { StepProcess } from '../../../src/flow/step-process.ts'

const replay = { kind: 'warning', message: 'The group has rebalanced.', replays: true }
const stepWith = (restarts) => new StepProcess({ options: { id: 'count', restarts } }, () => {})

test('a step that reads input again fails, unless its flow allows restarts', () => {
  expect(() => stepWith(0).take(replay)).toThrow('count failed. It lost its place in its group')
  const allowed = stepWith(1)
  allowed.take({ kind: 'warning', message: 'Something else.' })
  expect(allowed.hasRepeated).toBe(false)
  allowed.take(replay)
  expect(allowed.hasRepeated).toBe(true)
})
