import numpy as np
import pandas as pd

ids = np.arange(int(10_000_000 * SCALE))
table = pd.DataFrame({"id": ids, "v": ids / 7})
# %%
result = spark.createDataFrame(table).selectExpr("sum(id)", "sum(v)").first()
# %%
print(*result)
