import type { Context } from 'hono'
import type { ContentfulStatusCode } from 'hono/utils/http-status'
import type { z } from 'zod'
import { InputError, messageOf } from '../model/errors.ts'
import type { RefusalBody } from './protocol.ts'

/** A request that is turned down, with words for the user. */
export class Refusal extends Error {
  constructor(
    readonly status: ContentfulStatusCode,
    message: string,
    readonly details: Omit<RefusalBody, 'message'> = {},
  ) {
    super(message)
  }
}

export function answerError(error: Error, context: Context): Response {
  if (error instanceof Refusal) return context.json({ message: error.message, ...error.details }, error.status)
  return context.json({ message: messageOf(error) }, error instanceof InputError ? 400 : 500)
}

export async function bodyOf<T>(context: Context, schema: z.ZodType<T>): Promise<T> {
  const parsed = schema.safeParse(await context.req.json().catch(() => undefined))
  if (parsed.success) return parsed.data
  const [issue] = parsed.error.issues
  throw new Refusal(400, `The ${issue?.path.join('.') || 'JSON body'} is not valid. ${issue?.message}.`)
}
