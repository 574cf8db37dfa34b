import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseLogLine } from '../../../src/monitor/log-line.ts'

const READ_AT = 7

test('an access line keeps its request and status, and loses the client and the query', () => {
  const line = '10.1.2.3 - ann [02/Mar/2024:13:55:36 -0700] "GET /pay;jsessionid=A1?card=4 HTTP/1.1" 503 - "-" "curl"\r'
  expect(parseLogLine(`\ufeff${line}`, READ_AT)).toEqual({
    timeMs: Date.UTC(2024, 2, 2, 20, 55, 36),
    value: 1,
    text: 'GET /pay 503',
    status: 503,
    bytes: 0,
  })
})

test('any moment in an access line is read back', async () => {
  const moments = fc.integer({ min: 0, max: 4e9 }).map((seconds) => seconds * 1000)
  await fc.assert(
    fc.property(moments, fc.integer({ min: 100, max: 599 }), (timeMs, status) => {
      const [, day, month, year, time] = new Date(timeMs + 5.5 * 3_600_000).toUTCString().split(' ')
      const line = `::1 - - [${day}/${month}/${year}:${time} +0530] "GET /\\"a HTTP/2.0" ${status} 12`
      expect(parseLogLine(line, READ_AT)).toMatchObject({ timeMs, status, bytes: 12, value: Number(status >= 500) })
    }),
  )
})

const local = new Date(2024, 2, 2, 13, 55, 36, 120).getTime()
test.each([
  ['[2024-03-02 13:55:36,120] ERROR Shutdown (kafka.Kafka)', local, 'ERROR', 1],
  ['2024-03-02 13:55:36,120 WARN Region no error here', local, 'WARN', 0],
  ['02-Mar-2024 13:55:36.120 SEVERE [main] failed', local, 'SEVERE', 1],
  ['2024-03-02T13:55:36.120456Z [main] \x1b[31mfatal\x1b[0m gone', Date.UTC(2024, 2, 2, 13, 55, 36, 120), 'FATAL', 1],
  ['2024-13-45 13:55:36 INFO no such day', READ_AT, 'INFO', 0],
  ['\tat org.example.Error.run(Error.java:1)', READ_AT, undefined, 0],
])('%j is read', (line, timeMs, level, value) => {
  const fields = parseLogLine(line, READ_AT)
  expect([fields.timeMs, fields.level, fields.value]).toEqual([timeMs, level, value])
})

test('any line gives clean, bounded text and a time, unless it is blank', async () => {
  await fc.assert(
    fc.property(fc.string({ unit: 'binary' }), fc.constantFrom(1, 3000), (piece, times) => {
      const { text, timeMs } = parseLogLine(`x${piece.repeat(times)}`, READ_AT)
      expect(text).toMatch(/^\P{Cc}{1,2000}$/u)
      expect(timeMs).toBe(READ_AT)
    }),
  )
  expect(parseLogLine(' \r', READ_AT)).toBeUndefined()
})
