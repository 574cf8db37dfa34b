import { join } from 'node:path'
import { InputError } from '../model/errors.ts'
import { type RunOptions, runToEnd } from './run-to-end.ts'

export const JAVA_MAJOR = '25'
const LEAST_MAVEN = '3.10'

/** A tool of the JDK that JAVA_HOME names, or else the one on the PATH, as Maven chooses. */
export function jdkTool(name: 'java' | 'javac'): string {
  const { JAVA_HOME } = process.env
  return JAVA_HOME ? join(JAVA_HOME, 'bin', name) : name
}

const installLines = {
  jdk: {
    darwin: 'brew install --cask temurin@25',
    other: 'sudo apt-get install openjdk-25-jdk-headless   (Debian 13, Ubuntu; or: sdk install java 25.0.3-tem)',
  },
  maven: {
    darwin: 'brew install maven',
    other: 'sdk install maven   (with SDKMAN; or unpack it from maven.apache.org)',
  },
}

function missing(problem: string, tool: keyof typeof installLines, after = ''): InputError {
  const line = installLines[tool][process.platform === 'darwin' ? 'darwin' : 'other']
  return new InputError(`${problem} Install it with:\n  ${line}${after}`)
}

async function versionOf(command: readonly string[], pattern: RegExp): Promise<string | undefined> {
  const output = await runToEnd(command, { name: command.join(' '), timeoutMs: 60_000 }).catch(() => '')
  return pattern.exec(output)?.[1]
}

/** Gives Java's version, or throws the line that installs the right one. */
export async function requireJava(): Promise<string> {
  const version = await versionOf([jdkTool('java'), '-version'], /version "([^"]+)"/)
  if (version?.split('.')[0] === JAVA_MAJOR) return version
  const where = process.env.JAVA_HOME ? `JAVA_HOME (${process.env.JAVA_HOME})` : 'the PATH'
  const found = version ? `Java ${version}` : 'no java'
  const after = '\nIf you have several JDKs, set JAVA_HOME to the folder of that one.'
  throw missing(`The servers need JDK ${JAVA_MAJOR}, and ${where} has ${found}.`, 'jdk', after)
}

export async function requireJavac(): Promise<string> {
  const version = await versionOf([jdkTool('javac'), '-version'], /javac (\S+)/)
  if (version) return version
  throw missing(`Compiling the engines' jobs needs the whole JDK ${JAVA_MAJOR}, and javac was not found.`, 'jdk')
}

export async function requireMaven(): Promise<string> {
  const version = await versionOf(['mvn', '-B', '--version'], /Apache Maven (\d[\d.]*)/)
  if (version && version.localeCompare(LEAST_MAVEN, 'en', { numeric: true }) >= 0) return version
  const found = version ? `this is ${version}` : 'mvn was not found'
  throw missing(`Fetching the servers' jars needs Maven ${LEAST_MAVEN} or newer, and ${found}.`, 'maven')
}

export async function runHostTool(tool: 'mvn' | 'javac', args: readonly string[], options: RunOptions): Promise<void> {
  await (tool === 'mvn' ? requireMaven() : requireJavac())
  await runToEnd([tool === 'mvn' ? tool : jdkTool(tool), ...args], options)
}
