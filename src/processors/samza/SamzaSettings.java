package kappabench;

import static kappabench.SamzaNames.CONSUMER;
import static kappabench.SamzaNames.PRODUCER;

import java.util.HashMap;
import java.util.Map;
import org.apache.samza.config.Config;
import org.apache.samza.config.MapConfig;
import org.apache.samza.standalone.PassthroughJobCoordinatorFactory;

/** Maps a job's settings to Samza's. */
final class SamzaSettings {
  static final String CHECKPOINT_REPLICAS = "task.checkpoint.replication.factor";

  private static final long MOST_BUFFERED_BYTES = 128_000_000;

  private final Map<String, String> config = new HashMap<>();

  /** Completes `all`, which holds the defaults. */
  SamzaSettings(Job job, Map<String, Object> all, int replicationFactor) {
    all.put(CHECKPOINT_REPLICAS, replicationFactor);
    all.put("task.commit.ms", job.setting("commitPeriodMs"));
    all.put("job.container.count", job.setting("parallelism"));
    // The fetching thread sleeps for 100 ms whenever its buffer is full, so the buffer must hold
    // more work than that. The default counts records, which may be of any size.
    all.put(
        "systems.kafka.samza.fetch.threshold.bytes",
        Math.min(MOST_BUFFERED_BYTES, job.heapBytes() / 8) / job.setting("parallelism"));
    job.fetchBytes().ifPresent(bytes -> all.put(CONSUMER + "max.partition.fetch.bytes", bytes));
    var natives = job.nativeSettings("samza");
    natives.keySet().forEach(SamzaNames::check);
    // Samza ignores a threshold in records while it has one in bytes.
    if (natives.containsKey("systems.kafka.samza.fetch.threshold"))
      all.remove("systems.kafka.samza.fetch.threshold.bytes");
    all.putAll(natives);

    config.put("app.name", job.group());
    config.put("job.coordinator.factory", PassthroughJobCoordinatorFactory.class.getName());
    config.put("task.name.grouper.factory", ContainerShare.class.getName());
    config.put("task.checkpoint.factory", NamedCheckpoints.class.getName());
    config.put("task.checkpoint.system", "kafka");
    config.put("systems.kafka.default.stream.samza.offset.default", "oldest");
    KafkaAccess.properties(job.broker())
        .forEach((name, value) -> config.put(PRODUCER + name, value.toString()));
    KafkaAccess.consumerProperties(job.broker())
        .forEach((name, value) -> config.put(CONSUMER + name, value.toString()));
    all.forEach((name, value) -> config.put(name, String.valueOf(value)));
  }

  Config forContainer(int container) {
    return new MapConfig(config, Map.of("processor.id", String.valueOf(container)));
  }
}
