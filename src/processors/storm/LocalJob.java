package kappabench;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** A topology on the cluster in this process. */
final class LocalJob extends StormJob {
  private static final AtomicInteger STARTS = new AtomicInteger();
  private static final Map<String, StormJob> RUNNING = new ConcurrentHashMap<>();

  private record ByName(String name) implements JobFinder {
    @Override
    public StormJob find() {
      return RUNNING.get(name);
    }
  }

  private final String name = "job" + STARTS.incrementAndGet();
  private final StormCluster cluster;

  LocalJob(Job job, HostSetup setup, StormCluster cluster) {
    super(job, setup);
    this.cluster = cluster;
  }

  @Override
  void startEngine() throws Exception {
    RUNNING.put(name, this);
    cluster.submit(name, storm.topology, storm.build(new ByName(name)));
    await(
        () -> {
          cluster.activateWorkers();
          return spouts.size() == storm.number("parallelismHint") && managers.size() == partitions;
        },
        "the spouts did not take every partition");
  }

  @Override
  void stopEngine() throws Exception {
    RUNNING.remove(name);
    cluster.kill(name);
  }
}
