package kindling.frames;

import it.unimi.dsi.fastutil.ints.IntComparator;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import kindling.frames.spark.JavaValues;
import kindling.frames.table.ObjectColumnType;
import kindling.frames.table.TablesawSetup;
import kindling.frames.vector.Words;
import org.jspecify.annotations.Nullable;
import tech.tablesaw.api.IntColumn;
import tech.tablesaw.api.StringColumn;
import tech.tablesaw.api.Table;
import tech.tablesaw.columns.AbstractColumn;
import tech.tablesaw.columns.AbstractColumnParser;
import tech.tablesaw.columns.Column;
import tech.tablesaw.selection.Selection;

/**
 * A Tablesaw column of Java objects, in which only null is missing. It holds the Spark types that
 * Tablesaw has no class for: a decimal is a {@code BigDecimal}, an array a {@code List}, a map a
 * {@code Map} and a struct a {@code Row}.
 */
public class ObjectColumn<T> extends AbstractColumn<ObjectColumn<T>, T> {
  static {
    TablesawSetup.ensure();
  }

  private final List<@Nullable T> values;

  /** Makes a column that keeps the list as its own. */
  protected ObjectColumn(String name, List<@Nullable T> values) {
    super(ObjectColumnType.INSTANCE, name, ObjectColumnType.parser());
    this.values = values;
  }

  /** Makes a column: {@code ObjectColumn.create("ages", List.of(List.of(18, 17), List.of(40)))}. */
  public static <T> ObjectColumn<T> create(String name, Collection<? extends @Nullable T> values) {
    return new ObjectColumn<>(name, new ArrayList<>(values));
  }

  /**
   * Applies a function to each value that is not null, giving objects of any class: {@code
   * ages.mapToObjects(list -> list.size())}.
   */
  public <R> ObjectColumn<R> mapToObjects(Function<? super T, ? extends @Nullable R> function) {
    List<@Nullable R> mapped = new ArrayList<>(size());
    values.forEach(value -> mapped.add(value == null ? null : function.apply(value)));
    return new ObjectColumn<>(name(), mapped);
  }

  @Override
  public int size() {
    return values.size();
  }

  @Override
  public boolean isEmpty() {
    return values.isEmpty();
  }

  @Override
  public @Nullable T get(int row) {
    return values.get(row);
  }

  @Override
  public String getString(int row) {
    T value = get(row);
    return value == null ? "" : Words.text(value);
  }

  @Override
  public String getUnformattedString(int row) {
    return getString(row);
  }

  @Override
  public Iterator<@Nullable T> iterator() {
    return Collections.unmodifiableList(values).iterator();
  }

  /**
   * Gives an {@code Object[]}, whatever the values' class: {@code Object[] all =
   * column.asObjectArray()}.
   */
  @Override
  @SuppressWarnings("unchecked") // The class of T is not known at run time.
  public T[] asObjectArray() {
    return (T[]) values.toArray();
  }

  @Override
  public Set<@Nullable T> asSet() {
    return new LinkedHashSet<>(values);
  }

  @Override
  public int indexOf(@Nullable Object value) {
    return values.indexOf(value);
  }

  @Override
  public int lastIndexOf(@Nullable Object value) {
    return values.lastIndexOf(value);
  }

  @Override
  public boolean isMissing(int row) {
    return get(row) == null;
  }

  @Override
  public Selection isMissing() {
    return Selection.with(rows().filter(this::isMissing).toArray());
  }

  @Override
  public Selection isNotMissing() {
    return eval(value -> true);
  }

  /** Selects the rows whose values pass a test, never a null: {@code ages.eval(List::isEmpty)}. */
  public Selection eval(Predicate<? super T> test) {
    return Selection.with(rows().filter(row -> !isMissing(row) && test.test(get(row))).toArray());
  }

  @Override
  public int countMissing() {
    return isMissing().size();
  }

  @Override
  public Table summary() {
    return Frame.create(
        name(),
        StringColumn.create("Measure", "Count", "Missing"),
        IntColumn.create("Value", new int[] {size(), countMissing()}));
  }

  @Override
  public ObjectColumn<T> emptyCopy() {
    return emptyCopy(0);
  }

  @Override
  public ObjectColumn<T> emptyCopy(int size) {
    return create(name(), Collections.nCopies(size, null));
  }

  @Override
  public ObjectColumn<T> copy() {
    return create(name(), values);
  }

  @Override
  public ObjectColumn<T> where(Selection selection) {
    return subset(selection.toArray());
  }

  @Override
  public ObjectColumn<T> removeMissing() {
    return where(isNotMissing());
  }

  @Override
  public ObjectColumn<T> unique() {
    Set<@Nullable Object> seen = new HashSet<>();
    return filter(value -> seen.add(JavaValues.key(value)));
  }

  @Override
  public ObjectColumn<T> lag(int n) {
    ObjectColumn<T> shifted = emptyCopy().setName(name() + " lag(" + n + ")");
    rows().forEach(row -> shifted.append(row - n >= 0 && row - n < size() ? get(row - n) : null));
    return shifted;
  }

  @Override
  public ObjectColumn<T> set(int row, @Nullable T value) {
    values.set(row, value);
    return this;
  }

  @Override
  public ObjectColumn<T> set(int row, Column<T> source, int sourceRow) {
    return set(row, source.get(sourceRow));
  }

  @Override
  public ObjectColumn<T> setMissing(int row) {
    values.set(row, null);
    return this;
  }

  @Override
  public ObjectColumn<T> append(@Nullable T value) {
    values.add(value);
    return this;
  }

  @Override
  public ObjectColumn<T> append(Column<T> column) {
    values.addAll(column.asList());
    return this;
  }

  @Override
  public ObjectColumn<T> append(Column<T> column, int row) {
    return append(column.get(row));
  }

  @Override
  @SuppressWarnings("unchecked") // A wrong class is reported when the column goes to Spark.
  public ObjectColumn<T> appendObj(@Nullable Object value) {
    return append((T) value);
  }

  @Override
  public ObjectColumn<T> appendMissing() {
    return appendObj(null);
  }

  @Override
  public ObjectColumn<T> appendCell(String text) {
    return appendCell(text, parser());
  }

  @Override
  public ObjectColumn<T> appendCell(String text, AbstractColumnParser<?> parser) {
    return appendObj(parser.parse(text));
  }

  @Override
  public void clear() {
    values.clear();
  }

  @Override
  public void sortAscending() {
    values.sort(this);
  }

  @Override
  public void sortDescending() {
    values.sort(Comparator.nullsLast(reversed()));
  }

  @Override
  public IntComparator rowComparator() {
    return (a, b) -> compare(get(a), get(b));
  }

  @Override
  @SuppressWarnings("unchecked") // The values of one column are of one class.
  public int compare(@Nullable T a, @Nullable T b) {
    if (a == null || b == null) {
      return Boolean.compare(a == null, b == null);
    }
    if (a instanceof Comparable<?>) {
      return ((Comparable<T>) a).compareTo(b);
    }
    throw new FrameException(
        "Java has no order for the values of the column "
            + name()
            + ". Sort its frame with sortOn.");
  }

  @Override
  public int valueHash(int row) {
    return Objects.hashCode(JavaValues.key(get(row)));
  }

  @Override
  public boolean equals(int row, int otherRow) {
    return Objects.equals(JavaValues.key(get(row)), JavaValues.key(get(otherRow)));
  }

  @Override
  public int byteSize() {
    return type().byteSize();
  }

  @Override
  public byte[] asBytes(int row) {
    throw new FrameException(
        "A plain Table cannot group by the column " + name() + ". Use Frame.from(table).");
  }

  private IntStream rows() {
    return IntStream.range(0, size());
  }
}
