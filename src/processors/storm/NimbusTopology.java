package kappabench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.storm.StormSubmitter;
import org.apache.storm.generated.AlreadyAliveException;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.KillOptions;
import org.apache.storm.generated.NotAliveException;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.NimbusClient;
import org.apache.storm.utils.Utils;

/** One topology, by name, at a user's Nimbus. */
final class NimbusTopology {
  private static final int ANSWER_MS = 30_000;
  private static final int REMOVAL_SECONDS = 20;

  private final Endpoint nimbus;
  private final String name;
  private final Map<String, Object> clientConf = Utils.readDefaultConfig();
  private boolean ours;

  NimbusTopology(Endpoint nimbus, String name) {
    this.nimbus = nimbus;
    this.name = name;
    // The next address is tried in place of a retry.
    clientConf.put("storm.nimbus.retry.times", 0);
  }

  String nimbusVersion() throws Exception {
    try (var leader = connect()) {
      return leader.getClient().getLeader().get_version();
    }
  }

  void submit(Path jar, Map<String, Object> conf, StormTopology topology) throws Exception {
    try (var leader = connect()) {
      var uploaded = StormSubmitter.submitJarAs(clientConf, jar.toString(), null, leader);
      // Nimbus may take it even if its answer is lost.
      ours = true;
      leader
          .getClient()
          .submitTopology(name, uploaded, JobHost.JSON.writeValueAsString(conf), topology);
    } catch (AlreadyAliveException error) {
      ours = false;
      throw new IllegalStateException("Nimbus has a topology named " + name + " already");
    } catch (InvalidTopologyException error) {
      throw new IllegalArgumentException("Nimbus refused the topology: " + error.get_msg());
    }
  }

  /** What Nimbus knows to be wrong. A topology runs on while Nimbus is away, so that is nothing. */
  Optional<String> trouble(int wantedWorkers) {
    try (var leader = connect()) {
      var summary = leader.getClient().getTopologySummaryByName(name);
      int workers = summary.get_num_workers();
      if (workers > 0 && workers < wantedWorkers)
        return Optional.of(
            "Nimbus gave the topology %d of its %d workers".formatted(workers, wantedWorkers));
      return leader.getClient().getTopologyInfo(summary.get_id()).get_errors().values().stream()
          .flatMap(List::stream)
          .findFirst()
          .map(
              error ->
                  "the worker at %s:%d failed: %s"
                      .formatted(error.get_host(), error.get_port(), causesIn(error.get_error())));
    } catch (NotAliveException error) {
      return Optional.of("the topology " + name + " was killed");
    } catch (TException | IOException error) {
      return Optional.empty();
    }
  }

  private static String causesIn(String stackTrace) {
    return String.join(" ", stackTrace.lines().filter(line -> !line.startsWith("\t")).toList());
  }

  /** Returns once Nimbus has removed it, so that the next topology can have its slots. */
  void kill() throws Exception {
    if (!ours) return;
    var options = new KillOptions();
    options.set_wait_secs(0);
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(REMOVAL_SECONDS);
    try (var leader = connect()) {
      leader.getClient().killTopologyWithOpts(name, options);
      while (!leader.getClient().isTopologyNameAllowed(name)) {
        if (System.nanoTime() > deadline)
          throw new TimeoutException(
              "Nimbus did not remove " + name + " within " + REMOVAL_SECONDS + " s");
        Thread.sleep(50);
      }
    } catch (NotAliveException gone) {
      // Someone else has killed it, or Nimbus never took it.
    }
  }

  private NimbusClient connect() throws IOException {
    var clients = NimbusClient.Builder.withConf(clientConf).withTimeout(ANSWER_MS);
    Exception last = null;
    for (var address : nimbus.addresses()) {
      try (var seed = clients.buildWithNimbusHostPort(address.host(), address.port())) {
        // A lone Nimbus may know itself by a name that only its own network resolves.
        if (seed.getClient().getClusterInfo().get_nimbuses_size() == 1)
          return clients.buildWithNimbusHostPort(address.host(), address.port());
        var leader = seed.getClient().getLeader();
        return clients.buildWithNimbusHostPort(leader.get_host(), leader.get_port());
      } catch (TException | RuntimeException error) {
        last = error;
      }
    }
    throw new IOException("Storm's Nimbus at " + nimbus.addressList() + " did not answer", last);
  }
}
