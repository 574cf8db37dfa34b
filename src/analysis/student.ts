import jStat from 'jstat'

/** The chance of error that every interval and every verdict allows. */
export const ALPHA = 0.05

export interface Interval {
  low: number
  high: number
}

/** Welford's running mean and scatter. It keeps no values, since a large sweep compares millions of pairs. */
export class Sample {
  mean = 0
  private count = 0
  private squares = 0

  static of(values: readonly number[]): Sample {
    const sample = new Sample()
    for (const value of values) sample.add(value)
    return sample
  }

  add(value: number): void {
    const step = value - this.mean
    this.mean += step / ++this.count
    this.squares += step * (value - this.mean)
  }

  /** Of Student's two-sided interval for the mean. One value gives none. */
  halfWidth(alpha: number): number | null {
    const { count } = this
    return count < 2 ? null : criticalValue(alpha, count - 1) * Math.sqrt(this.meanVariance)
  }

  /** Of Welch's interval for the gap between the means of two independent samples. */
  halfWidthOfGap(other: Sample, alpha: number): number | null {
    if (this.count < 2 || other.count < 2) return null
    const [a, b] = [this.meanVariance, other.meanVariance]
    if (a + b === 0) return 0
    const degreesOfFreedom = (a + b) ** 2 / (a ** 2 / (this.count - 1) + b ** 2 / (other.count - 1))
    return -jStat.studentt.inv(alpha / 2, degreesOfFreedom) * Math.sqrt(a + b)
  }

  private get meanVariance(): number {
    return this.squares / (this.count - 1) / this.count
  }
}

// Each is found by iteration, and a ranking asks for the same one for every pair of points.
const criticalValues = new Map<number, number[]>()

function criticalValue(alpha: number, degreesOfFreedom: number): number {
  let known = criticalValues.get(alpha)
  if (!known) {
    known = []
    criticalValues.set(alpha, known)
  }
  known[degreesOfFreedom] ??= -jStat.studentt.inv(alpha / 2, degreesOfFreedom)
  return known[degreesOfFreedom]
}
