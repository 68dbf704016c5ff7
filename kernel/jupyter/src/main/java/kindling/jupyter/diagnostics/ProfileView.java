package kindling.jupyter.diagnostics;

import static java.util.Comparator.comparingLong;
import static kindling.frames.vector.Words.bytes;
import static kindling.frames.vector.Words.millis;
import static kindling.frames.vector.Words.number;

import io.github.spencerpark.jupyter.kernel.display.DisplayData;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import kindling.jupyter.display.Grid;
import kindling.jupyter.display.Templates;
import kindling.jupyter.display.Values;
import kindling.metrics.Activity;
import kindling.metrics.Advice;
import kindling.metrics.Job;
import kindling.metrics.Query;
import kindling.metrics.Totals;

/** What {@code %%profile} shows. */
public final class ProfileView {
  private static final int MOST_JOBS = 15;
  private static final int MOST_PLANS = 3;

  private record Figure(String name, String value) {}

  private record Section(String title, String html) {}

  private ProfileView() {}

  /** Totals, advice, jobs, timeline, stage graph and plans. */
  public static DisplayData of(Activity activity) {
    if (activity.jobs().isEmpty()) {
      return Values.note(
          "The cell ran no Spark job, so there is nothing to profile. Only an action starts one: count(), toFrame(df), or showing a Dataset.");
    }
    List<Figure> figures = figures(activity);
    List<Advice> advice = activity.advice();
    Grid jobs = Overviews.jobs(activity.jobs(), MOST_JOBS);
    Set<Long> withJobs = activity.jobs().stream().map(Job::query).collect(Collectors.toSet());
    List<Query> queries =
        activity.queries().stream().filter(q -> withJobs.contains(q.id())).toList();
    List<PlanView> plans = plans(queries);
    List<String> notes = new ArrayList<>();
    if (queries.size() > plans.size()) {
      notes.add(
          "These are the %d slowest of %s plans.".formatted(plans.size(), number(queries.size())));
    }
    if (!activity.complete()) {
      notes.add("The cell ran more than a profile keeps, so its last work is missing here.");
    }
    List<Section> sections =
        List.of(
            new Section("Jobs", jobs.html()),
            new Section("Timeline", new Timeline(activity).draw().html()),
            new Section("Stages", new StageGraph(activity).draw().html()));
    String html =
        Templates.render(
            "diagnostics/profile.html",
            Map.of(
                "figures",
                figures,
                "advice",
                advice,
                "sections",
                sections,
                "plans",
                plans.stream().map(plan -> plan.html(plan == plans.get(0))).toList(),
                "hasPlans",
                !plans.isEmpty(),
                "notes",
                notes));

    List<String> text = new ArrayList<>();
    text.add(figures.stream().map(f -> f.name + ": " + f.value).collect(Collectors.joining(", ")));
    advice.forEach(a -> text.add(a.kind().title() + ". " + a.evidence() + " " + a.fix()));
    text.add(jobs.text());
    plans.forEach(plan -> text.add(plan.text()));
    text.addAll(notes);
    return Values.both(String.join("\n\n", text), html);
  }

  private static List<Figure> figures(Activity activity) {
    Totals totals = activity.totals();
    return List.of(
        new Figure("elapsed", millis(activity.millis())),
        new Figure("jobs", number(activity.jobs().size())),
        new Figure("stages", number(activity.stages().size())),
        new Figure("tasks", number(totals.tasks())),
        new Figure("task time", millis(totals.taskMillis())),
        new Figure("GC time", millis(totals.gcMillis())),
        new Figure("shuffle write", bytes(totals.shuffleWriteBytes())),
        new Figure("shuffle read", bytes(totals.shuffleReadBytes())),
        new Figure("spill", bytes(totals.spillBytes())));
  }

  private static List<PlanView> plans(List<Query> queries) {
    return queries.stream()
        .sorted(comparingLong(Query::millis).reversed())
        .limit(MOST_PLANS)
        .map(
            query ->
                new PlanView(
                    "SQL plan of %s, %s".formatted(query.action(), millis(query.millis())),
                    query.plan(),
                    true))
        .toList();
  }
}
