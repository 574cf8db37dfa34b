import RequestQueue from 'kafkajs/src/network/requestQueue/index.js'
import { expect, onTestFinished, test, vi } from 'vitest'
import '../../../src/kafka/admin-client.ts'

test('kafkajs sends a request once its throttling ends, and then sets no timer', () => {
  vi.useFakeTimers()
  onTestFinished(() => vi.useRealTimers())
  const queue = new RequestQueue({ maxInFlightRequests: null, logger: { debug() {} } })
  const sendRequest = vi.fn()
  queue.maybeThrottle(50)
  queue.push({ entry: { correlationId: 1 }, expectResponse: true, sendRequest })
  vi.advanceTimersByTime(40)
  expect(sendRequest).not.toHaveBeenCalled()
  vi.advanceTimersByTime(20)
  expect(sendRequest).toHaveBeenCalledOnce()
  expect(vi.getTimerCount()).toBe(0)
})
