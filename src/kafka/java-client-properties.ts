import { addressesOf, addressText, type Endpoint, type Login } from '../model/endpoint.ts'

function saslProperties({ user, passwordEnv, mechanism = 'PLAIN' }: Login): Record<string, string> {
  const module = `org.apache.kafka.common.security.${mechanism === 'PLAIN' ? 'plain.Plain' : 'scram.Scram'}LoginModule`
  return {
    'sasl.mechanism': mechanism,
    'sasl.jaas.config': `${module} required username=${JSON.stringify(user)} password="\${env:${passwordEnv}}";`,
    'config.providers': 'env',
    'config.providers.env.class': 'org.apache.kafka.common.config.provider.EnvVarConfigProvider',
  }
}

/** For a Java client in a server that stores and shows its settings. It reads the password from its own environment. */
export function javaClientProperties(broker: Endpoint): Record<string, string> {
  const { tls, login } = broker
  return {
    'bootstrap.servers': addressesOf(broker).map(addressText).join(),
    'security.protocol': `${login ? 'SASL_' : ''}${tls ? 'SSL' : 'PLAINTEXT'}`,
    ...(tls?.ca && { 'ssl.truststore.type': 'PEM', 'ssl.truststore.certificates': tls.ca }),
    ...(login && saslProperties(login)),
  }
}
