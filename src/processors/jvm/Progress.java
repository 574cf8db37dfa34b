package kappabench;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.Arrays;
import java.util.Map;

/** The JobProgress of model/job.ts. */
@JsonInclude(JsonInclude.Include.NON_NULL)
record Progress(
    long[] committed,
    long[] read,
    long[] resumedFrom,
    long replayed,
    Map<String, Double> waits,
    String stall,
    Failure failure) {

  record Failure(String message, Integer exitCode, boolean outOfMemory) {}

  boolean knowsEveryStart() {
    return Arrays.stream(resumedFrom).noneMatch(offset -> offset == Offsets.UNKNOWN);
  }

  /** As the harness takes it, which is with the start of every partition or of none. */
  Progress published(Failure failure) {
    var starts = knowsEveryStart() ? resumedFrom : null;
    return new Progress(committed, read, starts, replayed, waits, stall, failure);
  }
}
