package kappabench;

import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;

/** One job as its host sees it, from its start to its stop. The methods are model/job.ts's. */
abstract class HostedJob {
  // Under the harness's own limit for a request, so that the more exact message wins.
  static final int DEADLINE_SECONDS = 45;

  final Job job;
  final HostSetup setup;
  final int partitions;

  /** The effective settings, under the engine's own names. */
  final Map<String, Object> settings;

  private final AtomicReference<Throwable> failure = new AtomicReference<>();
  private volatile boolean ended;

  HostedJob(Job job, HostSetup setup) {
    this.job = job;
    this.setup = setup;
    partitions = job.setting("partitions");
    settings = new TreeMap<>(setup.jobDefaults());
  }

  /** Returns once the engine is reading every partition. */
  abstract void start() throws Exception;

  abstract void hold() throws Exception;

  abstract void release() throws Exception;

  abstract void reachPhase(double phase) throws Exception;

  /** With no failure in it. */
  abstract Progress progress();

  /** Frees whatever the job holds. Also follows a start that failed. */
  abstract void close() throws Exception;

  final void stop() throws Exception {
    ended = true;
    close();
  }

  final boolean canaryCommitted() {
    return Arrays.stream(progress().committed()).allMatch(offset -> offset > 0);
  }

  /** Ends the job's work, and keeps the first cause. */
  final void fail(Throwable cause) {
    if (!ended && failure.compareAndSet(null, cause)) cause.printStackTrace();
    ended = true;
  }

  /** Null unless the job has ended by itself. */
  final Progress.Failure failure() {
    if (failure.get() == null) return null;
    var message = describe(failure.get());
    return new Progress.Failure(message, null, message.contains("OutOfMemoryError"));
  }

  final boolean hasEnded() {
    return ended;
  }

  final void await(Callable<Boolean> done, String missed) throws Exception {
    await(done, missed, DEADLINE_SECONDS);
  }

  /** Throws if the job ends first. `missed` says what did not happen. */
  final void await(Callable<Boolean> done, String missed, int seconds) throws Exception {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(seconds);
    while (!done.call()) {
      if (ended)
        throw new IllegalStateException(
            missed + (failure.get() == null ? " before the job was stopped" : ""), failure.get());
      if (System.nanoTime() > deadline)
        throw new TimeoutException(missed + " within " + seconds + " s");
      Thread.sleep(2);
    }
  }

  /** An error's message, and its root cause, which the engines bury under several wrappers. */
  static String describe(Throwable error) {
    var root = error;
    while (root.getCause() != null) root = root.getCause();
    var message = error.getMessage() == null ? error.toString() : error.getMessage();
    return root == error || message.contains(root.toString())
        ? message
        : message + " (" + root + ")";
  }
}
