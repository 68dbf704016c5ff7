package kindling.repl.travel;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import kindling.repl.link.Facts;
import kindling.repl.link.Facts.Member;
import kindling.repl.link.Hierarchy;
import kindling.repl.link.Linker;
import kindling.repl.runtime.Names;
import org.jspecify.annotations.Nullable;

/**
 * The notebook code and variables that one function can reach, method by method. It grows as the
 * values of those variables reveal more classes and lambdas.
 */
final class Reach {
  final Set<Member> writes = new LinkedHashSet<>();
  final Set<Member> libraryReads = new LinkedHashSet<>();

  /** The units whose named methods the function can call. */
  final Set<String> units = new LinkedHashSet<>();

  private final Linker linker;
  private final Hierarchy hierarchy;
  private final Set<Member> reads = new HashSet<>();
  private final Deque<Member> unread = new ArrayDeque<>();
  private final Set<String> visited = new HashSet<>();
  private final Set<String> liveTypes = new HashSet<>();
  private final Set<Member> calls = new HashSet<>();

  Reach(Linker linker) {
    this.linker = linker;
    this.hierarchy = linker.hierarchy();
  }

  /** A variable that is reached and was not yet returned; null when there is none. */
  @Nullable Member nextVariable() {
    return unread.poll();
  }

  boolean meets(String type) {
    return liveTypes.contains(type);
  }

  /** The function may hold or meet an object of this notebook class. */
  void addType(String type) {
    if (liveTypes.add(type)) {
      hierarchy.libraryMethods(type).forEach(method -> addMethod(type, method));
      List.copyOf(calls).forEach(call -> addOverride(type, call));
    }
  }

  /** The function may run this method of a body. */
  void addCode(String body, String signature) {
    Facts facts = linker.facts(body, signature);
    if (facts == null || !visited.add(body + signature)) {
      return;
    }
    facts.reads().stream().filter(reads::add).forEach(unread::add);
    writes.addAll(facts.writes());
    libraryReads.addAll(facts.libraryReads());
    facts.lambdas().forEach(lambda -> addCode(lambda.owner(), lambda.signature()));
    // Rows that arrive as a supertype may be of any named subtype.
    facts.types().forEach(type -> hierarchy.namedSubtypes(type).forEach(this::addType));
    facts.types().forEach(this::addType);
    facts.calls().forEach(this::addCall);
  }

  private void addCall(Member call) {
    if (Names.isNotebook(call.owner()) && calls.add(call)) {
      addMethod(call.owner(), call.signature());
      List.copyOf(liveTypes).forEach(type -> addOverride(type, call));
    }
  }

  private void addOverride(String type, Member call) {
    if (!call.name().equals("<init>") && hierarchy.lineage(type).contains(call.owner())) {
      addMethod(type, call.signature());
    }
  }

  private void addMethod(String type, String signature) {
    String owner = hierarchy.methodOwner(type, signature);
    if (owner != null) {
      if (!hierarchy.isLocal(owner)) {
        units.add(Names.unit(owner));
      }
      addCode(linker.body(owner), signature);
    }
  }
}
