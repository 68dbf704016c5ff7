package kindling.jupyter.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kindling.jupyter.Scratch;
import kindling.repl.runtime.TaskWatch;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.spark.SparkConf;

/** Works out a session's settings: the user's, over defaults that keep Spark private and tidy. */
final class SparkSettings {
  static final String MASTER = "spark.master";

  private static final String LOOPBACK = "127.0.0.1";
  private static final String MASTERS = "local(-cluster)?(\\[[\\d*, ]+])?|yarn|\\w+://.+";
  private static final int CONNECT_MILLIS = 3000;

  /** The jars that a cluster's Spark lacks and functions need. */
  private static final String EXECUTOR_JARS =
      "(kindling-(repl|frames|jupyter|checks|forecast)|jna-|tablesaw|fastutil|classgraph|junit|opentest4j).*\\.jar";

  /** The kernel's JVM options that also suit an executor on this machine. */
  private static final String EXECUTOR_OPTIONS =
      "-XX:(SharedArchiveFile|MetaspaceSize|Tier\\w+)=.*|-Xlog:cds.*";

  private SparkSettings() {}

  static String newSecret() {
    byte[] secret = new byte[24];
    new SecureRandom().nextBytes(secret);
    return HexFormat.of().formatHex(secret);
  }

  /** What the user set before the kernel started. */
  static Map<String, String> fromEnvironment(Map<String, String> environment) throws IOException {
    Map<String, String> settings = new TreeMap<>();
    String folder = environment.getOrDefault("SPARK_CONF_DIR", "");
    Path file = Path.of(folder, "spark-defaults.conf");
    if (!folder.isEmpty() && Files.exists(file)) {
      Properties properties = new Properties();
      try (Reader text =
          new InputStreamReader(BOMInputStream.builder().setPath(file).get(), UTF_8)) {
        properties.load(text);
      }
      for (String key : properties.stringPropertyNames()) {
        if (!key.startsWith("spark.")) {
          throw new IllegalArgumentException(
              "%s sets \"%s\", but Spark's settings start with \"spark.\". Mend that line, and save the file as UTF-8."
                  .formatted(file, key));
        }
        String value = properties.getProperty(key).strip();
        if (value.matches(".*\\s#\\s.*")
            || (value.matches("([\"'])[^\"']*\\1") && !key.endsWith("JavaOptions"))) {
          throw new IllegalArgumentException(
              "%s gives %s a comment or quotation marks, which Spark would take as part of the value. Remove them."
                  .formatted(file, key));
        }
        settings.put(key, value);
      }
    }
    String master = environment.getOrDefault("KINDLING_MASTER", "").strip();
    if (!master.isEmpty()) {
      settings.put(MASTER, master);
    }
    return settings;
  }

  static SparkConf conf(Map<String, String> user, Scratch scratch, List<Path> addedJars)
      throws IOException {
    SparkConf conf = new SparkConf();
    user.forEach(conf::set);
    String master = conf.setIfMissing(MASTER, "local[*]").get(MASTER);
    if (!master.matches(MASTERS)) {
      throw new IllegalArgumentException(
          "\""
              + master
              + "\" is not a master such as local[*], local-cluster[2,1,1024] or spark://HOST:7077.");
    }
    conf.setIfMissing("spark.app.name", "Kindling")
        .setIfMissing("spark.local.dir", scratch.folder("spark").toString())
        .setIfMissing("spark.sql.warehouse.dir", scratch.folder("warehouse").toUri().toString())
        .setIfMissing("spark.ui.port", "0")
        .setIfMissing("spark.ui.showConsoleProgress", "false")
        // The UI's own history is in the kernel's heap. Spark would keep 100,000 tasks of each
        // stage.
        .setIfMissing("spark.ui.retainedJobs", "200")
        .setIfMissing("spark.ui.retainedStages", "200")
        .setIfMissing("spark.ui.retainedTasks", "2000")
        .setIfMissing("spark.sql.ui.retainedExecutions", "100")
        // A task that overflows its stack or the heap fails its job, not the JVM that it shares.
        .setIfMissing("spark.executor.killOnFatalError.depth", "0")
        // Isolation gives SQL jobs a class loader of their own, and so a second copy of each class.
        .set("spark.sql.artifact.isolation.enabled", "false");
    append(conf, "spark.plugins", TaskWatch.class.getName());
    append(conf, "spark.ui.filters", UiToken.class.getName());
    List<Path> jars = new ArrayList<>(addedJars);
    if (master.startsWith("local")) {
      int cores =
          NumberUtils.toInt(
              StringUtils.substringBetween(master, "local[", "]"),
              Runtime.getRuntime().availableProcessors());
      conf.setIfMissing("spark.driver.host", LOOPBACK)
          .setIfMissing("spark.authenticate", "true")
          .setIfMissing("spark.authenticate.secret", newSecret())
          // Every stage is a broadcast, and takes a whole block however small it is.
          .setIfMissing("spark.broadcast.blockSize", "256k")
          // Processors compute this one in hardware.
          .setIfMissing("spark.shuffle.checksum.algorithm", "CRC32C")
          .setIfMissing("spark.shuffle.file.buffer", "128k")
          .setIfMissing("spark.sql.shuffle.partitions", String.valueOf(Math.max(4, 2 * cores)));
      if (master.startsWith("local-cluster")) {
        shareClassArchive(conf);
      }
    } else {
      if (master.startsWith("spark://")) {
        conf.setIfMissing("spark.driver.host", addressSeenBy(master).getHostAddress());
      }
      Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
          .map(Path::of)
          .filter(jar -> jar.getFileName().toString().matches(EXECUTOR_JARS))
          .forEach(jars::add);
    }
    if (!master.matches("local(\\[.*)?")) {
      conf.set("spark.repl.class.outputDir", scratch.classes().toString());
    }
    jars.forEach(jar -> append(conf, "spark.jars", jar.toUri().toString()));
    return conf;
  }

  /**
   * The executors of local-cluster start as quickly as the kernel if their class path begins alike.
   */
  private static void shareClassArchive(SparkConf conf) {
    String options =
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
            .filter(option -> option.matches(EXECUTOR_OPTIONS))
            .map(option -> '"' + option.replaceAll("[\"\\\\]", "\\\\$0") + '"')
            .collect(Collectors.joining(" "));
    conf.setIfMissing("spark.executor.defaultJavaOptions", options)
        .setIfMissing("spark.executor.extraClassPath", System.getProperty("java.class.path"));
  }

  private static void append(SparkConf conf, String key, String item) {
    conf.set(key, conf.contains(key) ? conf.get(key) + "," + item : item);
  }

  /** This machine's address on the way to a master. Spark would try a dead one for a minute. */
  private static InetAddress addressSeenBy(String masters) throws IOException {
    IOException failure = null;
    for (String address : masters.substring("spark://".length()).split(",", -1)) {
      URI master = URI.create("spark://" + address);
      if (master.getHost() == null || master.getPort() < 0) {
        throw new IOException("The master " + masters + " must have the form spark://HOST:PORT.");
      }
      try (Socket socket = new Socket()) {
        socket.connect(new InetSocketAddress(master.getHost(), master.getPort()), CONNECT_MILLIS);
        return socket.getLocalAddress();
      } catch (IOException e) {
        failure = e;
      }
    }
    throw new IOException("No Spark master answers at " + masters + " (" + failure + ").");
  }
}
