package kappabench;

import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;

/** Fails writes as model/flaky.ts does, with draws of its own. */
final class FlakyStore implements Store {
  private final Store store;
  private final Job.Flaky flaky;
  private final Random random;

  FlakyStore(Store store, Job.Flaky flaky, String name) {
    this.store = store;
    this.flaky = flaky;
    // Random's first draws are nearly the same for seeds that are close.
    random = new Random(new SplittableRandom(31 * flaky.seed() + name.hashCode()).nextLong());
  }

  @Override
  public void write(List<Row> rows) throws Exception {
    double draw = random.nextDouble();
    if (draw < flaky.share() / 2) throw new IOException("flaky-sink refused the write");
    store.write(rows);
    if (draw >= flaky.share()) return;
    Thread.sleep(flaky.timeoutMs());
    throw new IOException("flaky-sink timed the write out");
  }

  @Override
  public void close() throws IOException {
    store.close();
  }
}
