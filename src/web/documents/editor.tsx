import { Alert, Box, ButtonBase, Paper } from '@mui/material'
import { type KeyboardEvent, memo, type ReactNode, useRef } from 'react'
import type { Problem } from '../../flow/check-flow.ts'
import { MONOSPACE } from '../shell/theme.ts'
import { colouredYaml } from './coloured-yaml.tsx'

const LINE = 22
const PADDING = 12
const MOST_PROBLEMS = 20

// The user types into a clear textarea, which lies exactly over the coloured text.
const styles = {
  display: 'flex',
  minHeight: 320,
  maxHeight: 'max(320px, 100vh - 270px)',
  overflow: 'auto',
  scrollPaddingLeft: 64,
  font: `13px/${LINE}px ${MONOSPACE}`,
  alignItems: 'flex-start',
  'pre, textarea': { m: 0, p: `${PADDING}px`, minHeight: 300, font: 'inherit', whiteSpace: 'pre', tabSize: 2 },
  '.numbers': {
    position: 'sticky',
    left: 0,
    zIndex: 1,
    textAlign: 'right',
    color: 'text.disabled',
    bgcolor: 'background.paper',
    userSelect: 'none',
  },
  '.sheet': { position: 'relative', flex: '1 0 auto' },
  textarea: {
    position: 'absolute',
    inset: 0,
    width: 1,
    height: 1,
    border: 0,
    outline: 0,
    resize: 'none',
    overflow: 'hidden',
    color: 'transparent',
    bgcolor: 'transparent',
    caretColor: 'var(--mui-palette-text-primary)',
    '::selection': { bgcolor: '#3390ff44' },
  },
  '.problem': {
    position: 'absolute',
    left: 0,
    right: 0,
    overflow: 'hidden',
    whiteSpace: 'nowrap',
    textOverflow: 'ellipsis',
    color: 'error.main',
    bgcolor: 'rgba(var(--mui-palette-error-mainChannel) / 0.12)',
    boxShadow: 'inset 3px 0 currentColor',
  },
  '.key': { color: 'primary.main' },
  '.quoted': { color: 'success.main' },
  '.comment': { color: 'text.secondary' },
}

interface Props {
  label: string
  text: string
  /** Undefined until the first check. */
  problems: readonly Problem[] | undefined
  onChange(text: string): void
}

export function Editor({ label, text, problems, onChange }: Props): ReactNode {
  const area = useRef<HTMLTextAreaElement>(null)
  const scroller = useRef<HTMLElement>(null)
  const lines = text.split('\n')
  const shown = problems?.slice(0, MOST_PROBLEMS).map((it) => ({ ...it, line: Math.min(it.line, lines.length) }))
  const firstOfLine = new Map(shown?.toReversed().map(({ line, message }) => [line, message]))

  function goTo({ line, column }: Problem): void {
    const offset = lines.slice(0, line - 1).reduce((sum, { length }) => sum + length + 1, column - 1)
    area.current?.setSelectionRange(offset, offset)
    area.current?.focus({ preventScroll: true })
    scroller.current?.scrollTo({ top: (line - 4) * LINE })
  }

  return (
    <Paper variant="outlined" sx={{ overflow: 'hidden', ':focus-within': { borderColor: 'primary.main' } }}>
      <Box ref={scroller} sx={styles}>
        <pre className="numbers" aria-hidden>
          {lines.map((_, index) => index + 1).join('\n')}
        </pre>
        <div className="sheet">
          {[...firstOfLine].map(([line, message]) => (
            <div
              key={line}
              className="problem"
              data-line={line}
              style={{ top: PADDING + (line - 1) * LINE, textIndent: `${(lines[line - 1]?.length ?? 0) + 4}ch` }}
            >
              {message}
            </div>
          ))}
          <ColouredText text={text} />
          <textarea
            ref={area}
            aria-label={label}
            aria-invalid={firstOfLine.size > 0}
            value={text}
            wrap="off"
            spellCheck={false}
            autoCapitalize="off"
            onChange={({ target }) => onChange(target.value)}
            onKeyDown={indent}
          />
        </div>
      </Box>
      {shown && (
        <Alert square role="status" severity={shown.length > 0 ? 'error' : 'success'} sx={{ py: 0, maxHeight: 120 }}>
          {shown.length === 0 && 'No problems.'}
          {shown.map((problem) => (
            <ButtonBase
              key={JSON.stringify(problem)}
              onClick={() => goTo(problem)}
              sx={{
                display: 'block',
                font: 'inherit',
                textAlign: 'left',
                userSelect: 'text',
                ':hover': { textDecoration: 'underline' },
              }}
            >
              <b>Line {problem.line}:</b> {problem.message}
            </ButtonBase>
          ))}
        </Alert>
      )}
    </Paper>
  )
}

const ColouredText = memo(({ text }: { text: string }) => <pre aria-hidden>{colouredYaml(`${text}\n`)}</pre>)

/** Enter keeps the indentation, and Tab indents with spaces, as YAML demands. Escape gives the focus back. */
function indent(event: KeyboardEvent<HTMLTextAreaElement>): void {
  const { key, shiftKey, nativeEvent, currentTarget: area } = event
  if (key === 'Escape') area.blur()
  if (shiftKey || nativeEvent.isComposing || area.selectionStart !== area.selectionEnd) return
  if (key !== 'Enter' && key !== 'Tab') return
  event.preventDefault()
  const before = area.value.slice(0, area.selectionStart)
  const indentation = /^ */.exec(before.slice(before.lastIndexOf('\n') + 1))?.[0]
  // This is the only way to insert text that keeps the browser's undo history.
  document.execCommand('insertText', false, key === 'Tab' ? '  ' : `\n${indentation}`)
}
