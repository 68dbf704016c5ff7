package kindling.repl.spark;

import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoder;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.JavaTypeInference;
import org.apache.spark.sql.catalyst.encoders.AgnosticEncoder;
import org.apache.spark.sql.catalyst.encoders.AgnosticEncoders.ArrayEncoder;
import org.apache.spark.sql.catalyst.encoders.AgnosticEncoders.EncoderField;
import org.apache.spark.sql.catalyst.encoders.AgnosticEncoders.IterableEncoder;
import org.apache.spark.sql.catalyst.encoders.AgnosticEncoders.JavaBeanEncoder;
import org.apache.spark.sql.catalyst.encoders.AgnosticEncoders.MapEncoder;
import org.apache.spark.sql.catalyst.encoders.AgnosticEncoders.ProductEncoder;
import org.apache.spark.sql.types.Metadata;
import scala.Option;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Stands in for Spark's methods that read a class as a bean. Spark finds no properties in a record
 * and gives it an empty schema; here a record's components are its columns.
 */
public final class RowEncoders {
  private RowEncoders() {}

  /** Stands in for {@code Encoders.bean}. */
  @SuppressWarnings("unchecked") // The encoder is made from this class.
  public static <T> Encoder<T> bean(Class<T> type) {
    return (Encoder<T>) encoder(type, List.of());
  }

  /** Stands in for {@code createDataFrame} on a list of objects. */
  public static <T> Dataset<Row> createDataFrame(SparkSession spark, List<T> rows, Class<T> type) {
    return spark.createDataset(rows, bean(type)).toDF();
  }

  /** Stands in for {@code createDataFrame} on an RDD of objects. */
  public static <T> Dataset<Row> createDataFrame(SparkSession spark, RDD<T> rows, Class<T> type) {
    return spark.createDataset(rows, bean(type)).toDF();
  }

  /** Stands in for {@code createDataFrame} on a JavaRDD of objects. */
  public static <T> Dataset<Row> createDataFrame(
      SparkSession spark, JavaRDD<T> rows, Class<T> type) {
    return createDataFrame(spark, rows.rdd(), type);
  }

  private static AgnosticEncoder<?> encoder(Type type, List<Class<?>> enclosing) {
    return withRecords(JavaTypeInference.encoderFor(type), enclosing);
  }

  private static AgnosticEncoder<?> withRecords(
      AgnosticEncoder<?> encoder, List<Class<?>> enclosing) {
    if (encoder instanceof ArrayEncoder<?> array) {
      return new ArrayEncoder<>(withRecords(array.element(), enclosing), array.containsNull());
    }
    if (encoder instanceof IterableEncoder<?, ?> list) {
      AgnosticEncoder<?> element = withRecords(list.element(), enclosing);
      return new IterableEncoder<>(
          list.clsTag(), element, list.containsNull(), list.lenientSerialization());
    }
    if (encoder instanceof MapEncoder<?, ?, ?> map) {
      AgnosticEncoder<?> key = withRecords(map.keyEncoder(), enclosing);
      AgnosticEncoder<?> value = withRecords(map.valueEncoder(), enclosing);
      return new MapEncoder<>(map.clsTag(), key, value, map.valueContainsNull());
    }
    if (encoder instanceof JavaBeanEncoder<?> bean) {
      Class<?> type = bean.clsTag().runtimeClass();
      return type.isRecord() ? ofRecord(bean, type, enclosing) : ofBean(bean, type, enclosing);
    }
    return encoder;
  }

  private static AgnosticEncoder<?> ofRecord(
      JavaBeanEncoder<?> bean, Class<?> type, List<Class<?>> enclosing) {
    if (enclosing.contains(type)) {
      throw new IllegalArgumentException(
          "%s contains itself, so it has no fixed set of columns.".formatted(type.getSimpleName()));
    }
    if (type.getTypeParameters().length > 0) {
      throw new IllegalArgumentException(
          "%s is generic, so its columns' types are unknown. Declare a record with plain types."
              .formatted(type.getSimpleName()));
    }
    List<Class<?>> path = new ArrayList<>(enclosing);
    path.add(type);
    List<EncoderField> fields = new ArrayList<>();
    for (RecordComponent component : type.getRecordComponents()) {
      AgnosticEncoder<?> value = encoder(component.getGenericType(), path);
      Option<String> none = Option.empty();
      fields.add(
          new EncoderField(
              component.getName(), value, value.nullable(), Metadata.empty(), none, none));
    }
    return new ProductEncoder<>(
        bean.clsTag(), CollectionConverters.asScala(fields).toSeq(), Option.empty());
  }

  private static AgnosticEncoder<?> ofBean(
      JavaBeanEncoder<?> bean, Class<?> type, List<Class<?>> enclosing) {
    if (bean.fields().isEmpty()) {
      throw new IllegalArgumentException(
          "%s has no public getters, so its rows would have no columns.\n"
                  .formatted(type.getSimpleName())
              + "Make it a record, or give each field a public getter and setter.");
    }
    return new JavaBeanEncoder<>(
        bean.clsTag(),
        CollectionConverters.asScala(
                CollectionConverters.asJava(bean.fields()).stream()
                    .map(
                        field ->
                            new EncoderField(
                                field.name(),
                                withRecords(field.enc(), enclosing),
                                field.nullable(),
                                field.metadata(),
                                field.readMethod(),
                                field.writeMethod()))
                    .toList())
            .toSeq());
  }
}
