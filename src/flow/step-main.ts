// The process that runs one step of a flow. The flow has written its plan to the file that the argument names.
import { readFile } from 'node:fs/promises'
import { messageOf } from '../model/errors.ts'
import { runAdapter } from './run-adapter.ts'

try {
  const plan = JSON.parse(await readFile(process.argv[2] ?? '', 'utf8'))
  await runAdapter(plan, {
    signal: new AbortController().signal,
    onEvent: (event) => console.log(JSON.stringify(event)),
  })
} catch (error) {
  console.error(messageOf(error))
  process.exitCode = 1
}
process.exit()
