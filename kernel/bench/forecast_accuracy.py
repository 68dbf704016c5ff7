"""Compares the held-out RMSE of the installed Kindling's Prophet-style model with prophet's.

It scores synthetic disks, and each CSV file that it is given, which must have the columns ds and y.
It fails if Kindling is more than 10% worse on a file or on a kind of disk.
"""

import argparse
import json
import logging
import sys
import tempfile
from pathlib import Path

import pandas as pd
from jupyter_client.manager import run_kernel
from prophet import Prophet

LIMIT = 1.1
DISK_TEST_DAYS = 7
FILE_TEST_DAYS = (30, 90, 180, 365)

# Kindling splits each series, and writes every row with its prediction for prophet to fit in turn.
CELL = """
var disks = syntheticDisks(DISKS, 42).selectExpr(
    "'disks: ' || kind as name", "disk_id as series", DISK_TEST_DAYS + " as test_days",
    "cast(day as timestamp_ntz) as ds", "free_gb as y");
var files = spark.read().schema("name string, series int, test_days int, ds timestamp_ntz, y double")
    .option("mode", "FAILFAST").csv(FILES);
var predictions = applyInFrames(disks.union(files).groupBy("name", "series", "test_days"), (key, rows) -> {
  var split = splitByTime(rows, "ds", key.getInt(2));
  var model = fitProphetStyle(split.train(), "ds", "y");
  var test = split.test().assign("kindling", model.predict(split.test()));
  return split.train().assign("kindling", DoubleColumn.create("", split.train().rowCount())).append(test);
}, files.schema().add("kindling", "double"));
toFrame(predictions).writeArrow(Path.of(RESULT));
"""


def kindling_predictions(files: list[Path], disks: int) -> pd.DataFrame:
    with tempfile.TemporaryDirectory() as folder:
        inputs, result = Path(folder, "series.csv"), Path(folder, "result.arrow")
        with inputs.open("w") as out:
            for file in files:
                rows = pd.read_csv(file, parse_dates=["ds"])
                for days in FILE_TEST_DAYS:
                    labelled = rows.assign(name=file.name, series=days, test_days=days)
                    columns = ["name", "series", "test_days", "ds", "y"]
                    labelled[columns].to_csv(out, header=False, index=False)
        values = {
            "DISKS": disks,
            "DISK_TEST_DAYS": DISK_TEST_DAYS,
            "FILES": str(inputs),
            "RESULT": str(result),
        }
        declarations = "".join(f"var {name} = {json.dumps(v)};" for name, v in values.items())
        with run_kernel(kernel_name="kindling") as client:
            if client.execute_interactive(declarations + CELL)["content"]["status"] != "ok":
                sys.exit("Kindling could not make its forecasts.")
        return pd.read_feather(result)


def score(rows: pd.DataFrame) -> pd.Series:
    train, test = rows[rows.kindling.isna()], rows[rows.kindling.notna()]
    model = Prophet(uncertainty_samples=0).fit(train[["ds", "y"]])
    both = test.assign(prophet=model.predict(test[["ds"]]).yhat.to_numpy())
    return both[["kindling", "prophet"]].sub(test.y, axis=0).pow(2).mean().pow(0.5)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, metavar="CSV")
    parser.add_argument("--disks", type=int, default=200)
    parser.add_argument("--each", action="store_true", help="also print each split's RMSE")
    options = parser.parse_args()
    logging.disable(logging.INFO)

    predictions = kindling_predictions(options.files, options.disks)
    scores = predictions.groupby(["name", "series"]).apply(score)
    if options.each:
        print(scores.assign(ratio=scores.kindling / scores.prophet).to_string())
    print(
        "| Series | Splits | Kindling | prophet | Ratio | Worst split |\n|---|---|---|---|---|---|"
    )
    failed = []
    for name, splits in scores.groupby("name"):
        ours, theirs = splits.kindling.mean(), splits.prophet.mean()
        worst = (splits.kindling / splits.prophet).max()
        print(
            f"| {name} | {len(splits)} | {ours:.5g} | {theirs:.5g} | {ours / theirs:.3f} | {worst:.2f} |"
        )
        if not ours <= LIMIT * theirs:
            failed.append(name)
    if failed:
        sys.exit(f"More than {LIMIT - 1:.0%} worse than prophet: {', '.join(failed)}")


if __name__ == "__main__":
    main()
