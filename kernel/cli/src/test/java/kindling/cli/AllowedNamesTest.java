package kindling.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import kindling.checks.Checks;
import kindling.forecast.Forecasts;
import kindling.frames.Frames;
import kindling.grader.marking.AllowList;
import kindling.jupyter.Notebook;
import kindling.metrics.Activity;
import kindling.samples.Samples;
import org.junit.jupiter.api.Test;

/** The grader must not hold work for using Kindling as its manual says. */
class AllowedNamesTest {
  @Test
  void everyCallThatCanBeChainedFromTheImportedNamesIsAllowed() throws IOException {
    AllowList list = AllowList.of(List.of());
    List<Class<?>> types =
        new ArrayList<>(
            List.of(
                Frames.class,
                Checks.class,
                Forecasts.class,
                Samples.class,
                Notebook.class,
                Activity.class));
    List<String> held = new ArrayList<>();
    for (int i = 0; i < types.size(); i++) {
      for (Method method : types.get(i).getMethods()) {
        String name = types.get(i).getName() + "#" + method.getName();
        if (method.getDeclaringClass() != Object.class && !list.allows(name)) {
          held.add(name);
        }
        Class<?> result = method.getReturnType();
        if (result.getName().startsWith("kindling.") && !types.contains(result)) {
          types.add(result);
        }
      }
    }
    assertThat(types).map(Class::getSimpleName).contains("FrameJoiner", "Chart");
    assertThat(held).isEmpty();
  }
}
