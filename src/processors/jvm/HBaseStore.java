package kappabench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Put;

final class HBaseStore implements Store {
  private static final byte[] FAMILY = {'f'};

  private final long writerId = ThreadLocalRandom.current().nextLong();
  private final AtomicLong cells = new AtomicLong();
  private final TableName tableName;
  private final Connection connection;

  HBaseStore(Job.Place place) throws IOException {
    var endpoint = place.endpoint();
    tableName =
        TableName.valueOf(requireNonNullElse(endpoint.namespace(), "default"), place.name());
    var configuration = HBaseConfiguration.create();
    // The client would otherwise ask for a server's address, and not ZooKeeper's.
    configuration.set(
        "hbase.client.registry.impl", "org.apache.hadoop.hbase.client.ZKConnectionRegistry");
    configuration.set("hbase.zookeeper.quorum", endpoint.addressList());
    configuration.set("zookeeper.znode.parent", requireNonNullElse(endpoint.znode(), "/hbase"));
    // The defaults retry for twenty minutes.
    configuration.setInt("hbase.client.operation.timeout", 30_000);
    configuration.setInt("hbase.client.retries.number", 7);
    configuration.setInt("zookeeper.recovery.retry", 3);
    connection = ConnectionFactory.createConnection(configuration);
  }

  @Override
  public void write(List<Row> rows) throws IOException {
    var puts = new ArrayList<Put>();
    for (var row : rows) {
      var key = ByteBuffer.allocate(12).putInt(row.partition()).putLong(row.seq());
      var qualifier = ByteBuffer.allocate(16).putLong(writerId).putLong(cells.getAndIncrement());
      puts.add(new Put(key.array()).addColumn(FAMILY, qualifier.array(), encode(row)));
    }
    // A Table is cheap, and is not for sharing between threads.
    try (var table = connection.getTable(tableName)) {
      table.put(puts);
    }
  }

  private static byte[] encode(Row row) throws IOException {
    var bytes = new ByteArrayOutputStream();
    var out = new DataOutputStream(bytes);
    for (var value : row.values()) {
      if (value instanceof Long integer) out.writeLong(integer);
      else if (value instanceof Double number) out.writeDouble(number);
      else {
        var text = ((String) value).getBytes(UTF_8);
        out.writeInt(text.length);
        out.write(text);
      }
    }
    return bytes.toByteArray();
  }

  @Override
  public void close() throws IOException {
    connection.close();
  }
}
