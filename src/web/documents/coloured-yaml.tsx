import type { ReactNode } from 'react'

/** Above this, colours would slow the typing. */
const MOST_COLOURED = 50_000
const TOKENS =
  /(?<comment>(?<=^|\s)#.*)|(?<quoted>(?<=^|[\s[{,])(?:'[^'\n]*'|"(?:\\.|[^"\\\n])*"))|(?<key>(?<=^ *(?:- )?|[{,] ?)\w[\w.-]*(?=:\s))/gm

/** The same characters, with comments, quoted text and keys in spans of those class names. */
export function colouredYaml(text: string): ReactNode {
  if (text.length > MOST_COLOURED) return text
  const parts: ReactNode[] = []
  let end = 0
  for (const { 0: token, index, groups = {} } of text.matchAll(TOKENS)) {
    parts.push(
      text.slice(end, index),
      <span key={parts.length} className={Object.keys(groups).find((name) => groups[name])}>
        {token}
      </span>,
    )
    end = index + token.length
  }
  return [...parts, text.slice(end)]
}
