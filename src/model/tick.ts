/** How long a part-filled batch waits, and the least that a paced sender sleeps. Each wake costs a request. */
export const TICK_MS = 2
