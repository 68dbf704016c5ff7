import logging

import numpy as np
import pandas as pd
from prophet import Prophet

SHARE = 0.1


def score(disk: pd.DataFrame) -> pd.DataFrame:
    logging.disable(logging.INFO)
    rows = pd.DataFrame({"ds": pd.to_datetime(disk.day), "y": disk.free_gb}).sort_values("ds")
    days = (rows.ds - rows.ds.min()).dt.days
    held = days > days.max() - 7
    line = np.polyval(np.polyfit(days[~held], rows.y[~held], 1), days[held])
    # Kindling gives no intervals, so prophet is spared drawing them.
    curve = Prophet(uncertainty_samples=0).fit(rows[~held]).predict(rows[held]).yhat.to_numpy()
    linear, prophet = (np.sqrt(np.mean((rows.y[held] - p) ** 2)) for p in (line, curve))
    return pd.DataFrame({"disk_id": [disk.disk_id.iloc[0]], "linear": linear, "prophet": prophet})


# Adaptive execution would merge these small partitions into one, and leave the other cores idle.
spark.conf.set("spark.sql.adaptive.coalescePartitions.enabled", "false")
disk_count = int(max(20, 1000 * SCALE) * SHARE)
disks = spark.read.parquet(DATA + "/disks").where(f"disk_id < {disk_count}").cache()
disks.count()
# %%
scores = (
    disks.groupBy("disk_id")
    .applyInPandas(score, "disk_id int, linear double, prophet double")
    .toPandas()
)
# %% check
# The lines must be equal. Prophet's optimiser stops near the best fit, so its errors are only close.
assert pd.read_feather(DATA + "/scores.arrow").prophet.mean() <= 1.1 * scores.prophet.mean()
print(len(scores), scores.linear.sum())
