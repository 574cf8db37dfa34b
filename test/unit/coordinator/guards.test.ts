import { execFileSync } from 'node:child_process'
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { startCoordinator } from '../../../src/coordinator/coordinator.ts'
import { scratch } from '../../support/scratch.ts'
import { testCoordinator } from '../../support/test-coordinator.ts'

const write = { path: 'flows/new.yaml', text: 'steps:', baseVersion: null }

test.each([
  ['no token', { authorization: undefined }, 401],
  ['a wrong token', { authorization: 'Bearer 0123' }, 401],
  ['a foreign Origin', { origin: 'http://example.test' }, 403],
  ['the Origin of another local port', { origin: 'http://127.0.0.1:1' }, 403],
  ['the Origin of a sandboxed report', { origin: 'null' }, 403],
  ['a foreign Host', { host: 'example.test' }, 403],
  ['a foreign Host that agrees with its Origin', { host: 'localhost.test', origin: 'http://localhost.test' }, 403],
])('a request with %s is refused, on the WebSocket too', async (_, headers, status) => {
  const { ask, listen, root } = await testCoordinator(scratch())
  expect((await ask('GET', '/api/documents', undefined, headers)).status).toBe(status)
  expect((await ask('GET', '/api/adapters/a/config', undefined, headers)).status).toBe(status)
  expect((await ask('POST', '/api/jobs', {}, headers)).status).toBe(status)
  expect((await ask('PUT', '/api/document', write, headers)).status).toBe(status)
  expect(await listen(headers)).toBe(status)
  expect(readdirSync(root)).toEqual([])
})

test("the page's own requests are granted, with the socket's token among its protocols", async () => {
  const { ask, listen, origin, token } = await testCoordinator(scratch())
  expect((await ask('PUT', '/api/document', write, { origin })).status).toBe(200)
  const headers = { origin, authorization: undefined }
  expect(await listen(headers, ['kappabench', `token.${token}`])).toEqual({ ids: [], changes: [] })
  expect(await listen(headers, ['kappabench', 'token.0123'])).toBe(401)
})

test('a body over 2 MB is refused', async () => {
  const { ask } = await testCoordinator(scratch())
  const { status, body } = await ask('PUT', '/api/document', write, { 'content-length': 2_000_001 })
  expect([status, body.message]).toEqual([413, 'The request is over 2 MB.'])
})

test('no path, and no link, leads out of the folder', async () => {
  const outer = scratch({
    'secret.yaml': 'sink: secret',
    'served/notes.txt': 'secret',
    'served/.hidden.yaml': 'secret',
  })
  const served = join(outer, 'served')
  symlinkSync(join(outer, 'secret.yaml'), join(served, 'link.yaml'))
  symlinkSync(join(served, 'notes.txt'), join(served, 'notes.yaml'))
  symlinkSync(join(outer, 'absent.yaml'), join(served, 'dangling.yaml'))
  symlinkSync(outer, join(served, 'flows'))
  execFileSync('mkfifo', [join(served, 'pipe.yaml')])
  const { ask } = await testCoordinator(served)
  const paths = ['../secret.yaml', join(outer, 'secret.yaml'), 'link.yaml', 'flows/secret.yaml', 'flows/absent.yaml']
  for (const path of [...paths, 'dangling.yaml', 'notes.txt', 'notes.yaml', '.hidden.yaml', 'pipe.yaml', 'a\0.yaml']) {
    expect((await ask('GET', `/api/document?${new URLSearchParams({ path })}`)).status, path).toBe(403)
    expect((await ask('PUT', '/api/document', { ...write, path })).status, path).toBe(403)
  }
  expect((await ask('GET', '/api/adapters/..%2F..%2Fsecret/config')).status).toBe(403)
  expect((await ask('POST', '/api/documents', { kind: 'flow', example: 'word-count', name: 'x' })).status).toBe(403)
  for (const path of ['/assets/../../cli/main.js', '/assets/%2e%2e%2f%2e%2e%2fcli/main.js', '/notes.txt'])
    expect((await ask('GET', path)).status, path).toBe(404)
  expect((await ask('GET', '/api/documents')).body).toEqual([])
  expect(existsSync(join(outer, 'absent.yaml'))).toBe(false)
  expect(readFileSync(join(outer, 'secret.yaml'), 'utf8')).toBe('sink: secret')
})

test("a run's files are served as plain text, and not through a link that leads out", async () => {
  const outer = scratch({ secret: 'secret\n' })
  for (const name of ['plain', 'linked']) cpSync('results/quick', join(outer, 'served', name), { recursive: true })
  for (const name of ['report.html', 'trials.jsonl']) {
    rmSync(join(outer, 'served/linked', name))
    symlinkSync(join(outer, 'secret'), join(outer, 'served/linked', name))
  }
  const { ask } = await testCoordinator(join(outer, 'served'))
  expect((await ask('GET', '/api/runs/report.html?path=plain')).headers).toMatchObject({
    'content-type': 'text/plain; charset=utf-8',
    'x-content-type-options': 'nosniff',
  })
  expect((await ask('GET', '/api/runs/report.html?path=linked')).status).toBe(403)
  expect((await ask('GET', '/api/runs')).body).toMatchObject([
    { path: 'plain', name: 'quick', statuses: { ok: 30 }, hasReport: true },
    { path: 'linked', problem: 'linked/trials.jsonl is hidden, or outside the served folder.' },
  ])
})

test('a taken port and a missing folder are named', async () => {
  const { origin, root } = await testCoordinator(scratch())
  const port = Number(new URL(origin).port)
  await expect(startCoordinator(root, port)).rejects.toThrow(`Port ${port} is in use`)
  await expect(startCoordinator(join(root, 'absent'), 0)).rejects.toThrow('absent is not a folder.')
})
