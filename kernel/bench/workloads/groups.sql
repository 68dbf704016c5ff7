CACHE TABLE readings AS
SELECT id % 10 AS ten, pmod(xxhash64(id), 2000) AS k, concat('site ', pmod(xxhash64(id), 200)) AS site,
  if(id % 10 < 7, 0, id % 1000) AS skewed, pmod(xxhash64(id, 1), 10000) / 100 AS v
FROM range(0, {5000000}, 1, 4);
