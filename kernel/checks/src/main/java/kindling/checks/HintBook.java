package kindling.checks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The hints of a notebook, and how many of each the student has seen. */
final class HintBook {
  private final Map<String, List<String>> hints = new TreeMap<>();
  private final Map<String, Integer> seen = new TreeMap<>();

  synchronized void load(String id, String encoded) {
    hints.put(id, new String(Base64.getDecoder().decode(encoded), UTF_8).lines().toList());
  }

  /** The hints seen so far, and one more. */
  synchronized String next(String id) {
    List<String> all = hints.get(id);
    if (all == null) {
      return hints.isEmpty()
          ? "No hints are loaded. If the exercise has a hints cell near its top, run it first."
          : "There are no hints for \"%s\". These have some: %s."
              .formatted(id, String.join(", ", hints.keySet()));
    }
    int shown = Math.min(all.size(), seen.merge(id, 1, Integer::sum));
    String text =
        IntStream.range(0, shown)
            .mapToObj(i -> "Hint %d of %d: %s".formatted(i + 1, all.size(), all.get(i)))
            .collect(Collectors.joining("\n"));
    return shown < all.size() ? text + "\nRun this again for the next one." : text;
  }
}
