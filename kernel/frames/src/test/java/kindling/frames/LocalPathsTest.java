package kindling.frames;

import org.apache.spark.sql.SparkSession;

class LocalPathsTest extends EveryPath {
  @Override
  SparkSession open() {
    return Sessions.local();
  }
}
