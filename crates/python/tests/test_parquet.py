"""The Parquet export, as DuckDB reads it."""

import json

import duckdb

from support import EXAMPLE, FIGURES, by_address, export, run, stats, with_waves

TABLES = ("dispatches", "listing", "waves", "instructions", "occupancy", "waits")
SUMS = "count(*), sum(latency_cycles), sum(stall_cycles), sum(idle_cycles)"


def connect(pattern):
    database = duckdb.connect()
    for table in TABLES:
        database.read_parquet(f"{pattern}/{table}.parquet").create_view(table)
    return lambda query, *values: database.execute(query, values).fetchall()


def key(dispatch):
    return dispatch["location"], dispatch["dispatch"] or 0


def test_queries_give_the_figures_of_stats(folder, tmp_path):
    query, document = connect(export(folder, "parquet", tmp_path)), stats(folder)
    assert sorted(query("select capture, dispatch, partial from dispatches")) == sorted(
        (*key(dispatch), dispatch["partial"]) for dispatch in document["dispatches"]
    )
    of_one = "where capture = ? and dispatch = ?"
    for dispatch in document["dispatches"]:
        listed = f"select code_object, address, {', '.join(FIGURES)} from listing {of_one}"
        rows = query(f"{listed} and hits > 0", *key(dispatch))
        assert {row[:2]: row[2:] for row in rows} == by_address(dispatch)

    for dispatch in with_waves(document):
        joined = f"instructions join listing using (capture, dispatch, row_id) {of_one}"
        rows = query(
            f"select code_object, address, {SUMS} from {joined} group by all", *key(dispatch)
        )
        assert {row[:2]: row[2:] for row in rows} == by_address(dispatch)

        joined = f"instructions join waves using (capture, dispatch, wave_id) {of_one}"
        select = f"select kernel, count(distinct wave_id), {SUMS} from {joined} group by all"
        assert sorted(query(select, *key(dispatch))) == sorted(
            (kernel["name"], kernel["waves"], *(kernel["total"][name] for name in FIGURES))
            for kernel in dispatch["kernels"]
        )


def test_occupancy_has_every_start_and_end(folder, tmp_path):
    query = connect(export(folder, "parquet", tmp_path))
    dispatches = json.loads(run("info", folder, "--format", "json").stdout)["dispatches"]
    counts = [engine["records"] for dispatch in dispatches for engine in dispatch["engines"]]
    select = "select count(*) filter (is_start), count(*) filter (not is_start) from occupancy"
    assert query(select) == [
        tuple(sum(it[name] for it in counts) for name in ("wave_starts", "wave_ends"))
    ]


def test_exports_of_several_machines_are_queried_together(tmp_path):
    for node in ("node-1", "it's node 2"):
        export(EXAMPLE, "parquet", tmp_path / node, "--label", node)
    query, dispatch = connect(tmp_path / "*"), stats(EXAMPLE)["dispatches"][0]
    joined = "instructions join waves using (capture, dispatch, wave_id)"
    assert query(f"select capture, count(*) from {joined} group by all order by all") == [
        (f"{node}:{dispatch['location']}", dispatch["kernels"][0]["total"]["hits"])
        for node in ("it's node 2", "node-1")
    ]
    metadata = query("select key, value from parquet_kv_metadata(?)", f"{tmp_path}/node-1/*")
    assert metadata == [(b"wavelens.format_version", b"1")] * len(TABLES)
