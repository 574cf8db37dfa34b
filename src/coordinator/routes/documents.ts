import { Hono } from 'hono'
import { z } from 'zod'
import { copyExample, listExamples } from '../examples.ts'
import { checkAs, kinds } from '../kinds.ts'
import { bodyOf } from '../refusal.ts'
import type { RouteGroup } from '../route-group.ts'

const kind = z.enum(kinds)
const save = z.object({ path: z.string(), text: z.string(), baseVersion: z.string().nullable() })
const check = z.object({ kind, path: z.string(), text: z.string() })
const name = z.string().regex(/^[\p{L}\p{N}][\p{L}\p{M}\p{N} ._-]{0,59}$/u, 'Use up to 60 letters, digits and dashes')
const copy = z.object({ kind, example: z.string(), name })

export const documentRoutes: RouteGroup = ({ folder, documents }) =>
  new Hono()
    .get('/folder', (context) => context.json({ root: folder.root }))
    .get('/documents', async (context) => context.json(await documents.list()))
    .get('/document', (context) => context.json(documents.read(context.req.query('path') ?? '')))
    .put('/document', async (context) => {
      const { path, text, baseVersion } = await bodyOf(context, save)
      return context.json(documents.save(path, text, baseVersion))
    })
    .post('/check', async (context) => {
      const { kind, path, text } = await bodyOf(context, check)
      const { problems, ...rest } = checkAs(kind, text, documents.fileOf(path))
      return context.json({ ...rest, problems: problems.map((it) => ({ ...it, message: folder.shorten(it.message) })) })
    })
    .get('/examples', (context) => context.json(listExamples()))
    .post('/documents', async (context) => context.json(copyExample(await bodyOf(context, copy), folder, documents)))
