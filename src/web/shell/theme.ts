import { createTheme } from '@mui/material'

export const MONOSPACE = 'ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace'
export const SANS = 'system-ui, -apple-system, "Segoe UI", Roboto, "Liberation Sans", sans-serif'

export const theme = createTheme({
  cssVariables: true,
  colorSchemes: {
    light: { palette: { primary: { main: '#0069a5' }, background: { default: '#f5f7fa' } } },
    dark: { palette: { primary: { main: '#6cbcf0' }, background: { default: '#101418', paper: '#181d23' } } },
  },
  shape: { borderRadius: 8 },
  typography: {
    fontFamily: SANS,
    h1: { fontSize: '1.5rem', fontWeight: 650, lineHeight: 1.3, letterSpacing: '-0.01em' },
    h2: { fontSize: '0.95rem', fontWeight: 650, lineHeight: 1.5 },
    button: { textTransform: 'none', fontWeight: 600 },
  },
  components: {
    MuiButton: { defaultProps: { disableElevation: true }, styleOverrides: { root: { whiteSpace: 'nowrap' } } },
    MuiPaper: { defaultProps: { elevation: 0 } },
    MuiDialogTitle: { styleOverrides: { root: { fontSize: '1.15rem', fontWeight: 650, overflowWrap: 'anywhere' } } },
    MuiAlert: { styleOverrides: { message: { whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' } } },
    MuiTableCell: { styleOverrides: { root: { fontVariantNumeric: 'tabular-nums' }, head: { fontWeight: 600 } } },
  },
})
