package kappabench;

import java.util.UUID;
import kappabench.ControlTopic.Action;
import kappabench.ControlTopic.Order;
import kappabench.ControlTopic.Report;

/** A submitted job's part in one worker of a user's cluster. It follows its host's orders. */
final class WorkerJob extends StormJob {
  /** A worker runs one topology. */
  private static WorkerJob inThisWorker;

  /** Holds a Job and a HostSetup as JSON. What it throws, Storm reports to Nimbus. */
  record Finder(String job, String setup) implements JobFinder {
    @Override
    public StormJob find() {
      try {
        return open(
            JobHost.JSON.readValue(job, Job.class), JobHost.JSON.readValue(setup, HostSetup.class));
      } catch (Exception error) {
        throw new IllegalStateException(describe(error), error);
      }
    }
  }

  private final String id = UUID.randomUUID().toString();

  private WorkerJob(Job job, HostSetup setup) {
    super(job, setup);
  }

  private static synchronized WorkerJob open(Job job, HostSetup setup) throws Exception {
    if (inThisWorker != null) return inThisWorker;
    var opened = new WorkerJob(job, setup);
    opened.start();
    inThisWorker = opened;
    return opened;
  }

  @Override
  void startEngine() {
    var control = new ControlTopic(job, ControlTopic.ORDERS);
    var thread = new Thread(() -> followOrders(control), "orders");
    thread.setDaemon(true);
    thread.start();
  }

  /** It writes only to answer, so a topology whose host has died cannot fill the topic. */
  private void followOrders(ControlTopic control) {
    try {
      for (Order last = null; last == null || last.action() != Action.STOP; ) {
        var orders = control.receive(Order.class);
        for (var order : orders) follow(last = order);
        if (orders.isEmpty()) continue;
        control.send(
            new Report(
                id, last.id(), spouts.size(), bolts.get(), gate.waiting(), progress(), failure()));
      }
    } catch (Exception error) {
      fail(error);
    } finally {
      control.close();
    }
  }

  private void follow(Order order) throws Exception {
    switch (order.action()) {
      case HOLD -> gate.close();
      case RELEASE -> release();
      case SET_PHASE -> setPhase(order.phase());
      case STOP -> stop();
      case REPORT -> {}
    }
  }

  /** The host has Nimbus end the worker. */
  @Override
  void stopEngine() {}
}
