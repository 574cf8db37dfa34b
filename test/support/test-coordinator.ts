import { request } from 'node:http'
import { text } from 'node:stream/consumers'
import { onTestFinished } from 'vitest'
import { WebSocket } from 'ws'
import { startCoordinator } from '../../src/coordinator/coordinator.ts'

/** A coordinator over this folder, until the test ends. A header that is given as undefined is left out. */
export async function testCoordinator(directory) {
  const coordinator = await startCoordinator(directory, 0)
  onTestFinished(() => coordinator[Symbol.asyncDispose]())
  const { origin, token } = coordinator
  const headersWith = (changes) =>
    Object.fromEntries(
      Object.entries({ authorization: `Bearer ${token}`, ...changes }).filter(([, value]) => value !== undefined),
    )
  return {
    ...coordinator,
    // Not fetch, which tidies the path and forbids a Host of one's own.
    ask: (method, path, body?, headers = {}) =>
      new Promise((resolve, reject) => {
        const options = { method, path, headers: headersWith(headers), agent: false }
        request(origin, options, async (response) => {
          const answer = await text(response)
          const isJson = response.headers['content-type']?.includes('json')
          resolve({
            status: response.statusCode,
            headers: response.headers,
            body: isJson ? JSON.parse(answer) : answer,
          })
        })
          .on('error', reject)
          .end(body && JSON.stringify(body))
      }),
    /** The socket's first message, or the status with which it was refused. */
    listen: (headers = {}, protocols = []) =>
      new Promise((resolve, reject) => {
        new WebSocket(`${origin}/api/live`, protocols, { headers: headersWith(headers) })
          .on('message', (data) => resolve(JSON.parse(String(data))))
          .on('unexpected-response', (_, response) => resolve(response.statusCode))
          .on('error', reject)
      }),
  }
}
