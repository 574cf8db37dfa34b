import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { processorNames } from '../dist/model/settings.js'
import { nowMs } from '../dist/model/time.js'
import type { Trial } from '../dist/model/trial.js'
import { median, printRatio } from './figures.ts'
import { runCommand } from './run-command.ts'

/** Timed from outside, so that storing each trial counts too. */
export async function benchOverhead(): Promise<void> {
  for (const processor of processorNames) {
    const endsMs: number[] = []
    const settings = [
      `processor=${processor}`,
      'input.herd.seconds=100',
      'commitPeriod=200ms',
      'warmUps=2',
      'repeats=15',
    ]
    const trials = (await runCommand(settings, { onTrial: () => endsMs.push(nowMs()) })).slice(1)
    const gaps = trials.map(
      ({ processingMs, overheadMs }, index) =>
        (endsMs[index + 1] ?? 0) - (endsMs[index] ?? 0) - (processingMs ?? 0) - (overheadMs?.commitPhase ?? 0),
    )
    const jobMs = median(trials.map(({ overheadMs }) => overheadMs?.job ?? Number.NaN))
    const against = `, ${(median(gaps) / jobMs).toFixed(2)}× the ${Math.round(jobMs)} ms of its own start and stop`
    console.log(
      `Between trials of ${processor}: median ${Math.round(median(gaps))} ms${processor === 'adapter' ? '' : against}; ` +
        `worst ${Math.round(Math.max(...gaps))} ms`,
    )
  }
}

/** The peak over the whole command, with writing the input and checking the rows. */
export async function benchMemory(): Promise<void> {
  const totals: number[] = []
  for (const millions of [1, 20]) {
    const peakKiB = new Map<string, number>()
    const watch = async (harness: number): Promise<void> => {
      const { stdout } = await promisify(execFile)(
        'ps',
        ['-A', '-ww', '-o', 'pid=', '-o', 'ppid=', '-o', 'rss=', '-o', 'args='],
        { maxBuffer: 2 ** 26 },
      )
      for (const [, pid, parent, rss, args = ''] of stdout.matchAll(/^ *(\d+) +(\d+) +(\d+) (.*)$/gm)) {
        const role = /dist\/(cli|source|observer)\/main/.exec(args)?.[1]
        if (role && [pid, parent].includes(String(harness)))
          peakKiB.set(role, Math.max(peakKiB.get(role) ?? 0, Number(rss)))
      }
    }
    await runCommand([`input.herd.seconds=${millions * 1000}`, 'repeats=1'], { watch })
    totals.push([...peakKiB.values()].reduce((sum, kiB) => sum + kiB))
    console.log(
      `Peak memory at ${millions} million samples: ${[...peakKiB].map(([role, kiB]) => `${role} ${Math.round(kiB / 1024)} MiB`).join(', ')}`,
    )
  }
  console.log(`20 million against 1 million, in all: ${((totals[1] ?? 0) / (totals[0] ?? 0)).toFixed(2)}×`)
}

export async function benchProcessors(): Promise<void> {
  const trials = await runCommand([
    'processor=adapter,storm,samza',
    'load=backlog',
    'input.herd.seconds=2000',
    'repeats=3',
  ])
  const measures = {
    'samples/s': ({ samples, processingMs }: Trial) => (1000 * (samples ?? 0)) / (processingMs ?? 0),
    'samples per CPU-second': ({ samples, cpuSeconds }: Trial) => (samples ?? 0) / (cpuSeconds.processor ?? 0),
  }
  for (const [name, of] of Object.entries(measures)) {
    const speedOf = (processor: string): number =>
      median(trials.filter(({ settings }) => settings.processor === processor).map(of))
    for (const peer of ['storm', 'samza'])
      printRatio(`Adapter on a backlog of 2 million, ${name}`, speedOf('adapter'), peer, speedOf(peer))
  }
}

/** What the harness itself costs at 100,000 samples a second. */
export async function benchPaced(): Promise<void> {
  const trials = await runCommand(['rate=100000', 'duration=10s', 'repeats=3'])
  const share = median(trials.map(({ cpuSeconds }) => 10 * ((cpuSeconds.source ?? 0) + (cpuSeconds.observer ?? 0))))
  const latenessMs = median(trials.map((trial) => trial.latenessMs?.p99 ?? Number.NaN))
  console.log(`Source and observer at 100,000 samples a second: ${share.toFixed(1)}% of a core`)
  console.log(`The source's p99 lateness: ${latenessMs.toFixed(1)} ms`)
}

export async function benchHerd(): Promise<void> {
  const cases = {
    'small (10 animals, 1 partition)': ['input.herd.seconds=2000'],
    'large (10,000 animals, 64 partitions)': ['input.herd.cows=10000', 'input.herd.seconds=20', 'partitions=64'],
  }
  const timesNs: number[] = []
  for (const [name, settings] of Object.entries(cases)) {
    const trials = await runCommand([...settings, 'repeats=2'])
    timesNs.push(median(trials.map(({ processingMs, samples }) => (1e6 * (processingMs ?? 0)) / (samples ?? 0))))
    const peaks = (['harness', 'source', 'observer', 'processor'] as const).map(
      (role) =>
        `${role} ${Math.round(Math.max(...trials.map((trial) => trial.peakMemoryBytes[role] ?? 0)) / 2 ** 20)} MiB`,
    )
    console.log(`${name}: ${Math.round(timesNs.at(-1) ?? 0)} ns a sample; ${peaks.join(', ')}`)
  }
  console.log(`Time a sample, large against small: ${((timesNs[1] ?? 0) / (timesNs[0] ?? 0)).toFixed(2)}×`)
}
