INSERT OVERWRITE DIRECTORY '{DATA}/csv' USING csv
SELECT id, id % 5000 AS k, pmod(xxhash64(id), 99999) / 100 AS v, concat('c', id % 300) AS s
FROM range(0, {2000000}, 1, 4);
INSERT OVERWRITE DIRECTORY '{DATA}/long' USING parquet
SELECT id, id % 5000 AS k, pmod(xxhash64(id), 99999) / 100 AS v, concat('c', id % 300) AS s
FROM range(0, {10000000}, 1, 4);
INSERT OVERWRITE DIRECTORY '{DATA}/short' USING parquet
SELECT id, id % 5000 AS k, pmod(xxhash64(id), 99999) / 100 AS v, concat('c', id % 300) AS s
FROM range(100);
CACHE TABLE facts AS SELECT id, id % 5000 AS k, pmod(xxhash64(id), 99999) / 100 AS v, concat('c', id % 300) AS s
FROM range(0, {5000000}, 1, 4);
CREATE OR REPLACE TEMPORARY VIEW names AS SELECT id AS k, concat('name ', id) AS name FROM range(5000);
