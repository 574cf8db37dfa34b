package kappabench;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import kappabench.ControlTopic.Action;
import kappabench.ControlTopic.Order;
import kappabench.ControlTopic.Report;

/** A submitted job's workers, as their reports show them. */
final class Workers {
  private static final long REPORT_NANOS = TimeUnit.MILLISECONDS.toNanos(40);

  private final HostedJob job;
  private final int parallelism;
  private final Map<String, Report> reports = new ConcurrentHashMap<>();
  private final Thread listener = new Thread(this::listen, "reports");
  private ControlTopic control;
  private long lastOrder;
  private boolean stopOrdered;
  private volatile boolean closed;

  Workers(HostedJob job, int parallelism) {
    this.job = job;
    this.parallelism = parallelism;
  }

  void connect() {
    control = new ControlTopic(job.job, ControlTopic.REPORTS);
    listener.start();
  }

  /** Gives the order's id. Nothing follows STOP. */
  synchronized long order(Action action, double phase) throws IOException {
    if (!stopOrdered) control.send(new Order(++lastOrder, action, phase));
    stopOrdered |= action == Action.STOP;
    return lastOrder;
  }

  boolean haveFollowed(long order) {
    return reports.values().stream().allMatch(report -> report.lastOrder() >= order);
  }

  int total(ToIntFunction<Report> count) {
    return reports.values().stream().mapToInt(count).sum();
  }

  Progress progress() {
    var parts = reports.values().stream().map(Report::progress).toList();
    return new Progress(
        greatest(parts, Progress::committed, 0),
        greatest(parts, Progress::read, 0),
        greatest(parts, Progress::resumedFrom, Offsets.UNKNOWN),
        parts.stream().mapToLong(Progress::replayed).sum(),
        // One of several workers cannot tell what became of the records that it fetched.
        parts.size() == 1 ? parts.get(0).waits() : null,
        parts.stream().map(Progress::stall).filter(Objects::nonNull).findFirst().orElse(null),
        null);
  }

  private long[] greatest(List<Progress> parts, Function<Progress, long[]> offsets, long least) {
    return IntStream.range(0, job.partitions)
        .mapToLong(
            at -> parts.stream().mapToLong(part -> offsets.apply(part)[at]).max().orElse(least))
        .toArray();
  }

  private void listen() {
    try {
      for (long asked = System.nanoTime(); !closed; ) {
        if (System.nanoTime() - asked > REPORT_NANOS) {
          asked = System.nanoTime();
          order(Action.REPORT, 0);
        }
        for (var report : control.receive(Report.class)) note(report);
      }
    } catch (Exception error) {
      job.fail(error);
    } finally {
      control.close();
    }
  }

  private void note(Report report) {
    reports.put(report.worker(), report);
    if (report.failure() != null) job.fail(new IllegalStateException(report.failure().message()));
    // Its figures would be a crash's, and a bolt that starts again without its spout loses windows.
    if (Math.max(total(Report::spouts), total(Report::bolts)) > parallelism)
      job.fail(new IllegalStateException("the cluster restarted or moved a worker"));
  }

  void close() throws InterruptedException {
    closed = true;
    listener.join(TimeUnit.SECONDS.toMillis(5));
  }
}
