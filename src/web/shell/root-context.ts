import { createContext } from 'react'

/** The served folder. Another one may be served at the same address tomorrow, so drafts are filed under it. */
export const RootContext = createContext('')
