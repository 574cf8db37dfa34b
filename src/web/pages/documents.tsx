import type { ReactNode } from 'react'
import type { Kind } from '../../coordinator/protocol.ts'
import { DocumentList } from '../documents/document-list.tsx'
import { DocumentView } from '../documents/document-view.tsx'
import { wording } from '../documents/wording.ts'
import { icons } from '../parts/icon.tsx'
import type { Page } from '../shell/page.ts'

function pageOf(kind: Kind): Page {
  return {
    id: `${kind}s`,
    title: wording[kind].title,
    icon: icons[kind],
    View: ({ params }): ReactNode =>
      params.path ? <DocumentView kind={kind} path={params.path} params={params} /> : <DocumentList kind={kind} />,
  }
}

export const flowsPage = pageOf('flow')
export const scenariosPage = pageOf('scenario')
