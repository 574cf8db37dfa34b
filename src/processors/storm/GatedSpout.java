package kappabench;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.storm.kafka.spout.KafkaSpout;
import org.apache.storm.kafka.spout.KafkaSpoutConfig;
import org.apache.storm.kafka.spout.internal.OffsetManager;
import org.apache.storm.kafka.spout.internal.Timer;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;

/**
 * Storm's own spout, with a gate and a commit timer that can be set. Its errors fail the job, where
 * Storm would end the whole process.
 */
final class GatedSpout extends KafkaSpout<byte[], byte[]> {
  private static final long serialVersionUID = 1;

  private final JobFinder finder;
  private final KafkaSpoutConfig<byte[], byte[]> config;
  private transient StormJob job;
  private transient Consumer<?, ?> client;
  private transient Map<TopicPartition, OffsetManager> managers;
  private transient Map<TopicPartition, List<ConsumerRecord<?, ?>>> polled;
  private transient int knownPartitions;
  private transient boolean paused;
  private transient volatile boolean behind;

  GatedSpout(JobFinder finder, KafkaSpoutConfig<byte[], byte[]> config) {
    super(config);
    this.finder = finder;
    this.config = config;
  }

  @Override
  public void open(
      Map<String, Object> conf, TopologyContext context, SpoutOutputCollector collector) {
    job = finder.find();
    guard(
        () -> {
          KafkaAccess.consumerProperties(job.job.broker())
              .forEach(config.getKafkaProps()::putIfAbsent);
          super.open(conf, context, collector);
          client = PrivateField.read(this, "consumer");
          managers = PrivateField.read(this, "offsetManagers");
          polled = PrivateField.read(this, "waitingToEmit");
        });
  }

  @Override
  public void activate() {
    guard(
        () -> {
          super.activate();
          notePartitions();
          job.spouts.add(this);
        });
  }

  @Override
  public void nextTuple() {
    guard(
        () -> {
          // With its partitions paused the spout still runs, so its commits keep their rhythm.
          boolean held = job.gate.holds(client);
          if (held) client.pause(client.assignment());
          else if (paused) client.resume(client.assignment());
          paused = held;
          boolean polls = hasEmittedAll();
          try {
            super.nextTuple();
          } catch (RetriableException error) {
            // A commit that outwaited a broker's absence. The next one covers its offsets.
            error.printStackTrace();
          }
          if (managers.size() != knownPartitions) notePartitions();
          if (polls) notePoll();
        });
  }

  private boolean hasEmittedAll() {
    for (var records : polled.values()) if (!records.isEmpty()) return false;
    return true;
  }

  private void notePartitions() {
    knownPartitions = managers.size();
    managers.forEach(
        (partition, manager) -> {
          job.managers.put(partition.partition(), manager);
          job.offsets.begin(partition.partition(), manager.getCommittedOffset());
        });
  }

  private void notePoll() {
    polled.forEach(
        (partition, records) -> {
          if (!records.isEmpty())
            job.offsets.noteFetched(
                partition.partition(), records.get(records.size() - 1).offset());
        });
    behind =
        managers.keySet().stream()
            .anyMatch(partition -> client.currentLag(partition).orElse(0) > 0);
  }

  boolean isBehind() {
    return behind;
  }

  synchronized void restartCommitTimer(long cycleStartNanos, long periodNanos) {
    var timer = new Timer(cycleStartNanos - System.nanoTime(), periodNanos, TimeUnit.NANOSECONDS);
    PrivateField.write(this, "commitTimer", timer);
  }

  /** The spout's own would commit. */
  @Override
  public void deactivate() {}

  /** The spout's own would commit. */
  @Override
  public synchronized void close() {
    if (client == null) return;
    PrivateField.<Admin>read(this, "admin").close(Duration.ZERO);
    client.close(CloseOptions.timeout(Duration.ZERO));
  }

  private synchronized void guard(Runnable step) {
    if (job == null || job.hasEnded()) return;
    try {
      step.run();
    } catch (RuntimeException error) {
      job.fail(error);
    }
  }
}
