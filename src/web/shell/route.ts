import { setToken } from './api.ts'
import { Store } from './store.ts'

/** The current view. All of it is in the address, so that a reload or a bookmark comes back to it. */
export interface Route {
  page: string
  params: Readonly<Record<string, string>>
}

export function hrefOf(page: string, params: Route['params'] = {}): string {
  const query = String(new URLSearchParams(params))
  return `#/${page}${query && `?${query}`}`
}

function readAddress(): Route {
  const token = /^#token=(\w+)/.exec(location.hash)?.[1]
  if (token) {
    setToken(token)
    history.replaceState(null, '', '#/')
  }
  const [, page = '', query] = /^#\/([^?]*)\??(.*)$/.exec(location.hash) ?? []
  return { page, params: Object.fromEntries(new URLSearchParams(query)) }
}

export const route = new Store(readAddress())
addEventListener('hashchange', () => route.set(readAddress()))

export function changeParams(change: Route['params']): void {
  const { page, params } = route.get()
  location.replace(hrefOf(page, { ...params, ...change }))
}
