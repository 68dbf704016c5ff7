INSERT OVERWRITE DIRECTORY '{DATA}/remote' USING parquet
SELECT id, id % 5000 AS k, pmod(xxhash64(id), 99999) / 100 AS v, concat('c', id % 300) AS s
FROM range(0, {5000000}, 1, 4);
