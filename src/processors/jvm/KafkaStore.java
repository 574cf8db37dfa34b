package kappabench;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** A result topic, which may be the one that Druid reads. */
final class KafkaStore implements Store {
  private final Job.Place place;
  private final KafkaProducer<byte[], byte[]> producer;

  KafkaStore(Job.Place place, Endpoint broker) {
    this.place = place;
    var properties = KafkaAccess.properties(broker);
    properties.put("batch.size", 65_536);
    // The engines bring different versions of the client, whose defaults for these differ.
    properties.putAll(Map.of("acks", "all", "enable.idempotence", true, "linger.ms", 0));
    producer =
        new KafkaProducer<>(properties, new ByteArraySerializer(), new ByteArraySerializer());
  }

  @Override
  public void write(List<Row> rows) throws Exception {
    // With no linger, the time spent encoding between sends would split the write into many
    // requests.
    var records = new ArrayList<ProducerRecord<byte[], byte[]>>();
    for (var row : rows)
      records.add(new ProducerRecord<>(place.name(), row.partition(), null, encode(row)));
    for (var answer : records.stream().map(producer::send).toList()) answer.get();
  }

  private byte[] encode(Row row) throws IOException {
    var object = new LinkedHashMap<String, Object>();
    object.put("partition", row.partition());
    object.put("seq", row.seq());
    for (int column = 0; column < place.table().size(); column++) {
      object.put(place.table().get(column).name(), row.values().get(column));
    }
    return JobHost.JSON.writeValueAsBytes(object);
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
  }
}
