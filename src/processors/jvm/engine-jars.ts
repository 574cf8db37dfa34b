import { readdirSync } from 'node:fs'
import { packageFile } from '../../model/package-file.ts'
import type { JarSet } from '../../model/service.ts'

function javaFilesIn(folder: string): string[] {
  const names = readdirSync(packageFile(folder)).filter((name) => name.endsWith('.java'))
  return names.sort().map((name) => `${folder}/${name}`)
}

/** The jars of the engine in this folder of processors/, with its own Java classes and the shared ones. */
export function engineJars(name: string): JarSet {
  const folder = `src/processors/${name}`
  return { name, pom: `${folder}/pom.xml`, sources: ['src/processors/jvm', folder].flatMap(javaFilesIn) }
}
