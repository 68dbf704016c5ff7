package kindling.jupyter.spark;

import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;
import org.apache.spark.sql.catalyst.parser.SqlBaseLexer;
import org.apache.spark.sql.catalyst.parser.UpperCaseCharStream;

/**
 * Cuts SQL into statements with Spark's lexer. Spark's own splitter parses each statement an extra
 * time, and takes the lexer's offsets, which count code points, for a string's.
 */
public final class SqlText {
  private SqlText() {}

  /** The statements that hold more than comments: {@code statements("select 1; select ';'")}. */
  public static List<String> statements(String sql) {
    SqlBaseLexer lexer = new SqlBaseLexer(new UpperCaseCharStream(CharStreams.fromString(sql)));
    lexer.removeErrorListeners();
    List<String> statements = new ArrayList<>();
    StringBuilder text = new StringBuilder();
    boolean hasCode = false;
    for (Token token : lexer.getAllTokens()) {
      if (token.getType() == SqlBaseLexer.BEGIN && !hasCode && statements.isEmpty()) {
        return List.of(sql); // A script has semicolons of its own.
      }
      if (token.getType() == SqlBaseLexer.SEMICOLON) {
        if (hasCode) {
          statements.add(text.toString());
        }
        text.setLength(0);
        hasCode = false;
      } else {
        text.append(token.getText());
        hasCode |= token.getChannel() != Token.HIDDEN_CHANNEL;
      }
    }
    // Spark reports a comment that is never closed, which may have swallowed statements.
    if (hasCode || lexer.has_unclosed_bracketed_comment) {
      statements.add(text.toString());
    }
    return statements;
  }
}
