package kappabench;

import java.io.IOException;

/** Runs each job on the cluster of the Nimbus that the job names. */
public final class SubmitterHost {
  private SubmitterHost() {}

  public static void main(String[] args) throws IOException {
    var setup = HostSetup.read();
    new JobHost(job -> new SubmittedJob(job, setup)).serve();
  }
}
