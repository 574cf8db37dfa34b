package kappabench;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** Turns one partition's records into rows, by the rules of docs/cow-workload.md. */
final class CowClassifier {
  private final class Window implements Outcome {
    final int seq;
    final List<Object> values;
    final double[][] signals;
    final boolean[] filled;

    /** The records that cannot be settled until this window's row is stored. */
    final List<Countdown> records = new ArrayList<>();

    int missing;

    Window(CowSample first) {
      seq = first.seq;
      values = new ArrayList<>(List.of(first.key(), first.window, (long) first.size));
      signals = new double[first.signals.length][first.size];
      filled = new boolean[first.size];
      missing = first.size;
    }

    @Override
    public void succeed() {
      close(this, true);
      records.forEach(Countdown::succeed);
    }

    /** Every record that filled the window fails, so their replays fill a new one. */
    @Override
    public void fail() {
      close(this, false);
      records.forEach(Countdown::fail);
    }
  }

  private final int partition;
  private final CowModel model;
  private final BiConsumer<Row, Outcome> store;
  private final CowSample sample;
  private final Map<Integer, Window> unstored = new HashMap<>();
  private final BitSet stored = new BitSet();
  private long firstPosition = -1;

  /** `store` takes a row, and whom to tell how its storing ends. It may block. */
  CowClassifier(int partition, CowModel model, BiConsumer<Row, Outcome> store) {
    this.partition = partition;
    this.model = model;
    this.store = store;
    sample = new CowSample(model.fields);
  }

  /** Only one thread at a time may call this. */
  void accept(byte[] value, Outcome outcome) {
    var record = new Countdown(1, outcome);
    for (sample.open(value); sample.next(); ) {
      var completed = fill(record);
      if (completed == null) continue;
      completed.values.addAll(model.describe(completed.signals));
      store.accept(new Row(partition, completed.seq, completed.values), completed);
    }
    record.succeed();
  }

  /** Gives the sample's window if the sample completed it. */
  private synchronized Window fill(Countdown record) {
    if (firstPosition < 0) firstPosition = sample.position;
    boolean storedBeforeRestart = sample.position - sample.back < firstPosition;
    if (storedBeforeRestart || stored.get(sample.seq)) return null;
    var window = unstored.computeIfAbsent(sample.seq, seq -> new Window(sample));
    // A repeat waits for the row too: Storm's replay of a tuple takes the place of the original.
    if (window.records.isEmpty() || window.records.get(window.records.size() - 1) != record) {
      record.addPart();
      window.records.add(record);
    }
    if (window.filled[sample.place]) return null;
    window.filled[sample.place] = true;
    for (int signal = 0; signal < window.signals.length; signal++) {
      window.signals[signal][sample.place] = sample.signals[signal];
    }
    return --window.missing == 0 ? window : null;
  }

  private synchronized void close(Window window, boolean isStored) {
    unstored.remove(window.seq);
    if (isStored) stored.set(window.seq);
  }
}
