// Runs one flow, sweep or monitor. In a process of its own, its timing does not share an event loop with the web server.
import { json } from 'node:stream/consumers'
import { messageOf } from '../model/errors.ts'
import type { JobMessage, JobOrder } from './job-messages.ts'

function tell(message: JobMessage): void {
  // A store's client may still be retrying a server that is gone, and would keep the process alive.
  process.stdout.write(`${JSON.stringify(message)}\n`, () => message.end && process.exit())
}

const runners = {
  flow: () => import('./flow-job.ts'),
  scenario: () => import('./sweep-job.ts'),
  monitor: () => import('./monitor-job.ts'),
}

const stop = new AbortController()
process.on('SIGTERM', () => stop.abort())
try {
  const order = (await json(process.stdin)) as JobOrder
  const { run } = await runners[order.kind]()
  await run(order, tell, stop.signal)
  tell({ end: { state: 'finished', error: null } })
} catch (error) {
  tell({ end: stop.signal.aborted ? { state: 'stopped', error: null } : { state: 'failed', error: messageOf(error) } })
}
