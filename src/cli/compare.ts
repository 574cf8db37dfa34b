import { type Command, InvalidArgumentError } from 'commander'
import type { Tolerance } from '../analysis/change.ts'
import { duration, parseAmount } from '../model/units.ts'
import { exitCodes } from './exit-codes.ts'

interface CompareFlags {
  tolerance?: Tolerance
  json?: boolean
}

export function addCompareCommand(program: Command): void {
  program
    .command('compare')
    .description('say whether each point got better or worse; exits 3 on a regression, and 4 if it cannot tell')
    .argument('<base>', 'a stored run')
    .argument('<new>', 'the stored run to judge')
    .option(
      '--tolerance <change>',
      'a share, a time, or both, of which the larger counts (default: 10%,50ms)',
      toleranceOf,
    )
    .option('--json', 'print JSON in place of Markdown')
    .action(compare)
}

async function compare(baseFolder: string, newFolder: string, { tolerance, json }: CompareFlags): Promise<void> {
  const { analyseFolder } = await import('../analysis/analyse-run.ts')
  const { compareRuns } = await import('../analysis/compare-runs.ts')
  const { comparisonJson, comparisonMarkdown } = await import('../report/comparison-text.ts')
  const comparison = compareRuns(await analyseFolder(baseFolder), await analyseFolder(newFolder), tolerance)
  console.log(json ? comparisonJson(comparison) : comparisonMarkdown(comparison))
  const codes = { pass: exitCodes.done, regression: exitCodes.gateNotMet, 'cannot tell': exitCodes.gateCannotTell }
  process.exitCode = codes[comparison.outcome]
}

/** What is given replaces the whole default, so that 5% means 5%. */
function toleranceOf(text: string, earlier: Tolerance = { share: 0, ms: 0 }): Tolerance {
  const tolerance = { ...earlier }
  for (const part of text.split(',')) {
    const percent = /^\s*(\d+(?:\.\d+)?)\s*%\s*$/.exec(part)?.[1]
    try {
      if (percent) tolerance.share = Number(percent) / 100
      else tolerance.ms = parseAmount(part, duration)
    } catch {
      throw new InvalidArgumentError('Give a share, a time or both, such as 5%, 200ms or 5%,200ms.')
    }
  }
  return tolerance
}
