import { z } from 'zod'
import { declarations } from '../model/settings.ts'
import { attachedKafkaSchema } from '../scenario/attach.ts'
import { storesSchema } from './clusters.ts'
import { checkText } from './document.ts'
import { checkStep, inputShape, MOST_PORTS, stepShape } from './step.ts'
import { amount, identifier, oneOrMore, refuse, shortFor, topicName } from './values.ts'

const input = z.strictObject({
  ...inputShape,
  after: oneOrMore(identifier, MOST_PORTS).optional().describe('The input ends once these adapters have finished'),
})

const adapterSchema = z
  .strictObject({
    id: identifier.optional(),
    group: topicName.optional(),
    kafka: attachedKafkaSchema,
    stores: storesSchema,
    ...stepShape,
    inputs: oneOrMore(shortFor('topic', input), MOST_PORTS),
    partitions: amount(declarations.partitions.form).optional().describe('Of an output topic that is missing'),
    statusTopic: topicName.optional(),
    statisticsTopic: topicName.optional(),
  })
  .superRefine((config, context) => {
    checkStep(config, context)
    for (const [index, { store, topic }] of config.outputs.entries()) {
      if (store && store !== 'kafka' && !config.stores[store])
        refuse(context, ['outputs', index, 'store'], `give its address, as in stores: { ${store}: HOST }.`)
      if (config.inputs.some((each) => each.topic === topic))
        refuse(context, ['outputs', index, 'topic'], 'this is an input too, so the program would read its own output.')
    }
  })

export type AdapterConfig = z.output<typeof adapterSchema>

/** Throws an `InputError` that starts with `FILE:LINE:COLUMN`. */
export function checkAdapterConfig(text: string, file: string): AdapterConfig {
  return checkText(text, file, adapterSchema).value
}
