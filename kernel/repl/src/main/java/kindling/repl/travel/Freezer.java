package kindling.repl.travel;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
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

  private static final String USES = "This function uses ";

  private final Map<Class<?>, List<@Nullable String>> enumsAtStart = new ConcurrentHashMap<>();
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

  /** Copies what an object's methods reach. Its own fields are copied when Spark is given it. */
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

  /** Copies a value, and no variable. */
  public Scope value(@Nullable Object value) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (Packer packer = new Packer(bytes, new Reach(linker), codec)) {
      packer.writeObject(value);
      return finish(packer, bytes);
    } catch (IOException e) {
      throw cannotTravel("Spark was given an object", e);
    }
  }

  private Scope finish(Packer packer, ByteArrayOutputStream bytes) throws IOException {
    packer.writeObject(null);
    packer.flush();
    return new Scope(bytes.toByteArray(), packer.shared, linker.versions());
  }

  /** Notes the state that an enum's constants start with, which is all that executors can have. */
  public void initialised(Class<?> type) {
    if (type.isEnum()) {
      enumsAtStart.computeIfAbsent(type, this::stateOfConstants);
    }
  }

  private List<@Nullable String> stateOfConstants(Class<?> type) {
    List<@Nullable String> digests = new ArrayList<>();
    for (Object constant : type.getEnumConstants()) {
      for (Field field : FieldUtils.getAllFields(constant.getClass())) {
        if (!Modifier.isStatic(field.getModifiers()) && field.getDeclaringClass() != Enum.class) {
          digests.add(digest(read(field, constant)));
        }
      }
    }
    return digests;
  }

  private void checkEnums(Reach reach) {
    enumsAtStart.forEach(
        (type, atStart) -> {
          if (reach.meets(Type.getInternalName(type)) && !atStart.equals(stateOfConstants(type))) {
            throw new TravelException(
                "This function uses %s, whose constants have been changed. Executors make their own constants, so they would not see that.\nKeep what changes in a variable or an ordinary class."
                    .formatted(type.getSimpleName()),
                null);
          }
        });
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
      checkEnums(reach);
      if (lambda != null && variables.isEmpty() && reach.units.isEmpty() && !packer.sawCapture) {
        return null;
      }
      Map<String, String> code = new HashMap<>();
      reach.units.forEach(unit -> code.put(unit, linker.codeDigest(unit)));
      holders.made(variables, code);
      return finish(packer, bytes);
    } catch (IOException e) {
      throw cannotTravel(USES + subject, e);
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
          throw cannotTravel(USES + read.name(), new Packer.Refused(held));
        }
      }
    }
    return reach.nextVariable();
  }

  private static TravelException cannotTravel(String subject, IOException failure) {
    if (!(failure instanceof Packer.Refused refused)) {
      return new TravelException(subject + ", which could not be copied for executors.", failure);
    }
    Class<?> type = refused.type;
    String name =
        type.isHidden()
            ? "lambda from a library"
            : ClassUtils.getShortClassName(Names.asWritten(type.getName()));
    String advice;
    if (SparkObjects.isSession(type)) {
      advice = "A task cannot start Spark work. Do that work first, and use its result here.";
    } else if (SparkObjects.isDistributed(type)) {
      advice =
          "A task cannot read distributed data. Join with it, or collect it first if small. For its schema, make a variable outside the function.";
    } else {
      advice = "It is not Serializable. Create it inside the function, or keep only its data.";
    }
    return new TravelException(
        "%s, which cannot travel to executors because it holds a %s.\n%s"
            .formatted(subject, name, advice),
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
    return read(variable, null);
  }

  private static @Nullable Object read(Field variable, @Nullable Object owner) {
    try {
      return FieldUtils.readField(variable, owner, true);
    } catch (IllegalAccessException e) {
      throw new LinkageError(variable.toString(), e);
    }
  }

  /** A digest of a value's contents; null if it is large or cannot be serialised. */
  public @Nullable String digest(@Nullable Object value) {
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
