package kappabench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;

/** Answers the methods of model/job.ts in the JSON lines of runtimes/control-channel.ts. */
final class JobHost {
  static final ObjectMapper JSON =
      new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

  private final PrintStream responses =
      new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8);
  private final Function<Job, HostedJob> engine;
  private volatile HostedJob current;

  JobHost(Function<Job, HostedJob> engine) {
    this.engine = engine;
  }

  /** Ends the process when stdin ends. */
  void serve() throws IOException {
    // Only responses may reach the real stdout.
    System.setOut(System.err);
    var threads = Executors.newCachedThreadPool();
    var requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line; (line = requests.readLine()) != null; ) {
      var request = JSON.readTree(line);
      threads.execute(() -> respond(request));
    }
    Runtime.getRuntime().halt(0);
  }

  private void respond(JsonNode request) {
    var response = JSON.createObjectNode();
    response.set("id", request.get("id"));
    try {
      var result = call(request.get("method").asText(), request.path("params"));
      if (result != null) response.set("result", JSON.valueToTree(result));
    } catch (Throwable error) {
      error.printStackTrace();
      response
          .put("error", HostedJob.describe(error))
          .put("late", error instanceof TimeoutException);
    }
    responses.println(response);
  }

  private Object call(String method, JsonNode params) throws Exception {
    switch (method) {
      case "start":
        return start(JSON.treeToValue(params, Job.class));
      case "progress":
        var job = current;
        return job == null
            ? Map.of("committed", List.of())
            : job.progress().published(job.failure());
      case "hold":
        running().hold();
        return null;
      case "reachPhase":
        running().reachPhase(params.asDouble());
        return null;
      case "release":
        running().release();
        return null;
      case "stop":
        stop();
        return null;
      default:
        throw new IllegalArgumentException("there is no method \"" + method + "\"");
    }
  }

  private HostedJob running() {
    var job = current;
    if (job == null) throw new IllegalStateException("no job is running");
    return job;
  }

  private synchronized Map<String, String> start(Job job) throws Exception {
    if (current != null) throw new IllegalStateException("a job is running already");
    current = engine.apply(job);
    try {
      current.start();
    } catch (Exception error) {
      try {
        stop();
      } catch (Exception later) {
        error.addSuppressed(later);
      }
      throw error;
    }
    var effective = new TreeMap<String, String>();
    current.settings.forEach((name, value) -> effective.put(name, String.valueOf(value)));
    return effective;
  }

  private synchronized void stop() throws Exception {
    var job = current;
    if (job == null) return;
    current = null;
    job.stop();
    // No trial should pay for the garbage of the one before.
    System.gc();
  }
}
