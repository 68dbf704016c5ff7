package kindling.grader.master;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import kindling.grader.files.Cell;
import kindling.grader.files.Cell.Role;

/**
 * A master cell's lines, cut at nbgrader's markers.
 *
 * @param hints the texts of its {@code // HINT:} lines, which belong to no region
 * @param secretLines the numbers, from 1, of the lines that students do not get
 */
public record Regions(List<Region> all, List<String> hints, List<Integer> secretLines) {
  /**
   * Lines that students get, or lines between two markers.
   *
   * @param indent that of the opening marker
   */
  record Region(boolean secret, String indent, List<String> lines) {
    String text() {
      return String.join("\n", lines);
    }
  }

  static final String NOT_A_MARKER =
      "is not a marker. Write BEGIN or END, then SOLUTION, HIDDEN TESTS or MARK SCHEME.";

  private static final Pattern MARKER =
      Pattern.compile("(BEGIN|END) (SOLUTION|HIDDEN TESTS|MARK SCHEME)");
  private static final Pattern NEARLY_MARKER =
      Pattern.compile(
          "(?i)(?:^|//|/\\*|--|#)[\\W_]*(begin|start|end)[\\W_]*(solutions?|hidden([\\W_]*tests?)?|mark(ing)?[\\W_]*scheme)[\\W_]*$");
  private static final Pattern BEFORE_MARKER = Pattern.compile("[\\s/*#=-]*");
  private static final Pattern CODE_AFTER_MARKER = Pattern.compile("\\*/\\s*+(?!//|/\\*)\\S");
  private static final Pattern HINT = Pattern.compile("(?s)\\s*(?://|--)\\s*HINT:(.*)");

  /** {@code place} names the cell in messages. */
  static Regions of(Cell cell, String place) throws IOException {
    Regions regions = new Regions(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    Region current = regions.start(false, "");
    int number = 0;
    int opened = 0;
    for (String line : cell.source().split("\n", -1)) {
      String where = "%s, line %d: ".formatted(place, ++number);
      Matcher marker = MARKER.matcher(line);
      Matcher hint = HINT.matcher(line);
      if (marker.find()) {
        boolean begins = marker.group(1).equals("BEGIN");
        if (!marker.group(2).equals(allowedIn(cell.role()))) {
          throw new IOException(
              where + marker.group() + " is only allowed in " + home(marker.group(2)) + ".");
        }
        boolean isAlone =
            BEFORE_MARKER.matcher(line.substring(0, marker.start())).matches()
                && !CODE_AFTER_MARKER.matcher(line.substring(marker.end())).find();
        if (cell.isCode() && !isAlone) {
          throw new IOException(
              where + marker.group() + " needs a line of its own, as the whole line is removed.");
        }
        if (MARKER.matcher(line).results().count() > 1) {
          throw new IOException(where + "each marker needs a line of its own.");
        }
        if (begins == current.secret) {
          throw new IOException(
              where
                  + marker.group()
                  + (begins
                      ? " is inside the region of line " + opened + "."
                      : " has no BEGIN before it."));
        }
        opened = number;
        current =
            regions.start(begins, line.substring(0, line.length() - line.stripLeading().length()));
      } else if (NEARLY_MARKER.matcher(line).find()) {
        throw new IOException(where + "\"" + line.strip() + "\" " + NOT_A_MARKER);
      } else if (hint.matches()) {
        regions.hints.add(hint.group(1).strip());
      } else {
        current.lines.add(line);
        if (current.secret) {
          regions.secretLines.add(number);
        }
      }
    }
    if (current.secret) {
      throw new IOException(
          "%s, line %d: BEGIN %s has no END.".formatted(place, opened, allowedIn(cell.role())));
    }
    return regions;
  }

  static boolean isMarkerOrHint(String line) {
    return MARKER.matcher(line).find() || HINT.matcher(line).matches();
  }

  private Region start(boolean secret, String indent) {
    Region region = new Region(secret, indent, new ArrayList<>());
    all.add(region);
    return region;
  }

  private static String allowedIn(Role role) {
    return switch (role) {
      case ANSWER, WRITTEN -> "SOLUTION";
      case TEST -> "HIDDEN TESTS";
      case TASK -> "MARK SCHEME";
      case PLAIN, READ_ONLY -> "";
    };
  }

  private static String home(String kind) {
    return switch (kind) {
      case "SOLUTION" -> "a cell whose nbgrader metadata has \"solution\": true";
      case "HIDDEN TESTS" -> "a test cell, whose nbgrader metadata has \"grade\": true";
      default -> "a cell whose nbgrader metadata has \"task\": true";
    };
  }

  /**
   * Whether students have a check that is made at a line: {@code regions.showsCheck("rows", 2)}.
   * Below a hidden line, a name that is computed could hold a hidden value.
   */
  public boolean showsCheck(String name, int line) {
    return secretLines.stream().allMatch(secret -> line < secret)
        || visible().contains('"' + name.replace("\\", "\\\\").replace("\"", "\\\"") + '"');
  }

  /** What is outside the markers: {@code regions.visible()}. */
  public String visible() {
    return String.join(
        "\n",
        all.stream()
            .filter(region -> !region.secret)
            .flatMap(region -> region.lines.stream())
            .toList());
  }
}
