import type { JobStatus, LiveMessage, Sample } from '../../coordinator/protocol.ts'
import { listen } from './socket.ts'
import { Store, useStore } from './store.ts'

export interface LiveJob {
  status: JobStatus
  samples: readonly Sample[]
}

export const connection = new Store<'opening' | 'open' | 'lost'>('opening')
export const liveJobs = new Store<readonly LiveJob[]>([])

export function followJobs(): () => void {
  return listen<LiveMessage>('/live', {
    onDrop: () => connection.set('lost'),
    onMessage({ ids, changes }: LiveMessage, isFirst: boolean): void {
      const byId = new Map((isFirst ? [] : liveJobs.get()).map((job) => [job.status.id, job]))
      for (const { status, samples, keep } of changes) {
        const before = byId.get(status.id)?.samples ?? []
        byId.set(status.id, { status, samples: samples.length > 0 ? [...before, ...samples].slice(-keep) : before })
      }
      if (isFirst || changes.length > 0) liveJobs.set(ids.flatMap((id) => byId.get(id) ?? []))
      connection.set('open')
    },
  })
}

export function useJobOf(path: string): LiveJob | undefined {
  return useStore(liveJobs).find(({ status }) => status.path === path)
}

export const isLive = (job: LiveJob | undefined): boolean => job?.status.endedAtMs === null
