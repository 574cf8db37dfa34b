package kappabench;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * One end of the talk between a host and the workers of a user's cluster. Kafka carries it, since
 * both can reach Kafka, and neither need be able to reach the other.
 */
final class ControlTopic {
  static final int ORDERS = 0;
  static final int REPORTS = 1;

  enum Action {
    REPORT,
    HOLD,
    RELEASE,
    SET_PHASE,
    STOP
  }

  record Order(long id, Action action, double phase) {}

  /** A worker's answer to the orders up to `lastOrder`. `held` spouts wait at the gate. */
  record Report(
      String worker,
      long lastOrder,
      int spouts,
      int bolts,
      int held,
      Progress progress,
      Progress.Failure failure) {}

  // On a busy machine, a new worker's first login has taken over 15 s.
  private static final Duration ANSWER = Duration.ofSeconds(HostedJob.DEADLINE_SECONDS);

  private final String name;
  private final int writes;
  private final KafkaConsumer<byte[], byte[]> consumer;
  private final KafkaProducer<byte[], byte[]> producer;

  static OwnTopic of(Job job) {
    return new OwnTopic(job, "control");
  }

  /** `reads` is ORDERS or REPORTS, and this end writes the other. */
  ControlTopic(Job job, int reads) {
    name = of(job).name();
    writes = reads == ORDERS ? REPORTS : ORDERS;
    var reading = KafkaAccess.consumerProperties(job.broker());
    reading.put("auto.offset.reset", "earliest");
    consumer =
        new KafkaConsumer<>(reading, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    var partition = new TopicPartition(name, reads);
    try {
      consumer.assign(List.of(partition));
      // This throws if Kafka cannot be reached, or refuses the login.
      consumer.position(partition, ANSWER);
    } catch (RuntimeException error) {
      consumer.close(CloseOptions.timeout(Duration.ZERO));
      throw new IllegalStateException(
          "Kafka at " + job.broker().addressList() + " could not be read", error);
    }
    var writing = KafkaAccess.properties(job.broker());
    writing.put("linger.ms", 0);
    producer = new KafkaProducer<>(writing, new ByteArraySerializer(), new ByteArraySerializer());
  }

  void send(Object message) throws IOException {
    producer.send(
        new ProducerRecord<>(name, writes, null, JobHost.JSON.writeValueAsBytes(message)));
  }

  /** Only one thread may call this, and `close`. */
  <T> List<T> receive(Class<T> type) throws IOException {
    var messages = new ArrayList<T>();
    for (var record : consumer.poll(Duration.ofMillis(50)))
      messages.add(JobHost.JSON.readValue(record.value(), type));
    return messages;
  }

  void close() {
    producer.close(Duration.ofSeconds(2));
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }
}
