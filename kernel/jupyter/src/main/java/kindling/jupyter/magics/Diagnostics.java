package kindling.jupyter.magics;

import java.util.concurrent.ExecutionException;
import kindling.frames.spark.Caches;
import kindling.jupyter.diagnostics.Overviews;
import kindling.jupyter.diagnostics.PlanView;
import kindling.jupyter.diagnostics.ProfileView;
import kindling.jupyter.errors.UserError;
import kindling.metrics.Activity;
import kindling.metrics.History;
import kindling.metrics.Operator;
import kindling.metrics.Recorder;
import kindling.repl.CompileError;
import kindling.repl.Result;
import kindling.repl.Source;
import org.apache.spark.sql.Dataset;
import org.jspecify.annotations.Nullable;

/** {@code %%profile}, {@code %jobs}, {@code %executors}, {@code %storage} and {@code %plan}. */
final class Diagnostics {
  private static final int JOBS_SHOWN = 30;

  private final Shell shell;

  Diagnostics(Shell shell) {
    this.shell = shell;
  }

  @Nullable Result profile(Source arguments, Source body) throws CompileError, ExecutionException {
    String name = Magic.variable(arguments, "%%profile");
    Activity activity;
    try (Recorder recorder = shell.call(() -> new Recorder(shell.spark()))) {
      try {
        // Showing a Dataset is what runs it.
        shell.show(shell.run(body));
      } catch (ExecutionException failure) {
        // The profile of a job that failed, or that took too long, is the one most wanted.
        activity = recorder.activity();
        if (!activity.jobs().isEmpty()) {
          shell.display(ProfileView.of(activity));
        }
        throw failure;
      }
      activity = recorder.activity();
    }
    shell.display(ProfileView.of(activity));
    if (!name.isEmpty()) {
      shell.repl().define(Activity.class.getName(), name, activity);
    }
    return null;
  }

  Result jobs(Source arguments, Source body) throws ExecutionException {
    String limit = arguments.text().strip();
    if (!limit.matches("|[1-9]\\d{0,8}")) {
      throw new UserError("\"" + limit + "\" is not a number of jobs to show, as in %jobs 100.");
    }
    int shown = limit.isEmpty() ? JOBS_SHOWN : Integer.parseInt(limit);
    return shell.call(() -> new Result(Overviews.jobs(new History(shell.spark()).jobs(), shown)));
  }

  Result executors(Source arguments, Source body) throws ExecutionException {
    return shell.call(
        () -> new Result(Overviews.executors(new History(shell.spark()).executors())));
  }

  Result storage(Source arguments, Source body) throws ExecutionException {
    return shell.call(() -> new Result(Overviews.storage(Caches.list(shell.spark()))));
  }

  Result plan(Source arguments, Source body) throws CompileError, ExecutionException {
    String code = arguments.text().replaceFirst("[;\\s]+$", "");
    Result result = shell.repl().run(arguments.part(0, code.length()));
    if (result == null || !(result.value() instanceof Dataset<?> dataset)) {
      throw new UserError(
          "%plan needs a Dataset, as in %plan df or %plan df.groupBy(\"k\").count(). Leave off any action.");
    }
    return shell.call(() -> new Result(PlanView.of(Operator.plans(dataset))));
  }
}
