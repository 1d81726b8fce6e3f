"""The processes of a sweep: their memory, their number, and how they end."""

import contextlib
import errno
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import psutil
import pytest
from distributed import Client, LocalCluster

import grundy

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the games here wait on named pipes")

QUICK = "h(n) -> h(n - 1)"

# The script has no guard for `__main__`, as the default executor needs none.
SCRIPT = """
import multiprocessing, signal, sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
import grundy

signal.signal(signal.SIGINT, signal.default_int_handler)
executor = {executor}
try:
    grundy.sweep(sys.argv[1:], executor=executor)
except KeyboardInterrupt:
    print("interrupted", flush=True)
    input()
"""
EXECUTORS = {
    "default": "None",
    "threads": "ThreadPoolExecutor(1)",
    "processes": "ProcessPoolExecutor(1, multiprocessing.get_context('fork'))",
    "dask": "__import__('distributed').Client(processes=False, threads_per_worker=1, host='127.0.0.1', "
    "protocol='tcp', dashboard_address=None)",
}


def eventually(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


class HeldGame:
    """A game whose rules come through a named pipe, so that it runs for just as long as the test wants."""

    def __init__(self, path):
        self.path, self.writer = str(path), None
        os.mkfifo(path)

    def has_begun(self):
        try:
            self.writer = self.writer or os.open(self.path, os.O_WRONLY | os.O_NONBLOCK)
        except OSError as error:
            assert error.errno == errno.ENXIO
        return self.writer is not None

    def has_stopped(self):
        try:
            os.write(self.writer, b"\n")
        except BrokenPipeError:
            return True
        return False

    def finish(self, rules=QUICK):
        os.write(self.writer, rules.encode())
        os.close(self.writer)


@pytest.fixture
def held(tmp_path):
    return HeldGame(tmp_path / "held.game")


@pytest.fixture
def background():
    pool = ThreadPoolExecutor(1)
    yield pool.submit
    pool.shutdown(wait=False)


@contextlib.contextmanager
def script(executor, tmp_path, *games):
    path = tmp_path / "script.py"
    path.write_text(SCRIPT.format(executor=EXECUTORS[executor]))
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "env": os.environ | {"TMPDIR": str(tmp_path)}}
    with subprocess.Popen([sys.executable, path, *games], start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def workers():
    found = []
    for child in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.NoSuchProcess):
            found += [child] * any("grundy._sweep.worker" in word for word in child.cmdline())
    return found


@pytest.mark.parametrize("executor", EXECUTORS)
def test_ctrl_c_stops_the_games_and_not_the_interpreter(executor, held, tmp_path):
    with script(executor, tmp_path, held.path) as process:
        eventually(held.has_begun)
        # A notebook may interrupt its kernel alone.
        process.send_signal(signal.SIGINT)
        assert process.stdout.readline() == b"interrupted\n"
        eventually(held.has_stopped)
        assert process.poll() is None


@pytest.mark.parametrize("executor", ["default", "processes"])
def test_the_games_end_when_the_parent_is_killed(executor, held, tmp_path):
    with script(executor, tmp_path, held.path) as process:
        eventually(held.has_begun)
        process.kill()
        eventually(held.has_stopped)


@pytest.mark.parametrize("make", [contextlib.nullcontext, lambda: ProcessPoolExecutor(1, get_context("spawn"))])
def test_a_dead_worker_fails_only_its_own_game(make, held, background, monkeypatch):
    monkeypatch.setattr("grundy._native.cores", lambda: 1)
    with make() as executor:
        sweep = background(grundy.sweep, [held.path, QUICK, "sub:1,2"], executor=executor)
        eventually(held.has_begun)
        (worker,) = workers()
        worker.kill()
        dead, *others = sweep.result(60)
    assert dead["error"]["type"] == "WorkerDied" and "signal 9" in dead["error"]["message"]
    assert [record["status"] for record in others] == ["proved"] * 2
    eventually(lambda: not workers())


def test_a_broken_process_pool_fails_no_game():
    with ProcessPoolExecutor(1, get_context("spawn")) as pool, pytest.warns(RuntimeWarning, match="broken"):
        pool.submit(os._exit, 1)
        records = grundy.sweep([QUICK, "sub:1,2"], executor=pool)
    assert [record["status"] for record in records] == ["proved"] * 2


def test_a_game_is_not_charged_for_the_memory_of_others(background):
    # The claim keeps the game busy until its time is up, unless something else stops it first.
    busy = QUICK + "\nclaim all(gcd(n, n + 1) == 1 for n in 1..1e18)"
    sweep, ballast = background(grundy.sweep, [busy], time_limit=1.5, memory_limit="64M"), []
    while not sweep.done() and len(ballast) < 20:
        ballast.append(b"x" * 2**24)
        time.sleep(0.05)
    # An analysis keeps a twentieth of its time back.
    assert sweep.result(60)[0]["seconds"] >= 1.4


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="this system has no affinity")
def test_one_game_runs_on_each_core_that_is_allowed(held, tmp_path, background):
    second, allowed = HeldGame(tmp_path / "second.game"), os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(allowed)])
    try:
        sweep = background(grundy.sweep, [held.path, second.path])
        eventually(held.has_begun)
    finally:
        os.sched_setaffinity(0, allowed)
    time.sleep(0.3)
    overlapped = second.has_begun()
    held.finish()
    eventually(second.has_begun)
    second.finish()
    assert not overlapped and [record["status"] for record in sweep.result(60)] == ["proved"] * 2


@pytest.mark.parametrize(("memory_limit", "share"), [(None, 2**28), ("2G", 2**31)])
def test_games_that_run_at_once_share_the_spare_memory(memory_limit, share, monkeypatch):
    def report_limit(job, limits, is_abandoned):
        return job | {"status": "unknown", "memory": limits[1]}

    monkeypatch.setattr("grundy._native.spare_memory", lambda: 2**30)
    monkeypatch.setattr("grundy._sweep.dispatch.analyse_in_worker", report_limit)
    options = {"processes": False, "n_workers": 2, "threads_per_worker": 2, "dashboard_address": None}
    options |= {"host": "127.0.0.1", "protocol": "tcp"}
    with ThreadPoolExecutor(4) as pool, LocalCluster(**options) as cluster, Client(cluster) as client:
        for executor in pool, client:
            records = grundy.sweep(grundy.octal_codes(1), executor=executor, memory_limit=memory_limit)
            assert {record["memory"] for record in records} == {share}


def test_small_games_share_processes_and_leave_none(monkeypatch):
    started, start = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: started.append(start(*a, **k)) or started[-1])
    with ThreadPoolExecutor(1) as pool:
        grundy.sweep([f"{QUICK} # {number}" for number in range(30)], executor=pool)
    assert len(started) < 10 and all(process.poll() is not None for process in started)
