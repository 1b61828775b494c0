"""The output folder: resuming, shards, damage, and what may be overwritten."""

import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

QUICK = ("--resolution", 2, "--only", "agreement")


@pytest.fixture(scope="module")
def whole(cli, small_counts):
    return cli("run", small_counts, "--seeds", 12, *QUICK)


@pytest.fixture
def copy_of_whole(whole, tmp_path):
    return shutil.copytree(whole.folder, tmp_path / "out")


def work_of(result):
    return result.summary["provenance"]["store"]


def entries(folder):
    return sorted(Path(folder, "store").glob("[0-9a-f]*"))


def test_more_seeds_compute_only_what_is_new(cli, small_counts, whole):
    folder = cli("run", small_counts, "--seeds", 8, *QUICK).folder
    more = cli("run", small_counts, "--seeds", 12, *QUICK, output=folder)
    assert work_of(more)["computed"] == 4
    assert more.content() == whole.content()


def test_another_analysis_makes_no_run(cli, small_counts, copy_of_whole):
    result = cli("run", small_counts, "--seeds", 12, "--resolution", 2, "--only", "markers", output=copy_of_whole)
    assert work_of(result)["computed"] == 0
    assert len(result.table("markers")) > 0
    cli("run", small_counts, "--seeds", 12, *QUICK, output=copy_of_whole)
    assert not (copy_of_whole / "markers.tsv").exists()


@pytest.mark.parametrize("change", [("--k", 15), ("--n-genes", 500), ("--starts", 1), ("--dims", 10)])
def test_other_settings_are_not_mixed_in(cli, small_counts, copy_of_whole, change):
    assert work_of(cli("run", small_counts, "--seeds", 3, *QUICK, *change, output=copy_of_whole))["reused"] == 0


def test_damaged_entries_are_recomputed(cli, small_counts, whole, copy_of_whole):
    emptied, cut, flipped, swapped, source = entries(copy_of_whole)[:5]
    emptied.write_bytes(b"")
    cut.write_bytes(cut.read_bytes()[:-1])
    flipped.write_bytes(flipped.read_bytes()[:-9] + b"corrupted")
    swapped.write_bytes(source.read_bytes())
    again = cli("run", small_counts, "--seeds", 12, *QUICK, output=copy_of_whole)
    assert work_of(again)["damaged"] == 4
    assert again.content() == whole.content()


@pytest.mark.parametrize("numbers", [(1, 2, 3), (0, 1, 2)])
def test_shards_fill_one_store_at_once(cli, small_counts, whole, numbers):
    folder = cli.new_folder()
    words = [cli.binary, "run", small_counts, "--seeds", 12, *QUICK, "-o", folder, "--shard"]
    shards = [subprocess.Popen([*map(str, words), f"{number}/3"], stdout=subprocess.DEVNULL) for number in numbers]
    assert [shard.wait() for shard in shards] == [0, 0, 0]
    assert not (folder / "summary.json").exists()
    finished = cli("run", small_counts, "--seeds", 12, *QUICK, output=folder)
    assert work_of(finished)["computed"] == 0
    assert finished.content() == whole.content()


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 1), (signal.SIGKILL, -signal.SIGKILL)])
def test_a_stopped_job_carries_on(cli, small_counts, whole, stop, status):
    folder = cli.new_folder()
    words = [cli.binary, "run", small_counts, "--seeds", 5000, *QUICK, "-o", folder]
    with subprocess.Popen(list(map(str, words)), stderr=subprocess.DEVNULL) as job:
        while len(entries(folder)) < 5 and job.poll() is None:
            time.sleep(0.005)
        job.send_signal(stop)
    assert job.returncode == status
    assert not (folder / "summary.json").exists()
    resumed = cli("run", small_counts, "--seeds", 12, *QUICK, output=folder)
    assert work_of(resumed)["reused"] > 0
    assert resumed.content() == whole.content()


def test_a_write_that_fails_leaves_the_earlier_result_whole(cli, small_counts, whole, copy_of_whole):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    words = ("run", small_counts, "--seeds", 14, *QUICK)
    failed = cli.call(*words, "-o", copy_of_whole, preexec_fn=limit_files)
    assert failed.returncode == 1
    assert "Cannot write" in failed.stderr
    assert type(whole)(copy_of_whole).content() == whole.content()
    assert not list(copy_of_whole.rglob(".*"))
    assert work_of(cli(*words, output=copy_of_whole))["computed"] == 0


def test_other_work_is_not_overwritten_without_force(cli, small_counts, copy_of_whole, tmp_path):
    other_counts, _ = cli.simulate("--cells", 200, "--seed", 1)
    assert "another input" in cli.refuses("run", other_counts, output=copy_of_whole)
    assert "another command" in cli.refuses("sweep", small_counts, output=copy_of_whole)
    forced = cli("run", other_counts, "--seeds", 2, *QUICK, "--force", output=copy_of_whole)
    assert (forced.summary["cells"], work_of(forced)["reused"]) == (200, 0)

    notes = tmp_path / "thesis" / "cells.tsv"
    notes.parent.mkdir()
    notes.write_text("mine")
    assert "--force" in cli.refuses("run", small_counts, output=notes.parent)
    assert "--force" in cli.refuses("simulate", output=notes)
    assert [path.read_text() for path in notes.parent.iterdir()] == ["mine"]


def test_auto_seeds_stop_at_the_same_count_for_any_threads(cli, small_counts):
    one, seven = (cli("run", small_counts, "--seeds", "auto", *QUICK, "--threads", threads) for threads in (1, 7))
    assert 20 <= one.summary["agreement"]["runs"] < 500
    assert one.content() == seven.content()
