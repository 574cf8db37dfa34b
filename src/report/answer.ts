import type { Analysis } from '../analysis/analyse-run.ts'
import { loadKeys } from '../analysis/axes.ts'
import {
  type Contender,
  flawedTrials,
  isContender,
  isFlawed,
  isUnchecked,
  type PointResult,
} from '../analysis/point-result.ts'
import type { Contest } from '../analysis/ranking.ts'
import { bracketAround, formatBracket } from '../analysis/search-result.ts'
import { counted, formatEstimate, formatSpan, listed } from '../analysis/wording.ts'
import { formatCount } from '../model/units.ts'

/** If tied points differ by more than this factor, the tie says more about the trials than about the points. */
const WIDE_TIE = 1.5
const limitTexts = { backlog: 'the backlog grew', latency: 'p99 missed its target', source: 'the source gave out' }

/** One line for each load, and then one with whatever should temper them. */
export function answerOf(analysis: Analysis): string[] {
  const findings = analysis.contests.flatMap((contest) => findingOf(contest, analysis) ?? [])
  if (findings.length === 0) findings.push('There is no result: no point has trials that were all sound.')
  const caveats = caveatsOf(analysis)
  return caveats.length > 0 ? [...findings, caveats.join(' ')] : findings
}

function findingOf({ unbeaten, beaten, unranked }: Contest, { axes, varying }: Analysis): string | null {
  const [leader] = unbeaten
  if (!leader) return null
  const contenders = [...unbeaten, ...beaten]
  const pointsOf = (results: readonly PointResult[]) => results.map(({ point }) => point)
  const choices = axes.varyingAmong(pointsOf([...contenders, ...unranked]))
  const name = ({ point }: Contender): string => axes.describe(point, choices) || 'the remaining point'
  const load = axes.describe(
    leader.point,
    varying.filter(({ key }) => loadKeys.includes(key)),
  )
  const opening = (text: string): string => (load ? `At ${load}, ${text}` : text.replace(/^./, (c) => c.toUpperCase()))
  const { name: metric, format } = leader.metric
  const figure = `a ${metric} of ${figureOf(leader)}`

  if (contenders.length === 1) {
    if (unranked.length === 0) return opening(`the pipeline has ${figure}.`)
    return opening(`only ${name(leader)} can be judged, with ${figure}.`)
  }
  if (contenders.filter(({ sound }) => sound.length > 1).length < 2) {
    return opening(`there are too few trials to compare points. The ${metric} so far is ${spanOf(contenders)}.`)
  }
  const [runnerUp] = beaten
  if (runnerUp && unbeaten.length === 1) {
    const next = `${name(runnerUp)}, at ${format(runnerUp.score.value)}`
    return opening(`the fastest is ${name(leader)}, with ${figure}. Next is ${next}.`)
  }
  const open = axes.varyingAmong(pointsOf(unbeaten))
  const common = axes.describe(
    leader.point,
    axes.varyingAmong(pointsOf(contenders)).filter((axis) => !open.includes(axis)),
  )
  const all = counted(contenders.length, 'point')
  const leaders =
    unbeaten.length === 2
      ? listed(unbeaten.map((one) => `(${name(one)})`))
      : `${formatCount(unbeaten.length)} of the ${all}${common ? `, each with ${common}` : `, such as (${name(leader)})`}`
  const tie = runnerUp
    ? `the lead is shared, with no detectable difference, by ${leaders}`
    : `there is no detectable difference ${unbeaten.length === 2 ? `between ${leaders}` : `among the ${all}`}`
  const slowest = beaten.at(-1)
  const rest =
    beaten.length === 1
      ? 'The other point is detectably slower, at'
      : `The other ${formatCount(beaten.length)} are detectably slower, ${leader.metric.isTime ? 'up' : 'down'} to`
  const wide = Math.max(...valuesOf(unbeaten)) > WIDE_TIE * Math.min(...valuesOf(unbeaten))
  const sentences = [
    `${tie}: the ${metric} is ${spanOf(unbeaten)}.`,
    slowest ? `${rest} ${format(slowest.score.value)} with (${name(slowest)}).` : [],
    wide ? 'So wide a tie needs more repeats or fewer points.' : [],
  ]
  return opening(sentences.flat().join(' '))
}

function figureOf({ score, search }: Contender): string {
  if (!search?.span) return formatEstimate(score)
  const limits = new Set(search.brackets.map(({ limit }) => limitTexts[limit]))
  return `${formatBracket(search.span)} samples a second, in ${counted(search.brackets.length, 'search')}; above that, ${[...limits].join(' or ')}`
}

const valuesOf = (contenders: readonly Contender[]): number[] => contenders.map(({ score }) => score.value)

function spanOf(contenders: readonly Contender[]): string {
  const brackets = contenders.flatMap(({ search }) => search?.brackets ?? [])
  if (brackets.length > 0) return `${formatBracket(bracketAround(brackets))} samples a second`
  return formatSpan(Math.min(...valuesOf(contenders)), Math.max(...valuesOf(contenders)))
}

function caveatsOf({ run, results, contests, interleaved }: Analysis): string[] {
  const caveats: string[] = []
  const skipped = results.filter(({ plan }) => plan?.skipped)
  const planned = (results.length - skipped.length) * run.scenario.repeats
  const finished = results.reduce((sum, { sound, bad }) => sum + sound.length + bad.length, 0)
  if (finished < planned) {
    caveats.push(
      `The run is unfinished, with ${formatCount(finished)} of ${counted(planned, results.some(({ search }) => search) ? 'search' : 'trial')}.`,
    )
  }
  const spoiled = results.filter(isFlawed)
  if (spoiled.length > 0) {
    const byStatus = Map.groupBy(spoiled.flatMap(flawedTrials), ({ status }) => status)
    const causes = [...byStatus].map(([status, trials]) => counted(trials.length, `${status} trial`))
    caveats.push(`${counted(spoiled.length, 'point')} cannot win, because of ${listed(causes)}.`)
  }
  const unchecked = results.filter(isUnchecked).length
  if (unchecked > 0)
    caveats.push(
      `The rows of ${counted(unchecked, 'point')} are unchecked: counted, and not compared with a reference.`,
    )
  if (skipped.length > 0) caveats.push(`The run skipped ${counted(skipped.length, 'point')} that cannot work.`)
  const warnings = new Set(contests.flatMap(({ unbeaten }) => unbeaten.flatMap((result) => result.warnings)))
  if (warnings.size > 0) caveats.push(`Trials behind these figures are marked ${listed(warnings)}.`)
  if (!interleaved && results.filter(isContender).length > 1) {
    caveats.push("Some points were measured after the others and not among them, so the machine's drift may show.")
  }
  return caveats
}
