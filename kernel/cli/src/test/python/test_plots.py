"""One-line charts. The tests read the drawn SVG."""

import re

import pytest
from harness import texts

BLUE, ORANGE = "rgb(59,130,214)", "rgb(232,128,42)"


@pytest.fixture(scope="module")
def draw(kernel):
    kernel.value(
        """
        var sales = Frame.of("`a.month` string, income double, costs int, day date",
            row("<b>&\\\\(z^2\\\\)", 40.0, 10, LocalDate.of(2024, 3, 3)),
            row("b\\u0001", 20.0, 30, LocalDate.of(2024, 3, 1)),
            row(null, Double.NaN, 20, LocalDate.of(2024, 3, 9)));
        var large = spark.range(100000)
            .selectExpr("id", "id % 2 as side", "if(id = 51234, 900, id % 10) as v");
        """
    )

    def drawn(code):
        outcome = kernel.run(code)
        caption = outcome.result
        (picture,) = outcome.pictures
        return picture, caption

    return drawn


def bars(picture, colour):
    """The heights of a series' bars from left to right, as shares of its tallest."""
    boxes = [r.attrib for r in picture.findall(".//{*}rect") if r.get("fill") == colour]
    drawn = sorted((float(b["x"]), float(b["height"])) for b in boxes if float(b["x"]) > 1)
    return [round(height / max(h for _, h in drawn), 2) for _, height in drawn]


def test_grouped_bars_keep_their_order_and_names_stay_text(draw):
    picture, caption = draw('plot(sales).bar("a.month", "income", "COSTS").title("<i>R&D</i>")')
    assert bars(picture, BLUE) == [1, 0.5] and bars(picture, ORANGE) == [0.33, 1, 0.67]
    labels = {text.replace("\u200b", "") for text in texts(picture)}
    assert {r"<b>&\(z^2\)", "b\ufffd", "NULL", "<i>R&D</i>", "a.month", "income", "costs"} <= labels
    assert "Left out as null, NaN or infinite: 1 value." in caption


def test_bars_stand_in_the_order_of_the_legend(draw):
    rows = 'Frame.of("k string, s string, v int", row("x", "b", 1), row("x", "a", 2))'
    picture, _ = draw(f'plot({rows}).by("s").bar("k", "v")')
    drawn = [r for r in picture.findall(".//{*}rect") if r.get("fill") in (BLUE, ORANGE)]
    left, right = sorted(
        (r for r in drawn if float(r.get("x")) > 1), key=lambda r: float(r.get("x"))
    )
    assert left.get("fill") == BLUE and float(left.get("height")) > float(right.get("height"))


def test_bars_on_a_logarithmic_axis_stand_up_below_one(draw):
    times = 'Frame.of("k string, s double", row("a", 0.01), row("b", 1.0))'
    picture, _ = draw(f'plot({times}).bar("k", "s").logY()')
    assert bars(picture, BLUE) == [0.33, 1] and {"0.001", "0.01", "1"} <= set(texts(picture))


def test_bars_sum_and_count_and_say_what_they_cut(draw):
    picture, caption = draw(
        'plot(spark.range(6).selectExpr("9 + int(id < 4) k", "2 v")).bar("k", "v")'
    )
    assert bars(picture, BLUE) == [0.5, 1] and "are summed" in caption
    picture, caption = draw('plot(large).bar("id")')
    assert len(bars(picture, BLUE)) == 40 and "over 40 values" in caption


def test_a_histogram_counts_every_value(draw):
    values = 'spark.range(4000).selectExpr("double(array(0, 0.1, 0.9, 2)[int(id % 4)]) v")'
    picture, caption = draw(f'plot({values}).hist("v", 2)')
    assert bars(picture, BLUE) == [1, 0.33] and "4,000 values in 2 bins" in caption
    picture, _ = draw('plot(large.filter("v < 10")).hist("v")')
    assert bars(picture, BLUE) == [1] * 10
    days = """spark.range(44).selectExpr("date'2020-01-01' + int(id) d")"""
    assert bars(draw(f'plot({days}).hist("d")')[0], BLUE) == [1] * 22


def test_a_long_line_keeps_its_one_spike_and_says_how_it_was_reduced(draw):
    picture, caption = draw('plot(large).by("side").line("id", "v").yLabel("volts")')
    assert {"800", "volts", "side", "0", "1"} <= set(texts(picture))
    assert "100,000 points, drawn as the lowest and highest" in caption


def test_a_line_runs_in_the_order_of_its_dates(draw):
    picture, _ = draw('plot(sales).line("day", "costs")')
    (path,) = (p.get("d") for p in picture.findall(".//{*}path") if p.get("stroke") == BLUE)
    xs, ys = zip(*dict.fromkeys(re.findall(r"([\d.]+) ([\d.]+)", path)))
    (first, second, third), (high, low, middle) = map(float, xs), map(float, ys)
    assert round((third - first) / (second - first)) == 4 and high < middle < low
    assert any("Mar" in text for text in texts(picture))


def test_a_large_scatter_is_a_sample_and_says_so(draw):
    picture, caption = draw('plot(toFrame(large)).scatter("id", "v")')
    assert len(picture.findall(".//{*}circle")) == 2000
    assert "sample of 2,000 of 100,000 points" in caption


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ('plot(sales).hist("incom")', 'Did you mean "income"'),
        ('plot(sales).line("day", "a.month")', 'needs numbers in "a.month", which is string'),
        ('plot(large.limit(0)).hist("v")', "no rows to plot"),
        ('plot(large).by("id").scatter("id", "v")', "over 12 series"),
        ('plot(large).line("id", "v").logY()', "values above zero"),
        ('plot(large).hist("v", 0)', "1 to 500 bins"),
    ],
)
def test_a_chart_that_cannot_be_drawn_says_why(kernel, draw, code, message):
    assert message in kernel.error(code)
