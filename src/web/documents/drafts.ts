export interface Draft {
  text: string
  /** The version that the user began from. Null if the file did not exist. */
  baseVersion: string | null
}

const keyOf = (file: string): string => `draft.v1:${file}`

/** The tab's own draft comes first, so that two tabs never swap theirs. The shared one outlives a closed tab. */
export function readDraft(file: string): Draft | null {
  return JSON.parse(sessionStorage.getItem(keyOf(file)) ?? localStorage.getItem(keyOf(file)) ?? 'null')
}

/** False if the browser has no room for it. */
export function writeDraft(file: string, draft: Draft | null): boolean {
  const key = keyOf(file)
  try {
    if (draft) {
      for (const storage of [sessionStorage, localStorage]) storage.setItem(key, JSON.stringify(draft))
    } else {
      // The shared draft may be another tab's by now.
      if (localStorage.getItem(key) === sessionStorage.getItem(key)) localStorage.removeItem(key)
      sessionStorage.removeItem(key)
    }
    return true
  } catch {
    return false
  }
}
