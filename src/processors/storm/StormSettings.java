package kappabench;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.kafka.spout.FirstPollOffsetStrategy;
import org.apache.storm.kafka.spout.KafkaSpoutConfig;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.Utils;

/**
 * Maps a job's settings to Storm's, and sorts them into the topology's, the spout's and the Kafka
 * consumer's.
 */
final class StormSettings {
  private static final List<String> SPOUT_NAMES =
      List.of("offsetCommitPeriodMs", "maxUncommittedOffsets", "pollTimeoutMs", "parallelismHint");
  private static final Set<String> STORM_NAMES = Utils.readDefaultConfig().keySet();
  private static final int QUEUED_SAMPLES = 32_768;

  final Map<String, Object> topology = new HashMap<>();
  private final Map<String, Object> consumer = new HashMap<>();
  private final Map<String, Object> all;
  private final Job job;

  /** Completes `all`, which holds the defaults. */
  StormSettings(Job job, Map<String, Object> all) {
    this.job = job;
    this.all = all;
    all.put("offsetCommitPeriodMs", job.setting("commitPeriodMs"));
    all.put("maxUncommittedOffsets", job.setting("maxUncommitted"));
    all.put("parallelismHint", job.setting("parallelism"));
    // A queue counts tuples, and the default number of large records would not fit in the heap.
    all.put(
        "topology.executor.receive.buffer.size",
        Math.max(16, Integer.highestOneBit(QUEUED_SAMPLES / job.setting("samplesPerRecord"))));
    job.fetchBytes().ifPresent(bytes -> all.put("max.partition.fetch.bytes", bytes));
    if (job.nimbus() != null) all.put("topology.worker.childopts", workerFlags());
    all.putAll(job.nativeSettings("storm"));
    // The spout checks its limit only between polls, so it overshoots by up to one poll.
    all.putIfAbsent(
        "max.poll.records", Math.max(1, Math.min(500, number("maxUncommittedOffsets") / 10)));
    all.forEach(
        (name, value) -> {
          if (name.startsWith("topology.") && STORM_NAMES.contains(name)) topology.put(name, value);
          else if (ConsumerConfig.configNames().contains(name))
            consumer.put(name, String.valueOf(value));
          else if (!SPOUT_NAMES.contains(name)) {
            // Storm would ignore it, and a sweep over it would seem to show that it makes no
            // difference.
            throw new IllegalArgumentException(
                "native.storm."
                    + name
                    + " is not a topology.* setting in Storm's defaults.yaml, a Kafka consumer's"
                    + " property, or one of "
                    + SPOUT_NAMES);
          }
        });
  }

  /** They follow the cluster's own flags, and so override them. */
  private String workerFlags() {
    long kibibytes = Math.round(job.heapBytes() / 1024.0);
    // HBase's client takes slower paths without the last two.
    return "-Xms%dk -Xmx%<dk".formatted(kibibytes)
        + " --add-opens=java.base/java.nio=ALL-UNNAMED"
        + " --add-opens=java.base/sun.nio.ch=ALL-UNNAMED";
  }

  int number(String name) {
    if (all.get(name) instanceof Integer value && value >= 0) return value;
    throw new IllegalArgumentException(
        "native.storm." + name + " must be a whole number, not " + all.get(name));
  }

  StormTopology build(JobFinder finder) {
    var builder = new TopologyBuilder();
    builder.setSpout("kafka", new GatedSpout(finder, spout()), number("parallelismHint"));
    builder
        .setBolt("classifier", new ClassifierBolt(finder), number("parallelismHint"))
        .fieldsGrouping("kafka", new Fields("partition"));
    return builder.createTopology();
  }

  private KafkaSpoutConfig<byte[], byte[]> spout() {
    return new KafkaSpoutConfig.Builder<byte[], byte[]>(job.broker().addressList(), job.topic())
        .setProp("group.id", job.group())
        .setProp("key.deserializer", ByteArrayDeserializer.class)
        .setProp("value.deserializer", ByteArrayDeserializer.class)
        .setProp(consumer)
        .setProcessingGuarantee(KafkaSpoutConfig.ProcessingGuarantee.AT_LEAST_ONCE)
        .setFirstPollOffsetStrategy(FirstPollOffsetStrategy.UNCOMMITTED_EARLIEST)
        .setOffsetCommitPeriodMs(number("offsetCommitPeriodMs"))
        .setMaxUncommittedOffsets(number("maxUncommittedOffsets"))
        .setPollTimeoutMs(number("pollTimeoutMs"))
        .setRecordTranslator(
            record -> new Values(record.partition(), record.offset(), record.value()),
            new Fields("partition", "offset", "value"))
        .build();
  }
}
