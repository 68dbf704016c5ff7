package kindling.jupyter.spark;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.mapred.JobConf;
import org.apache.spark.SparkContext;
import org.slf4j.LoggerFactory;

/** Makes Hadoop's settings light, as each query on files serialises them all, up to four times. */
final class HadoopDefaults {
  private HadoopDefaults() {}

  /** Drops the defaults of YARN's servers, and the notes of which file each setting came from. */
  static void trim(SparkContext context) {
    if (!context.master().startsWith("local")) {
      return;
    }
    Configuration settings = context.hadoopConfiguration();
    try {
      // These add files of defaults as they load, which makes Hadoop read every file again.
      Class.forName(JobConf.class.getName());
      FileSystem.getFileSystemClass("file", settings);
      for (Map.Entry<String, String> setting : settings) {
        String[] sources = settings.getPropertySources(setting.getKey());
        if (sources != null && List.of(sources).equals(List.of("yarn-default.xml"))) {
          settings.unset(setting.getKey());
        }
      }
      // Hadoop gzips each note on its own, and has no public way to forget them.
      ((Map<?, ?>) FieldUtils.readField(settings, "updatingResource", true)).clear();
    } catch (IOException | ReflectiveOperationException | RuntimeException otherInternals) {
      LoggerFactory.getLogger(HadoopDefaults.class).warn("Cannot trim Hadoop", otherInternals);
    }
  }
}
