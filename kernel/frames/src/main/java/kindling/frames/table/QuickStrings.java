package kindling.frames.table;

import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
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
    return each("[ucase]", String::toUpperCase);
  }

  @Override
  @SuppressWarnings("StringCaseLocaleUsage") // As Tablesaw's own.
  default StringColumn lowerCase() {
    return each("[lcase]", String::toLowerCase);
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

  private StringColumn each(String suffix, UnaryOperator<String> change) {
    TextDictionary results = new TextDictionary(size());
    for (int row = 0; row < size(); row++) {
      results.append(change.apply(getString(row)));
    }
    return QuickStringColumns.create(name() + suffix, results);
  }
}
