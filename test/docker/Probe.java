/** Compiles only against Kafka's jars. */
final class Probe {
  static final Class<?> BROKER = kafka.Kafka.class;
}
