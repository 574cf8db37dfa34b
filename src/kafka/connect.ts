import { AuthenticationError, type Connection } from '@platformatic/kafka'
import { type Address, addressText } from '../model/endpoint.ts'
import { InputError } from '../model/errors.ts'

/** Whether another attempt could not cure this error. */
export const isUsersToFix = (error: unknown): boolean => error instanceof InputError

/** Rejects with an `InputError` if the broker refuses the login. A connection that merely drops is no refusal. */
export async function connectTo(connection: Connection, address: Address): Promise<void> {
  try {
    await connection.connect(address.host, address.port)
  } catch (error) {
    const { cause } = Object(error)
    const refusal = cause instanceof AuthenticationError ? Object(cause.cause).errors?.[0]?.apiId : undefined
    if (refusal === 'SASL_AUTHENTICATION_FAILED')
      throw new InputError(`Kafka at ${addressText(address)} refused the user name or the password.`)
    if (refusal === 'UNSUPPORTED_SASL_MECHANISM')
      throw new InputError(`Kafka at ${addressText(address)} does not offer this SASL mechanism.`)
    throw error
  }
}
