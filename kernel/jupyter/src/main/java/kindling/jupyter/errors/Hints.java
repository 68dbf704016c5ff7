package kindling.jupyter.errors;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.ClassUtils;
import org.apache.spark.sql.functions;

/** One-line hints for compile errors that come from PySpark habits and from Java's own traps. */
final class Hints {
  /** {@code hint} may use the groups of {@code code}, as {@code $1}. */
  private record Rule(Pattern message, Pattern code, String hint) {
    Rule(String message, String code, String hint) {
      this(Pattern.compile(message, Pattern.DOTALL), Pattern.compile(code), hint);
    }
  }

  /** Some rules take time that grows with the square of a statement's length. */
  private static final int STATEMENT_LIMIT = 10_000;

  private static final String PRIMITIVE = "(?:int|long|double|float|short|byte|boolean)";

  private static final List<Rule> RULES =
      List.of(
          new Rule(
              "method toPandas", "", "Write toFrame(df) to bring a Dataset into the notebook."),
          new Rule(
              "method applyInPandas",
              "",
              "Write applyInFrames(df.groupBy(\"id\"), g -> ..., schema)."),
          new Rule("method mapInPandas", "", "Write mapInFrames(df, batch -> ..., schema)."),
          new Rule(
              "method pandas_udf",
              "",
              "Write vectorUdf(\"double\", (DoubleColumn v) -> v.add(1))."),
          new Rule("character literal", "'([^']*)'", "Strings take double quotes in Java: \"$1\"."),
          new Rule("illegal character: '#'", "", "A comment starts with // in Java."),
          new Rule("", "\\blambda\\s+([\\w, ]+):", "A lambda is written ($1) -> ... in Java."),
          new Rule(
              "",
              "^def\\s+(\\w+)",
              "A method is written with its types: long $1(long x) { return ...; }"),
          new Rule("variable (True|False|None)\\b", "", "Java writes true, false and null."),
          new Rule(
              "method print\\(",
              "",
              "Write System.out.println(...), or end the cell with the value."),
          new Rule(
              "method len\\(",
              "",
              "Write list.size(), text.length(), frame.rowCount() or df.count()."),
          new Rule("", "(\\w+)\\[(\"[^\"]*\")]", "Write $1.col($2)."),
          new Rule(
              "tablesaw.api.Row cannot be converted to \\S*spark.sql.Row",
              "Row\\s+(\\w+)\\s*:",
              "Row is Spark's row. For a frame's rows write for (var $1 : ...)."),
          new Rule(
              "lambda|no suitable method|cannot be applied",
              "\\((?:[^()]*,\\s*)?" + PRIMITIVE + "\\s+(\\w+)[^()]*\\)\\s*->",
              "A lambda's parameters here are boxed types, as values may be null: (Long $1) or (Double $1)."),
          new Rule(
              "ambiguous|method reference|cannot infer|no suitable method",
              "\\b(?:udf|vectorUdf|aggregateUdf)\\([^;]*?(\\w+)::(\\w+)",
              "$1::$2 does not tell Java the argument's type. Write a lambda that does: (String s) -> ..."),
          new Rule(
              "reference to (map|flatMap|mapPartitions|groupByKey) is ambiguous",
              "\\.(map|flatMap|mapPartitions|groupByKey)\\(",
              "Cast the lambda, as Spark has a Scala form too: .map((MapFunction<Long, String>) x -> ..., Encoders.STRING())."),
          new Rule(
              "\\bboolean\\b",
              "col\\([^()]*\\)\\.equals\\(([^()]*)\\)",
              "equals compares two Column objects. To test each row, write equalTo($1)."),
          new Rule(
              "Iterator|cannot infer",
              "\\.(flatMap\\w*|mapPartitions)\\(",
              "The lambda of $1 returns an iterator: list.iterator(), or Arrays.asList(array).iterator()."),
          new Rule(
              "method to(Upper|Lower)Case.*StringColumn",
              "",
              "A StringColumn has upperCase() and lowerCase()."),
          new Rule(
              "Object cannot be converted|for-each not applicable",
              "\\.collect\\(\\)",
              "In Java a Dataset's rows come from collectAsList(), or from toFrame(df)."),
          new Rule(
              "inference variable R has incompatible",
              "\\b(udf|vectorUdf|aggregateUdf)\\(",
              "The lambda must return the type between Udf's angle brackets. 1L is a Long, but 1 is an Integer. A vectorUdf takes and returns columns."),
          new Rule(
              "method (found for )?(of|toSpark)\\(.*List<",
              "",
              "Give the rows one by one, or as an array: rows.toArray(Row[]::new)."),
          new Rule(
              "reference to filter is ambiguous",
              "",
              "Cast the lambda, as Spark has a Scala form too: .filter((FilterFunction<Row>) r -> ...)."),
          new Rule(
              "reference to (foreach|foreachPartition|reduce) is ambiguous",
              "",
              "Cast the lambda to Spark's Java type, such as (ForeachFunction<Row>) or (ReduceFunction<Long>)."),
          new Rule(
              "java.lang.Object",
              "(?:\\budf|Udf)\\([^;]*?,\\s*\\(?(\\w+)[\\w, ]*\\)?\\s*->",
              "Give the lambda's parameter its type: (Long $1) -> ..."),
          new Rule(
              "method map\\b|found for map\\(",
              "\\.map\\(",
              "A Dataset's map needs a cast and an encoder: .map((MapFunction<Long, String>) x -> ..., Encoders.STRING())."),
          new Rule(
              "(int|long|double|String) cannot be converted to \\S*spark.sql.Column",
              "",
              "This needs a Column: col(\"name\") for a column, lit(3) for a constant."));

  private static final Rule UNDECLARED =
      new Rule(
          "symbol:\\s+variable",
          "^(\\w+)\\s*=(?!=)",
          "Declare a new variable with var: var $1 = ...");

  private static final Map<String, String> COLUMN_METHODS =
      Map.ofEntries(
          Map.entry(">", "gt(3)"),
          Map.entry(">=", "geq(3)"),
          Map.entry("<", "lt(3)"),
          Map.entry("<=", "leq(3)"),
          Map.entry("==", "equalTo(3)"),
          Map.entry("!=", "notEqual(3)"),
          Map.entry("+", "plus(3)"),
          Map.entry("-", "minus(3)"),
          Map.entry("*", "multiply(3)"),
          Map.entry("/", "divide(3)"),
          Map.entry("%", "mod(3)"),
          Map.entry("&", "and(other)"),
          Map.entry("&&", "and(other)"),
          Map.entry("|", "or(other)"),
          Map.entry("||", "or(other)"));

  private static final Pattern OWN_METHOD = Pattern.compile("method (\\w+) cannot be applied");
  private static final Pattern OPERATOR = Pattern.compile("[<>=!+\\-*/%&|]{1,2}");
  private static final Pattern UNKNOWN_MEMBER =
      Pattern.compile(
          "symbol:\\s+(method|variable) (\\w+).*location: (?:variable \\w+ of type|class|interface) ([\\w.]+)",
          Pattern.DOTALL);

  private Hints() {}

  /** {@code position} is the caret's offset into the statement. */
  static Optional<String> forProblem(String message, String statement, int position) {
    if (statement.length() > STATEMENT_LIMIT) {
      return member(message);
    }
    return operator(message, statement, position)
        .or(
            () ->
                RULES.stream()
                    .flatMap(rule -> apply(rule, message, statement).stream())
                    .findFirst())
        .or(() -> position == 0 ? apply(UNDECLARED, message, statement) : Optional.empty())
        .or(() -> member(message))
        .or(() -> hidden(message));
  }

  private static Optional<String> apply(Rule rule, String message, String statement) {
    Matcher code = rule.code.matcher(statement);
    if (!rule.message.matcher(message).find() || !code.find()) {
      return Optional.empty();
    }
    StringBuilder hint = new StringBuilder();
    code.appendReplacement(hint, rule.hint);
    return Optional.of(hint.substring(code.start()));
  }

  private static Optional<String> operator(String message, String statement, int position) {
    Matcher operator =
        OPERATOR
            .matcher(statement)
            .region(Math.min(position, statement.length()), statement.length());
    boolean onColumn = message.matches("(?s)(bad operand|incomparable).*spark\\.sql\\.Column.*");
    return onColumn && operator.lookingAt()
        ? Optional.ofNullable(COLUMN_METHODS.get(operator.group()))
            .map(
                method ->
                    "Java's operators do not work on columns. Write col(\"a\")." + method + ".")
        : Optional.empty();
  }

  private static Optional<String> hidden(String message) {
    Matcher own = OWN_METHOD.matcher(message);
    return own.lookingAt()
            && Stream.of(functions.class.getMethods())
                .anyMatch(method -> method.getName().equals(own.group(1)))
        ? Optional.of(
            "Your own %1$s hides Spark's. For Spark's, write functions.%1$s(...)."
                .formatted(own.group(1)))
        : Optional.empty();
  }

  private static Optional<String> member(String message) {
    Matcher unknown = UNKNOWN_MEMBER.matcher(message);
    if (!unknown.find()) {
      return Optional.empty();
    }
    String name = unknown.group(2);
    boolean isField = unknown.group(1).equals("variable");
    try {
      Class<?> type = ClassUtils.getClass(unknown.group(3), false);
      List<String> methods = Arrays.stream(type.getMethods()).map(Method::getName).toList();
      if (isField && methods.contains(name)) {
        return Optional.of("%1$s is a method, so it needs brackets: %1$s().".formatted(name));
      }
      if (isField && type.getSimpleName().equals("Dataset")) {
        return Optional.of("Columns are not fields in Java. Write col(\"%s\").".formatted(name));
      }
      return Spelling.meant(name, methods).map(meant -> "Did you mean " + meant + "(...)?");
    } catch (ClassNotFoundException notebookClass) {
      return Optional.empty();
    }
  }
}
