package kappabench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Batches a job's rows for one store. A write takes whatever rows are waiting, and never waits for
 * more.
 */
final class WriteQueue {
  private static final int LAST_WRITES_SECONDS = 5;
  // These two are the adapter's.
  private static final int GIVE_UP_SECONDS = 120;
  private static final int RETRY_PAUSE_MS = 100;

  /** An unbroken run of failed writes. */
  private record Trouble(long sinceNanos, Exception last) {}

  private record Waiting(Row row, Outcome outcome) {}

  private final String name;
  private final Store store;
  private final int rowsPerWrite;
  private final EngineJob job;
  private final BlockingQueue<Waiting> waiting;
  private final ThreadPoolExecutor writers;
  private final AtomicInteger unanswered = new AtomicInteger();
  private final AtomicReference<Trouble> trouble = new AtomicReference<>();

  WriteQueue(Job.Place place, EngineJob job) throws Exception {
    this.job = job;
    name = place.kind();
    var flaky = job.job.flaky();
    store = flaky == null ? Store.open(place) : new FlakyStore(Store.open(place), flaky, name);
    rowsPerWrite = job.setup.rowsPerWrite();
    int threads = job.setup.writesInFlight();
    int capacity = rowsPerWrite * threads;
    waiting = new ArrayBlockingQueue<>(capacity);
    // Each row asks for a write. When as many are pending as the queue has room for rows, another
    // is not needed.
    writers =
        new ThreadPoolExecutor(
            threads,
            threads,
            0,
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(capacity),
            new ThreadPoolExecutor.DiscardPolicy());
    writers.prestartAllCoreThreads();
  }

  /** Blocks while the queue is full, which is how a slow store slows the engine. */
  void add(Row row, Outcome outcome) {
    var entry = new Waiting(row, outcome);
    try {
      while (!waiting.offer(entry, 50, TimeUnit.MILLISECONDS)) {
        if (job.hasEnded()) return;
      }
      writers.execute(this::writeWaiting);
    } catch (InterruptedException error) {
      Thread.currentThread().interrupt();
      job.fail(error);
    }
  }

  boolean isFull() {
    return waiting.remainingCapacity() == 0;
  }

  boolean isWriting() {
    return unanswered.get() > 0;
  }

  /** Null unless the last write failed. */
  String trouble() {
    var present = trouble.get();
    return present == null ? null : name + " fails writes: " + HostedJob.describe(present.last);
  }

  private void writeWaiting() {
    var batch = new ArrayList<Waiting>();
    if (waiting.drainTo(batch, rowsPerWrite) == 0) return;
    var rows = batch.stream().map(Waiting::row).toList();
    unanswered.incrementAndGet();
    try {
      while (!job.hasEnded()) {
        if (tryWrite(rows)) {
          for (var entry : batch) entry.outcome.succeed();
          return;
        }
        if (job.replaysFailures()) {
          for (var entry : batch) entry.outcome.fail();
          return;
        }
        Thread.sleep(RETRY_PAUSE_MS);
      }
    } catch (Throwable error) {
      job.fail(error);
    } finally {
      unanswered.decrementAndGet();
    }
  }

  /** Throws once the store has failed every write for too long. */
  private boolean tryWrite(List<Row> rows) throws IOException {
    try {
      store.write(rows);
      trouble.set(null);
      return true;
    } catch (Exception error) {
      long now = System.nanoTime();
      var run = trouble.updateAndGet(old -> new Trouble(old == null ? now : old.sinceNanos, error));
      if (now - run.sinceNanos < TimeUnit.SECONDS.toNanos(GIVE_UP_SECONDS)) return false;
      throw new IOException(name + " took no write within " + GIVE_UP_SECONDS + " s", error);
    }
  }

  /**
   * Lets the writes under way finish, so that none lands afterwards. Call it once the job has
   * ended.
   */
  void close() throws IOException, InterruptedException {
    writers.shutdown();
    if (!writers.awaitTermination(LAST_WRITES_SECONDS, TimeUnit.SECONDS)) writers.shutdownNow();
    store.close();
  }
}
