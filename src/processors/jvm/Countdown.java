package kappabench;

import java.util.concurrent.atomic.AtomicInteger;

/** A whole that succeeds with the last of its parts, or fails with the first that fails. */
final class Countdown implements Outcome {
  // No number of parts, added or finished, brings this back to zero.
  private static final int FAILED = Integer.MIN_VALUE / 2;

  private final AtomicInteger left;
  private final Outcome whole;

  Countdown(int parts, Outcome whole) {
    left = new AtomicInteger(parts);
    this.whole = whole;
  }

  void addPart() {
    left.incrementAndGet();
  }

  @Override
  public void succeed() {
    if (left.decrementAndGet() == 0) whole.succeed();
  }

  @Override
  public void fail() {
    if (left.getAndSet(FAILED) > 0) whole.fail();
  }
}
