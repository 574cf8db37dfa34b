import { existsSync } from 'node:fs'
import { Hono } from 'hono'
import { LiveBoard } from '../../monitor/live-board.ts'
import { checkMonitor, DEFAULT_FILE } from '../../monitor/monitor-file.ts'
import type { MonitorAnswer } from '../monitor-protocol.ts'
import { Refusal } from '../refusal.ts'
import type { RouteGroup } from '../route-group.ts'

/** A page that has every row waits this long for another, and so hears of it at once with no polling of the store. */
const HOLD_MS = 500

export const monitorRoutes: RouteGroup = ({ folder, documents, jobs, signal }) => {
  let board = new LiveBoard()
  const closeBoard = (): void => void board[Symbol.asyncDispose]().catch(() => {})
  signal.addEventListener('abort', closeBoard)
  return new Hono()
    .get('/monitor', async (context) => {
      const job = jobs.monitor?.status ?? null
      const ownBoard = board
      const { run, since } = context.req.query()
      // A seq of an earlier run says nothing of this one.
      const seq = (run === job?.id && Number(since)) || 0
      if (job && run === job.id) {
        const hasNews = (): boolean => job.state === 'running' && job.progress.stored > seq
        await jobs.monitor?.revised.until(hasNews, AbortSignal.timeout(HOLD_MS)).catch(() => {})
      }
      const status = job?.state === 'running' ? job.progress.status : null
      const changes = job && (await ownBoard.since(seq, status))
      return context.json({ job, changes } satisfies MonitorAnswer)
    })
    .post('/monitor/start', (context) => {
      const file = documents.fileOf(DEFAULT_FILE)
      const text = existsSync(file) ? documents.read(DEFAULT_FILE).text : ''
      try {
        checkMonitor(text, file)
      } catch (error) {
        throw new Refusal(400, folder.shorten((error as Error).message))
      }
      const job = jobs.startMonitor(DEFAULT_FILE, { kind: 'monitor', file, text, resume: null })
      closeBoard()
      board = new LiveBoard()
      return context.json(job.status)
    })
    .post('/monitor/stop', async (context) => {
      await jobs.monitor?.stop()
      return context.json(jobs.monitor?.status ?? null)
    })
}
