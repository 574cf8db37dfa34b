import { X509Certificate } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import type { Attached } from '../model/attach.ts'
import { type Address, addressOf, type Endpoint } from '../model/endpoint.ts'
import { InputError, messageOf } from '../model/errors.ts'

const CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g

/** Takes only the certificates, since a PEM file may hold a private key too. */
function readAuthorities(file: string): string {
  try {
    const bytes = readFileSync(file)
    // A file with no PEM in it may be one certificate in DER.
    const certificates = bytes.toString('latin1').match(CERTIFICATE) ?? [bytes]
    return certificates.map((certificate) => new X509Certificate(certificate).toString()).join('')
  } catch (error) {
    const cause = Object(error).path ? messageOf(error) : 'it holds no certificate in PEM or DER'
    throw new InputError(`The caFile ${file} cannot be used: ${cause}.`)
  }
}

/** Reads its CA file, whose path starts from `directory`. */
export function attachedEndpoint(attached: Attached, directory = '.'): Endpoint {
  const { address, tls, caFile, user, passwordEnv, sasl, topicPrefix: _, overlord, ...options } = attached
  const [first, ...others] = address.map(addressOf) as [Address, ...Address[]]
  return {
    ...first,
    others,
    attached: true,
    ...(tls && { tls: caFile ? { ca: readAuthorities(resolve(directory, caFile)) } : {} }),
    ...(user && passwordEnv && { login: { user, passwordEnv, ...(sasl && { mechanism: sasl }) } }),
    ...(overlord && { overlord: addressOf(overlord) }),
    ...options,
  }
}
