import { expect, test } from 'vitest'
import { needsWarmUp } from '../../../src/trial/warm-up.ts'

/** How many warm-ups run, if the nth costs this much CPU time, and its compilers that much of it. */
function warmUpsOf(costOf, wanted = 'auto') {
  const costs = []
  while (needsWarmUp(wanted, costs)) {
    const [cpuSeconds, compilerSeconds = 0] = costOf(costs.length)
    costs.push({ cpuSeconds, compilerSeconds })
  }
  return costs.length
}

test('warming goes on while trials get cheaper', () => {
  expect(warmUpsOf(() => [3])).toBe(4)
  expect(warmUpsOf((index) => [Math.max(3, 9 - index)])).toBe(10)
})

test('warming goes on through a level cost while the compilers are at work, and until it is level after them', () => {
  expect(warmUpsOf((index) => (index < 16 ? [4, 0.7] : [2, 0.05]))).toBe(20)
})

test('a trial that only recovers from a slow one does not prolong the warming', () => {
  expect(warmUpsOf((index) => (index === 2 ? [6, 1] : [3]))).toBe(6)
})

test('compilers that never rest do not hold a sweep up for ever, nor change a given count', () => {
  expect(warmUpsOf(() => [4, 1])).toBe(30)
  expect(warmUpsOf(() => [4, 1], 2)).toBe(2)
})
