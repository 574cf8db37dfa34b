import { expect, test } from 'vitest'
import { RestartPolicy } from '../../../src/adapter/restart-policy.ts'

const delays = (restarts, commits) => {
  const policy = new RestartPolicy({ restarts, restartDelayMs: 10_000 })
  return commits.map((count) => policy.afterCrash(count))
}

test('the wait doubles up to 30 s, until the limit is reached', () => {
  expect(delays(3, [0, 0, 0, 0])).toEqual([10_000, 20_000, 30_000, undefined])
  expect(delays(0, [4])).toEqual([undefined])
})

test('a commit between two crashes starts the count anew', () => {
  expect(delays(2, [0, 0, 1, 1, 1])).toEqual([10_000, 20_000, 10_000, 20_000, undefined])
})
