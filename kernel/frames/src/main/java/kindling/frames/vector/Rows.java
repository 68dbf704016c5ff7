package kindling.frames.vector;

import org.apache.spark.sql.types.StructType;

/** A batch together with the names and types of its columns. */
public record Rows(StructType schema, Batch batch) {}
