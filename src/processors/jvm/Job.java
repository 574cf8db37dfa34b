package kappabench;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The parts of model/job.ts that an engine reads. */
record Job(
    Endpoint broker,
    String topic,
    String group,
    List<Place> places,
    Task task,
    Map<String, Object> settings,
    Flaky flaky,
    Endpoint nimbus) {

  record Flaky(double share, long seed, long timeoutMs, double rowsPerSecond, long poisonEvery) {}

  record Column(String name, String type) {}

  record Place(String kind, Endpoint endpoint, Endpoint broker, String name, List<Column> table) {}

  record Task(String name, JsonNode options) {}

  int setting(String key) {
    return ((Number) settings.get(key)).intValue();
  }

  long rowWaitMs() {
    return settings.get("rowWaitMs") instanceof Number ms ? ms.longValue() : 0;
  }

  long heapBytes() {
    return ((Number) settings.get("processorMemoryBytes")).longValue();
  }

  /** Empty if the engine's default stands. */
  Optional<Object> fetchBytes() {
    return Optional.ofNullable(settings.get("kafkaBufferBytes"));
  }

  Map<String, Object> nativeSettings(String engine) {
    var prefix = "native." + engine + ".";
    var found = new TreeMap<String, Object>();
    settings.forEach(
        (key, value) -> {
          if (key.startsWith(prefix) && value != null)
            found.put(key.substring(prefix.length()), value);
        });
    return found;
  }
}
