package kappabench;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import kappabench.ControlTopic.Action;
import kappabench.ControlTopic.Report;

/** A topology on a user's cluster. No record passes through this process. */
final class SubmittedJob extends HostedJob {
  private static final int START_SECONDS = 120;
  private static final int STOP_SECONDS = 10;

  private interface Step {
    void run() throws Exception;
  }

  private final StormSettings storm;
  private final int parallelism;
  private final Deque<Step> undo = new ArrayDeque<>();
  private final Workers workers;

  SubmittedJob(Job job, HostSetup setup) {
    super(job, setup);
    // A worker would refuse this too, but only once the cluster had started it.
    CowModel.of(job.task());
    storm = new StormSettings(job, settings);
    parallelism = storm.number("parallelismHint");
    workers = new Workers(this, parallelism);
  }

  @Override
  void start() throws Exception {
    var topology = new NimbusTopology(job.nimbus(), job.group().replace('.', '_'));
    settings.put("nimbus.version", topology.nimbusVersion());
    ControlTopic.of(job).create(2);
    undo.push(ControlTopic.of(job)::delete);
    workers.connect();
    undo.push(workers::close);
    undo.push(topology::kill);
    var json = JobHost.JSON;
    var finder = new WorkerJob.Finder(json.writeValueAsString(job), json.writeValueAsString(setup));
    topology.submit(TopologyJar.of(job), storm.topology, storm.build(finder));
    undo.push(this::stopWorkers);
    watch(topology);
    await(
        () ->
            workers.total(Report::spouts) == parallelism
                && workers.total(Report::bolts) == parallelism
                && progress().knowsEveryStart(),
        "the cluster's workers did not start the topology",
        START_SECONDS);
  }

  private void watch(NimbusTopology topology) {
    var timer = Executors.newSingleThreadScheduledExecutor();
    undo.push(timer::shutdown);
    int wanted = storm.number("topology.workers");
    timer.scheduleWithFixedDelay(
        () -> topology.trouble(wanted).ifPresent(text -> fail(new IllegalStateException(text))),
        1,
        1,
        TimeUnit.SECONDS);
  }

  @Override
  void hold() throws Exception {
    order(Action.HOLD, 0);
    await(() -> workers.total(Report::held) == parallelism, "the spouts did not stop fetching");
  }

  @Override
  void release() throws Exception {
    order(Action.RELEASE, 0);
  }

  @Override
  void reachPhase(double phase) throws Exception {
    CommitTimer timer = share -> order(Action.SET_PHASE, share);
    timer.reachPhase(this, phase);
  }

  private void order(Action action, double phase) throws Exception {
    long id = workers.order(action, phase);
    await(() -> workers.haveFollowed(id), "the workers did not answer");
  }

  @Override
  Progress progress() {
    return workers.progress();
  }

  /**
   * Nimbus takes seconds to end a worker, which would write rows meanwhile. A dead one is silent.
   */
  private void stopWorkers() throws Exception {
    long id = workers.order(Action.STOP, 0);
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(STOP_SECONDS);
    while (!workers.haveFollowed(id) && System.nanoTime() < deadline) Thread.sleep(2);
  }

  @Override
  void close() throws Exception {
    Exception first = null;
    for (var step : undo) {
      try {
        step.run();
      } catch (Exception error) {
        if (first == null) first = error;
      }
    }
    if (first != null) throw first;
  }
}
