package kappabench;

import org.apache.samza.system.IncomingMessageEnvelope;
import org.apache.samza.task.AsyncStreamTask;
import org.apache.samza.task.MessageCollector;
import org.apache.samza.task.TaskCallback;
import org.apache.samza.task.TaskCoordinator;

/**
 * Completes a message once every row that needs it is in every store. Samza checkpoints only the
 * unbroken run of completed messages, so no checkpoint passes an open window.
 */
final class ClassifierTask implements AsyncStreamTask {
  private final EngineJob job;
  private volatile long messages;

  ClassifierTask(EngineJob job) {
    this.job = job;
  }

  @Override
  public void processAsync(
      IncomingMessageEnvelope message,
      MessageCollector collector,
      TaskCoordinator coordinator,
      TaskCallback callback) {
    messages++;
    int partition = message.getSystemStreamPartition().getPartition().getPartitionId();
    long offset = Long.parseLong(message.getOffset());
    job.process(
        partition,
        offset,
        (byte[]) message.getMessage(),
        new Outcome() {
          @Override
          public void succeed() {
            // Committing the canary now spares each trial the wait for the timer.
            if (offset == 0 && messages == 1)
              coordinator.commit(TaskCoordinator.RequestScope.CURRENT_TASK);
            complete(callback);
          }

          @Override
          public void fail() {
            callback.failure(new IllegalStateException("a row was not stored"));
          }
        });
  }

  /**
   * Samza notes the offsets on the caller's thread, and without a lock. Of two writers, the slower
   * would set the checkpoint back, where it would stay until another message came.
   */
  private synchronized void complete(TaskCallback callback) {
    callback.complete();
  }
}
