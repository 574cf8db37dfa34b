import { use, useEffect, useRef, useState } from 'react'
import type { Check, Kind, SavedDocument } from '../../coordinator/protocol.ts'
import { type ApiError, api, withPath } from '../shell/api.ts'
import { RootContext } from '../shell/root-context.ts'
import { type Draft, readDraft, writeDraft } from './drafts.ts'

const LOOK_EVERY_MS = 2000
const CHECK_AFTER_MS = 250

export interface OpenDocument {
  /** As on disk. Undefined until it is read, and null if it does not exist. */
  saved: SavedDocument | null | undefined
  /** As in the editor. */
  text: string | undefined
  isDirty: boolean
  /** The file has changed under the draft. */
  isStale: boolean
  error: string | undefined
  edit(text: string): void
  discard(): void
  /** Rejects if the file is no longer at `over`, which is by default the version that the draft began from. */
  save(over?: string | null): Promise<SavedDocument>
}

/** A file and the user's draft of it. With no draft, it follows the file on disk. */
export function useDocument(path: string): OpenDocument {
  const file = `${use(RootContext)}/${path}`
  const [saved, setSaved] = useState<SavedDocument | null>()
  const [draft, setDraft] = useState(() => readDraft(file))
  const [error, setError] = useState<string>()
  const [isKept, setKept] = useState(true)
  // An answer that was on its way during a save may be older than that save.
  const saves = useRef(0)

  useEffect(() => {
    setKept(writeDraft(file, draft))
  }, [file, draft])
  if (draft && draft.text === saved?.text) setDraft(null)

  useEffect(() => {
    function look(): void {
      const savesBefore = saves.current
      const take = (now: SavedDocument | null): void => {
        if (savesBefore !== saves.current || savesBefore % 2 === 1) return
        setSaved((old) => (old && old.version === now?.version ? old : now))
        setError(undefined)
      }
      api<SavedDocument>(withPath('/document', path)).then(take, ({ status, message }: ApiError) => {
        if (status === 404) take(null)
        else if (status !== 0) setError(message)
      })
    }
    look()
    const timer = setInterval(() => document.hidden || look(), LOOK_EVERY_MS)
    return () => clearInterval(timer)
  }, [path])

  const version = saved?.version ?? null
  const baseVersion = draft ? draft.baseVersion : version
  const text = draft?.text ?? saved?.text
  return {
    saved,
    text,
    isDirty: draft !== null,
    isStale: saved !== undefined && baseVersion !== version,
    error: isKept ? error : 'The browser has no room to keep this draft. Save it before you leave.',
    edit: (text) => setDraft({ text, baseVersion } satisfies Draft),
    discard: () => setDraft(null),
    async save(over = baseVersion): Promise<SavedDocument> {
      // The count is odd while a save is under way.
      saves.current++
      try {
        const now = await api<SavedDocument>('/document', 'PUT', { path, text, baseVersion: over })
        setSaved(now)
        // What was typed meanwhile stays a draft, of the new version.
        setDraft((latest) => (latest && latest.text !== text ? { ...latest, baseVersion: now.version } : null))
        return now
      } finally {
        saves.current++
      }
    },
  }
}

/** The problems of the text, with the diagram or outline of the last text that had none. */
export function useCheck(kind: Kind, path: string, text: string | undefined): Check | undefined {
  const [check, setCheck] = useState<Check>()
  const delayMs = useRef(0)
  useEffect(() => {
    if (text === undefined) return undefined
    let isCurrent = true
    const take = (next: Check): void => void (isCurrent && setCheck((last) => ({ ...last, ...next })))
    const timer = setTimeout(() => {
      api<Check>('/check', 'POST', { kind, path, text }).then(take, ({ status, message }: ApiError) => {
        if (status !== 0) take({ problems: [{ line: 1, column: 1, message }] })
      })
    }, delayMs.current)
    delayMs.current = CHECK_AFTER_MS
    return () => {
      isCurrent = false
      clearTimeout(timer)
    }
  }, [kind, path, text])
  return check
}
