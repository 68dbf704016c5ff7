"""Frames from a notebook. The frames module tests every type; this shows that the kernel adds no loss."""


def test_numbers_strings_dates_and_timestamps_survive_every_path(either):
    either.value(
        """var schema = "k int, n long, x double, s string, d date, t timestamp";
        var mixed = toSpark(schema,
            row(1, Long.MIN_VALUE, Double.NaN, "", LocalDate.of(1969, 12, 31), Instant.parse("2019-03-01T08:00:00.000250Z")),
            row(1, null, null, null, null, null),
            row(null, 9007199254740993L, -0.5, "né", LocalDate.of(2262, 4, 12), Instant.EPOCH)).repartition(2);
        String sorted(Dataset<Row> rows) { return rows.toJSON().orderBy("value").collectAsList().toString(); }"""
    )
    expected = either.value("sorted(mixed)")
    assert "9007199254740993" in expected and '"s":""' in expected
    same = """mixed.select(udf("int", (Integer v) -> v).apply("k").as("k"), udf("long", (Long v) -> v).apply("n").as("n"),
        udf("double", (Double v) -> v).apply("x").as("x"), udf("string", (String v) -> v).apply("s").as("s"),
        udf("date", (LocalDate v) -> v).apply("d").as("d"), udf("timestamp", (Instant v) -> v).apply("t").as("t"))"""
    for path in (
        "toSpark(toFrame(mixed))",
        'applyInFrames(mixed.groupBy("k"), g -> g, schema)',
        same,
    ):
        assert either.value(f"sorted({path})") == expected
        assert either.value(f"{path}.exceptAll(mixed).count()") == "0"


def test_collecting_too_much_stops_early_and_the_kernel_lives(either):
    either.value("var small = toFrame(spark.range(3));")
    assert "limit" in either.error("toFrame(spark.range(10_000_000_000L))")
    assert either.value("small.rowCount() + toFrame(spark.range(3)).rowCount()") == "6"
