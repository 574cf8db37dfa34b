import { readdir } from 'node:fs/promises'
import { readProc, secondsOf, statOf } from './process-tree.ts'

/** The CPU time of a JVM's optimising compiler. It is 0 for any other process, and where there is no /proc. */
export async function compilerSecondsOf(pid: number): Promise<number> {
  const threads = (await readdir(`/proc/${pid}/task`).catch(() => [])).map((thread) => `${pid}/task/${thread}`)
  const compilers = threads.filter((thread) => readProc(thread, 'comm').startsWith('C2 Compiler'))
  return secondsOf(compilers.flatMap((thread) => statOf(thread).slice(11, 13)))
}
