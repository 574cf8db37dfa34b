import { type Random, seededRandom } from '../../model/random.ts'
import { formatCount } from '../../model/units.ts'
import type { PlugsKeys } from './keys.ts'
import type { KeyedLines, LineSource } from './line-source.ts'

/** The first second of the DEBS 2014 recordings. */
const FIRST_SECOND = 1_377_986_401
const BATCH_LINES = 2000
const JOULES_PER_KWH = 3.6e6
const MEAN_SPELL_SECONDS = 60

interface Plug {
  /** plug,household,house */
  key: string
  /** When it is on. */
  watts: number
  /** The share of the time that it is on. */
  duty: number
  isOn: boolean
  workKwh: number
}

/** Smart plugs that each report work and load once a second: id,timestamp,value,property,plug,household,house. */
export function plugsInput({ houses, readings, seed }: PlugsKeys): LineSource {
  function* read(): Iterable<KeyedLines> {
    const random = seededRandom('plugs', seed)
    const plugs = plugsOf(houses, random)
    let lines: string[] = []
    let keys: string[] = []
    for (let id = 1; id <= readings; id++) {
      const turn = (id - 1) >>> 1
      const plug = plugs[turn % plugs.length] as Plug
      const isLoad = id % 2 === 0
      const value = isLoad ? nextLoad(plug, random) : plug.workKwh
      const second = FIRST_SECOND + Math.floor(turn / plugs.length)
      lines.push(`${id},${second},${value.toFixed(3)},${Number(isLoad)},${plug.key}`)
      keys.push(plug.key)
      if (lines.length < BATCH_LINES && id < readings) continue
      yield { lines, keys }
      lines = []
      keys = []
    }
  }
  const description = `Synthetic smart plugs in ${formatCount(houses)} ${houses === 1 ? 'house' : 'houses'} (seed ${seed})`
  return { description, read, notes: () => [] }
}

/** As in the recordings, a house has some fifty plugs, ids start again in each household, and most plugs are off. */
function plugsOf(houses: number, random: Random): Plug[] {
  const upTo = (most: number): number[] => Array.from({ length: 1 + Math.floor(random() * most) }, (_, id) => id)
  return Array.from({ length: houses }).flatMap((_, house) =>
    upTo(13).flatMap((household) =>
      upTo(13).map((plug) => {
        const duty = random() ** 2
        const watts = 4 * 150 ** (random() ** 1.5)
        return { key: `${plug},${household},${house}`, watts, duty, isOn: random() < duty, workKwh: 70 * random() }
      }),
    ),
  )
}

function nextLoad(plug: Plug, random: Random): number {
  if (random() < 1 / MEAN_SPELL_SECONDS) plug.isOn = random() < plug.duty
  const load = plug.isOn ? plug.watts * (0.9 + 0.2 * random()) : 0
  plug.workKwh += load / JOULES_PER_KWH
  return load
}
