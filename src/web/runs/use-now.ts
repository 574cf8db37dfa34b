import { useEffect, useState } from 'react'
import type { JobStatus } from '../../coordinator/protocol.ts'

/** The time, which stops when the job ends. */
export function useNow({ endedAtMs }: JobStatus): number {
  const [now, setNow] = useState(Date.now)
  useEffect(() => {
    if (endedAtMs !== null) return undefined
    const timer = setInterval(() => setNow(Date.now()), 1000)
    return () => clearInterval(timer)
  }, [endedAtMs])
  return endedAtMs ?? now
}
