import { mkdir, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { prepareInput } from '../inputs/prepare-input.ts'
import type { PreparedInput } from '../inputs/prepared-input.ts'
import { InputError } from '../model/errors.ts'
import type { Settings } from '../model/settings.ts'
import { formatCount } from '../model/units.ts'
import { layoutKey, type Workload, type WorkloadFamily } from '../model/workload.ts'
import { MOST_LINES } from '../workloads/program/keys.ts'
import { requireSpace } from './disk-space.ts'

/** The shares, the program's output and its repeat, the records and the reference. */
const COPIES = 5
const BYTES_PER_RECORD = 100

export interface Planning {
  workDirectory: string
  withRecords: boolean
  signal: AbortSignal
  report: (activity: string) => void
}

export interface Shelved {
  workload: Workload
  input: PreparedInput
}

interface Entry extends Shelved {
  key: string
  directory: string
  isKept: boolean
}

/** Writes each input and its reference once, however many points use it. */
export class InputShelf {
  private entries: Entry[] = []
  private made = 0

  constructor(private readonly planning: Planning) {}

  /** One lap, which any load can loop. */
  async lapOf(workload: Workload, settings: Settings): Promise<Shelved> {
    const key = layoutKey(settings)
    const entry = this.entries.find((candidate) => candidate.key === key)
    return entry ?? this.shelve({ key, workload, directory: this.newDirectory(), isKept: true }, settings)
  }

  /** Exactly these samples. One that is not kept lasts until another is made for the same key. */
  async exactly(family: WorkloadFamily, settings: Settings, samples: number, isKept: boolean): Promise<Shelved> {
    const key = family.keyOf(settings)
    const serves = ({ input }: Entry): boolean =>
      family.servesPrefixes ? input.samples >= samples : input.samples === samples
    const { workload, input } =
      this.entries.find((entry) => entry.key === key && serves(entry)) ??
      (await this.makeMember(family, settings, samples, isKept))
    return { workload, input: { ...input, samples, records: samples } }
  }

  private async makeMember(
    family: WorkloadFamily,
    settings: Settings,
    samples: number,
    isKept: boolean,
  ): Promise<Entry> {
    const { workDirectory, signal, report } = this.planning
    if (samples > MOST_LINES) {
      const most = formatCount(MOST_LINES)
      throw new InputError(`A program's load may be ${most} records at most, and this is ${formatCount(samples)}.`)
    }
    const key = family.keyOf(settings)
    const stale = this.entries.filter((entry) => entry.key === key && !entry.isKept)
    this.entries = this.entries.filter((entry) => !stale.includes(entry))
    for (const { directory } of stale) await rm(directory, { recursive: true })
    const { bytes, samples: lap } = family.summary
    await requireSpace(workDirectory, samples * ((COPIES * bytes) / lap + BYTES_PER_RECORD))
    const directory = this.newDirectory()
    await mkdir(directory, { recursive: true })
    report(`Running the program directly on ${formatCount(samples)} records`)
    const workload = await family.memberFor({ settings, samples, directory, signal })
    return this.shelve({ key, workload, directory, isKept }, settings, samples)
  }

  private async shelve(entry: Omit<Entry, 'input'>, settings: Settings, samples?: number): Promise<Entry> {
    const { workload, directory } = entry
    const { withRecords, signal, report } = this.planning
    const onProgress = (written: number): void =>
      report(`Writing the input: ${Math.floor((100 * written) / (samples ?? workload.summary.samples))}%`)
    const input = await prepareInput(workload, settings, { directory, withRecords, signal, onProgress })
    const shelved = { ...entry, input }
    this.entries.push(shelved)
    return shelved
  }

  private newDirectory(): string {
    return join(this.planning.workDirectory, `input-${++this.made}`)
  }
}
