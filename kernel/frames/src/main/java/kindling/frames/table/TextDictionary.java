package kindling.frames.table;

import com.google.common.collect.Lists;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import kindling.frames.Frame;
import kindling.frames.vector.TextVec;
import kindling.frames.vector.Vec;
import org.jspecify.annotations.Nullable;
import tech.tablesaw.api.BooleanColumn;
import tech.tablesaw.api.IntColumn;
import tech.tablesaw.api.StringColumn;
import tech.tablesaw.api.Table;
import tech.tablesaw.columns.strings.DictionaryMap;
import tech.tablesaw.selection.Selection;

/**
 * The storage of a {@code StringColumn} from Spark. It reads UTF-8 in place, keeps null apart from
 * "", and behaves the same however many distinct values it has. Keys are given out only when
 * Tablesaw asks for them.
 */
final class TextDictionary implements DictionaryMap {
  /** A "" that came through Tablesaw's methods, which cannot say whether it meant missing. */
  private enum Written {
    BLANK
  }

  final Cells<Object> cells;
  private final Map<String, Integer> keys = new HashMap<>();
  private final List<String> keyed = new ArrayList<>();

  TextDictionary(Vec values) {
    cells = new Cells<>(values);
  }

  /** Makes empty storage with room for some values. */
  TextDictionary(int capacity) {
    cells = new Cells<>(capacity);
  }

  /** The exact value: null, a string, or, for a blank that was written here, {@code blank}. */
  @Nullable String exact(int row, @Nullable String blank) {
    Object cell = cells.get(row);
    return cell == Written.BLANK ? blank : (String) cell;
  }

  @Override
  public String getValueForIndex(int row) {
    return cells.source() instanceof TextVec text
        ? text.get(Objects.checkIndex(row, text.size()))
        : text(cells.get(row));
  }

  @Override
  public boolean isMissing(int row) {
    return cells.source() instanceof TextVec text
        ? text.length(Objects.checkIndex(row, size())) == 0
        : get(row).isEmpty();
  }

  @Override
  public int size() {
    return cells.size();
  }

  @Override
  public void append(@Nullable String value) {
    cells.add(cell(value));
  }

  @Override
  public void appendMissing() {
    cells.add(null);
  }

  @Override
  public void set(int row, @Nullable String value) {
    cells.set(row, cell(value));
  }

  @Override
  public void clear() {
    cells.clear();
  }

  @Override
  public void sortAscending() {
    cells.sort(Comparator.comparing(TextDictionary::text));
  }

  @Override
  public void sortDescending() {
    cells.sort(Comparator.comparing(TextDictionary::text, Comparator.reverseOrder()));
  }

  @Override
  public int getKeyAtIndex(int row) {
    return keys.computeIfAbsent(
        get(row),
        value -> {
          keyed.add(value);
          return keyed.size() - 1;
        });
  }

  @Override
  public int getKeyForIndex(int row) {
    return getKeyAtIndex(row);
  }

  @Override
  public String getValueForKey(int key) {
    return keyed.get(key);
  }

  @Override
  public byte[] asBytes(int row) {
    return ByteBuffer.allocate(Integer.BYTES).putInt(getKeyAtIndex(row)).array();
  }

  @Override
  public int countOccurrences(String value) {
    return isEqualTo(value).size();
  }

  @Override
  public int countMissing() {
    return (int) IntStream.range(0, size()).filter(this::isMissing).count();
  }

  @Override
  public int countUnique() {
    return asSet().size();
  }

  @Override
  public Set<String> asSet() {
    return new LinkedHashSet<>(texts());
  }

  @Override
  public int firstIndexOf(String value) {
    return texts().indexOf(value);
  }

  @Override
  public String[] asObjectArray() {
    return texts().toArray(new String[0]);
  }

  @Override
  public Iterator<String> iterator() {
    return Collections.unmodifiableList(texts()).iterator();
  }

  @Override
  public Selection isEqualTo(String value) {
    return eval((String text) -> text.equals(value));
  }

  @Override
  public Selection selectIsIn(String... values) {
    return selectIsIn(Arrays.asList(values));
  }

  @Override
  public Selection selectIsIn(Collection<String> values) {
    Set<String> wanted = new HashSet<>(values);
    return eval((String text) -> wanted.contains(text));
  }

  @Override
  public Table countByCategory(String name) {
    Map<String, Integer> counts = new LinkedHashMap<>();
    texts().forEach(text -> counts.merge(text, 1, Integer::sum));
    return Frame.create(
        "Column: " + name,
        StringColumn.create("Category", counts.keySet()),
        IntColumn.create("Count", counts.values().toArray(new Integer[0])));
  }

  @Override
  public List<BooleanColumn> getDummies() {
    return asSet().stream()
        .map(value -> BooleanColumn.create(value, isEqualTo(value), size()))
        .toList();
  }

  @Override
  public DictionaryMap promoteYourself() {
    return this;
  }

  @Override
  public int nextKeyWithoutIncrementing() {
    return keyed.size();
  }

  @Override
  public boolean canPromoteToText() {
    return false;
  }

  private List<String> texts() {
    return Lists.transform(cells, TextDictionary::text);
  }

  private static String text(@Nullable Object cell) {
    return cell instanceof String text ? text : "";
  }

  private static @Nullable Object cell(@Nullable String value) {
    return "".equals(value) ? Written.BLANK : value;
  }
}
