package kappabench;

import org.apache.samza.checkpoint.CheckpointManager;
import org.apache.samza.checkpoint.CheckpointManagerFactory;
import org.apache.samza.checkpoint.kafka.KafkaCheckpointLogKeySerde;
import org.apache.samza.checkpoint.kafka.KafkaCheckpointManager;
import org.apache.samza.config.Config;
import org.apache.samza.config.JobConfig;
import org.apache.samza.config.KafkaConfig;
import org.apache.samza.metrics.MetricsRegistry;
import org.apache.samza.serializers.CheckpointV1Serde;
import org.apache.samza.serializers.CheckpointV2Serde;
import org.apache.samza.system.StreamSpec;
import org.apache.samza.system.kafka.KafkaStreamSpec;
import org.apache.samza.util.NoOpMetricsRegistry;

/**
 * Samza's own checkpoints, in a topic whose name starts with the job's. Samza's name for it would
 * fall outside a user's topic prefix, and the permissions that go with it.
 */
public final class NamedCheckpoints implements CheckpointManagerFactory {
  @Override
  public CheckpointManager getCheckpointManager(Config config, MetricsRegistry registry) {
    var topic = SamzaJob.running.checkpoints.name();
    return new KafkaCheckpointManager(
        KafkaStreamSpec.fromSpec(StreamSpec.createCheckpointStreamSpec(topic, "kafka"))
            .copyWithReplicationFactor(config.getInt(SamzaSettings.CHECKPOINT_REPLICAS))
            .copyWithProperties(new KafkaConfig(config).getCheckpointTopicProperties()),
        new GatedKafkaSystem(),
        new JobConfig(config).failOnCheckpointValidation(),
        config,
        new NoOpMetricsRegistry(),
        new CheckpointV1Serde(),
        new CheckpointV2Serde(),
        new KafkaCheckpointLogKeySerde());
  }
}
