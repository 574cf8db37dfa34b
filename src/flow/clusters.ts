import { z } from 'zod'
import { attachedCassandraSchema, attachedDruidSchema, attachedHbaseSchema } from '../scenario/attach.ts'

export const storesSchema = z
  .strictObject({
    cassandra: attachedCassandraSchema.optional(),
    hbase: attachedHbaseSchema.optional(),
    druid: attachedDruidSchema.optional(),
  })
  .default({})
