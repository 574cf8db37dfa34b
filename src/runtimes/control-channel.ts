import { createInterface } from 'node:readline'
import type { Readable, Writable } from 'node:stream'
import { DeadlineError, messageOf } from '../model/errors.ts'
import type { Running } from '../model/service.ts'
import { unlessAborted, within } from '../model/time.ts'

// Each message is one line of JSON. Requests may overlap, and each gets one response with its id.
interface Request {
  id: number
  method: string
  params?: unknown
}
interface Response {
  id: number
  result?: unknown
  error?: string
  /** Whether the error is a wait that ran out. */
  late?: boolean
}

export type Methods<T> = { [Name in keyof T]: (params: never) => Promise<unknown> }

/** Calls the methods of a controlled service. */
export class ControlChannel<T extends Methods<T>> {
  private waiting = new Map<number, (response: Response) => void>()
  private output: Readable | undefined
  private lastId = 0

  constructor(
    private readonly name: string,
    private readonly running: Pick<Running, 'control' | 'died'>,
  ) {
    this.connect()
  }

  /** A restarted service has new streams, and will never answer what its last life was asked. */
  private connect(): Writable {
    const { control } = this.running
    if (!control) throw new Error(`${this.name} is not running as a controlled service`)
    if (control.output === this.output) return control.input
    this.output = control.output
    const waiting = new Map<number, (response: Response) => void>()
    this.waiting = waiting
    const wasStopped = (): boolean => this.running.control?.output !== control.output
    createInterface(control.output)
      .on('line', (line) => {
        // A JVM prints some of its own messages on stdout, and a killed process may leave half a line.
        const response = parseResponse(line)
        if (response) waiting.get(response.id)?.(response)
      })
      .on('close', () => {
        if (wasStopped()) for (const [id, answer] of waiting) answer({ id, error: 'it was stopped' })
      })
    return control.input
  }

  /** Rejects with `ProcessDied` if the service ends first. */
  async call<Name extends keyof T & string>(
    method: Name,
    params: Parameters<T[Name]>[0],
    signal: AbortSignal | undefined,
    timeoutMs = 60_000,
  ): Promise<Awaited<ReturnType<T[Name]>>> {
    const input = this.connect()
    const { waiting } = this
    const id = ++this.lastId
    const answer = new Promise<Response>((resolve) => waiting.set(id, resolve))
    input.write(`${JSON.stringify({ id, method, params } satisfies Request)}\n`)
    const deadline = { ms: timeoutMs, failure: `${this.name} did not finish "${method}"`, signal }
    const { result, error, late } = await within(unlessAborted(answer, this.running.died), deadline).finally(() =>
      waiting.delete(id),
    )
    if (error !== undefined) throw new (late ? DeadlineError : Error)(`${this.name}: ${error}`)
    return result as Awaited<ReturnType<T[Name]>>
  }
}

function parseResponse(line: string): Response | undefined {
  try {
    return line.startsWith('{') ? JSON.parse(line) : undefined
  } catch {
    return undefined
  }
}

/** Answers requests on this process's stdin and stdout, and exits when stdin ends. */
export function serveControl<T extends Methods<T>>(methods: T): void {
  const respond = (response: Response): boolean => process.stdout.write(`${JSON.stringify(response)}\n`)
  createInterface(process.stdin)
    .on('line', async (line) => {
      const { id, method, params }: Request = JSON.parse(line)
      try {
        respond({ id, result: await methods[method as keyof T](params as never) })
      } catch (error) {
        respond({ id, error: messageOf(error), late: error instanceof DeadlineError })
      }
    })
    .on('close', () => process.exit())
}
