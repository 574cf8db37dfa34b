package kappabench;

/** The commit timers of a topology's spouts. */
interface CommitTimer {
  /** As if this share of a period had passed since a commit. */
  void setPhase(double phase) throws Exception;

  /** Has the canary committed first, without the wait for a period. */
  default void reachPhase(HostedJob job, double phase) throws Exception {
    job.await(
        () -> {
          setPhase(1);
          return job.canaryCommitted();
        },
        "the canary was not committed");
    setPhase(phase);
  }
}
