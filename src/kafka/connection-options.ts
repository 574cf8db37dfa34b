import { isIP } from 'node:net'
import { type Address, addressesOf, type Endpoint, passwordOf, type SaslMechanism } from '../model/endpoint.ts'

export interface ConnectionOptions {
  bootstrapBrokers: Address[]
  tls?: { ca?: string }
  tlsServerName?: boolean
  sasl?: { mechanism: SaslMechanism; username: string; password: string }
}

/** To spread into the options of a `Connection` or a client. They hold the password, so they are never logged. */
export function connectionOptions(broker: Endpoint): ConnectionOptions {
  const { tls, login } = broker
  return {
    bootstrapBrokers: addressesOf(broker),
    // Hosted clusters route by the name in the handshake, which may not be an IP address.
    ...(tls && { tls, tlsServerName: isIP(broker.host) === 0 }),
    ...(login && {
      sasl: { mechanism: login.mechanism ?? 'PLAIN', username: login.user, password: passwordOf(login) },
    }),
  }
}
