package kappabench;

import java.net.InetSocketAddress;

/** Takes the host and the port for the cluster's ZooKeeper. */
public final class StormHost {
  private StormHost() {}

  public static void main(String[] args) {
    try {
      var setup = HostSetup.read();
      var cluster = new StormCluster(new InetSocketAddress(args[0], Integer.parseInt(args[1])));
      new JobHost(job -> new LocalJob(job, setup, cluster)).serve();
    } catch (Throwable error) {
      // The cluster's threads would keep alive a process that answers nothing.
      error.printStackTrace();
      Runtime.getRuntime().halt(1);
    }
  }
}
