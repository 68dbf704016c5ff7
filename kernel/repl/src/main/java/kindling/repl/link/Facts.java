package kindling.repl.link;

import java.util.LinkedHashSet;
import java.util.Set;

/**
 * What one method's code mentions.
 *
 * @param reads the notebook variables and static fields that it reads
 * @param writes those that it assigns to
 * @param libraryReads the static fields of other classes that it reads
 * @param calls the methods that it calls
 * @param types the notebook classes whose objects it makes, casts or takes
 * @param lambdas the lambdas that it makes, each as its body class and method
 */
public record Facts(
    Set<Member> reads,
    Set<Member> writes,
    Set<Member> libraryReads,
    Set<Member> calls,
    Set<String> types,
    Set<Member> lambdas) {

  /** A field or a method. */
  public record Member(String owner, String name, String descriptor) {
    /** The name and descriptor, which tell overloads apart. */
    public String signature() {
      return name + descriptor;
    }
  }

  Facts() {
    this(
        new LinkedHashSet<>(),
        new LinkedHashSet<>(),
        new LinkedHashSet<>(),
        new LinkedHashSet<>(),
        new LinkedHashSet<>(),
        new LinkedHashSet<>());
  }
}
