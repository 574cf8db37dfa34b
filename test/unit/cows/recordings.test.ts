import { gzipSync } from 'node:zlib'
import * as fc from 'fast-check'
import Papa from 'papaparse'
import { expect, test } from 'vitest'
import { InputError } from '../../../src/model/errors.ts'
import { classified, classifiedText, csvOf, folderWith, opened, sensorRows, times } from './fixtures.ts'

const [header, ...body] = sensorRows(3)
const clean = csvOf([header, ...body])
const withCell = (row, column, cell) => csvOf([header, ...body.with(row, body[row].with(column, cell))])
const shapeOf = ({ rows }) => rows.map(({ key, window, samples }) => [key, window, samples])

test('a window has the mean and sample sd of its second', async () => {
  const { csv } = await classifiedText(
    csvOf([header, [7.3, 0.5, 1], [7.6, 1.5, 1], [8.29, 2.5, 4], [8.3, 0, 0], [9, 0, 0]]),
  )
  expect(csv).toBe(
    `key,window,samples,mean_gx,sd_gx,mean_rx,sd_rx,label\ncow,0,3,1.5,1,2,${Math.sqrt(3)},OTHERS\ncow,1,2,0,0,0,0,OTHERS\n`,
  )
})

test('any mix of separators, decimal commas, quotes, line ends, a BOM, case and titles gives the same rows', async () => {
  const { csv } = await classifiedText(clean)
  const style = fc.record({
    delimiter: fc.constantFrom(',', ';', '\t', '|'),
    newline: fc.constantFrom('\n', '\r\n', '\r'),
    mark: fc.constantFrom('.', ','),
    quotes: fc.boolean(),
    start: fc.constantFrom('', '\ufeff'),
    titles: fc.subarray(['Collar 7; field "B", Timestamp', '', 'sep=;']),
    spell: fc.constantFrom(
      String,
      (name) => name.toUpperCase(),
      (name) => ` ${name.replace('_', ' ')} `,
    ),
    emptyRowAt: fc.nat(30),
    hasUnits: fc.boolean(),
    endsLine: fc.boolean(),
  })
  await fc.assert(
    fc.property(style, async ({ mark, start, titles, spell, emptyRowAt, hasUnits, endsLine, ...syntax }) => {
      const cells = body.map((row) => row.map((cell) => cell.replace('.', mark))).toSpliced(emptyRowAt, 0, ['', '', ''])
      const table = Papa.unparse(
        [header.map((name) => spell(name)), ...(hasUnits ? [['s', 'g', 'rad/s']] : []), ...cells],
        syntax,
      )
      const text = start + [...titles, table, ...(endsLine ? [''] : [])].join(syntax.newline)
      expect((await classifiedText(text)).csv).toBe(csv)
    }),
  )
})

test('damage anywhere gives rows or an input error, and never a crash or NaN', async () => {
  const damage = fc.constantFrom('', '"', ',', '\n', '\0', 'e999', '-', '.', ' ', 'é')
  await fc.assert(
    fc.property(fc.nat(clean.length), fc.nat(8), damage, async (at, length, inserted) => {
      const result = await classifiedText(clean.slice(0, at) + inserted + clean.slice(at + length)).catch(
        (error) => error,
      )
      if (result instanceof Error) expect(result).toBeInstanceOf(InputError)
      else expect(result.csv).not.toMatch(/NaN|Infinity/)
    }),
  )
})

test.each([
  ['a missing column', clean.replace('GravAcc_X', 'Roll'), 'cow.csv:1 has no column "GravAcc_X"'],
  [
    'a doubled column',
    csvOf([header, ...body].map((row) => [...row, row[1]])),
    ':1 has "GravAcc_X" as both column 2 and column 4',
  ],
  ['an unknown logger', 'a,b\n1,2\n', 'cow.csv:1 starts with "a,b", and no header has'],
  ['a cut-off row', `${clean}462520309.1,0.2`, "cow.csv:32 is cut off: it has 2 of the header's 3 cells"],
  ['an extra cell', withCell(4, 1, '0,5'), 'cow.csv:6 has 4 cells'],
  ['an empty cell', withCell(4, 1, ' '), 'cow.csv:6 has an empty GravAcc_X'],
  ['text in a number', withCell(4, 2, '0x10'), 'cow.csv:6 has "0x10" in RotRate_X, which is not a number'],
  ['an endless number', withCell(4, 2, '1e999'), 'cow.csv:6 has "1e999" in RotRate_X, which is too large'],
  ['mixed decimal marks', withCell(4, 2, '"1,234"'), 'cow.csv:6 has "1,234" in RotRate_X, which is ambiguous'],
  [
    'commas that could all mark thousands',
    `${header.join(';')}\n0;998;5\n1;1,002;5\n`,
    'cow.csv has "1,002" in GravAcc_X, and nothing shows',
  ],
  ['an open quote', withCell(4, 2, '"1'), 'cow.csv:6 has a stray or unclosed quote'],
  [
    'time running backwards',
    withCell(4, 0, '462520305.39'),
    'cow.csv:6 has time running backwards for "cow", by 0.3 s',
  ],
  ['milliseconds', csvOf([header, [1715682191000, 0, 0]]), ':2 has "1715682191000" in Timestamp, which is too large'],
  [
    'rounded times',
    csvOf([header, ...times(2, () => ['4.63E+08', 0, 0])]),
    ':3 has "4.63E+08" in Timestamp, which has lost',
  ],
  ["a spreadsheet's days", csvOf([header, [45416.5, 0, 0], [45416.500001, 0, 0]]), "could be a spreadsheet's days"],
  ['an ambiguous date', csvOf([header, ['04/05/2024 10:00:00', 0, 0]]), 'could have the day or the month first'],
  ['a date that never was', csvOf([header, ['2024-02-30 10:00:00', 0, 0]]), 'has no date such as'],
  ['no time and no rate', csvOf([header, ...body].map((row) => row.slice(1))), 'cow.csv:1 has no time column'],
  ['a name that is not UTF-8', Buffer.from(`animal,${header}\nZoé,1,0,0\n`, 'latin1'), 'Save the file as UTF-8'],
  ['UTF-16', Buffer.from(clean, 'utf16le'), 'cow.csv is not UTF-8 text'],
  ['a header alone', csvOf([header]), 'cow.csv has no rows below the header'],
  ['an empty file', '', 'cow.csv is empty'],
])('%s is refused with its cause', async (_, text, message) => {
  const error = await classifiedText(text).catch((caught) => caught)
  expect(error).toBeInstanceOf(InputError)
  expect(error.message).toContain(message)
})

test('a fault far into a file has its own line, past a title and cells that span lines', async () => {
  const rows = sensorRows(500).map((row, order) => [...row, order % 1000 === 1 ? '"two\nlines"' : 'note'])
  const path = folderWith({ 'cow.csv': `Title\n\n${csvOf(rows.with(4500, rows[4500].with(1, 'x')))}` })
  await expect(opened({ recording: path('cow.csv') })).rejects.toThrow('cow.csv:4508 has "x" in GravAcc_X')
})

test('a gap makes no window, and a window with under half the usual samples is left out and counted', async () => {
  const rows = sensorRows(7).slice(1)
  const result = await classifiedText(csvOf([header, ...rows.slice(0, 15), ...rows.slice(30, 44), ...rows.slice(50)]))
  expect(shapeOf(result).map(([, window, samples]) => `${window}:${samples}`)).toEqual([
    '0:10',
    '1:5',
    '3:10',
    '5:10',
    '6:10',
  ])
  expect(result.notes).toContain('Left out 1 of 6 windows, for having fewer than half the usual samples.')
})

test('a logger that lowers its rate keeps its windows', async () => {
  const slow = times(80, (tick) => [100 + tick / 2, 0, 0])
  const { rows } = await classifiedText(csvOf([...sensorRows(100, 0), ...slow]))
  expect(rows.map(({ samples }) => samples)).toEqual([...times(100, () => 10), ...times(40, () => 2)])
})

test('SensorLog times follow their zone across a change of clocks', async () => {
  const names = ['loggingTime(txt)', 'motionRotationRateX(rad/s)', 'motionGravityX(G)']
  const clock = ['2024-10-27T02:59:59.200+02:00', '2024-10-27 02:59:59.700 +0200', '2024-10-27T02:00:00.200+01:00']
  const { rows } = await classifiedText(csvOf([names, ...clock.map((time) => [time, 2, 0.5])]))
  expect(rows).toMatchObject([
    { window: 0, samples: 2, mean_gx: 0.5, mean_rx: 2 },
    { window: 1, samples: 1 },
  ])
})

test.each([
  ['30.04.2024 23:59:59,5', '01.05.2024 00:00:01,5'],
  ['4/30/2024 11:59:59.5 PM', '5/1/2024 12:00:01.5 AM'],
  ['30 Apr 2024 23:59:59.5', '1 May 2024 00:00:01.5'],
  ['9:59:59.5', '10:00:01.5'],
])('%s and %s are two seconds apart', async (...clock) => {
  const { rows } = await classifiedText(csvOf([header, ...clock.map((time) => [time, 0, 0])], ';'))
  expect(rows.map(({ window }) => window)).toEqual([0, 2])
})

test('a MotionSense file takes a stated rate', async () => {
  const text = csvOf([['', 'gravity.x', 'rotationRate.x'], ...times(25, (row) => [row, 0.1, 0.2])])
  expect(shapeOf(await classifiedText(text, { rate: 12.5 }))).toEqual([
    ['cow', 0, 13],
    ['cow', 1, 12],
  ])
  await expect(classifiedText(text, { rate: 0 })).rejects.toThrow('The rate is in samples a second')
})

test('folders, globs and .gz files are read, and namesakes stay different animals', async () => {
  const path = folderWith({
    'a/cow.csv': clean,
    'b/cow.CSV.gz': gzipSync(clean),
    'b/[7].tsv': clean,
    'b/notes.md': '#',
  })
  const keysOf = async (patterns) => [...new Set((await classified(patterns)).rows.map(({ key }) => key))]
  expect(await keysOf(path())).toEqual(['[7]', 'a/cow', 'b/cow'])
  expect(await keysOf([path('b/[7].tsv'), path('*/*.csv'), path('a')])).toEqual(['[7]', 'cow'])
  await expect(keysOf(path('*.txt'))).rejects.toThrow('No recording matches')
})

test('a cut-off .gz file is refused by name', async () => {
  const path = folderWith({ 'cow.csv.gz': gzipSync(clean).subarray(0, -20) })
  await expect(classified(path())).rejects.toThrow('cow.csv.gz cannot be read: unexpected end of file')
})

test('interleaved animals keep their own clocks, and their names stay text', async () => {
  const rows = body.flatMap((row, tick) => [
    ['=1+1', ...row],
    ['b', tick / 10, 0, 0],
  ])
  const result = await classifiedText(csvOf([['Animal', ...header], ...rows]))
  expect(shapeOf(result)).toEqual(["'=1+1", 'b'].flatMap((key) => times(3, (window) => [key, window, 10])))
})

test("an animal's files are joined in time order, and what they share counts once", async () => {
  const part = (from, to) => csvOf([['animal', ...header], ...body.slice(from, to).map((row) => ['cow', ...row])])
  const path = folderWith({ 'a.csv': part(12, 30), 'b.csv': part(0, 15) })
  const { csv, notes } = await classified(path())
  expect(csv).toBe((await classifiedText(clean)).csv)
  expect(notes).toContain("Left out 3 of the samples, as repeats where an animal's files overlap.")
})

test('files that give one animal different readings at one time are refused', async () => {
  const part = (gx) => csvOf([['animal', ...header], ...body.map(([time]) => ['cow', time, gx, 0])])
  const path = folderWith({ 'a.csv': part(0.1), 'b.csv': part(0.2) })
  await expect(classified(path())).rejects.toThrow(/b.csv:2 has time running backwards .* overlaps .*a.csv/)
})

test('the built-in model says when data is unlike its herd', async () => {
  expect((await classifiedText(clean)).notes).toEqual([expect.stringContaining('100% of the windows are unlike')])
})

test("a recording's digest follows its readings, and not its folder", async () => {
  const digestOf = async (text) => (await opened({ recording: folderWith({ 'cow.csv': text })() })).summary.digest
  expect(await digestOf(clean)).toBe(await digestOf(clean))
  expect(await digestOf(withCell(3, 1, '0.123'))).not.toBe(await digestOf(clean))
})

test('copies past the limit of animals are refused', async () => {
  const path = folderWith({ 'a.csv': clean, 'b.csv': clean })
  await expect(opened({ recording: path(), copies: 60_000 })).rejects.toThrow('The input has 120,000 animals')
})
