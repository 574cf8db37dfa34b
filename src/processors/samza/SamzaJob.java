package kappabench;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.BooleanSupplier;
import org.apache.samza.application.TaskApplication;
import org.apache.samza.config.Config;
import org.apache.samza.runtime.LocalApplicationRunner;
import org.apache.samza.runtime.ProcessorLifecycleListener;
import org.apache.samza.serializers.NoOpSerde;
import org.apache.samza.system.descriptors.GenericSystemDescriptor;
import org.apache.samza.task.AsyncStreamTaskFactory;

/**
 * A standalone Samza job. Its tasks share their container's one thread, so parallelism is the
 * number of containers.
 */
final class SamzaJob extends EngineJob {
  /** For the classes that Samza makes from their names. */
  static volatile SamzaJob running;

  final AtomicLongArray committed = new AtomicLongArray(partitions);
  final OwnTopic checkpoints = new OwnTopic(job, "checkpoints");

  /** For each partition being read, whether all of it has been fetched. */
  final List<BooleanSupplier> atHead = new CopyOnWriteArrayList<>();

  private final List<LocalApplicationRunner> containers = new ArrayList<>();
  private final List<Long> startNanos = new CopyOnWriteArrayList<>();
  private final List<Runnable> closers = new CopyOnWriteArrayList<>();
  private final SamzaSettings samza;
  private final Config config;

  SamzaJob(Job job, HostSetup setup) {
    super(job, setup);
    samza = new SamzaSettings(job, settings, checkpoints.replicationFactor());
    config = samza.forContainer(0);
    if (readers() < 1 || readers() > partitions) {
      throw new IllegalArgumentException(
          "job.container.count must be from 1 to the number of partitions");
    }
  }

  @Override
  void startEngine() throws Exception {
    running = this;
    var listener =
        new ProcessorLifecycleListener() {
          @Override
          public void afterStart() {
            startNanos.add(System.nanoTime());
          }

          @Override
          public void afterFailure(Throwable cause) {
            fail(cause);
          }
        };
    AsyncStreamTaskFactory tasks = () -> new ClassifierTask(this);
    var input =
        new GenericSystemDescriptor("kafka", GatedKafkaSystem.class.getName())
            .getInputDescriptor("samples", new NoOpSerde<>())
            .withPhysicalName(job.topic());
    TaskApplication application =
        descriptor ->
            descriptor
                .withInputStream(input)
                .withTaskFactory(tasks)
                .withProcessorLifecycleListenerFactory((context, config) -> listener);
    for (int container = 0; container < readers(); container++) {
      containers.add(new LocalApplicationRunner(application, samza.forContainer(container)));
      containers.get(container).run(null);
    }
    await(() -> startNanos.size() == readers(), "the containers did not start");
  }

  /** Samza leaves some of its Kafka clients open, each with its threads and sockets. */
  void closeAtStop(Runnable closer) {
    closers.add(closer);
  }

  @Override
  void stopEngine() throws Exception {
    containers.forEach(LocalApplicationRunner::kill);
    closers.forEach(Runnable::run);
    if (!containers.isEmpty()) checkpoints.delete();
  }

  @Override
  boolean isBehind() {
    return !atHead.stream().allMatch(BooleanSupplier::getAsBoolean);
  }

  /** A failed message ends a Samza container, so a task has to repeat its own writes. */
  @Override
  boolean replaysFailures() {
    return false;
  }

  @Override
  int readers() {
    return config.getInt("job.container.count");
  }

  @Override
  long committed(int partition) {
    return committed.get(partition);
  }

  /**
   * A container commits as it starts, and then at a fixed rate. With several, the phase is the
   * first one's.
   */
  @Override
  void reachPhase(double phase) throws Exception {
    await(this::canaryCommitted, "the canary was not committed");
    long periodNanos = TimeUnit.MILLISECONDS.toNanos(config.getLong("task.commit.ms"));
    // A native setting can turn the timer off.
    if (periodNanos <= 0) return;
    long phaseNanos = startNanos.get(0) + (long) (phase * periodNanos);
    TimeUnit.NANOSECONDS.sleep(Math.floorMod(phaseNanos - System.nanoTime(), periodNanos));
  }
}
