package kappabench;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import kappabench.ActivityClock.Activity;

/**
 * A job whose records pass through this process. A subclass runs the engine, which hands each
 * record to {@link #process}.
 */
abstract class EngineJob extends HostedJob {
  final Gate gate = new Gate();
  final Offsets offsets = new Offsets(partitions);

  private final long rowWaitMs = job.rowWaitMs();
  private final List<CowClassifier> classifiers;
  private final List<WriteQueue> outputs = new CopyOnWriteArrayList<>();
  private final ActivityClock clock = new ActivityClock();

  EngineJob(Job job, HostSetup setup) {
    super(job, setup);
    var model = CowModel.of(job.task());
    classifiers =
        IntStream.range(0, partitions)
            .mapToObj(partition -> new CowClassifier(partition, model, this::store))
            .toList();
  }

  abstract void startEngine() throws Exception;

  /** Also follows a start that failed. */
  abstract void stopEngine() throws Exception;

  /** How many Kafka consumers read the topic in this process. */
  abstract int readers();

  /** The next offset to read after a restart. */
  abstract long committed(int partition);

  /** Whether Kafka's last answer showed records that a consumer has yet to get. */
  abstract boolean isBehind();

  /** Whether the engine gives a failed record again. If not, a failed write is repeated. */
  abstract boolean replaysFailures();

  /** Which partition is at the engine's limit of uncommitted records, as a sentence. */
  Optional<String> limitReached() {
    return Optional.empty();
  }

  @Override
  final void start() throws Exception {
    for (var place : job.places()) outputs.add(new WriteQueue(place, this));
    clock.start(this::activity);
    startEngine();
  }

  /** The record succeeds once every row that needs it is in every store. */
  final void process(int partition, long offset, byte[] value, Outcome outcome) {
    if (hasEnded()) return;
    try {
      classifiers.get(partition).accept(value, outcome);
      offsets.noteRead(partition, offset);
    } catch (RuntimeException error) {
      fail(error);
    }
  }

  private void store(Row row, Outcome outcome) {
    if (rowWaitMs > 0) waitForRow();
    var stores = new Countdown(outputs.size(), outcome);
    for (var output : outputs) output.add(row, stores);
  }

  private void waitForRow() {
    try {
      Thread.sleep(rowWaitMs);
    } catch (InterruptedException error) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  final void hold() throws Exception {
    gate.close();
    await(() -> gate.waiting() == readers(), "the consumers did not stop fetching");
  }

  @Override
  final void release() {
    gate.open();
  }

  @Override
  final Progress progress() {
    var trouble = outputs.stream().map(WriteQueue::trouble).filter(Objects::nonNull).findFirst();
    return new Progress(
        IntStream.range(0, partitions).mapToLong(this::committed).toArray(),
        offsets.read(),
        offsets.began(),
        offsets.replayed(),
        clock.milliseconds(),
        trouble.or(this::limitReached).orElse(null),
        null);
  }

  private Activity activity() {
    if (gate.isClosed()) return Activity.idle;
    if (outputs.stream().anyMatch(WriteQueue::isFull)) return Activity.sinkFull;
    if (offsets.anyInHand()) return Activity.working;
    if (limitReached().isPresent()) return Activity.limit;
    if (isBehind()) return Activity.fetching;
    return outputs.stream().anyMatch(WriteQueue::isWriting) ? Activity.writing : Activity.idle;
  }

  @Override
  final void close() throws Exception {
    clock.stop();
    try {
      for (var output : outputs) output.close();
    } finally {
      stopEngine();
    }
  }
}
