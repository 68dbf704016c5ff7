"""The course's synthetic data."""

DIGEST = """
    Stream.of(syntheticLogs(2000, %d), syntheticTrips(2000, %d))
        .map(data -> data.selectExpr("sum(hash(*))").first().getLong(0)).toList()"""


def digest(kernel, seed):
    return kernel.value(DIGEST % (seed, seed))


def test_the_seed_alone_decides_the_rows(kernel, cluster):
    settings = {
        "spark.sql.leafNodeDefaultParallelism": "5",
        "spark.sql.session.timeZone": "America/Sao_Paulo",
    }
    try:
        cluster.value(*(f'spark.conf().set("{key}", "{to}");' for key, to in settings.items()))
        assert digest(cluster, 7) == digest(kernel, 7) != digest(kernel, 8)
    finally:
        cluster.value(*(f'spark.conf().unset("{key}");' for key in settings))


def test_trips_have_the_taxi_columns_and_add_up(kernel):
    columns = kernel.value('String.join(" ", syntheticTrips(0, 7).columns())')
    assert columns == (
        "VendorID tpep_pickup_datetime tpep_dropoff_datetime passenger_count trip_distance"
        " RatecodeID store_and_fwd_flag PULocationID DOLocationID payment_type fare_amount extra"
        " mta_tax tip_amount tolls_amount improvement_surcharge total_amount congestion_surcharge"
    )
    sound = (
        "abs(fare_amount + extra + mta_tax + tip_amount + tolls_amount + improvement_surcharge"
        " + nvl(congestion_surcharge, 0) - total_amount) < 1e-9"
        " AND tpep_dropoff_datetime > tpep_pickup_datetime"
        " AND string(tpep_pickup_datetime) LIKE '2019-01-%'"
        " AND PULocationID BETWEEN 1 AND 265 AND payment_type BETWEEN 1 AND 4"
        " AND (tip_amount > 0) = (payment_type = 1)"
    )
    assert kernel.value(f'syntheticTrips(20_000, 7).filter("{sound}").count()') == "20000"


def test_log_lines_parse_and_mislead_a_search_for_words(kernel):
    def count(condition):
        return int(kernel.value(f'syntheticLogs(5000, 7).filter("{condition}").count()'))

    line = "^20(19-1[0-2]|20-01)-.. ..:..:.. (info|warn|error) [a-z]+ [0-9]+ms [a-z]"
    assert count(f"value RLIKE '{line}'") == 5000
    assert count("value RLIKE '^2019-12.{13}error '") > 0
    assert count("value LIKE '2019-12% info %error%'") > 0
    assert count("value LIKE '2020-01% error %2019-12%'") > 0


def test_a_negative_size_is_refused(kernel):
    assert "cannot be negative: -1" in kernel.error("syntheticTrips(-1, 7)")
