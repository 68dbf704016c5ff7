"""Live progress, %%profile and the session's tables."""

import json
import re
import urllib.parse
import urllib.request

import pytest
from harness import eventually, texts

JOIN = """
var facts = spark.range(0, 30000, 1, 3).selectExpr("id % 50 as k", "double(id) as v");
var names = spark.range(50).toDF("k").withColumn("<i>$name$</i>", concat(lit("</td><b>bold"), col("k")));
var more = vectorUdf("double", (DoubleColumn v) -> v.add(1)).named("plus_one");
var twice = udf("double", (Double v) -> 2 * v).named("twice");
toFrame(facts.filter("v < 20000").join(names, "k")
    .groupBy("k", "<i>$name$</i>").agg(sum(twice.apply(more.apply("v")))));
"""


def rest(kernel, path):
    link = urllib.parse.urlparse(kernel.value("%ui").split()[-1])
    application = kernel.value("spark.sparkContext().applicationId()")
    address = f"http://{link.netloc}/api/v1/applications/{application}/{path}?{link.query}"
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address) as answer:
        return json.load(answer)


def as_json(kernel, expression):
    return json.loads(kernel.value(f"new com.google.gson.Gson().toJson({expression})"))


def test_a_slow_cell_shows_progress_that_ends_as_one_line_with_a_link(kernel):
    outcome = kernel.run("sc.parallelize(List.of(1, 2, 3, 4), 4).foreach(x -> Thread.sleep(700));")
    kinds = [kind for kind, _ in outcome.progress]
    assert kinds[0] == "display_data" and set(kinds[1:]) == {"update_display_data"}
    assert len({content["transient"]["display_id"] for _, content in outcome.progress}) == 1
    *live, last = (content["data"] for _, content in outcome.progress)
    assert any(re.search(r"Stage \d+: [0-3] of 4 tasks", data["text/plain"]) for data in live)
    assert re.fullmatch(r"1 job, 1 stage, 4 tasks, [\d.]+ s", last["text/plain"])
    assert ">Spark UI</a>" in last["text/html"]


def test_a_slow_cell_with_no_job_shows_no_progress(kernel):
    assert kernel.run("Thread.sleep(900);").progress == []


def test_the_figures_are_those_of_sparks_rest_api(either):
    assert either.run("%%profile seen\n" + JOIN).reply["status"] == "ok"
    jobs = as_json(either, "seen.jobs()")
    stages = as_json(either, "seen.stages()")
    assert len(jobs) >= 3 and any(job["skippedStages"] for job in jobs)
    for job in jobs:
        theirs = rest(either, f"jobs/{job['id']}")
        assert (
            job["status"],
            job["stages"],
            job["skippedStages"],
            job["totals"]["tasks"],
        ) == tuple(
            theirs[key]
            for key in ("status", "numCompletedStages", "numSkippedStages", "numCompletedTasks")
        )
    names = {
        "tasks": "numCompleteTasks",
        "taskMillis": "executorRunTime",
        "gcMillis": "jvmGcTime",
        "inputRows": "inputRecords",
        "shuffleReadBytes": "shuffleReadBytes",
        "shuffleReadRows": "shuffleReadRecords",
        "shuffleWriteBytes": "shuffleWriteBytes",
        "shuffleWriteRows": "shuffleWriteRecords",
        "spillBytes": "diskBytesSpilled",
        "resultBytes": "resultSize",
    }
    for stage in stages:
        theirs = rest(either, f"stages/{stage['id']}/0")
        assert {name: stage["totals"][name] for name in names} == {
            name: theirs[key] for name, key in names.items()
        }
        assert {(t["partition"], t["executor"]) for t in stage["tasks"]} == {
            (t["partitionId"], t["executorId"]) for t in theirs["tasks"].values()
        }

    ours = as_json(
        either,
        """seen.queries().get(0).plan().all().filter(o -> o.rows().isPresent())
             .map(o -> "%s %,d".formatted(o.name(), o.rows().getAsLong())).toList()""",
    )

    def counted():
        return {
            f"{node['nodeName']} {metric['value']}"
            for node in rest(either, f"sql/{jobs[0]['query']}")["nodes"]
            for metric in node["metrics"]
            if metric["name"] == "number of output rows"
        }

    theirs = eventually(counted, "Spark has added up the query")
    assert {"Range 30,000", "Filter 20,000", "VectorUdf 20,000"} <= theirs <= set(ours)


def test_a_profile_draws_cores_stages_and_operators_and_names_stay_text(cluster):
    outcome = cluster.run("%%profile\n" + JOIN)
    timeline, graph = map(texts, outcome.pictures)
    assert sum(bool(re.fullmatch(r"executor \d+, core 1", text)) for text in set(timeline)) == 2
    assert {"Range", "VectorUdf", "BroadcastHashJoin", "Exchange", "broadcast"} <= set(graph)
    assert re.search(r"VectorUdf .*plus_one.* rows: 20,000 \| time in this operator", outcome.notes)
    assert re.search(r"twice\(.* rows: [\d,]+ \| .*: [\d.]+ m?s", outcome.notes)
    assert "&lt;i&gt;$name$" in outcome.html and "<b>bold" not in outcome.html


def test_the_graph_marks_skipped_stages_and_caches(kernel):
    kernel.value(
        """var sums = sc.parallelize(List.of(1, 2, 3), 2)
             .mapToPair(x -> new scala.Tuple2<>(x % 2, x)).reduceByKey(Integer::sum);
           sums.count()"""
    )
    outcome = kernel.run("%%profile\nsums.cache().count(); sums.count(); sums.unpersist();")
    assert {"skipped", "shuffle", "cache", "reduceByKey"} <= set(texts(outcome.pictures[1]))
    assert "1 (1 skipped)" in outcome.notes


def test_a_cell_that_fails_or_runs_nothing_is_told_so(kernel):
    failed = kernel.run("%%profile\nsc.parallelize(List.of(0), 1).map(x -> 1 / x).count()")
    assert "ArithmeticException" in failed.traceback and "1 (1 failed)" in failed.notes
    assert "ran no Spark job" in kernel.run('%%profile\nspark.range(5).filter("id > 1");').notes
    assert "not a variable's name" in kernel.error("%%profile spark.range(5).count()")


def test_a_task_that_a_failure_kills_is_counted(kernel):
    kernel.error(
        "sc.parallelize(List.of(300, 99_000), 2).foreach(n -> { Thread.sleep(n); n /= 0; });"
    )
    eventually(lambda: "2 (1 failed)" in kernel.value("%jobs 1"), "both tasks are in the history")


def test_a_task_that_is_announced_again_as_resubmitted_counts_once(kernel):
    kernel.value(
        """
        import org.apache.spark.scheduler.SparkListenerTaskEnd;
        var echo = new org.apache.spark.scheduler.SparkListener() {
          public void onTaskEnd(SparkListenerTaskEnd e) {
            if (e.taskMetrics() == null) return;
            sc.sc().listenerBus().post(new SparkListenerTaskEnd(e.stageId(), e.stageAttemptId(), e.taskType(),
                org.apache.spark.Resubmitted$.MODULE$, e.taskInfo(), e.taskExecutorMetrics(), null));
          }
        };
        sc.sc().addSparkListener(echo);""",
        "%%profile echoed\nsc.parallelize(List.of(0, 500), 2).foreach(n -> Thread.sleep(n));",
        "sc.sc().removeSparkListener(echo);",
    )
    assert kernel.value("echoed.jobs().get(0).totals().tasks()") == "2"


def test_the_sessions_tables(cluster):
    done = cluster.run('var kept = cacheNow(spark.range(9).toDF("<b>n"));')
    cell = rf"In\[{done.reply['execution_count']}\]"
    assert re.search(cell + r" +count +succeeded", cluster.value("%jobs"))
    assert "last 1 of" in cluster.value("%jobs 1")
    assert "not a number of jobs" in cluster.error("%jobs all")
    storage = cluster.run("%storage")
    assert re.search(r"Dataset\[<b>n] +MEMORY_AND_DISK .* 100%", storage.result)
    assert "<b>n" not in storage.html
    cluster.value("kept.unpersist();")
    executors = re.findall(r"(?m)^(\w+) +active +(\d)", cluster.value("%executors"))
    assert sorted((name == "driver", cores) for name, cores in executors) == [
        (False, "1"),
        (False, "1"),
        (True, "0"),
    ]


def test_plan_shows_three_plans_and_runs_nothing(kernel):
    before = kernel.value("%jobs 1")
    plans = kernel.value(
        '%plan spark.range(9).filter("id > 1 + 1").groupBy(expr("id % 2")).count();'
    )
    logical, optimised, physical = plans.split("\n\n")
    assert "(1 + 1)" in logical and "Filter (id > 2)" in optimised and "HashAggregate" in physical
    assert kernel.value("%jobs 1") == before
    assert "needs a Dataset" in kernel.error("%plan 1 + 1")


def test_many_tasks_and_jobs_leave_a_small_notebook_and_a_short_history(kernel):
    outcome = kernel.run(
        """%%profile
        sc.parallelize(List.of(1), 3000).count();
        for (int i = 0; i < 200; i++) sc.parallelize(List.of(1), 1).count();"""
    )
    assert "tasks: 3,200" in outcome.notes and "last 15 of 201 jobs" in outcome.notes
    assert len(outcome.html) < 150_000
    assert kernel.value("new History(spark).jobs().size()") == "200"


@pytest.fixture(scope="module")
def advised(kernel):
    kernel.value(
        """
        var many = spark.range(0, 60000, 1, 4).selectExpr("id", "id % 100 as k");
        var folder = Files.createTempDirectory("advice").resolve("ids").toString();
        many.write().parquet(folder);
        var saved = spark.read().parquet(folder);
        var isSmall = udf("boolean", (Long id) -> id < 10);
        var negative = vectorUdf("long", (LongColumn id) -> id.map(x -> -x));
        var numbers = sc.parallelize(List.of(1, 2), 2);
        void windowed(String spillAt) {
          spark.conf().set("spark.sql.windowExec.buffer.spill.threshold", spillAt);
          many.select(sum("id").over(Window.partitionBy(lit(1).plus(col("k").mod(2)))).as("s"))
              .agg(max("s")).first();
          spark.conf().unset("spark.sql.windowExec.buffer.spill.threshold");
        }
        JavaRDD<byte[]> megabytes(int count) {
          return sc.parallelize(List.of(count), 1)
              .flatMap(n -> Stream.generate(() -> new byte[1 << 20]).limit(n).iterator());
        }
        """
    )

    def advice(code):
        outcome = kernel.run(f"%%profile found\n{code}\nuncacheAll();")
        assert outcome.reply["status"] == "ok", outcome.traceback
        found = {each["kind"]: each["evidence"] for each in as_json(kernel, "found.advice()")}
        assert all(evidence in outcome.notes for evidence in found.values())
        return found

    return advice


THRICE = 'many.count(); many.agg(max("k")).first(); toFrame(many.groupBy("k").count());'
SLOWLY = "numbers.map(x -> { Thread.sleep(150); return x; })"


@pytest.mark.parametrize(
    ("kind", "faulty", "evidence", "sound"),
    [
        ("RECOMPUTED", THRICE, "3 actions .* 180,000 rows", "many.cache(); " + THRICE),
        (
            "RECOMPUTED",
            f"var slow = {SLOWLY}; slow.count(); slow.collect();",
            r"2 actions \(count, collect\)",
            f"var slow = {SLOWLY}.cache(); slow.count(); slow.collect();",
        ),
        (
            "RECOMPUTED",
            'saved.count(); saved.agg(max("k")).first();',
            "120,000 rows",
            "spark.range(20000).count(); spark.range(20000).count();",
        ),
        (
            "CACHE_NOT_REUSED",
            'many.cache().groupBy("k").count().collectAsList();',
            r"Dataset\[id, k]",
            "many.cache().count(); many.count();",
        ),
        (
            "CACHE_DID_NOT_FIT",
            "megabytes(450).cache().count();",
            "0 of 1 partition stored",
            "megabytes(2).persist(StorageLevel.DISK_ONLY()).count(); megabytes(2).cache().count();",
        ),
        (
            "SKEW",
            'many.repartition(4, expr("if(k < 90, 0, id)")).javaRDD().count();',
            r"one of 4 tasks read 5\d,\d+ rows against a median of 1,",
            'many.repartition(4, col("id")).javaRDD().count();',
        ),
        (
            "TOO_FEW_TASKS",
            "numbers.coalesce(1).foreach(x -> Thread.sleep(1010));",
            "1 task for 2 cores",
            "numbers.foreach(x -> Thread.sleep(2010));",
        ),
        (
            "TOO_MANY_TASKS",
            "sc.parallelize(List.of(1), 300).count();",
            "300 tasks on 2 cores",
            "sc.parallelize(List.of(1), 8).count();",
        ),
        ("SPILL", 'windowed("9000");', r"wrote [\d.]+ KB to disk", 'windowed("9000000");'),
        (
            "FILTER_NOT_PUSHED",
            'saved.filter(isSmall.apply("id")).count();',
            "read 60,000 rows, .* kept 10",
            'saved.filter("id < 10").select(isSmall.apply("id")).collectAsList();',
        ),
        (
            "FILTER_NOT_PUSHED",
            'saved.filter(negative.apply("id").gt(-10)).count();',
            "read 60,000 rows, .* kept 10",
            'many.filter(isSmall.apply("id")).count();',
        ),
        (
            "LARGE_COLLECT",
            "spark.range(150000).collectAsList();",
            "collectAsList brought 150,000 rows",
            "spark.range(150000).takeAsList(5); spark.range(150000).count();",
        ),
        (
            "LARGE_COLLECT",
            'spark.range(150001).cache().selectExpr("id + 1").collectAsList();',
            "collectAsList brought 150,001 rows",
            'spark.range(150001).cache().filter("id < 9").collectAsList();',
        ),
        ("LARGE_COLLECT", "megabytes(12).collect();", r"1[12]\.\d MB", "megabytes(12).count();"),
    ],
)
def test_advice_is_given_for_a_fault_and_not_without_it(advised, kind, faulty, evidence, sound):
    assert re.search(evidence, advised(faulty)[kind])
    assert kind not in advised(sound)
