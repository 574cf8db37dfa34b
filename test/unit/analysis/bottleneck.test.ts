import { expect, onTestFinished, test, vi } from 'vitest'
import { bottleneckOf } from '../../../src/analysis/bottleneck.ts'
import { nextSetting } from '../../../src/analysis/next-setting.ts'
import { nowMs } from '../../../src/model/time.ts'
import { activities } from '../../../src/model/waits.ts'
import { loadScenario } from '../../../src/scenario/load-scenario.ts'
import { WaitMeter } from '../../../src/trial/wait-meter.ts'
import { fakeRun } from '../../support/fake-run.ts'

const [plain] = fakeRun({ repeats: 1 }).trials
const spent = (ms) => ({ ...Object.fromEntries(activities.map((one) => [one, 0])), ...ms })
const trial = (ms, waits = {}, more = {}) => ({
  ...plain,
  waits: { elapsedMs: 10_000, processorMs: spent(ms), sourceBlockedMs: 0, machineBusy: 0.5, ...waits },
  ...more,
})
const late = { warnings: ['limited-by-source'] }
const using = (processor) => ({ cpuSeconds: { ...plain.cpuSeconds, processor } })

test.each([
  ['a late source that Kafka held up', trial({ idle: 9000 }, { sourceBlockedMs: 8000 }, late), 'broker'],
  ['a late source that nothing held up', trial({ idle: 9000 }, {}, late), 'source'],
  ['a full write queue behind a late source', trial({ sinkFull: 9000 }, {}, late), 'sink'],
  ['a sleeping program on a full machine', trial({ working: 9000 }, { machineBusy: 1 }, using(0.2)), 'processor'],
  [
    'a program with a core of its own on a full machine',
    trial({ working: 9000 }, { machineBusy: 1 }, using(10)),
    'processor',
  ],
  ['a program with half a core on a full machine', trial({ working: 9000 }, { machineBusy: 1 }, using(5)), 'cores'],
  ['a limit on a full machine', trial({ limit: 9000 }, { machineBusy: 1 }), 'commit limit'],
  ['a limit that delays a load that it lets through', trial({ limit: 6000 }, {}, { backlogGrowth: 0 }), 'commit limit'],
  ['three equal causes', trial({ working: 3300, limit: 3300, fetching: 3300 }), 'unclear'],
  [
    'three equal causes on a full machine',
    trial({ working: 3300, writing: 3300, fetching: 3300 }, { machineBusy: 1 }),
    'cores',
  ],
  [
    'an observer that a slow store held up',
    trial({ fetching: 4500, writing: 4500 }, {}, { warnings: ['limited-by-observer'] }),
    'unclear',
  ],
  ['a fetch that takes a whole core', trial({ fetching: 9000 }, {}, using(10)), 'processor'],
  ['a fetch that takes little CPU', trial({ fetching: 9000 }, {}, using(3)), 'broker'],
  ['a trial with no waits', plain, 'unclear'],
])('%s', (_, one, kind) => {
  expect(bottleneckOf([one], 4).kind).toBe(kind)
})

test('a cause needs most of the trials', () => {
  const [limit, working] = [trial({ limit: 9000 }), trial({ working: 9000 })]
  expect(bottleneckOf([limit, working, limit], 4).evidence).toMatch(/^In 2 of 3 trials/)
  expect(bottleneckOf([limit, working], 4).kind).toBe('unclear')
})

test('trials that differ only in how full the machine was agree on their stage', () => {
  const working = [0.89, 0.91].map((machineBusy) => trial({ working: 9000 }, { machineBusy }, using(5)))
  expect(working.map((one) => bottleneckOf([one], 4).kind)).toEqual(['processor', 'cores'])
  expect(bottleneckOf(working, 4).kind).toBe('processor')
  expect(bottleneckOf([working[1], trial({ limit: 9000 })], 4).kind).toBe('unclear')
})

test('every suggested setting is one that --set takes', async () => {
  const kinds = ['source', 'broker', 'commit limit', 'processor', 'sink', 'observer', 'cores', 'none', 'unclear']
  const settings = { ...plain.settings, partitions: 2, parallelism: 2, rate: 1000 }
  const pairs = kinds.flatMap((kind) => nextSetting(kind, settings, true).match(/\w+=\w+/g))
  for (const pair of pairs) expect((await loadScenario('quick', [pair])).scenario.points, pair).not.toHaveLength(0)
  // A program's records are single lines.
  const forProgram = kinds.map((kind) => nextSetting(kind, { ...settings, load: 'paced' }, false))
  expect(forProgram.join()).not.toMatch(/samplesPerRecord|undefined/)
})

test('small buffers are the first thing to change, but not where the pipeline waits for commits', () => {
  const advice = (kind, kafkaBufferBytes) => nextSetting(kind, { ...plain.settings, kafkaBufferBytes }, true)
  expect(advice('processor', 4000)).toBe('kafkaBuffer=1MB')
  expect(advice('processor', null)).toMatch(/^parallelism=/)
  expect(advice('commit limit', 4000)).toMatch(/^maxUncommitted=/)
})

test('the worst replay is the longest stretch that was due and not committed', () => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const startMs = nowMs()
  const meter = new WaitMeter({ committed: [1, 1], waits: spent({ idle: 500 }) })
  for (const [afterMs, records] of [
    [1000, 900],
    [2500, 3400],
    [9000, 4000],
  ]) {
    vi.advanceTimersByTime(afterMs)
    meter.note({ committed: [1 + records / 2, 1 + records / 2], waits: spent({ idle: 700 }) })
  }
  const waits = meter.finish(0, { startMs, records: 4000, lengthMs: 4000 })
  expect(waits).toMatchObject({ uncommittedMs: 2600, processorMs: { idle: 200 } })
})
