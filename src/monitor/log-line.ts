import { stripVTControlCharacters } from 'node:util'
import type { MonitorEvent } from '../workloads/monitoring/event.ts'

const MOST_READ = 16_384
const MOST_TEXT = 2000
const MONTHS = 'janfebmaraprmayjunjulaugsepoctnovdec'
/** Tomcat's and Apache's common and combined formats, after any fields that come before the time. */
const ACCESS =
  /^[^[]*\[(\d\d)\/(\w{3})\/(\d{4}):(\d\d:\d\d:\d\d(?:\.\d+)?) ([+-]\d{4})\] "((?:[^"\\]|\\.)*)" (\d{3}) (\d{1,15}|-)/
const ISO_TIME = /^\[?(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d:\d\d(?:[.,]\d+)?)(Z|[+-]\d\d:?\d\d)?\]?\s*/
const CATALINA_TIME = /^(\d\d)-(\w{3})-(\d{4}) (\d\d:\d\d:\d\d(?:\.\d+)?)\s*/
const LEVEL = /^(?:\[[^\]]*\]\s*)??\[?(TRACE|DEBUG|FINE(?:R|ST)?|INFO|WARN(?:ING)?|ERROR|SEVERE|FATAL)\b/i
const FAILURES = ['ERROR', 'SEVERE', 'FATAL']

export type LogFields = Pick<MonitorEvent, 'timeMs' | 'value' | 'level' | 'status' | 'bytes'> & { text: string }

/** Cleans a line and reads what it can. One in no known format, such as part of a stack trace, is kept as text. */
export function parseLogLine(raw: string, readAtMs: number): LogFields | undefined {
  const line = stripVTControlCharacters(raw.slice(0, MOST_READ))
    .replace(/\p{Cc}/gu, ' ')
    .trim()
  if (line === '') return undefined
  const { timeMs, text, ...rest } = accessFields(line) ?? serverFields(line)
  // A query string may hold a password or a session, and the archive is for ever.
  const withoutQueries = text.slice(0, MOST_TEXT).replace(/(?:\?|;jsessionid=)[^\s"]+/gi, '')
  return { timeMs: Number.isNaN(timeMs) ? readAtMs : timeMs, ...rest, text: withoutQueries }
}

/** The client's address, the user, the referrer and the browser are left out. */
function accessFields(line: string): LogFields | undefined {
  const [, day, month, year, time, zone, request, code, size] = ACCESS.exec(line) ?? []
  if (request === undefined) return undefined
  const status = Number(code)
  const text = `${request.replace(/ HTTP\/[\d.]+$/, '').slice(0, MOST_TEXT - 4)} ${status}`
  const timeMs = timeOf(dateOf(year, month, day), time, zone)
  return { timeMs, value: Number(status >= 500), text, status, bytes: Number(size) || 0 }
}

function serverFields(line: string): LogFields {
  const [isoStamp, date, time, zone] = ISO_TIME.exec(line) ?? []
  const [catalinaStamp = '', day, month, year, catalinaTime] = CATALINA_TIME.exec(line) ?? []
  const text = line.slice((isoStamp ?? catalinaStamp).length)
  const level = LEVEL.exec(text)?.[1]?.toUpperCase()
  const timeMs = date ? timeOf(date, time, zone) : timeOf(dateOf(year, month, day), catalinaTime)
  return { timeMs, value: Number(FAILURES.includes(level ?? '')), text, ...(level && { level }) }
}

function dateOf(year = '', month = '?', day = ''): string {
  return `${year}-${String(MONTHS.indexOf(month.toLowerCase()) / 3 + 1).padStart(2, '0')}-${day}`
}

/** NaN if it is no time. With no zone it is the agent's local time. */
function timeOf(date: string, time = '?', zone = ''): number {
  if (!/^\d{4}-\d\d-\d\d$/.test(date)) return Number.NaN
  return Date.parse(`${date}T${time.replace(',', '.')}${zone.replace(/(\d\d):?(\d\d)/, '$1:$2')}`)
}
