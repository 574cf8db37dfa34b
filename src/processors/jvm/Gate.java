package kappabench;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.Consumer;

/** Keeps a job's consumers from fetching while a backlog is written. */
final class Gate {
  private final Set<Consumer<?, ?>> waiting = ConcurrentHashMap.newKeySet();
  private volatile CountDownLatch opening = new CountDownLatch(0);

  void close() {
    waiting.clear();
    opening = new CountDownLatch(1);
  }

  void open() {
    opening.countDown();
  }

  boolean isClosed() {
    return opening.getCount() > 0;
  }

  /**
   * Whether this consumer must not fetch. Call it on the consumer's own thread, before each poll.
   */
  boolean holds(Consumer<?, ?> consumer) {
    if (!isClosed()) return false;
    if (!waiting.contains(consumer)) {
      // A fetch left waiting at the broker would bring back the start of the backlog. A broker
      // answers a connection's requests in order, so none is left after this one.
      consumer.endOffsets(consumer.assignment());
      waiting.add(consumer);
    }
    return true;
  }

  /** How many consumers are held, with no fetch under way. */
  int waiting() {
    return waiting.size();
  }

  void awaitOpening(long mostMs) throws InterruptedException {
    opening.await(mostMs, TimeUnit.MILLISECONDS);
  }
}
