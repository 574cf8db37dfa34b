import { useEffect, useState } from 'react'
import type { MonitorAnswer } from '../../coordinator/monitor-protocol.ts'
import { type ApiError, api } from '../shell/api.ts'
import { Store, useStore } from '../shell/store.ts'
import { type BoardView, emptyView, withAnswer } from './board-view.ts'

/** Between an answer and the next question, so that a stream of rows does not keep the charts redrawing. */
const PAUSE_MS = 200

/** It outlives the page, which then has its charts at once when the user comes back. */
const board = new Store<BoardView | undefined>(undefined)

export function useBoard(): { view: BoardView | undefined; error: string | undefined } {
  const [error, setError] = useState<string>()
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined
    let isOpen = true
    async function ask(): Promise<void> {
      const before = board.get() ?? emptyView
      try {
        const answer = await api<MonitorAnswer>(`/monitor?run=${before.job?.id}&since=${before.nextSeq}`)
        if (isOpen) board.set(withAnswer(before, answer))
        setError(undefined)
      } catch (failure) {
        setError((failure as ApiError).message)
      }
      if (isOpen) timer = setTimeout(ask, PAUSE_MS)
    }
    void ask()
    return () => {
      isOpen = false
      clearTimeout(timer)
    }
  }, [])
  return { view: useStore(board), error }
}
