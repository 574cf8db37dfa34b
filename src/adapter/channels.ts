// The adapter's end of each kind of stream. No open here can block: the pipe's other end is always open already.
import { closeSync, constants, createReadStream, createWriteStream, existsSync, openSync, readSync } from 'node:fs'
import { Socket } from 'node:net'
import type { Readable, Writable } from 'node:stream'
import { finished } from 'node:stream/promises'

const { O_RDONLY, O_WRONLY, O_NONBLOCK } = constants
const NUDGE_MS = 10
const LINGER_MS = 10_000

interface Channel {
  /** The descriptor that the program gets, if this is one of its standard streams. */
  childEnd?: number
  close(): void
}

export interface InputChannel extends Channel {
  stream: Writable
  /** Resolves once everything is written. The program then meets the end of the stream. */
  end(): Promise<void>
  /** After the program's exit: whether the stream had ended, with nothing left in it. */
  wasRead(): boolean
}

export interface OutputChannel extends Channel {
  pieces(): AsyncIterable<Buffer>
  /** The program has exited, so no writer is to be waited for. */
  release(): void
}

/** A write to a dead program fails before its exit is known, and the exit says more. */
const ignore = (): void => {}

export function pipeInput(path: string): InputChannel {
  // A reader of our own keeps what is written for a program that opens the pipe late or again, and shows what it left.
  const spare = openSync(path, O_RDONLY | O_NONBLOCK)
  const stream = new Socket({ fd: openSync(path, O_WRONLY | O_NONBLOCK), readable: false }).on('error', ignore)
  const childEnd = openSync(path, O_RDONLY)
  let nudging: NodeJS.Timeout | undefined
  let isClosed = false
  // Opening a pipe that has no writer blocks until one comes, so one keeps coming and going.
  const nudge = (): void => {
    if (existsSync(path)) closeSync(openSync(path, O_WRONLY | O_NONBLOCK))
  }
  return {
    stream,
    childEnd,
    async end(): Promise<void> {
      await new Promise((resolve) => stream.write('', resolve))
      if (isClosed) return
      stream.destroy()
      nudging = setInterval(nudge, NUDGE_MS)
    },
    wasRead(): boolean {
      try {
        return nudging !== undefined && readSync(spare, Buffer.alloc(1)) === 0
      } catch {
        // It is empty, though a process that is being started still shares our writer.
        return true
      }
    },
    close(): void {
      isClosed = true
      clearInterval(nudging)
      stream.destroy()
      closeSync(spare)
      closeSync(childEnd)
    },
  }
}

export function pipeOutput(path: string): OutputChannel {
  // While its reader is away, output gathers in the pipe, and not here at the cost of a read for each write.
  const options = { fd: openSync(path, O_RDONLY | O_NONBLOCK), writable: false, readableHighWaterMark: 1 }
  const stream = new Socket(options)
  // While a writer of our own is open, a program that opens the pipe late or again does not seem to have ended it.
  const childEnd = openSync(path, O_WRONLY)
  let isHeld = true
  const release = (): void => {
    if (isHeld) closeSync(childEnd)
    isHeld = false
    // A process that has left the program's group could hold the pipe open for ever.
    stream.setTimeout(LINGER_MS, () => {
      if (stream.readableLength > 0) return
      stream.destroy(new Error('The program has exited, but something that it started keeps its output open.'))
    })
  }
  return {
    childEnd,
    pieces: () => stream,
    release,
    close(): void {
      release()
      stream.destroy()
    },
  }
}

export function fileInput(path: string, onFailure: (error: unknown) => void): InputChannel {
  const stream = createWriteStream('', { fd: openSync(path, 'w') }).on('error', onFailure)
  return { stream, end: () => finished(stream.end()), wasRead: () => true, close: () => stream.destroy() }
}

/** A file that the program never made is empty. */
export function fileOutput(path: string, exited: () => Promise<void>): OutputChannel {
  async function* pieces(): AsyncIterable<Buffer> {
    await exited()
    if (existsSync(path)) yield* createReadStream(path)
  }
  return { pieces, release: ignore, close: ignore }
}

export function socketInput(stream: Writable): InputChannel {
  stream.on('error', ignore)
  return {
    stream,
    end: async () => void stream.end(),
    wasRead: () => stream.writableFinished,
    close: () => stream.destroy(),
  }
}

export function socketOutput(stream: Readable): OutputChannel {
  return { pieces: () => stream, release: ignore, close: () => stream.destroy() }
}
