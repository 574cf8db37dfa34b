import { z } from 'zod'
import { declarations } from '../model/settings.ts'
import { count } from '../model/units.ts'
import { attachedKafkaSchema } from '../scenario/attach.ts'
import { storesSchema } from './clusters.ts'
import { checkText } from './document.ts'
import { mechanismShape } from './mechanism-keys.ts'
import { inputSchema, MOST_PORTS, stepShape } from './step.ts'
import { checkStep } from './step-options.ts'
import { amount, filePath, identifier, oneOrMore, refuse, shortFor, topicName } from './values.ts'

const input = inputSchema.safeExtend({
  producers: amount({ quantity: count, least: 1, most: 1000 })
    .optional()
    .describe('How many differently named producers must end it'),
})

const adapterSchema = z
  .strictObject({
    id: identifier.optional(),
    group: topicName.optional().describe('The consumer group. The id by default'),
    kafka: attachedKafkaSchema,
    stores: storesSchema,
    directory: filePath.default('.').describe("Where the program runs, from this file's folder"),
    ...stepShape,
    ...mechanismShape,
    inputs: oneOrMore(shortFor('topic', input), MOST_PORTS),
    partitions: amount(declarations.partitions.form).optional().describe('Of an output topic that is missing'),
    statusTopic: topicName.optional(),
    statisticsTopic: topicName.optional(),
  })
  .superRefine((config, context) => {
    for (const [index, { store }] of config.outputs.entries()) {
      if (store && store !== 'kafka' && !config.stores[store])
        refuse(context, ['outputs', index, 'store'], `give its address, as in stores: { ${store}: HOST }.`)
    }
    checkStep(config, context)
  })

export type AdapterConfig = z.output<typeof adapterSchema>

/** Throws an `InputError` that starts with `FILE:LINE:COLUMN`. */
export function checkAdapterConfig(text: string, file: string): AdapterConfig {
  return checkText(text, file, adapterSchema).value
}
