package kappabench;

import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.storm.LocalCluster;
import org.apache.storm.ProcessSimulator;
import org.apache.storm.daemon.nimbus.TopologyActions;
import org.apache.storm.generated.KillOptions;
import org.apache.storm.generated.LocalAssignment;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.localizer.AsyncLocalizer;
import org.apache.storm.shade.org.apache.zookeeper.server.NIOServerCnxnFactory;
import org.apache.storm.shade.org.apache.zookeeper.server.ZooKeeperServer;
import org.apache.storm.utils.ServerConfigUtils;

/**
 * Storm in local mode. Its daemons look for work once a second, which adds up to about five seconds
 * a trial, so this class takes some of their steps itself. None of them touches a running topology.
 */
final class StormCluster {
  private static final int DAY_SECONDS = 86_400;
  private static final int MOST_WORKERS = 4;

  private final LocalCluster cluster;
  private final AsyncLocalizer localizer;

  StormCluster(InetSocketAddress zooKeeper) throws Exception {
    // The ZooKeeper that LocalCluster would start listens on every interface.
    var listener = new NIOServerCnxnFactory();
    listener.configure(zooKeeper, 0);
    // A host that was killed has left its topology in the old folder, without the files to run it.
    var data = Files.createTempDirectory("zookeeper").toFile();
    listener.startup(new ZooKeeperServer(data, data, 2000));

    var conf = new HashMap<String, Object>();
    conf.put("storm.zookeeper.servers", List.of(zooKeeper.getHostString()));
    conf.put("storm.zookeeper.port", zooKeeper.getPort());
    conf.put("storm.local.hostname", zooKeeper.getHostString());
    conf.put("storm.metricstore.class", "org.apache.storm.metricstore.NoOpMetricStore");
    conf.put("storm.daemon.metrics.reporter.plugins", List.of());
    conf.put("nimbus.assignments.service.threads", 1);
    // Tidying old topologies' files would run during trials, and they go with the process anyway.
    conf.put("nimbus.topology.blobstore.deletion.delay.ms", DAY_SECONDS * 1000);
    conf.put("supervisor.localizer.cleanup.interval.ms", DAY_SECONDS * 1000);
    conf.put("supervisor.localizer.update.blob.interval.secs", DAY_SECONDS);
    conf.put("supervisor.monitor.frequency.secs", 1);
    conf.put("supervisor.worker.shutdown.sleep.secs", 0);
    conf.put(ServerConfigUtils.NIMBUS_DO_NOT_REASSIGN, true);
    cluster = new LocalCluster.Builder().withSupervisors(0).withDaemonConf(conf).build();
    localizer = PrivateField.read(cluster.addSupervisor(MOST_WORKERS), "asyncLocalizer");
  }

  void submit(String name, Map<String, Object> conf, StormTopology topology) throws Exception {
    cluster.submitTopology(name, conf, topology);
    // A slot that fetches the topology's files for itself spends a second waiting for its own
    // consent.
    var summary = cluster.getTopologySummaryByName(name);
    var files = new LocalAssignment(summary.get_id(), List.of());
    files.set_owner(summary.get_owner());
    localizer
        .requestDownloadTopologyBlobs(files, 0, (assignment, port, blob, veto) -> {})
        .get(HostedJob.DEADLINE_SECONDS, TimeUnit.SECONDS);
    MethodUtils.invokeMethod(cluster.getNimbus(), true, "mkAssignments");
  }

  /** A new worker idles for a second before it finds that it has no connections to wait for. */
  void activateWorkers() {
    for (var worker : ProcessSimulator.getAllProcessHandles()) {
      Object state = PrivateField.read(worker, "workerState");
      PrivateField.<CountDownLatch>read(state, "isWorkerActive").countDown();
    }
  }

  /** Returns once the topology's worker has shut down. */
  void kill(String name) throws Exception {
    // Storm may have refused it.
    if (cluster.getClusterState().getTopoId(name).isEmpty()) return;
    // The wait keeps Nimbus's own removal from racing with this one.
    var options = new KillOptions();
    options.set_wait_secs(DAY_SECONDS);
    cluster.killTopologyWithOpts(name, options);
    MethodUtils.invokeMethod(
        cluster.getNimbus(), true, "transitionName", name, TopologyActions.REMOVE, 0, true);
    ProcessSimulator.killAllProcesses();
    // Local mode never forgets a worker's inbox, which holds the worker, with every offset that it
    // had not committed.
    PrivateField.<Map<?, ?>>read(PrivateField.read(cluster, "sharedContext"), "registry").clear();
  }
}
