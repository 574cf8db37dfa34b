export const exitCodes = {
  done: 0,
  /** A trial was `failed` or `incorrect`, or a server broke. */
  failed: 1,
  badInput: 2,
  gateNotMet: 3,
  gateCannotTell: 4,
  interrupted: 130,
} as const
