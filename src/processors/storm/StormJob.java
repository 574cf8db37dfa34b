package kappabench;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.storm.kafka.spout.internal.OffsetManager;

/** The spouts and bolts of one topology that run in this process. */
abstract class StormJob extends EngineJob implements CommitTimer {
  final List<GatedSpout> spouts = new CopyOnWriteArrayList<>();
  final AtomicInteger bolts = new AtomicInteger();

  /**
   * By partition. Only numbers are read from them here, and a read that races with a spout is
   * merely stale.
   */
  final Map<Integer, OffsetManager> managers = new ConcurrentHashMap<>();

  final StormSettings storm;
  private final int limit;

  StormJob(Job job, HostSetup setup) {
    super(job, setup);
    storm = new StormSettings(job, settings);
    limit = storm.number("maxUncommittedOffsets");
  }

  @Override
  int readers() {
    return spouts.size();
  }

  @Override
  boolean isBehind() {
    return spouts.stream().anyMatch(GatedSpout::isBehind);
  }

  @Override
  boolean replaysFailures() {
    return true;
  }

  @Override
  long committed(int partition) {
    var manager = managers.get(partition);
    return manager == null ? 0 : manager.getCommittedOffset();
  }

  @Override
  Optional<String> limitReached() {
    return managers.entrySet().stream()
        .filter(entry -> entry.getValue().getNumUncommittedOffsets() >= limit)
        .findFirst()
        .map(
            entry ->
                "Storm's spout has reached its limit of %d uncommitted records in partition %d"
                    .formatted(limit, entry.getKey()));
  }

  @Override
  void reachPhase(double phase) throws Exception {
    reachPhase(this, phase);
  }

  @Override
  public void setPhase(double phase) {
    long periodNanos = TimeUnit.MILLISECONDS.toNanos(storm.number("offsetCommitPeriodMs"));
    long cycleStart = System.nanoTime() - (long) (phase * periodNanos);
    for (var spout : spouts) spout.restartCommitTimer(cycleStart, periodNanos);
  }
}
