package kindling.frames.table;

import com.google.common.base.CharMatcher;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import kindling.frames.vector.FlatTextVec;
import kindling.frames.vector.TextVec;
import tech.tablesaw.api.StringColumn;
import tech.tablesaw.columns.strings.StringMapFunctions;

/**
 * Tablesaw's common string methods with the same answers but without its dictionary, which costs
 * more than the work itself when most values are distinct. {@link QuickStringColumns} mixes it in.
 */
public interface QuickStrings extends StringMapFunctions {
  @Override
  @SuppressWarnings("StringCaseLocaleUsage") // As Tablesaw's own.
  default StringColumn upperCase() {
    return recase("[ucase]", 'a', String::toUpperCase);
  }

  @Override
  @SuppressWarnings("StringCaseLocaleUsage") // As Tablesaw's own.
  default StringColumn lowerCase() {
    return recase("[lcase]", 'A', String::toLowerCase);
  }

  @Override
  default StringColumn trim() {
    return each("[trim]", String::trim);
  }

  @Override
  default StringColumn substring(int start) {
    return each("[sub]", text -> text.substring(start));
  }

  @Override
  default StringColumn substring(int start, int end) {
    return each("[sub]", text -> text.substring(start, end));
  }

  @Override
  default StringColumn replaceAll(String regex, String replacement) {
    Pattern pattern = Pattern.compile(regex);
    return each("[repl]", text -> pattern.matcher(text).replaceAll(replacement));
  }

  @Override
  default StringColumn replaceFirst(String regex, String replacement) {
    Pattern pattern = Pattern.compile(regex);
    return each("[repl]", text -> pattern.matcher(text).replaceFirst(replacement));
  }

  /** Changes plain English letters where they lie, unless the locale has its own rule for i. */
  private StringColumn recase(String suffix, char firstLetter, UnaryOperator<String> change) {
    if (!(((StringColumn) this).getDictionary() instanceof TextDictionary exact
        && exact.cells.source() instanceof TextVec source
        && CharMatcher.ascii().matchesAllOf(change.apply("iI")))) {
      return each(suffix, change);
    }
    for (int row = 0; row < source.size(); row++) {
      // A computed "" has rules of its own.
      if ((source.length(row) == 0) != source.isNull(row)) {
        return each(suffix, change);
      }
    }
    FlatTextVec copy = (FlatTextVec) source.copy();
    return copy.flipAsciiCase(firstLetter)
        ? QuickStringColumns.create(name() + suffix, new TextDictionary(copy))
        : each(suffix, change);
  }

  private StringColumn each(String suffix, UnaryOperator<String> change) {
    TextDictionary results = new TextDictionary(size());
    for (int row = 0; row < size(); row++) {
      results.append(change.apply(getString(row)));
    }
    return QuickStringColumns.create(name() + suffix, results);
  }
}
