package kappabench;

import java.util.Map;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichBolt;
import org.apache.storm.tuple.Tuple;

/** Acks a tuple once every row that needs it is in every store, and fails it with any such row. */
final class ClassifierBolt extends BaseRichBolt {
  private static final long serialVersionUID = 1;

  private final JobFinder finder;
  private transient StormJob job;
  private transient OutputCollector collector;

  ClassifierBolt(JobFinder finder) {
    this.finder = finder;
  }

  @Override
  public void prepare(
      Map<String, Object> conf, TopologyContext context, OutputCollector collector) {
    job = finder.find();
    if (job != null) job.bolts.incrementAndGet();
    this.collector = collector;
  }

  @Override
  public void execute(Tuple tuple) {
    if (job == null) return;
    var outcome =
        new Outcome() {
          @Override
          public void succeed() {
            answer(tuple, true);
          }

          @Override
          public void fail() {
            answer(tuple, false);
          }
        };
    job.process(tuple.getInteger(0), tuple.getLong(1), tuple.getBinary(2), outcome);
  }

  private synchronized void answer(Tuple tuple, boolean stored) {
    if (stored) collector.ack(tuple);
    else collector.fail(tuple);
    // Storm batches by thread, and flushes only its own threads' batches.
    collector.flush();
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {}
}
