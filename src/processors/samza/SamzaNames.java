package kappabench;

import java.util.List;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;

/**
 * The names that a native setting may have. Samza ignores a name that it does not know, and a sweep
 * over one would seem to show that it makes no difference.
 */
final class SamzaNames {
  static final String CONSUMER = "systems.kafka.consumer.";
  static final String PRODUCER = "systems.kafka.producer.";

  // Samza keeps no list. These are the keys of 1.8.0 that bear on a standalone job with no state.
  private static final List<String> KEYS =
      List.of(
          "container.disk.poll.interval.ms",
          "job.checkpoint.validation.enabled",
          "job.container.commit.thread.pool.max.size",
          "job.container.commit.thread.pool.size",
          "job.container.count",
          "job.container.thread.pool.size",
          "job.jmx.enabled",
          "metrics.timer.debug.enabled",
          "metrics.timer.enabled",
          "systems.kafka.samza.fetch.threshold",
          "systems.kafka.samza.fetch.threshold.bytes",
          "task.async.commit",
          "task.callback.timeout.ms",
          "task.checkpoint.max.message.bytes",
          "task.checkpoint.read.versions",
          "task.checkpoint.replication.factor",
          "task.checkpoint.segment.bytes",
          "task.checkpoint.write.versions",
          "task.commit.max.delay.ms",
          "task.commit.ms",
          "task.commit.timeout.ms",
          "task.consumer.batch.size",
          "task.max.concurrency",
          "task.max.idle.ms",
          "task.poll.interval.ms",
          "task.shutdown.ms",
          "task.transactional.state.checkpoint.enabled");

  private SamzaNames() {}

  static void check(String name) {
    if (name.startsWith(CONSUMER))
      require(name, CONSUMER, ConsumerConfig.configNames(), "a property of Samza's Kafka consumer");
    else if (name.startsWith(PRODUCER))
      require(name, PRODUCER, ProducerConfig.configNames(), "a property of Samza's Kafka producer");
    else
      require(
          name,
          "",
          Set.copyOf(KEYS),
          "a key that bears on this job. Those are " + String.join(", ", KEYS));
  }

  private static void require(String name, String prefix, Set<String> known, String kind) {
    if (!known.contains(name.substring(prefix.length())))
      throw new IllegalArgumentException("native.samza." + name + " is not " + kind);
  }
}
