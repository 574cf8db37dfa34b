import { z } from 'zod'
import { type Declaration, declarations } from '../model/settings.ts'
import { generalSchema } from './general-keys.ts'
import { loadSettings, nativeTargets } from './setting-values.ts'

type Schema = Record<string, unknown>

function valueSchema({ form }: Declaration): Schema {
  if ('command' in form) return { type: 'array', minItems: 1, items: { type: ['string', 'number'] } }
  if ('quantity' in form) {
    const units = Object.keys(form.quantity.units)
    const types = units.includes('') ? ['string', 'number'] : 'string'
    return { type: types, pattern: `^[0-9._ e]+(${units.join('|')})$` }
  }
  const choices = form.choices.join('|')
  const values = form.choices.flatMap((choice) => (/^\d$/.test(choice) ? [choice, Number(choice)] : [choice]))
  return form.joinable
    ? { anyOf: [{ enum: values }, { type: 'string', pattern: `^(${choices})(\\+(${choices}))+$` }] }
    : { enum: values }
}

const oneOrMany = (value: Schema): Schema[] => [value, { type: 'array', minItems: 1, items: value }]
const strictObject = (properties: Schema): Schema => ({ type: 'object', properties, additionalProperties: false })

/** The JSON Schema of a scenario file, for editors. */
export function scenarioJsonSchema(): Schema {
  const settings: Record<string, { description: string; anyOf: Schema[] }> = Object.fromEntries(
    Object.entries(declarations).map(([name, declaration]) => [
      name,
      { description: declaration.meaning, anyOf: oneOrMany(valueSchema(declaration)) },
    ]),
  )
  settings.load?.anyOf.push(
    strictObject({
      ...Object.fromEntries(loadSettings.map((name) => [name, settings[name]])),
      search: strictObject({ p99: settings['search.p99'], from: settings['search.from'] }),
    }),
  )
  const nativeValue = { anyOf: oneOrMany({ type: ['string', 'number', 'boolean'] }) }
  const native = strictObject(
    Object.fromEntries(nativeTargets.map((server) => [server, { type: 'object', additionalProperties: nativeValue }])),
  )
  const patternProperties = { [`^native\\.(${nativeTargets.join('|')})\\..+`]: nativeValue }
  const axes = { ...strictObject({ ...settings, native }), patternProperties }
  const general = z.toJSONSchema(generalSchema, { io: 'input', target: 'draft-7' })
  return {
    ...general,
    title: 'kappabench scenario',
    definitions: { ...(general.definitions as Schema | undefined), axes },
    properties: {
      ...general.properties,
      ...Object.fromEntries(
        [...Object.keys(settings), 'native'].map((name) => [name, { $ref: `#/definitions/axes/properties/${name}` }]),
      ),
      sweep: { description: 'Axes to cross, or a list of such maps', anyOf: oneOrMany({ $ref: '#/definitions/axes' }) },
    },
    patternProperties,
  }
}
