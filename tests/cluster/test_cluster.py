"""A real Dask scheduler with two worker processes, all on 127.0.0.1."""

import json
import os
import signal
import socket
import sys
from contextlib import contextmanager
from pathlib import Path

import cloudpickle
import numpy as np
import polars as pl
import psutil
import pytest
from analysis.tables import patients
from click.testing import CliRunner
from distributed import Client, LocalCluster, WorkerPlugin

import pellucid
from pellucid.algorithms.machinery.workers import distribute
from pellucid.analysis import dask_cluster
from pellucid.cli import main
from pellucid.data.batches import folder as batches_folder

MEMORY_LIMIT = 600_000_000
LOOPBACK = {
    "host": "127.0.0.1",
    "scheduler_port": 0,
    "dashboard_address": "127.0.0.1:0",
    "scheduler_kwargs": {"dashboard": False},
}


@pytest.fixture(scope="module")
def started(tmp_path_factory):
    cloudpickle.register_pickle_by_value(sys.modules[__name__])
    scratch = str(tmp_path_factory.mktemp("dask"))
    sizes = {"n_workers": 2, "threads_per_worker": 1, "memory_limit": MEMORY_LIMIT}
    with (
        LocalCluster(**sizes, **LOOPBACK, local_directory=scratch, env={"POLARS_MAX_THREADS": "2"}) as local,
        Client(local, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture
def client(started):
    started.wait_for_workers(2, timeout=60)
    return started


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "m.pellucid"
    pellucid.map_table(patients(), "y", trees=24).save_model(path)
    return path


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for pool in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):  # the command sets them
        monkeypatch.setenv(pool, "1")
    patients(1200).write_csv("t.csv")
    Path("parts").mkdir()
    for number in range(8):
        patients(300, number + 1).write_parquet(f"parts/{number}.parquet")


def run(*arguments):
    done = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == 0, done.stderr
    return json.loads(done.stdout)


def refusal(*arguments):
    done = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    said = [line for line in done.stderr.splitlines() if not line.endswith("...")]
    assert (done.exit_code, len(said)) == (2, 1), done.stderr
    assert sorted(path.name for path in Path().iterdir()) == ["parts", "t.csv"]
    return said[0]


def untimed(value):
    if isinstance(value, dict):
        return {key: untimed(item) for key, item in value.items() if "seconds" not in key}
    return [untimed(item) for item in value] if isinstance(value, list) else value


def everything_from(job, model, place, *more):
    """The JSON, and the bytes of every file written."""
    Path(place).mkdir()
    page = ("-o", f"{place}/report.html")
    arguments = {
        "map": ("t.csv", "--target", "y", *page, "--rows", f"{place}/rows.csv", "--model", f"{place}/model"),
        "compare": ("t.csv", "--target", "y", "--folds", 3),
        "predict": (model, "parts", *page, "--rows", f"{place}/rows"),
    }
    printed = untimed(run(job, *arguments[job], "--json", *more))
    return printed, {x.relative_to(place): x.read_bytes() for x in Path(place).rglob("*") if x.is_file()}


class Witness(WorkerPlugin):
    """Logs each task that starts. If it is to kill, the first holder of the shared data dies in its second job."""

    name = "witness"

    def __init__(self, work, kills):
        self.work, self.kills, self.folder = work, kills, Path.cwd()
        self.holds, self.jobs = False, 0

    def transition(self, key, start, finish, **_):
        if finish != "executing":
            return
        with (self.folder / "log").open("a") as log:
            print(json.dumps([os.getpid(), key]), file=log)
        if isinstance(key, str):
            self.holds, self.jobs = True, 0
        elif key[0].startswith(self.work):
            self.jobs += 1
            if self.kills and self.holds and self.jobs == 2 and not (self.folder / "killed").exists():
                (self.folder / "killed").write_text(json.dumps([os.getpid(), key]))
                os.kill(os.getpid(), signal.SIGKILL)


@contextmanager
def witnessed(client, work, kills):
    log = []
    client.register_plugin(Witness(work, kills))
    try:
        yield log
    finally:
        client.wait_for_workers(2, timeout=60)
        client.unregister_worker_plugin(Witness.name)
    log += map(json.loads, Path("log").read_text().splitlines())


JOBS = {"map": "grow", "compare": "test_fold", "predict": "predict_piece"}


@pytest.mark.parametrize("job", JOBS)
def test_results_are_the_local_ones_even_if_a_worker_is_killed(job, client, model):
    local, address = everything_from(job, model, "local"), client.scheduler.address
    with witnessed(client, JOBS[job], kills=False) as log:
        assert everything_from(job, model, "shared", "--cluster", address) == local
    assert os.getpid() not in {pid for pid, _ in log}
    sent = [key for _, key in log if isinstance(key, str)]
    assert len(sent) < len(log) - len(sent)

    Path("log").unlink()
    with witnessed(client, JOBS[job], kills=True) as log:
        assert everything_from(job, model, "survived", "--cluster", address) == local
    victim, in_hand = json.loads(Path("killed").read_text())
    assert not psutil.pid_exists(victim)
    first, *again = [pid for pid, key in log if key == in_hand]
    assert first == victim
    assert again
    assert victim not in again


def test_shared_data_is_sent_once_and_outlives_its_only_holder(client):
    shared = np.arange(1000)
    with witnessed(client, "take", kills=False) as log, pellucid.cluster(client):
        assert list(distribute(np.take, shared, [7], 1)) == [7]
        assert list(distribute(np.take, shared, [8], 1)) == [8]
        (holder,) = {
            pid for pid, key in map(json.loads, Path("log").read_text().splitlines()) if key[0] == "s"
        }
        for worker in client.run(os.getpid).values():
            os.kill(worker, signal.SIGKILL)
        assert list(distribute(np.take, shared, range(30), 1)) == list(range(30))
    sent = [(pid, key) for pid, key in log if isinstance(key, str)]
    assert len({key for _, key in sent}) == 1
    assert sent[0][0] == holder != sent[-1][0]
    assert client.status == "running"


def test_one_part_larger_than_a_workers_memory(client, model):
    rows = 150_000
    filler = {f"f{n}": pl.int_range(rows) // 1000 + n + 0.5 for n in range(560)}
    Path("large").mkdir()
    large = patients(rows, 1).drop("y").with_columns(n=pl.int_range(rows), **filler)
    assert large.estimated_size() > MEMORY_LIMIT
    large.write_parquet("large/all.parquet", row_group_size=rows, compression="lz4", statistics=False)
    local = pellucid.predict_table(model, large.select(pl.exclude(*filler))).rows()
    del large
    workers = client.run(os.getpid)
    with pellucid.cluster(client):
        result = pellucid.predict_table(model, "large", rows="answers")
    assert client.run(os.getpid) == workers  # none was restarted for passing its limit
    assert result.to_dict()["rows"] == rows
    written = pl.scan_parquet("answers").select("n", *local.columns).collect()
    assert written["n"].to_list() == list(range(rows))
    assert written.drop("n").equals(local)


def test_a_workers_input_error_is_one_message_and_leaves_nothing(client, model):
    for part in Path("parts").iterdir():
        pl.read_parquet(part).drop("age").write_parquet(part)
    command = ("predict", model, "parts", "--rows", "out", "--cluster", client.scheduler.address)
    assert 'lacks 1 column that the model needs: "age"' in refusal(*command)


def test_a_path_that_workers_cannot_see(client, model, monkeypatch):
    (first, *_), _ = batches_folder.find_parts("parts")
    first.path.unlink()
    monkeypatch.setattr(batches_folder, "find_parts", lambda _: ([first], []))
    said = refusal("predict", model, "parts", "--rows", "out", "--cluster", client.scheduler.address)
    assert f"Cannot read {first.path}" in said
    assert "Every worker needs the same folder" in said


@contextmanager
def pellucid_replaced(client, code):
    client.run(exec, "import sys, pellucid; sys.kept = pellucid, pellucid.__version__; " + code, {})
    try:
        yield
    finally:
        client.run(exec, "import sys; sys.modules['pellucid'], sys.kept[0].__version__ = sys.kept", {})


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("sys.modules['pellucid'] = None", "cannot import pellucid"),
        ("pellucid.__version__ = '0.0'", "has pellucid 0.0"),
    ],
)
def test_workers_without_this_pellucid(client, code, words):
    with pellucid_replaced(client, code):
        said = refusal("map", "t.csv", "--target", "y", "--cluster", client.scheduler.address)
    assert words in said
    assert f"Install pellucid {pellucid.__version__}" in said
    # As for a worker that joins later. It must not pass for a learner's refusal.
    with (
        pellucid.cluster(client),
        pellucid_replaced(client, code),
        pytest.raises(pellucid.InputError, match=words),
    ):
        pellucid.compare("t.csv", "y")


def test_workers_paused_for_memory(client, monkeypatch):
    def limit(dask_worker, share):
        dask_worker.memory_manager.memory_pause_fraction = share

    monkeypatch.setattr(dask_cluster, "RECOVERY_SECONDS", 1)
    try:
        with pytest.raises(pellucid.InputError, match="paused for lack of memory"), pellucid.cluster(client):
            client.run(limit, share=0.001)
            list(distribute(np.take, [0], [0] * 100_000, 1))
    finally:
        client.run(limit, share=0.8)


def test_no_scheduler_no_workers_and_a_scheduler_lost(monkeypatch):
    monkeypatch.setattr(dask_cluster, "CONNECT_SECONDS", 1)
    command = ("compare", "t.csv", "--target", "y", "--cluster")
    with socket.create_server(("127.0.0.1", 0)) as silent:
        assert "Cannot reach" in refusal(*command, f"127.0.0.1:{silent.getsockname()[1]}")
    assert "scheduler's address" in refusal(*command, "")
    with LocalCluster(
        n_workers=0, threads_per_worker=1, processes=False, protocol="tcp", **LOOPBACK
    ) as empty:
        assert "has no workers" in refusal(*command, empty.scheduler_address)
        empty.scale(1)
        empty.wait_for_workers(1)
        with pytest.raises(pellucid.InputError, match="was lost"), pellucid.cluster(empty.scheduler_address):
            for done in distribute(np.take, range(100), range(100), 1):
                if done == 3:
                    empty.close()


def test_without_dask_the_message_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "cluster extra" in refusal("map", "t.csv", "--cluster", "127.0.0.1:0")
