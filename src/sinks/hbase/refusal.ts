/** The server's reasons for not serving a region just now: it is moving, splitting, busy or still starting. */
const PASSING = new Set([
  'NotServingRegionException',
  // The region closed during a scan.
  'UnknownScannerException',
  'RegionMovedException',
  'RegionOpeningException',
  'RegionTooBusyException',
  'CallQueueTooBigException',
  'ServerNotRunningYetException',
  'PleaseHoldException',
])

/** HBase answered, and its answer was an exception. */
export class Refusal extends Error {
  /** The exception's class, without its package. */
  readonly kind: string

  constructor(className: string, stackTrace: string) {
    super(`HBase answered: ${stackTrace.split('\n', 1)[0]}`)
    this.kind = className.slice(className.lastIndexOf('.') + 1)
  }
}

export function isRefusal(error: unknown, kind: string): boolean {
  return error instanceof Refusal && error.kind === kind
}

/** For a `catch`: it lets every other error through. */
export function unlessRefused(kind: string): (error: unknown) => void {
  return (error) => {
    if (!isRefusal(error, kind)) throw error
  }
}

/** Whether another attempt would meet the same answer. A lost connection is worth another. */
export function isFinal(error: unknown): boolean {
  return error instanceof Refusal && !PASSING.has(error.kind)
}
