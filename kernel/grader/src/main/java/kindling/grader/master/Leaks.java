package kindling.grader.master;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import kindling.grader.master.Master.Part;
import org.apache.commons.text.similarity.LevenshteinDistance;

/**
 * Finds lines that were meant to hide something and would not. Only a release is held to this: a
 * master that students already have must still be graded.
 */
public final class Leaks {
  /** Skips Java's literals, so that the text of a comment is group 1. */
  private static final Pattern IN_CODE =
      Pattern.compile(
          "\"(?:[^\"\\\\]++|\\\\.)*+\"|'(?:[^'\\\\]++|\\\\.)*+'|(?://|/\\*|^\\s*(?:\\*|#)|(?<!\\S)--)(.*)");

  private static final Pattern IN_PROSE = Pattern.compile("(?:<!--|^\\s*//)(.*)");
  private static final Pattern SHOUTED =
      Pattern.compile("[\\W_]*(BEGIN|END)[\\W_]+[A-Z]{2}[^a-z]*");
  private static final Pattern HINT =
      Pattern.compile("[\\W_]*(?:(?i:hints?)\\s*#?\\d*\\s*(?:[:;.)=–-]|$)|HINTS?\\b).*");

  private static final List<String> VERBS =
      List.of("begin", "begins", "start", "starts", "end", "ends", "stop");
  private static final List<String> SECRETS =
      List.of("solution", "hidden", "hide", "secret", "scheme", "rubric", "answer", "private");
  private static final List<String> OTHERS =
      List.of(
          "tests",
          "checks",
          "cases",
          "assertions",
          "mark",
          "marking",
          "model",
          "code",
          "part",
          "of",
          "the");

  private Leaks() {}

  /** Fails at the first such line: {@code Leaks.refuse(master)}. */
  public static void refuse(Master master) throws IOException {
    for (Part part : master.parts()) {
      List<String> lines = part.cell().source().lines().toList();
      for (int i = 0; i < lines.size(); i++) {
        String advice = advice(lines.get(i), part.cell().isCode());
        if (!advice.isEmpty()) {
          throw new IOException(
              "%s, cell %d, line %d: \"%s\" %s If students should see it, word it another way."
                  .formatted(master.file(), part.index() + 1, i + 1, lines.get(i).strip(), advice));
        }
      }
    }
  }

  private static String advice(String line, boolean isCode) {
    if (Regions.isMarkerOrHint(line)) {
      return "";
    }
    String comment = comment(line, isCode ? IN_CODE : IN_PROSE);
    if (HINT.matcher(comment).matches()) {
      return "is not a hint that is kept from view. Write // HINT: on a line of its own.";
    }
    // In prose, a heading such as "Solution" is only a heading.
    boolean isNear =
        SHOUTED.matcher(comment).matches()
            || isNearMarker(comment, false)
            || (!isCode && isNearMarker(line, true));
    return isNear ? Regions.NOT_A_MARKER : "";
  }

  private static String comment(String line, Pattern syntax) {
    for (Matcher found = syntax.matcher(line); found.find(); ) {
      if (found.group(1) != null) {
        return found.group(1).replace('\u00a0', ' ');
      }
    }
    return "";
  }

  /** Whether the text, up to any remark, is only words that markers have, perhaps misspelt. */
  private static boolean isNearMarker(String text, boolean needsVerb) {
    String head =
        text.toLowerCase(Locale.ROOT)
            .replaceFirst("(?<=\\p{L}{3})\\s*[:(].*", "")
            .replaceAll("(hidden|solutions?|scheme)", " $1 ");
    List<String> words = Stream.of(head.split("\\P{L}+")).filter(word -> !word.isEmpty()).toList();
    boolean hasVerb = words.stream().anyMatch(word -> isLike(word, VERBS));
    // With no BEGIN or END, "// the answer" is an ordinary comment.
    List<String> secrets = hasVerb ? SECRETS : SECRETS.subList(0, 2);
    return (hasVerb || !needsVerb)
        && words.stream().anyMatch(word -> isLike(word, secrets))
        && words.stream()
            .allMatch(
                word -> Stream.of(VERBS, SECRETS, OTHERS).anyMatch(known -> isLike(word, known)));
  }

  private static boolean isLike(String word, List<String> known) {
    LevenshteinDistance slips =
        new LevenshteinDistance(word.length() < 4 ? 0 : word.length() < 5 ? 1 : 2);
    return known.stream()
        .anyMatch(other -> other.charAt(0) == word.charAt(0) && slips.apply(word, other) >= 0);
  }
}
