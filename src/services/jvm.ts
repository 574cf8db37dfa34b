import type { NativeValue } from '../model/settings.ts'
import type { ServerContext } from './server.ts'

export const DEFAULT_HEAP_BYTES = 1e9

/** The start of every JVM's command line. */
export function javaCommand({ jit, heapBytes = DEFAULT_HEAP_BYTES, directory, jars }: ServerContext): string[] {
  return [
    'java',
    `-Xmx${Math.round(heapBytes / 1024)}k`,
    // Left alone, a JVM changes its collector below 2 GB or two cores, and a sweep of limits would measure that.
    ...(jit === 'quick' ? ['-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC'] : ['-XX:+AlwaysActAsServerClassMachine']),
    '-XX:+ExitOnOutOfMemoryError',
    // A controlled JVM's stdout is not logged.
    '-XX:+DisplayVMOutputToStderr',
    // A killed JVM would leave this file in the system's temporary folder.
    '-XX:-UsePerfData',
    // The servers' libraries use both, and the warnings would push a failure's cause out of a log's end.
    '--enable-native-access=ALL-UNNAMED',
    '--sun-misc-unsafe-memory-access=allow',
    '-Djava.net.preferIPv4Stack=true',
    // These follow the locale, and a container has none.
    '-Dstdout.encoding=UTF-8',
    '-Dstderr.encoding=UTF-8',
    `-Djava.io.tmpdir=${directory}`,
    '-cp',
    jars.classPath,
  ]
}

/** Flags that open or export packages of one module to the class path. */
export function moduleFlags(kind: 'opens' | 'exports', module: string, packages: readonly string[]): string[] {
  return packages.map((name) => `--add-${kind}=${module}/${name}=ALL-UNNAMED`)
}

/** The text of a Java properties file. */
export function propertiesText(properties: Readonly<Record<string, NativeValue>>): string {
  const escaped = (text: string): string =>
    text.replace(/[^\w./,@+-]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`)
  return Object.entries(properties)
    .map(([name, value]) => `${escaped(name)}=${escaped(String(value))}\n`)
    .join('')
}
