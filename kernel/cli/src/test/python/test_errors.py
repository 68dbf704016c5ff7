"""What a student reads when a cell fails."""

import pytest


@pytest.fixture(scope="module", autouse=True)
def data(kernel):
    kernel.value(
        'var df = spark.range(3).toDF("a"); var nums = spark.range(3); var f = toFrame(df);'
    )


def test_statements_run_after_a_text_block_that_is_too_long(kernel):
    assert "too long" in kernel.error('String huge = """\n' + "x" * 70_000 + '""";')
    assert "expected: <1> but was: <2>" in kernel.error("assertEquals(1, 2);")


def test_a_compile_error_shows_its_line_with_a_caret(kernel):
    outcome = kernel.run(
        'System.out.print("ran");\nint size() {\n  int q = "a"; return q;\n}\nSystem.out.print("not");'
    )
    assert outcome.stream("stdout") == "ran"
    assert outcome.traceback.splitlines() == [
        "CompileError: incompatible types: String cannot be converted to int",
        f"  In[{outcome.reply['execution_count']}], line 3",
        '      int q = "a"; return q;',
        "              ^",
    ]


def test_a_built_in_that_fails_later_names_the_line_that_made_it(kernel):
    made = kernel.run('int unused = 0;\nvar ratio = col("a").divide(0);').reply["execution_count"]
    report = kernel.error("df.select(ratio)")
    assert f'In[{made}], line 2, in divide\n    var ratio = col("a").divide(0);' in report
    assert "DIVIDE_BY_ZERO" in report and "do_it" not in report


def test_a_frame_error_inside_a_function_is_told_once(kernel):
    report = kernel.error(
        'toFrame(applyInFrames(df.groupBy("a"), g -> g.merge(g, new String[0]), df.schema()))'
    )
    assert report.count("A join needs at least one key") == 1 and "the group a = " in report


@pytest.mark.parametrize(
    "code, hint",
    [
        ("df.toPandas()", "toFrame(df)"),
        ("df.count", "count()"),
        ("df.a", 'col("a")'),
        ('df["a"]', 'df.col("a")'),
        ('df.filter(col("a") > 3)', "gt(3)"),
        ('df.filter(col("a") == 3)', "equalTo(3)"),
        ('df.filter(col("a").gt(1) & col("a").lt(3))', "and(other)"),
        ('df.filter(col("a").equals(1))', "equalTo(1)"),
        ("sc.parallelize(List.of(1)).flatMap(x -> List.of(x, x))", ".iterator()"),
        ("Row[] all = df.collect();", "collectAsList()"),
        ('StringColumn.create("s").toUpperCase()', "upperCase()"),
        ('Udf<Long> one = udf("long", (Long x) -> 1);', "1L is a Long"),
        ('Frame.of("a int", List.of(row(1)))', "toArray(Row[]::new)"),
        ("df.first().getDouble(0)", "getLong for bigint"),
        ('df.filter("a = error")', "single quotes"),
        ("df.select('text')", '"text"'),
        ('df.groupby("a")', "groupBy"),
        ('df.with_column("b", lit(1))', "withColumn"),
        ('df.withColumn("b", 1)', "lit(3)"),
        ("print(1)", "System.out.println"),
        ("df.show(True)", "true, false and null"),
        ("# a comment", "//"),
        ("brandNew = 1", "var brandNew"),
        ("nums.map(x -> x + 1, Encoders.LONG())", "(MapFunction<"),
        ("nums.map(x -> x + 1)", "(MapFunction<"),
        ("df.filter(r -> true)", "(FilterFunction<"),
        ('udf("long", (long x) -> x * x)', "(Long x)"),
        ('udf("string", Integer::toString)', "Write a lambda"),
        ('udf("long", x -> x * x)', "(Long x)"),
        ('int avg(int a) { return a; } df.agg(avg("a"))', "functions.avg"),
        ("for (Row r : f) {}", "for (var r :"),
    ],
)
def test_a_hint_gives_the_form_that_works(kernel, code, hint):
    last = kernel.error(code).splitlines()[-1]
    assert last.startswith("Hint: ") and hint in last


def test_assertions_fail_as_themselves(kernel):
    assert kernel.run('assert 2 < 1 : "no";').reply["ename"] == "AssertionError"
    assert kernel.error("assertEquals(1, 2);").startswith(
        "AssertionFailedError: expected: <1> but was: <2>"
    )


def test_the_root_cause_comes_first(kernel):
    report = kernel.error(
        'throw new IllegalStateException("outer", new java.io.IOException("root"));'
    )
    assert report.splitlines()[:2] == ["IOException: root", "inside IllegalStateException: outer"]


def test_sparks_errors_come_without_plans_or_frames(kernel):
    report = kernel.error('df.select("b")')
    assert "`b`" in report and "Did you mean" in report
    assert "Range" not in report and "org.apache" not in report


def test_a_null_variable_has_its_own_name(kernel):
    assert '"nothing" is null' in kernel.error("String nothing = null; nothing.length()")
