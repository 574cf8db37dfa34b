import { type FileHandle, open } from 'node:fs/promises'
import { join } from 'node:path'
import { readBlocks, segmentName, segmentNumber, segmentsOf } from '../workloads/monitoring/archive.ts'
import { type Block, encodeBlock } from '../workloads/monitoring/archive-format.ts'

const SEGMENT_BYTES = 16 * 2 ** 20

/** Adds blocks to an archive. It never writes to a file of an earlier run, whose end a crash may have torn. */
export class ArchiveWriter implements AsyncDisposable {
  private file: FileHandle | undefined
  private fileBytes = 0

  constructor(
    private readonly folder: string,
    private readonly segmentBytes: number = SEGMENT_BYTES,
  ) {}

  /** Where the archive's copy of this stream ends. */
  async nextOffsetOf(stream: number): Promise<number> {
    for (const file of (await segmentsOf(this.folder)).reverse()) {
      let nextOffset: number | undefined
      for await (const block of readBlocks([file], () => {})) if (block.stream === stream) nextOffset = block.nextOffset
      if (nextOffset !== undefined) return nextOffset
    }
    return 0
  }

  /** Resolves once the block is on the disk. */
  async append(block: Block): Promise<void> {
    if (this.fileBytes >= this.segmentBytes) await this[Symbol.asyncDispose]()
    this.file ??= await this.openSegment()
    const bytes = encodeBlock(block)
    await this.file.appendFile(bytes)
    await this.file.datasync()
    this.fileBytes += bytes.length
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.file?.close()
    this.file = undefined
    this.fileBytes = 0
  }

  private async openSegment(): Promise<FileHandle> {
    const number = segmentNumber((await segmentsOf(this.folder)).at(-1) ?? '0') + 1
    const file = await open(join(this.folder, segmentName(number, new Date())), 'ax')
    // The file's name must reach the disk too.
    await using folder = await open(this.folder)
    await folder.sync()
    return file
  }
}
