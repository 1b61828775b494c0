"""Tasks on a real Dask scheduler with worker processes, on loopback."""

import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import ExitStack

import pytest
from distributed import Client, LocalCluster

import reseed


@pytest.fixture(scope="module")
def client():
    how = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**how) as cluster, Client(cluster) as client:
        yield client


def assert_same(remote, local):
    assert remote.tables.keys() == local.tables.keys()
    for name, table in local.tables.items():
        assert remote.tables[name].equals(table), name


def test_perturb_equals_one_machines(client, small_counts):
    options = {"seeds": 4, "replicates": 2, "replicate_seeds": 2, "resolution": 2, "progress": False}
    assert_same(reseed.perturb(small_counts, client=client, **options), reseed.perturb(small_counts, **options))


def test_a_supplied_graph_is_sent_as_it_is(client, scanpy_flow):
    options = {"graph": scanpy_flow.obsp["connectivities"], "algorithm": "leiden", "seeds": 25, "progress": False}
    assert_same(reseed.run(client=client, **options), reseed.run(**options))


def test_the_workers_copies_of_the_graph_do_not_count_against_the_memory(client, small_counts):
    options = {"algorithm": "leiden", "k": 500, "n_genes": 100, "seeds": 2, "only": "agreement", "progress": False}
    options |= {"threads": 1, "memory": "85M"}
    with pytest.raises(reseed.InputError, match="This job needs"):
        reseed.run(small_counts, **options)
    assert len(reseed.run(small_counts, client=client, **options).tables["runs"]) == 2


def test_a_killed_worker_changes_nothing(client, small_counts, tmp_path):
    victim = next(iter(client.run(os.getpid).values()))
    stored_at_kill = []

    def kill_midway():
        while len(stored := list(tmp_path.glob("store/*"))) < 8:
            time.sleep(0.005)
        os.kill(victim, signal.SIGKILL)
        stored_at_kill.append(len(stored))

    options = {"seeds": 100, "resolution": 2, "only": "agreement", "progress": False}
    threading.Thread(target=kill_midway, daemon=True).start()
    remote = reseed.run(small_counts, client=client, output=tmp_path, **options)
    assert stored_at_kill[0] < 100
    assert_same(remote, reseed.run(small_counts, **options))


SCHEDULER_WITHOUT_RESEED = """
import asyncio, sys
from distributed import Scheduler

async def serve():
    async with Scheduler(host="127.0.0.1", port=0, dashboard_address="127.0.0.1:0", dashboard=False) as scheduler:
        print(scheduler.address, flush=True)
        await scheduler.finished()

sys.modules["reseed"] = None
asyncio.run(serve())
"""


def test_the_scheduler_does_not_need_reseed(small_counts):
    options = {"seeds": 3, "only": "agreement", "progress": False}
    with ExitStack() as cleanup:

        def start(*words, **how):
            process = cleanup.enter_context(subprocess.Popen([sys.executable, *words], text=True, **how))
            cleanup.callback(process.kill)
            return process

        address = start("-c", SCHEDULER_WITHOUT_RESEED, stdout=subprocess.PIPE).stdout.readline().strip()
        start("-m", "dask", "worker", address, "--host=127.0.0.1", "--nthreads=1", "--no-nanny", "--no-dashboard")
        client = cleanup.enter_context(Client(address, set_as_default=False))
        with pytest.raises(ImportError, match="reseed"):
            client.run_on_scheduler(lambda: __import__("reseed"))
        assert_same(reseed.run(small_counts, client=client, **options), reseed.run(small_counts, **options))


def test_workers_integrate(client, small_counts):
    options = {"integrate": "harmony", "batch": "sample", "metadata": small_counts.with_suffix(".metadata.tsv")}
    options |= {"seeds": 3, "vary": "integration", "resolution": 2, "only": "agreement", "progress": False}
    remote = reseed.run(small_counts, client=client, **options)
    assert remote.summary["agreement"]["distinct_partitions"] == 3
    assert_same(remote, reseed.run(small_counts, **options))
