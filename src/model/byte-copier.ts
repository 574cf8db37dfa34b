/** Up to this, a loop is quicker than making the view that `set` needs, and leaves no garbage. */
const LOOP_BYTES = 256

const viewOf = ({ buffer, byteOffset, length }: Uint8Array): DataView => new DataView(buffer, byteOffset, length)

/**
 * Copies many short ranges between two buffers that do not overlap. Buffer's `copy` and `subarray`, and even reading a
 * Buffer's `buffer`, each cost more than moving a record does, so this keeps what it can from one call to the next.
 */
export class ByteCopier {
  private source: Uint8Array = new Uint8Array()
  private target = this.source
  private from = viewOf(this.source)
  private to = this.from
  private memory = this.source.buffer
  private offset = 0

  /** Gives the position in `target` after the copy. */
  copy(source: Uint8Array, start: number, end: number, target: Uint8Array, at: number): number {
    if (source !== this.source) {
      this.source = source
      this.from = viewOf(source)
      this.memory = source.buffer
      this.offset = source.byteOffset
    }
    const size = end - start
    if (size > LOOP_BYTES || size < 4) {
      target.set(new Uint8Array(this.memory, this.offset + start, size), at)
      return at + size
    }
    if (target !== this.target) {
      this.target = target
      this.to = viewOf(target)
    }
    const { from, to } = this
    const last = size - 4
    for (let done = 0; done < last; done += 4) to.setInt32(at + done, from.getInt32(start + done, true), true)
    // The last word may overlap the one before it.
    to.setInt32(at + last, from.getInt32(start + last, true), true)
    return at + size
  }
}
