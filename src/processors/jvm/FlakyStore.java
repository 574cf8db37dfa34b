package kappabench;

import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;

/** Slows and fails writes as model/flaky.ts does, with draws of its own. */
final class FlakyStore implements Store {
  private final Store store;
  private final Job.Flaky flaky;
  private final Random random;
  private long freeAtNanos = System.nanoTime();

  FlakyStore(Store store, Job.Flaky flaky, String name) {
    this.store = store;
    this.flaky = flaky;
    // Random's first draws are nearly the same for seeds that are close.
    random = new Random(new SplittableRandom(31 * flaky.seed() + name.hashCode()).nextLong());
  }

  @Override
  public void write(List<Row> rows) throws Exception {
    if (flaky.rowsPerSecond() > 0) TimeUnit.NANOSECONDS.sleep(takeTurn(rows.size()));
    if (flaky.poisonEvery() > 0 && rows.stream().anyMatch(this::isPoisonous))
      throw new IOException("the write holds a poisonous row");
    double draw = random.nextDouble();
    if (draw < flaky.share() / 2) throw new IOException("flaky-sink refused the write");
    store.write(rows);
    if (draw >= flaky.share()) return;
    Thread.sleep(flaky.timeoutMs());
    throw new IOException("flaky-sink timed the write out");
  }

  /** Gives the nanoseconds until these rows would be written. */
  private synchronized long takeTurn(int rows) {
    long now = System.nanoTime();
    long waitNanos = Math.max(0, freeAtNanos - now) + (long) (1e9 * rows / flaky.rowsPerSecond());
    freeAtNanos = now + waitNanos;
    return waitNanos;
  }

  /** The canary's seq is 0. */
  private boolean isPoisonous(Row row) {
    return row.seq() > 0 && row.seq() % flaky.poisonEvery() == 0;
  }

  @Override
  public void close() throws IOException {
    store.close();
  }
}
