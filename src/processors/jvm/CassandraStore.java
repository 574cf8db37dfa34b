package kappabench;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.metadata.EndPoint;
import com.datastax.oss.driver.api.core.ssl.ProgrammaticSslEngineFactory;
import com.datastax.oss.driver.api.core.ssl.SslEngineFactory;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManagerFactory;

final class CassandraStore implements Store {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  private final CqlSession session;
  private final PreparedStatement insert;

  CassandraStore(Job.Place place) throws GeneralSecurityException, IOException {
    var endpoint = place.endpoint();
    var options =
        DriverConfigLoader.programmaticBuilder()
            .withString(DefaultDriverOption.PROTOCOL_VERSION, "V4")
            .withString(
                DefaultDriverOption.REQUEST_CONSISTENCY,
                requireNonNullElse(endpoint.consistency(), "LOCAL_QUORUM"))
            .withDuration(DefaultDriverOption.REQUEST_TIMEOUT, TIMEOUT)
            .withDuration(DefaultDriverOption.CONNECTION_INIT_QUERY_TIMEOUT, TIMEOUT)
            .withBoolean(DefaultDriverOption.METADATA_SCHEMA_ENABLED, false)
            .withBoolean(DefaultDriverOption.METADATA_TOKEN_MAP_ENABLED, false)
            // By default, closing a session idles for two seconds for each of these.
            .withInt(DefaultDriverOption.NETTY_IO_SHUTDOWN_QUIET_PERIOD, 0)
            .withInt(DefaultDriverOption.NETTY_ADMIN_SHUTDOWN_QUIET_PERIOD, 0);
    var builder =
        CqlSession.builder()
            .withLocalDatacenter(requireNonNullElse(endpoint.dataCenter(), "datacenter1"))
            .withConfigLoader(options.build());
    for (var address : endpoint.addresses())
      builder.addContactPoint(new InetSocketAddress(address.host(), address.port()));
    if (endpoint.login() != null)
      builder.withAuthCredentials(endpoint.login().user(), endpoint.login().password());
    if (endpoint.tls() != null) builder.withSslEngineFactory(verifying(endpoint.tls()));
    session = builder.build();
    var keyspace = requireNonNullElse(endpoint.keyspace(), "kappabench");
    var columns =
        place.table().stream().map(column -> '"' + column.name() + '"').collect(joining(", "));
    var query = "INSERT INTO \"%s\".\"%s\" (partition, seq, %s, write_id) VALUES (?, ?, %snow())";
    try {
      insert =
          session.prepare(
              query.formatted(keyspace, place.name(), columns, "?, ".repeat(place.table().size())));
    } catch (RuntimeException error) {
      close();
      throw error;
    }
  }

  /** Checks a node's certificate against its address as given, with no reverse look-up. */
  private static SslEngineFactory verifying(Endpoint.Tls tls)
      throws GeneralSecurityException, IOException {
    var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init(tls.trusted());
    var context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);
    return new ProgrammaticSslEngineFactory(context) {
      @Override
      public SSLEngine newSslEngine(EndPoint node) {
        var address = (InetSocketAddress) node.resolve();
        var engine = context.createSSLEngine(address.getHostString(), address.getPort());
        var parameters = engine.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        engine.setSSLParameters(parameters);
        engine.setUseClientMode(true);
        return engine;
      }
    };
  }

  @Override
  public void write(List<Row> rows) throws Exception {
    var byPartition = rows.stream().collect(groupingBy(Row::partition)).values();
    var answers = byPartition.stream().map(this::batchOf).map(session::executeAsync).toList();
    for (var answer : answers) answer.toCompletableFuture().get();
  }

  private BatchStatement batchOf(List<Row> rows) {
    var batch = BatchStatement.builder(BatchType.UNLOGGED);
    for (var row : rows) {
      var values = new ArrayList<Object>(List.of(row.partition(), row.seq()));
      values.addAll(row.values());
      batch.addStatement(insert.bind(values.toArray()));
    }
    return batch.build();
  }

  @Override
  public void close() {
    session.forceCloseAsync().toCompletableFuture().join();
  }
}
