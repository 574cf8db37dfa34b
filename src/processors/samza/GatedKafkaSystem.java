package kappabench;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.samza.checkpoint.CheckpointListener;
import org.apache.samza.config.Config;
import org.apache.samza.config.KafkaConsumerConfig;
import org.apache.samza.metrics.MetricsRegistry;
import org.apache.samza.system.IncomingMessageEnvelope;
import org.apache.samza.system.SystemAdmin;
import org.apache.samza.system.SystemConsumer;
import org.apache.samza.system.SystemStreamPartition;
import org.apache.samza.system.kafka.KafkaConsumerProxy;
import org.apache.samza.system.kafka.KafkaSystemConsumer;
import org.apache.samza.system.kafka.KafkaSystemConsumerMetrics;
import org.apache.samza.system.kafka.KafkaSystemFactory;
import org.apache.samza.util.SystemClock;

/** Samza's own Kafka system, with a gate before its fetches and a report of its checkpoints. */
public final class GatedKafkaSystem extends KafkaSystemFactory {
  // Samza polls for 500 ms at a time, and each consumer's stop waits for that. Records end a poll
  // at once either way.
  private static final long POLL_MS = 20;

  private final SamzaJob job = SamzaJob.running;

  @Override
  public SystemConsumer getConsumer(String system, Config config, MetricsRegistry registry) {
    var clientId = KafkaConsumerConfig.createClientId("kafka-consumer", config);
    var consumer =
        new GatedConsumer(
            KafkaConsumerConfig.getKafkaSystemConsumerConfig(config, system, clientId));
    job.closeAtStop(consumer::close);
    return new ReportingConsumer(
        consumer, system, config, clientId, new KafkaSystemConsumerMetrics(system, registry));
  }

  @Override
  public SystemAdmin getAdmin(String system, Config config) {
    var admin = super.getAdmin(system, config);
    job.closeAtStop(admin::stop);
    return admin;
  }

  private final class GatedConsumer extends KafkaConsumer<byte[], byte[]> {
    GatedConsumer(Map<String, Object> properties) {
      super(properties);
    }

    /** The checkpoints' consumer has stopped by the time that a gate can close. */
    @Override
    @Deprecated
    public ConsumerRecords<byte[], byte[]> poll(long timeoutMs) {
      if (!job.gate.holds(this)) return noted(super.poll(POLL_MS));
      try {
        job.gate.awaitOpening(POLL_MS);
        return ConsumerRecords.empty();
      } catch (InterruptedException error) {
        throw new InterruptException(error);
      }
    }

    private ConsumerRecords<byte[], byte[]> noted(ConsumerRecords<byte[], byte[]> polled) {
      for (var partition : polled.partitions()) {
        if (!partition.topic().equals(job.job.topic())) continue;
        var records = polled.records(partition);
        job.offsets.noteFetched(partition.partition(), records.get(records.size() - 1).offset());
      }
      return polled;
    }
  }

  private final class ReportingConsumer extends KafkaSystemConsumer<byte[], byte[]>
      implements CheckpointListener {
    ReportingConsumer(
        GatedConsumer consumer,
        String system,
        Config config,
        String clientId,
        KafkaSystemConsumerMetrics metrics) {
      super(
          consumer,
          system,
          config,
          clientId,
          new KafkaConsumerProxy.BaseFactory<>(consumer, system, clientId, metrics),
          metrics,
          SystemClock.instance());
    }

    @Override
    public void register(SystemStreamPartition stream, String firstOffset) {
      super.register(stream, firstOffset);
      if (!stream.getStream().equals(job.job.topic())) return;
      int partition = stream.getPartition().getPartitionId();
      job.committed.set(partition, Long.parseLong(firstOffset));
      job.offsets.begin(partition, Long.parseLong(firstOffset));
      job.atHead.add(() -> isAtHead(stream));
    }

    @Override
    public void afterCheckpoint(Map<SystemStreamPartition, String> offsets) {
      // A checkpoint holds the last offset processed, not the next to read.
      offsets.forEach(
          (stream, offset) ->
              job.committed.set(
                  stream.getPartition().getPartitionId(), Long.parseLong(offset) + 1));
    }

    @Override
    public Map<SystemStreamPartition, List<IncomingMessageEnvelope>> poll(
        Set<SystemStreamPartition> streams, long timeoutMs) throws InterruptedException {
      // Only the reading of checkpoints blocks like this, and Samza looks for their end just once a
      // second.
      while (timeoutMs == BLOCK_ON_OUTSTANDING_MESSAGES
          && !job.hasEnded()
          && streams.stream().anyMatch(stream -> !isAtHead(stream))) {
        var messages = super.poll(streams, 2);
        if (!messages.isEmpty()) return messages;
      }
      return super.poll(streams, timeoutMs);
    }
  }
}
