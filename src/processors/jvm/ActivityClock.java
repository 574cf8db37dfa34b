package kappabench;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.Supplier;

/** Adds up a job's time in each activity of model/waits.ts, by sampling. */
final class ActivityClock {
  enum Activity {
    sinkFull,
    working,
    limit,
    fetching,
    writing,
    idle
  }

  private static final long SAMPLE_MS = 5;

  private final AtomicLongArray nanos = new AtomicLongArray(Activity.values().length);
  private Timer timer;

  void start(Supplier<Activity> present) {
    var sample =
        new TimerTask() {
          private long last = System.nanoTime();

          @Override
          public void run() {
            long now = System.nanoTime();
            nanos.addAndGet(present.get().ordinal(), now - last);
            last = now;
          }
        };
    timer = new Timer("activities", true);
    timer.schedule(sample, SAMPLE_MS, SAMPLE_MS);
  }

  Map<String, Double> milliseconds() {
    var times = new LinkedHashMap<String, Double>();
    for (var activity : Activity.values())
      times.put(activity.name(), nanos.get(activity.ordinal()) / 1e6);
    return times;
  }

  void stop() {
    if (timer != null) timer.cancel();
  }
}
