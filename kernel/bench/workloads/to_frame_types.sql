INSERT OVERWRITE DIRECTORY '{DATA}/wide' USING parquet
SELECT inline(array(struct(
  id / 1, id + 1, id / 3, id + 3, id / 5, id + 5, id / 7, id + 7, id / 9, id + 9,
  id / 11, id + 11, id / 13, id + 13, id / 15, id + 15, id / 17, id + 17, id / 19, id + 19,
  id / 21, id + 21, id / 23, id + 23, id / 25, id + 25, id / 27, id + 27, id / 29, id + 29,
  id / 31, id + 31, id / 33, id + 33, id / 35, id + 35, id / 37, id + 37, id / 39, id + 39,
  id / 41, id + 41, id / 43, id + 43, id / 45, id + 45, id / 47, id + 47, id / 49, id + 49,
  id / 51, id + 51, id / 53, id + 53, id / 55, id + 55, id / 57, id + 57, id / 59, id + 59,
  id / 61, id + 61, id / 63, id + 63, id / 65, id + 65, id / 67, id + 67, id / 69, id + 69,
  id / 71, id + 71, id / 73, id + 73, id / 75, id + 75, id / 77, id + 77, id / 79, id + 79,
  id / 81, id + 81, id / 83, id + 83, id / 85, id + 85, id / 87, id + 87, id / 89, id + 89,
  id / 91, id + 91, id / 93, id + 93, id / 95, id + 95, id / 97, id + 97, id / 99, id + 99,
  id / 101, id + 101, id / 103, id + 103, id / 105, id + 105, id / 107, id + 107, id / 109, id + 109,
  id / 111, id + 111, id / 113, id + 113, id / 115, id + 115, id / 117, id + 117, id / 119, id + 119,
  id / 121, id + 121, id / 123, id + 123, id / 125, id + 125, id / 127, id + 127, id / 129, id + 129,
  id / 131, id + 131, id / 133, id + 133, id / 135, id + 135, id / 137, id + 137, id / 139, id + 139,
  id / 141, id + 141, id / 143, id + 143, id / 145, id + 145, id / 147, id + 147, id / 149, id + 149,
  id / 151, id + 151, id / 153, id + 153, id / 155, id + 155, id / 157, id + 157, id / 159, id + 159,
  id / 161, id + 161, id / 163, id + 163, id / 165, id + 165, id / 167, id + 167, id / 169, id + 169,
  id / 171, id + 171, id / 173, id + 173, id / 175, id + 175, id / 177, id + 177, id / 179, id + 179,
  id / 181, id + 181, id / 183, id + 183, id / 185, id + 185, id / 187, id + 187, id / 189, id + 189,
  id / 191, id + 191, id / 193, id + 193, id / 195, id + 195, id / 197, id + 197, id / 199, id + 199)))
FROM range(0, {200000}, 1, 4);
INSERT OVERWRITE DIRECTORY '{DATA}/nulls' USING parquet
SELECT if(id % 3 = 0, null, id) AS a, if(id % 2 = 0, null, id / 3) AS b, if(id % 5 > 0, null, 'x') AS c
FROM range(0, {5000000}, 1, 4);
INSERT OVERWRITE DIRECTORY '{DATA}/few' USING parquet
SELECT concat('city ', pmod(xxhash64(id), 50)) AS a, concat('kind ', id % 4) AS b
FROM range(0, {5000000}, 1, 4);
INSERT OVERWRITE DIRECTORY '{DATA}/many' USING parquet
SELECT concat('user-', xxhash64(id)) AS a
FROM range(0, {5000000}, 1, 4);
INSERT OVERWRITE DIRECTORY '{DATA}/times' USING parquet
SELECT timestamp_seconds(1600000000 + id * 7) AS a, timestamp_seconds(pmod(xxhash64(id), 1700000000)) AS b
FROM range(0, {5000000}, 1, 4);
INSERT OVERWRITE DIRECTORY '{DATA}/decimals' USING parquet
SELECT CAST(pmod(xxhash64(id), 9999999) / 100 AS DECIMAL(12, 2)) AS a
FROM range(0, {2000000}, 1, 4);
INSERT OVERWRITE DIRECTORY '{DATA}/arrays' USING parquet
SELECT sequence(int(id % 90), int(id % 90 + id % 7)) AS a
FROM range(0, {2000000}, 1, 4);
