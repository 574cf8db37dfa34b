package kappabench;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;

/** How far a job has come in each partition. Each number has one thread that writes it. */
final class Offsets {
  static final long UNKNOWN = -1;

  private final AtomicLongArray began;
  private final AtomicLongArray fetched;
  private final AtomicLongArray read;
  private final LongAdder replayed = new LongAdder();

  Offsets(int partitions) {
    var unknown = new long[partitions];
    Arrays.fill(unknown, UNKNOWN);
    began = new AtomicLongArray(unknown);
    fetched = new AtomicLongArray(partitions);
    read = new AtomicLongArray(partitions);
  }

  void begin(int partition, long offset) {
    if (began.compareAndSet(partition, UNKNOWN, offset))
      read.accumulateAndGet(partition, offset, Math::max);
  }

  void noteFetched(int partition, long offset) {
    fetched.lazySet(partition, offset + 1);
  }

  void noteRead(int partition, long offset) {
    if (offset < read.get(partition)) replayed.increment();
    else read.lazySet(partition, offset + 1);
  }

  /** Whether a record has been fetched that the classifier has yet to finish with. */
  boolean anyInHand() {
    for (int partition = 0; partition < read.length(); partition++)
      if (fetched.get(partition) > read.get(partition)) return true;
    return false;
  }

  long[] began() {
    return copy(began);
  }

  long[] read() {
    return copy(read);
  }

  long replayed() {
    return replayed.sum();
  }

  private static long[] copy(AtomicLongArray offsets) {
    return IntStream.range(0, offsets.length()).mapToLong(offsets::get).toArray();
  }
}
