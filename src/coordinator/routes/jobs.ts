import { Hono } from 'hono'
import { z } from 'zod'
import { kinds } from '../kinds.ts'
import { bodyOf, Refusal } from '../refusal.ts'
import type { RouteGroup } from '../route-group.ts'

const flag = z.boolean().default(false)
const start = z.object({ kind: z.enum(kinds), path: z.string(), version: z.string(), resume: flag, force: flag })

export const jobRoutes: RouteGroup = ({ jobs }) =>
  new Hono()
    .get('/jobs', (context) => context.json(jobs.all.map(({ status }) => status)))
    .post('/jobs', async (context) => context.json((await jobs.start(await bodyOf(context, start))).status))
    .post('/jobs/:id/stop', async (context) => {
      const job = jobs.all.find(({ status }) => status.id === context.req.param('id'))
      if (!job) throw new Refusal(404, 'There is no such run.')
      await job.stop()
      return context.json(job.status)
    })
