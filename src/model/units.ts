import { InputError } from './errors.ts'

/** A kind of amount that users write with a unit. */
export interface Quantity {
  /** What each unit is worth. The empty unit, if present, allows a bare number. */
  units: Readonly<Record<string, number>>
  example: string
  /** Whether a bare number may have decimals. */
  isFractional?: true
  format(value: number): string
}

const byteUnits = { B: 1, kB: 1e3, MB: 1e6, GB: 1e9, KiB: 2 ** 10, MiB: 2 ** 20, GiB: 2 ** 30 }
/** The paper's figure, which comes from Storm's source. */
const BYTES_PER_OFFSET = 8

export const duration: Quantity = {
  units: { ms: 1, s: 1000, sec: 1000, min: 60_000, h: 3_600_000 },
  example: '500ms or 3s',
  format: formatDuration,
}
export const bytes: Quantity = { units: { '': 1, ...byteUnits }, example: '32kB or 512MB', format: formatBytes }
export const count: Quantity = { units: { '': 1 }, example: '4', format: formatCount }
export const percent: Quantity = { units: { '%': 1 }, example: '5%', format: (value) => `${value}%` }
/** Held in thousandths of a core. */
export const cores: Quantity = {
  units: { '': 1000, m: 1 },
  example: '2, 0.5 or 500m',
  isFractional: true,
  format: (millicores) => String(millicores / 1000),
}
export const offsets: Quantity = {
  units: {
    '': 1,
    ...Object.fromEntries(Object.entries(byteUnits).map(([unit, size]) => [unit, size / BYTES_PER_OFFSET])),
  },
  example: '1000 or 8kB',
  format: formatCount,
}

/** Reads a whole amount. Units may be in any letter case. */
export function parseAmount(written: string | number, { units, example, isFractional }: Quantity): number {
  const text = String(written).trim()
  const match = /^(\d+(?:[_ ]\d{3})*(?:\.\d+)?(?:e\d+)?|\.\d+)\s*([a-z%]*)$/i.exec(text)
  if (!match) {
    const hint = text.includes(',') ? ' Leave out the comma: it could mark decimals, thousands or a list.' : ''
    throw new InputError(`"${text}" is not an amount such as ${example}.${hint}`)
  }
  const [, digits = '', unit = ''] = match
  const worth = Object.entries(units).find(([name]) => name.toLowerCase() === unit.toLowerCase())?.[1]
  if (worth === undefined) {
    const names = Object.keys(units).filter(Boolean)
    if (unit === '') throw new InputError(`"${text}" needs a unit, as in ${example}.`)
    if (names.length === 0) throw new InputError(`"${text}" is not a plain number such as ${example}.`)
    throw new InputError(`"${text}" has an unknown unit. Use one of: ${names.join(', ')}.`)
  }
  // As a bare count, 10.000 is ten to some readers and ten thousand to others.
  if (unit === '' && /\.\d{3}$/.test(digits)) throw new InputError(`"${text}" is ambiguous. Leave out the point.`)
  // This is what is left of 10,050 when the comma has made a list of it.
  if (/^0\d/.test(digits)) throw new InputError(`"${text}" starts with 0. Write thousands with no comma.`)
  const amount = Number(digits.replace(/[_ ]/g, '')) * worth
  if (unit === '' && !isFractional && !Number.isInteger(amount))
    throw new InputError(`"${text}" is not a whole number.`)
  return Math.round(amount)
}

const threeDigits = (value: number): number => Number(value.toPrecision(3))

export function formatCount(value: number): string {
  return String(Math.round(value)).replace(/\B(?=(\d{3})+$)/g, ',')
}

export function formatDuration(ms: number): string {
  if (Math.abs(ms) < 999.5) return `${threeDigits(ms)} ms`
  if (Math.abs(ms) < 120_000) return `${threeDigits(ms / 1000)} s`
  return Math.abs(ms) < 7_200_000 ? `${threeDigits(ms / 60_000)} min` : `${threeDigits(ms / 3_600_000)} h`
}

export function formatBytes(size: number): string {
  const exact = (['GB', 'GiB', 'MB', 'MiB', 'kB', 'KiB'] as const).find(
    (unit) => size >= byteUnits[unit] && size % byteUnits[unit] === 0 && size / byteUnits[unit] < 10_000,
  )
  const unit = exact ?? (['GB', 'MB', 'kB'] as const).find((name) => size >= byteUnits[name]) ?? 'B'
  return `${exact ? size / byteUnits[unit] : threeDigits(size / byteUnits[unit])} ${unit}`
}
