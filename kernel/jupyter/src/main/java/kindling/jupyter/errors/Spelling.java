package kindling.jupyter.errors;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Guesses what a misspelt name was meant to be. */
public final class Spelling {
  private Spelling() {}

  /** The closest of the names. */
  public static Optional<String> nearest(String typed, Collection<String> names) {
    return names.stream().sorted().min(Comparator.comparingInt(name -> distance(typed, name)));
  }

  /** The closest of the names, if it differs by no more than a slip of the fingers. */
  static Optional<String> meant(String typed, Collection<String> names) {
    return nearest(typed, names)
        .filter(name -> distance(typed, name) <= Math.min(2, typed.length() / 2));
  }

  private static int distance(String a, String b) {
    return LevenshteinDistance.getDefaultInstance().apply(plain(a), plain(b));
  }

  private static String plain(String name) {
    return name.toLowerCase(Locale.ROOT).replace("_", "");
  }
}
