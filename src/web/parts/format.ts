type Measured = number | null | undefined

const whole = new Intl.NumberFormat('en', { maximumFractionDigits: 0 })
const threeDigits = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 })
const moment = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' })

/** What was not measured is a dash, and never a zero. */
const orDash =
  (format: (value: number) => string) =>
  (value: Measured): string =>
    typeof value === 'number' ? format(value) : '–'

export const count = orDash((value) => (value < 100 ? threeDigits : whole).format(value))
/** Such as 12.3K. */
export const brief = orDash(new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 }).format)
export const duration = orDash((ms) =>
  ms < 999.5 ? `${threeDigits.format(ms)} ms` : `${threeDigits.format(ms / 1000)} s`,
)

export const counted = (amount: number, noun: string): string => `${count(amount)} ${noun}${amount === 1 ? '' : 's'}`

/** Such as 1:05 or 2:01:05. */
export function clock(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000))
  const parts = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60]
  return parts
    .map((part) => String(part).padStart(2, '0'))
    .join(':')
    .replace(/^(00:)?0?/, '')
}

export const dateAndTime = (iso: string): string => moment.format(new Date(iso))

export const nameOf = (path: string): string => path.replace(/^.*\/|\.ya?ml$/gi, '')
