import { STREAMING_FLAGS } from '../model/node-flags.ts'
import { packageFile } from '../model/package-file.ts'
import type { Server, ServerContext, ServerDefinition } from './server.ts'

export function heapFlag(heapBytes: number): string {
  return `--max-old-space-size=${Math.round(heapBytes / 2 ** 20)}`
}

/** One of our own scripts, as a controlled process on the harness's host. */
export function nodeServer(name: string, script: string): Server {
  return {
    name,
    version: null,
    jars: null,
    portCount: 0,
    onHost: true,
    startSeconds: 0.7,
    durability: null,
    define: ({ host, heapBytes }: ServerContext): ServerDefinition => ({
      endpoint: { host, port: 0 },
      settings: {},
      controlled: true,
      command: [process.execPath, ...STREAMING_FLAGS, ...(heapBytes ? [heapFlag(heapBytes)] : []), packageFile(script)],
    }),
  }
}
