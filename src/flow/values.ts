import { z } from 'zod'
import { messageOf } from '../model/errors.ts'
import { matchSpelling, suggest } from '../model/spelling.ts'
import { parseAmount, type Quantity } from '../model/units.ts'

export type Context = z.core.$RefinementCtx

export function refuse(context: Context, path: PropertyKey[], message: string): never {
  context.addIssue({ code: 'custom', path, message, input: '' })
  return z.NEVER
}

/** Any scalar. The document has turned its numbers back into the text that was typed. */
export const word = z.union([z.string(), z.number()], 'a single value belongs here.').transform(String)

export const matching = (pattern: RegExp, rule: string): z.ZodType<string> => word.pipe(z.string().regex(pattern, rule))

export const filePath = matching(/^[^\0]+$/, 'give the path of a file.')

export const identifier = matching(
  /^[a-zA-Z\d][\w.-]{0,63}$/,
  'a name has up to 64 letters, digits, dots, hyphens and underscores.',
)

export const topicName = matching(
  /^(?!\.\.?$)[\w.-]{1,249}$/,
  "a topic's name has up to 249 letters, digits, dots, hyphens and underscores.",
)

export function amount(form: { quantity: Quantity; least: number; most: number }): z.ZodType<number> {
  const { quantity, least, most } = form
  return word.transform((text, context) => {
    try {
      const value = parseAmount(text, quantity)
      if (value >= least && value <= most) return value
    } catch (error) {
      return refuse(context, [], messageOf(error))
    }
    return refuse(context, [], `"${text}" is out of range. Give ${quantity.format(least)} to ${quantity.format(most)}.`)
  })
}

/** In any letter case. */
export function choice<T extends string>(choices: readonly T[]): z.ZodType<T> {
  return word.transform(
    (text, context) =>
      matchSpelling(text, choices) ?? refuse(context, [], `"${text}" is unknown. ${suggest(text, choices)}`),
  )
}

/** A list, whose brackets may be left out around a single item. */
export function oneOrMore<T>(item: z.ZodType<T>, most: number): z.ZodType<T[]> {
  const list = z.array(item).min(1, 'the list is empty.').max(most, `the list may have ${most} items at most.`)
  return z.preprocess(
    (value) => (value === undefined || value === null || Array.isArray(value) ? value : [value]),
    list,
  )
}

/** A map, or only the value of its main key. */
export function shortFor<T>(key: string, map: z.ZodType<T>): z.ZodType<T> {
  return z.preprocess((value) => (typeof value === 'string' ? { [key]: value } : value), map)
}
