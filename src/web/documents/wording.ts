import type { Kind } from '../../coordinator/protocol.ts'

export const wording: Record<Kind, { title: string; summary: string; whenRun: string }> = {
  flow: {
    title: 'Flows',
    summary: 'Ordinary programs, joined by Kafka topics.',
    whenRun: 'Run it to watch each step, with its rates, latency and lag.',
  },
  scenario: {
    title: 'Scenarios',
    summary: 'Benchmarks: a pipeline, a load and the settings to sweep.',
    whenRun: 'Run it to watch the trials come in, and to get its report.',
  },
}
