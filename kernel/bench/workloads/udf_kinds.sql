CACHE TABLE people AS
SELECT id % 2000 AS k, pmod(xxhash64(id), 10000) / 100 AS v, concat('first', id % 9973, ' last', id) AS s,
  sequence(int(id % 40), int(id % 40 + id % 6)) AS ages
FROM range(0, {2000000}, 1, 4);
CACHE TABLE wide AS
SELECT id / 7 AS v, inline(array(struct(
  string(id % 9), id + 1, id + 2, id + 3, id + 4, string(id % 14), id + 6, id + 7, id + 8, id + 9,
  string(id % 19), id + 11, id + 12, id + 13, id + 14, string(id % 24), id + 16, id + 17, id + 18, id + 19,
  string(id % 29), id + 21, id + 22, id + 23, id + 24, string(id % 34), id + 26, id + 27, id + 28, id + 29,
  string(id % 39), id + 31, id + 32, id + 33, id + 34, string(id % 44), id + 36, id + 37, id + 38, id + 39)))
FROM range(0, {1000000}, 1, 4);
