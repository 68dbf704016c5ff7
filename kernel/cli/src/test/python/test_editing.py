"""Tab and Shift+Tab."""

import pytest


@pytest.fixture(scope="module", autouse=True)
def data(kernel):
    kernel.value(
        """var fares = spark.sql("select 1 fare_amount, 2 fare_class");
        var zones = toFrame(spark.sql("select 1 fare_zone"));
        fares.createOrReplaceTempView("fares_view");"""
    )


@pytest.mark.parametrize(
    "code, matches",
    [
        ("fares.groupB|", ["groupBy(", "groupByKey("]),
        ('var inCell = "a";\ninCell.isBl|', ["isBlank()"]),
        ("applyInF|", ["applyInFrames("]),
        ("%time fares.printSch|", ["printSchema("]),
        ("import java.util.concurrent.atomic.LongAd|", ["LongAdder"]),
        ("%ma|", ["%maven"]),
        ("%%ti|", ["%%time", "%%timeit"]),
        ('fares.select(col("fare_|"))', ["fare_amount", "fare_class"]),
        ('zones.intColumn("fa|', ["fare_zone"]),
        ('col("fare_|', ["fare_amount", "fare_class", "fare_zone"]),
        ("%%sql\nselect * from fares_|", ["fares_view"]),
        ("%%sql\nselect FARE_A| from fares_view", ["fare_amount"]),
        ('spark.table("fares_|', ["fares_view"]),
    ],
)
def test_tab(kernel, code, matches):
    assert kernel.complete(code)["matches"] == matches


@pytest.mark.parametrize(
    "code, text",
    [
        ("fares.groupBy(|", "groupBy("),
        ("fares.lim|it(3)", "limit(int"),
        ('"a".substring(Math.abs(1), |', "substring(int"),
        ("fares|", "Dataset"),
        ("displ|ay", "display(df)"),
        ("toFrame(|", "toFrame(df)"),
        ("%tim|eit", "warm-up"),
    ],
)
def test_shift_tab(kernel, code, text):
    assert text in kernel.inspect(code)
