/** The environment variable from which an adapter takes the coordinator's token. */
export const TOKEN_VARIABLE = 'KAPPABENCH_TOKEN'

/**
 * An adapter sends GET here, with `Authorization: Bearer TOKEN` and no Origin. The answer is 200 with the text of an
 * adapter's file, 401 or 403 for a wrong token, or 404 for an unknown id.
 */
export const configPathOf = (id: string): string => `/api/adapters/${encodeURIComponent(id)}/config`
