package kappabench;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.apache.commons.compress.archivers.zip.ZipFile;

/** Packs our classes, and the libraries that a worker lacks, from this process's class path. */
final class TopologyJar {
  private static final List<String> ALWAYS =
      List.of(
          "storm-kafka-client",
          "kafka-clients",
          "lz4",
          "snappy",
          "zstd",
          "jackson",
          "commons-lang");

  // Every trial uploads the jar, and HBase's client alone is 69 MB.
  private static final Map<String, List<String>> BY_STORE =
      Map.of(
          "cassandra",
          List.of(
              "java-driver",
              "native-protocol",
              "netty",
              "config",
              "reactive-streams",
              "HdrHistogram",
              "jnr",
              "jffi",
              "asm"),
          "hbase",
          List.of("hbase-shaded-client", "opentelemetry", "commons-logging"));

  private static final Map<List<String>, Path> PACKED = new HashMap<>();

  private TopologyJar() {}

  static synchronized Path of(Job job) throws IOException {
    var libraries = new ArrayList<>(ALWAYS);
    for (var place : job.places()) libraries.addAll(BY_STORE.getOrDefault(place.kind(), List.of()));
    if (!PACKED.containsKey(libraries)) PACKED.put(libraries, pack(libraries));
    return PACKED.get(libraries);
  }

  private static Path pack(List<String> libraries) throws IOException {
    var jar = Files.createTempFile("topology", ".jar");
    var names = new HashSet<String>();
    try (var out = new ZipArchiveOutputStream(jar)) {
      for (var part : System.getProperty("java.class.path").split(File.pathSeparator)) {
        var path = Path.of(part);
        if (Files.isDirectory(path)) addClasses(path, out);
        else if (libraries.stream().anyMatch(path.getFileName().toString()::startsWith))
          addLibrary(path, out, names);
      }
    }
    return jar;
  }

  private static void addClasses(Path folder, ZipArchiveOutputStream out) throws IOException {
    try (var files = Files.walk(folder)) {
      for (var file : files.filter(Files::isRegularFile).toList()) {
        out.putArchiveEntry(new ZipArchiveEntry(folder.relativize(file).toString()));
        Files.copy(file, out);
        out.closeArchiveEntry();
      }
    }
  }

  /** Copies entries as they are compressed, which the JDK's own zip classes cannot. */
  private static void addLibrary(Path library, ZipArchiveOutputStream out, Set<String> names)
      throws IOException {
    try (var in = ZipFile.builder().setPath(library).get()) {
      in.copyRawEntries(
          out,
          entry ->
              // A manifest or a signature holds only for its own jar.
              !entry.getName().matches("META-INF/[^/]+\\.(MF|SF|RSA|DSA)")
                  && names.add(entry.getName()));
    }
  }
}
