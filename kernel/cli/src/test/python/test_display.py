"""Datasets, tables and other results."""

import base64

import pytest

ROWS = 'toSpark("n int, s string", row(1, "<b>&$x$"), row(null, "NULL"), row(30, null))'


@pytest.mark.parametrize("code", [ROWS, f"toFrame({ROWS})"])
def test_a_table_has_html_and_a_text_twin(kernel, code):
    data = kernel.run(code).data
    assert data["text/plain"].splitlines() == [
        "   n  s",
        "----  -------",
        "   1  <b>&$x$",
        "NULL  NULL",
        "  30  NULL",
        "3 rows, 2 columns",
    ]
    assert "&lt;b&gt;&amp;" in data["text/html"] and "<b>" not in data["text/html"]
    assert data["text/html"].count("italic") == 2


def test_names_stay_text_and_may_repeat(kernel):
    data = kernel.run('spark.sql("select 1 as `<i>.x`, 2 as `<i>.x`")').data
    assert data["text/html"].count("&lt;i&gt;.x") == 2


def test_only_the_rows_shown_are_computed(kernel):
    kernel.value("var calls = sc.sc().longAccumulator();")
    counted = 'udf("long", (Long x) -> { calls.add(1); return x; }).apply("id")'
    text = kernel.value(f"spark.range(1_000_000_000_000L).select({counted})")
    assert text.endswith("19\nfirst 20 rows, 1 column")
    assert kernel.value("calls.value()") == "20"
    kernel.value(f"spark.range(9).select({counted});")
    assert kernel.value("calls.value()") == "20"


def test_a_large_table_says_its_size(kernel):
    wide = 'spark.range(1234).selectExpr(IntStream.range(0, 60).mapToObj(i -> "id as c" + i).toArray(String[]::new))'
    assert kernel.value(f"toFrame({wide})").endswith(
        "first 20 of 1,234 rows, first 50 of 60 columns"
    )


def test_values_that_tablesaw_would_round_are_shown_exactly(kernel):
    text = kernel.value(
        """toFrame(spark.sql("select timestamp_ntz'2019-03-01 08:00:00.000250' t, array(1, null) a"))"""
    )
    assert "08:00:00.000250" in text and "[1, null]" in text


def test_small_decimals_are_written_out(kernel):
    assert "0.000000000000" in kernel.value('toFrame(spark.sql("select 0::decimal(20, 12) d"))')


def test_other_values(kernel):
    assert kernel.value('List.of("cost $$5")') == "[cost $$5]"
    assert kernel.value("new int[][] {{1}, {2}}") == "[[1], [2]]"
    assert kernel.value('"x".repeat(200_000)').endswith("[Cut at 100,000 of 200,000 characters.]")


def test_images(kernel, tmp_path):
    png = kernel.run("new java.awt.image.BufferedImage(2, 2, 1)").data["image/png"]
    (tmp_path / "dot.PNG").write_bytes(base64.b64decode(png))
    shown = kernel.run(f'display(image("{tmp_path}/dot.PNG"));').of_type("display_data")
    assert base64.b64decode(png).startswith(b"\x89PNG") and shown[0]["data"]["image/png"] == png
