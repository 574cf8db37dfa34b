package kappabench;

import java.io.Closeable;
import java.util.List;

/** Writes to one place, in its layout of docs/stores.md. */
interface Store extends Closeable {
  /** Returns once the store has acknowledged every row. Several threads call it at once. */
  void write(List<Row> rows) throws Exception;

  static Store open(Job.Place place) throws Exception {
    return switch (place.kind()) {
      case "cassandra" -> new CassandraStore(place);
      case "hbase" -> new HBaseStore(place);
      case "kafka" -> new KafkaStore(place, place.endpoint());
      case "druid" -> new KafkaStore(place, place.broker());
      default -> throw new IllegalArgumentException("this engine cannot write to " + place.kind());
    };
  }
}
