import { packageFile } from '../../model/package-file.ts'

export const DEFAULT_WINDOW_MS = 30_000

export const programFile = (): string => packageFile('dist/workloads/monitoring/window-stats.js')

export function builtInCommand(windowMs: number = DEFAULT_WINDOW_MS): string[] {
  return [process.execPath, programFile(), String(Math.round(windowMs / 1000))]
}
