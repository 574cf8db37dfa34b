package kappabench;

import static kappabench.HostedJob.DEADLINE_SECONDS;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.apache.kafka.clients.admin.AdminClient;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** A topic that a job makes for itself. Its processor's `topicsOf` must give the same name. */
record OwnTopic(Job job, String suffix) {
  // The harness removes a topic that outlives this, so a stop need not wait long.
  private static final int DELETION_SECONDS = 10;

  String name() {
    return job.group() + "_" + suffix;
  }

  /** That of the job's input, so that this topic survives whatever the input does. */
  @SuppressWarnings("deprecation")
  short replicationFactor() {
    var access = KafkaAccess.consumerProperties(job.broker());
    // The engines' clients have no way in common to describe a topic through their admin.
    var bytes = new ByteArrayDeserializer();
    var consumer = new KafkaConsumer<>(access, bytes, bytes);
    try {
      var input = consumer.partitionsFor(job.topic(), Duration.ofSeconds(DEADLINE_SECONDS));
      if (input == null || input.isEmpty())
        throw new IllegalStateException("Kafka has no topic " + job.topic());
      return (short) input.get(0).replicas().length;
    } finally {
      consumer.close(Duration.ZERO);
    }
  }

  void create(int partitions) throws Exception {
    var topic = new NewTopic(name(), partitions, replicationFactor());
    // A cluster's defaults might drop records before they are read, or refuse those with no key.
    topic.configs(Map.of("cleanup.policy", "delete", "retention.ms", "3600000"));
    ask(admin -> admin.createTopics(List.of(topic)).all(), "created", DEADLINE_SECONDS);
  }

  void delete() throws Exception {
    try {
      ask(admin -> admin.deleteTopics(List.of(name())).all(), "deleted", DELETION_SECONDS);
    } catch (ExecutionException error) {
      if (!(error.getCause() instanceof UnknownTopicOrPartitionException)) throw error;
    }
  }

  private <T> T ask(Function<AdminClient, Future<T>> request, String done, int seconds)
      throws Exception {
    var admin = AdminClient.create(KafkaAccess.properties(job.broker()));
    try {
      return request.apply(admin).get(seconds, TimeUnit.SECONDS);
    } catch (TimeoutException error) {
      throw new TimeoutException(name() + " was not " + done + " within " + seconds + " s");
    } finally {
      admin.close(Duration.ZERO);
    }
  }
}
