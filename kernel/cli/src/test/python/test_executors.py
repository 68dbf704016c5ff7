"""A function gives the same answer locally and on executors. Every test runs on both."""

import pytest

NUMBERS = "sc.parallelize(List.of(0, 1, 2, 3), 2)"
TYPED = "spark.range(0, 4, 1, 2).map({}, Encoders.LONG()).collectAsList()"

# Each declares what it needs, and ends in an expression that adds k to 0, 1, 2 and 3.
FORMS = {
    "lambda": f"{NUMBERS}.map(x -> x + k).collect()",
    "typed lambda": TYPED.format("(MapFunction<Long, Long>) x -> x + k"),
    "methods that call methods": f"""
        int inner() {{ return k; }}
        int outer(int x) {{ return x + inner(); }}
        {NUMBERS}.map(x -> outer(x)).collect()""",
    "static method reference": f"""
        class Sums {{ static int plusK(int x) {{ return x + k; }} }}
        {NUMBERS}.map(Sums::plusK).collect()""",
    "bound method reference": f"""
        class Adder {{ int by; int add(int x) {{ return x + by; }} }}
        var adder = new Adder(); adder.by = k;
        {NUMBERS}.map(adder::add).collect()""",
    "anonymous class": TYPED.format(
        "new MapFunction<Long, Long>() { public Long call(Long x) { return x + k; } }"
    ),
    "anonymous class in a var": """
        var anon = new MapFunction<Long, Long>() { public Long call(Long x) { return x + k; } };
        """
    + TYPED.format("anon"),
    "named class": """
        class Named implements MapFunction<Long, Long> {
          long extra;
          public Long call(Long x) { return x + k + extra; }
        }"""
    + TYPED.format("new Named()"),
    "record as a function": """
        record Shift(long by) implements MapFunction<Long, Long> {
          public Long call(Long x) { return x + k + by; }
        }"""
    + TYPED.format("new Shift(0)"),
    "static field": f"""
        class Config {{ static int offset; static final List<Integer> ALL = new ArrayList<>(); }}
        Config.offset = k - 1; Config.ALL.add(1);
        {NUMBERS}.map(x -> x + Config.offset + Config.ALL.size()).collect()""",
    "collection": f"""
        var lookup = new HashMap<String, List<Integer>>(Map.of("k", List.of(k)));
        {NUMBERS}.map(x -> x + lookup.get("k").get(0)).collect()""",
    "table": f"""
        var table = Table.create(IntColumn.create("k", new int[] {{k}}));
        var frame = toFrame(spark.range(1));
        {NUMBERS}.map(x -> x + table.intColumn("k").get(0) * frame.rowCount()).collect()""",
    "plain lambda in a variable": f"""
        IntUnaryOperator plain = x -> x + k;
        {NUMBERS}.map(x -> plain.applyAsInt(x)).collect()""",
    "broadcast": f"""
        var shared = sc.broadcast(List.of(k));
        {NUMBERS}.map(x -> x + shared.value().get(0)).collect()""",
    "broadcast table": f"""
        var sharedTable = sc.broadcast(Table.create(IntColumn.create("k", new int[] {{k}})));
        {NUMBERS}.map(x -> x + sharedTable.value().intColumn("k").get(0)).collect()""",
    "table in an object's field": """
        class Looks implements MapFunction<Long, Long> {
          Table table;
          void load() { table = toFrame(spark.range(k)); }
          public Long call(Long x) { return x + table.rowCount(); }
        }
        var looks = new Looks(); looks.load();"""
    + TYPED.format("looks"),
    "static field of an enum": f"""
        enum Unit {{ ONE; static final List<Integer> SEEN = new ArrayList<>(); }}
        Unit.SEEN.add(0, k);
        {NUMBERS}.map(x -> x + Unit.SEEN.get(0)).collect()""",
    "lazy iterator": f"""
        {NUMBERS}.mapPartitions(in -> new Iterator<Integer>() {{
          public boolean hasNext() {{ return in.hasNext(); }}
          public Integer next() {{ return in.next() + k; }}
        }}).collect()""",
    "lazy and parallel streams": f"""
        {NUMBERS}.flatMap(x -> Stream.of(x)
            .map(y -> y + IntStream.range(0, 64).parallel().map(i -> k).sum() / 64)
            .iterator()).collect()""",
    "subtypes as data": """
        interface Shape { int size(); }
        record Dot(int x) implements Shape { public int size() { return x + k; } }
        List<Shape> shapes = List.of(new Dot(0), new Dot(1), new Dot(2), new Dot(3));
        sc.parallelize(shapes, 2).map(s -> s.size()).collect()""",
    "enum switch": f"""
        enum Sign {{ PLUS, MINUS }}
        var sign = Sign.PLUS;
        {NUMBERS}.map(x -> switch (sign) {{ case PLUS -> x + k; case MINUS -> 0; }}).collect()""",
    "Spark's udf": """
        spark.udf().register("own", (org.apache.spark.sql.api.java.UDF1<Long, Long>) x -> x + k, DataTypes.LongType);
        spark.sql("select own(id) from range(0, 4, 1, 2)").as(Encoders.LONG()).collectAsList()""",
    "udf": """
        spark.range(0, 4, 1, 2).select(udf("long", (Long x) -> x + k).apply("id"))
            .as(Encoders.LONG()).collectAsList()""",
    "udf folded on the driver": """
        spark.createDataset(List.of(0L, 1L, 2L, 3L), Encoders.LONG())
            .select(udf("long", (Long x) -> x + k).apply("value")).as(Encoders.LONG()).collectAsList()""",
    "applyInFrames": """
        applyInFrames(spark.range(4).groupBy("id"), g -> g.assign("id", g.longColumn("id").add(k)), "id long")
            .orderBy("id").as(Encoders.LONG()).collectAsList()""",
}


@pytest.mark.parametrize("form", FORMS)
def test_a_function_sees_the_variable_and_then_its_new_value(either, form):
    assert either.value("int k = 5;", FORMS[form]) == "[5, 6, 7, 8]"
    assert either.value("k = 100;", FORMS[form]) == "[100, 101, 102, 103]"


def test_redefined_code_reaches_executors(either):
    use = f"{NUMBERS}.map(x -> scaler.scale(x)).collect()"
    either.value(
        "int factor() { return 2; }",
        "class Scaler { int base; int scale(int x) { return base + x * factor(); } }",
        "var scaler = new Scaler(); scaler.base = 10;",
    )
    assert either.value(use) == "[10, 12, 14, 16]"
    assert either.value("int factor() { return 3; }", use) == "[10, 13, 16, 19]"
    same_shape = "class Scaler { int base; int scale(int x) { return base - x * factor(); } }"
    assert either.value(same_shape, use) == "[10, 7, 4, 1]"


def test_no_result_mixes_old_and_new(either):
    either.value(
        "int base = 5; long bump(long x) { return x + base; }",
        'var bumped = udf("long", (Long x) -> bump(x));',
        'var partly = spark.range(0, 4, 1, 4).select(bumped.apply("id")).as(Encoders.LONG()).cache();',
        "partly.first()",
    )
    assert "bumped still holds the old base" in either.run("base = 100;").notes
    assert "bumped still holds the old bump" in either.run("long bump(long x) { return -x; }").notes
    assert either.value("partly.collectAsList()") == "[5, 6, 7, 8]"
    both = 'spark.range(1, 2).select(bumped.apply("id"), udf("long", (Long x) -> bump(x)).apply("id")).first()'
    assert either.value(both) == "[6,-1]"
    either.value("partly.unpersist(); bumped = null;")


def test_the_note_names_every_udf_that_holds_an_old_value(kernel):
    kernel.value(
        'int rate = 1; var taxed = udf("long", (Long x) -> x * rate); var renamed = taxed.named("t");',
        'taxed.register("taxed"); long total = spark.range(2).select(taxed.apply("id")).count();',
    )
    assert kernel.run("rate = 2;").notes.startswith(
        "taxed, renamed, SQL's taxed still hold the old rate."
    )
    assert kernel.run("rate = 3;").notes == ""


def test_functions_in_one_task_keep_their_own_values(either):
    assert (
        either.value(
            "int step = 1;",
            f"var first = {NUMBERS}.flatMap(x -> Stream.of(x).map(y -> y + step).iterator());",
            "step = 10;",
            "first.mapPartitions(in -> { int sum = 0; while (in.hasNext()) sum += in.next() * step; return List.of(sum).iterator(); }).collect()",
        )
        == "[30, 70]"
    )


def test_a_function_changes_only_its_copy(either):
    either.value(
        "var seen = new ArrayList<Long>();",
        'var records = udf("boolean", (Long x) -> seen.add(x));',
        'spark.range(4).select(records.apply("id")).collect();',
        'spark.createDataset(List.of(1L), Encoders.LONG()).select(records.apply("value")).collect();',
        "records.call(1L);",
    )
    assert either.value("seen") == "[]"


def test_a_function_object_is_copied_when_spark_is_given_it(either):
    either.value(
        """class Offset implements MapFunction<Long, Long>, org.apache.spark.sql.api.java.UDF1<Long, Long> {
             List<Long> by = new ArrayList<>(List.of(5L));
             int calls;
             public Long call(Long x) { calls++; return x + by.get(0); }
           }
           var offset = new Offset();
           var half = spark.range(0, 4, 1, 4).map(offset, Encoders.LONG()).cache();
           half.first();
           offset.by.set(0, 100L);"""
    )
    assert either.value("half.collectAsList()") == "[5, 6, 7, 8]"
    on_driver = 'spark.createDataset(List.of(1L), Encoders.LONG()).select(functions.udf(offset, DataTypes.LongType).apply(col("value"))).first()'
    assert either.value(on_driver) == "[101]"
    assert either.value("half.unpersist(); offset.calls") == "0"


def test_a_function_cannot_change_what_was_broadcast(either):
    either.value("var sent = new ArrayList<Integer>(); var cast = sc.broadcast(sent);")
    assert (
        either.value(f"{NUMBERS}.foreach(x -> cast.value().add(x)); cast.destroy(); sent") == "[]"
    )


def test_a_changed_enum_constant_is_refused(either):
    either.value("enum Dial { ONE; int level = 1; }")
    assert either.value(f"{NUMBERS}.map(x -> Dial.ONE.level).first()") == "1"
    assert "assigns to Dial.level" in either.error(f"{NUMBERS}.map(x -> Dial.ONE.level++).first()")
    either.value("Dial.ONE.level = 9;")
    assert "constants have been changed" in either.error(
        f"{NUMBERS}.map(x -> Dial.ONE.level).first()"
    )


def test_an_accumulator_class_from_a_cell(either):
    either.value(
        """int shift = 10;
        class Distinct extends org.apache.spark.util.AccumulatorV2<Integer, Set<Integer>> {
          Set<Integer> all = new TreeSet<>();
          public boolean isZero() { return all.isEmpty(); }
          public Distinct copy() { var copy = new Distinct(); copy.all.addAll(all); return copy; }
          public void reset() { all.clear(); }
          public void add(Integer x) { all.add(x + shift); }
          public void merge(org.apache.spark.util.AccumulatorV2<Integer, Set<Integer>> other) { all.addAll(other.value()); }
          public Set<Integer> value() { return all; }
        }
        var distinct = new Distinct(); sc.sc().register(distinct);"""
    )
    assert (
        either.value(f"{NUMBERS}.foreach(x -> distinct.add(x)); distinct.value()")
        == "[10, 11, 12, 13]"
    )


def test_accumulators_add_up(either):
    either.value(
        "var total = sc.sc().longAccumulator(); void tally(long x) { total.add(x); }",
        f"{NUMBERS}.map(x -> {{ total.add(100); return x; }}).foreach(x -> tally(x));",
        'spark.createDataset(List.of(1000L), Encoders.LONG()).select(udf("long", (Long x) -> { tally(x); return x; }).apply("value")).collect();',
    )
    assert either.value("total.value()") == "1406"


def test_aggregators_partitioners_and_comparators(either):
    either.value(
        "int mod = 2;",
        """class Weighted extends Aggregator<Long, Long, Long> {
             public Long zero() { return 0L; }
             public Long reduce(Long sum, Long x) { return sum + x * mod; }
             public Long merge(Long a, Long b) { return a + b; }
             public Long finish(Long sum) { return sum + mod; }
             public Encoder<Long> bufferEncoder() { return Encoders.LONG(); }
             public Encoder<Long> outputEncoder() { return Encoders.LONG(); }
           }
           class ByMod extends org.apache.spark.Partitioner {
             public int numPartitions() { return mod; }
             public int getPartition(Object key) { return (Integer) key % mod; }
           }""",
    )
    assert either.value("spark.range(4).select(new Weighted().toColumn()).first()") == "14"
    pairs = f"{NUMBERS}.keyBy(x -> x).partitionBy(new ByMod()).keys().glom().map(p -> new TreeSet<>(p)).collect()"
    assert either.value(pairs) == "[[0, 2], [1, 3]]"
    by_mod = (
        "(Comparator<Integer> & java.io.Serializable) (a, b) -> a % mod * 9 + a - b % mod * 9 - b"
    )
    assert either.value(f"{NUMBERS}.top(2, {by_mod})") == "[3, 1]"
    assert either.value(f"{NUMBERS}.top(2, Comparator.comparing(x -> -x))") == "[0, 1]"


@pytest.mark.parametrize(
    "setup, body, message",
    [
        ("var lock = new Object();", "lock.hashCode()", "uses lock, which cannot travel"),
        ("class Toiler extends Thread {} var t = new Toiler();", "t.getId()", "holds a Toiler."),
        ("var ds = spark.range(1);", "ds.count()", "uses ds, which cannot travel"),
        ("", "spark.range(1).count()", "uses spark, which cannot travel"),
        ("int hits; void hit() { hits++; }", "{ hit(); return x; }", "assigns to hits"),
        ("long hits;", "hits += x", "use an accumulator"),
    ],
)
def test_what_cannot_work_on_executors_is_the_same_error(either, setup, body, message):
    either.value(setup)
    assert message in either.error(f"{NUMBERS}.map(x -> {body}).collect()")


def test_code_that_spark_calls_by_itself_never_reads_an_empty_variable(either):
    either.value(
        "int order = -1;",
        "record Key(int n) implements Comparable<Key> { public int compareTo(Key o) { return order * (n - o.n); } }",
    )
    assert "reads order" in either.error(f"{NUMBERS}.map(x -> new Key(x)).top(1)")


def test_only_what_is_reached_travels(either):
    either.value("var unsent = new Thread(); var huge = new byte[50_000_000]; int small = 1;")
    size = """
        var bytes = new java.io.ByteArrayOutputStream();
        new java.io.ObjectOutputStream(bytes).writeObject((MapFunction<Long, Long>) x -> x + small);
        bytes.size()"""
    assert int(either.value(size)) < 5000
    assert either.value(f"huge = null; {NUMBERS}.map(x -> x + small).collect()") == "[1, 2, 3, 4]"


def test_records_are_rows(either):
    either.value(
        "record Tag(String name) {} record Trip(long id, Double fare, LocalDate day, List<Tag> tags) {}",
        'var trips = spark.createDataset(List.of(new Trip(1, null, LocalDate.of(2019, 3, 1), List.of(new Tag("a")))), Encoders.bean(Trip.class));',
    )
    assert (
        either.value("trips.schema().simpleString()")
        == "struct<id:bigint,fare:double,day:date,tags:array<struct<name:string>>>"
    )
    doubled = "trips.repartition(2).map((MapFunction<Trip, Trip>) t -> new Trip(t.id() * 2, 1.5, t.day(), t.tags()), Encoders.bean(Trip.class)).first()"
    assert either.value(doubled) == "Trip[id=2, fare=1.5, day=2019-03-01, tags=[Tag[name=a]]]"
    assert either.value('spark.createDataFrame(List.of(new Tag("b")), Tag.class).first()') == "[b]"
    assert (
        either.value(
            'spark.createDataFrame(sc.parallelize(List.of(new Tag("c"))), Tag.class).first()'
        )
        == "[c]"
    )


def test_beans_are_rows_and_follow_a_redefinition(either):
    bean = "class Bean {{ private long n; public long getN() {{ return n * {}; }} public void setN(long v) {{ n = v; }} }}"
    use = "spark.range(1, 2).map((MapFunction<Long, Bean>) x -> { var b = new Bean(); b.setN(x); return b; }, Encoders.bean(Bean.class)).toDF().first()"
    assert either.value(bean.format(2), use) == "[2]"
    assert either.value(bean.format(3), use) == "[3]"
    either.value("class Bare { int n; }")
    assert "Bare has no public getters" in either.error("Encoders.bean(Bare.class)")


def test_an_exception_in_a_task_names_its_class_cell_and_line(either):
    count = either.run("int parse(String s) {\n  return Integer.parseInt(s);\n}").reply[
        "execution_count"
    ]
    outcome = either.run('sc.parallelize(List.of("x"))\n  .map(s -> parse(s))\n  .collect()')
    assert outcome.reply["ename"] == "NumberFormatException"
    assert outcome.traceback.splitlines() == [
        'NumberFormatException: For input string: "x"',
        f"  In[{count}], line 2, in parse",
        "    return Integer.parseInt(s);",
        f"  In[{count + 1}], line 2",
        "    .map(s -> parse(s))",
        f"  In[{count + 1}], line 3",
        "    .collect()",
    ]


def test_the_cluster_really_has_other_jvms(cluster):
    pids = f"{NUMBERS}.map(x -> ProcessHandle.current().pid()).collect().contains(ProcessHandle.current().pid())"
    assert cluster.value(pids) == "false"
