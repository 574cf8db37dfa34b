import com.google.inject.Injector;
import com.google.inject.Key;
import com.google.inject.servlet.GuiceFilter;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.druid.cli.CliBroker;
import org.apache.druid.cli.CliCoordinator;
import org.apache.druid.cli.CliIndexer;
import org.apache.druid.cli.ServerRunnable;
import org.apache.druid.discovery.NodeRole;
import org.apache.druid.guice.StartupInjectorBuilder;
import org.apache.druid.guice.annotations.RemoteChatHandler;
import org.apache.druid.java.util.common.lifecycle.Lifecycle;
import org.apache.zookeeper.server.ZooKeeperServerMain;
import org.eclipse.jetty.ee8.servlet.FilterHolder;
import org.eclipse.jetty.ee8.servlet.ServletHandler;
import org.eclipse.jetty.server.Server;

/** Runs ZooKeeper and Druid's roles together, which starts much sooner than four JVMs do. */
public final class DruidInOneJvm {
  private DruidInOneJvm() {}

  /** Takes the ports of the coordinator, the broker and the indexer. */
  public static void main(String[] ports) throws Exception {
    new Thread(() -> ZooKeeperServerMain.main(new String[] {"zoo.cfg"}), "zookeeper").start();
    try {
      Key<Server> jetty = Key.get(Server.class);
      Set<NodeRole> leaderRoles = Set.of(NodeRole.COORDINATOR, NodeRole.OVERLORD);
      CompletableFuture.allOf(
              start(new CliCoordinator(), leaderRoles, jetty, ports[0]),
              start(new CliBroker(), Set.of(NodeRole.BROKER), jetty, ports[1]))
          .join();
      // The others pause for five seconds if they find the indexer there before them.
      Key<Server> chatJetty = Key.get(Server.class, RemoteChatHandler.class);
      start(new CliIndexer(), Set.of(NodeRole.INDEXER), chatJetty, ports[2]).join();
    } catch (Exception | LinkageError failure) {
      // ZooKeeper's thread would keep a JVM with no Druid in it alive.
      failure.printStackTrace();
      Runtime.getRuntime().halt(1);
    }
  }

  private static CompletableFuture<Void> start(
      ServerRunnable command, Set<NodeRole> roles, Key<Server> jetty, String port)
      throws Exception {
    Properties properties = new Properties();
    try (Reader file = Files.newBufferedReader(Path.of("druid.properties"))) {
      properties.load(file);
    }
    properties.setProperty("druid.plaintextPort", port);
    new StartupInjectorBuilder()
        .withProperties(properties)
        .withExtensions()
        .build()
        .injectMembers(command);
    return CompletableFuture.runAsync(
        () -> {
          Injector injector = command.makeInjector(roles);
          injector.getInstance(Lifecycle.class);
          useOwnFilter(injector.getInstance(jetty), injector.getInstance(GuiceFilter.class));
          command.initLifecycle(injector);
        },
        work -> new Thread(work, command.getClass().getSimpleName()).start());
  }

  /** A GuiceFilter that Jetty makes shares one static pipeline, which routes for one role only. */
  private static void useOwnFilter(Server jetty, GuiceFilter own) {
    for (ServletHandler servlets : jetty.getContainedBeans(ServletHandler.class)) {
      for (FilterHolder held : servlets.getFilters()) {
        if (held.getHeldClass() == GuiceFilter.class) {
          held.setFilter(own);
        }
      }
    }
  }
}
