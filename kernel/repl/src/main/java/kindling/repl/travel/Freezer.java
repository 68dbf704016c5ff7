package kindling.repl.travel;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import kindling.repl.link.Facts.Member;
import kindling.repl.link.Linker;
import kindling.repl.runtime.Names;
import kindling.repl.runtime.Scope;
import kindling.repl.runtime.TravelException;
import kindling.repl.spark.SparkObjects;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.output.ThresholdingOutputStream;
import org.apache.commons.lang3.ClassUtils;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;

/** Makes a function's scope, or says at once why the function could not run on an executor. */
public final class Freezer {
  /** Above this size, a variable is watched for reassignment but not for changes inside it. */
  private static final int DIGEST_LIMIT_BYTES = 1 << 20;

  private final Linker linker;
  private final UnaryOperator<Object> codec;
  private final Holders holders;

  /** {@code codec} gives a serialisable stand-in for a value that needs one, else the value. */
  public Freezer(Linker linker, UnaryOperator<Object> codec) {
    this.linker = linker;
    this.codec = codec;
    this.holders = new Holders(linker, this::digest);
  }

  /** Who holds the copies that were made here. */
  public Holders holders() {
    return holders;
  }

  /** Copies a lambda and what it reaches; null if it depends on nothing in the notebook. */
  public @Nullable Scope lambda(Object lambda) {
    return freeze(lambda, new Reach(linker));
  }

  /** Copies what an object's methods reach. The object's own fields travel as Spark sends them. */
  public @Nullable Scope object(Object function) {
    Reach reach = new Reach(linker);
    try (Packer trial = new Packer(OutputStream.nullOutputStream(), reach, codec)) {
      trial.writeObject(function);
    } catch (IOException | UnsupportedOperationException notYetReady) {
      // Its fields may still be set, or the accumulator registered. Spark checks when it sends it.
      reach.addType(Type.getInternalName(function.getClass()));
    }
    return freeze(null, reach);
  }

  private @Nullable Scope freeze(@Nullable Object lambda, Reach reach) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    List<Field> variables = new ArrayList<>();
    String subject = "a local value";
    try (Packer packer = new Packer(bytes, reach, codec)) {
      packer.writeObject(lambda);
      for (Member next = check(reach); next != null; next = check(reach)) {
        Field variable = field(next);
        subject = Names.asWritten(key(next));
        variables.add(variable);
        packer.writeObject(key(next));
        packer.writeObject(valueOf(variable));
      }
      if (lambda != null && variables.isEmpty() && reach.units.isEmpty() && !packer.sawCapture) {
        return null;
      }
      packer.writeObject(null);
      packer.flush();
      Map<String, String> code = new HashMap<>();
      reach.units.forEach(unit -> code.put(unit, linker.codeDigest(unit)));
      holders.made(variables, code);
      return new Scope(bytes.toByteArray(), packer.shared, linker.versions());
    } catch (Packer.Refused refused) {
      throw cannotTravel(subject, refused.type);
    } catch (IOException e) {
      throw new TravelException(
          "This function uses %s, which could not be copied for executors: %s"
              .formatted(subject, e.getMessage()),
          e);
    }
  }

  /** Refuses what the reach has found so far, if need be, and returns its next variable. */
  private @Nullable Member check(Reach reach) {
    if (!reach.writes.isEmpty()) {
      throw TravelException.assignment(key(reach.writes.iterator().next()));
    }
    for (Member read : reach.libraryReads) {
      Type type = Type.getType(read.descriptor());
      if (type.getClassName().startsWith("org.apache.spark.") && type.getSort() == Type.OBJECT) {
        Class<?> held = linker.hierarchy().load(type.getInternalName());
        if (SparkObjects.isSession(held)) {
          throw cannotTravel(read.name(), held);
        }
      }
    }
    return reach.nextVariable();
  }

  private static TravelException cannotTravel(String subject, Class<?> type) {
    String name = type.isHidden() ? "lambda from a library" : ClassUtils.getShortClassName(type);
    String advice;
    if (SparkObjects.isSession(type)) {
      advice = "A task cannot start Spark work. Do that work first, and use its result here.";
    } else if (SparkObjects.isDistributed(type)) {
      advice = "A task cannot read distributed data. Join with it, or collect it first if small.";
    } else {
      advice = "It is not Serializable. Create it inside the function, or keep only its data.";
    }
    return new TravelException(
        "This function uses %s, which cannot travel to executors because it holds a %s.\n%s"
            .formatted(subject, Names.asWritten(name), advice),
        null);
  }

  private static String key(Member variable) {
    return variable.owner().replace('/', '.') + "." + variable.name();
  }

  private Field field(Member variable) {
    Class<?> owner = linker.hierarchy().load(variable.owner());
    return FieldUtils.getDeclaredField(owner, variable.name(), true);
  }

  /** The value of a static field. */
  public static @Nullable Object valueOf(Field variable) {
    try {
      return FieldUtils.readStaticField(variable, true);
    } catch (IllegalAccessException e) {
      throw new LinkageError(variable.toString(), e);
    }
  }

  /** A digest of a value's contents; null if it is large or cannot be serialised. */
  private @Nullable String digest(@Nullable Object value) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    OutputStream bounded =
        new ThresholdingOutputStream(
            DIGEST_LIMIT_BYTES,
            stream -> {
              throw new IOException("too large to watch");
            },
            stream -> bytes);
    try (Packer packer = new Packer(bounded, new Reach(linker), codec)) {
      packer.writeObject(value);
    } catch (IOException | RuntimeException unwatchable) {
      return null;
    }
    return DigestUtils.sha256Hex(bytes.toByteArray());
  }
}
