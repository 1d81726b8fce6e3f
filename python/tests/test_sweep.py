import json
import os
import signal
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import pytest
from distributed import Client, LocalCluster

import grundy

PERIODS = {"0.77": (71, 12), "0.07": (53, 34), "sub:1,3,4": (0, 7)}


def periods(records):
    return {record["game"]: (record["laws"][0]["preperiod"], record["laws"][0]["period"]) for record in records}


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


class Counting(ThreadPoolExecutor):
    submitted = 0

    def submit(self, *arguments):
        self.submitted += 1
        return super().submit(*arguments)


def test_a_process_pool_streams_results_and_one_failure_stops_nothing(tmp_path):
    path = tmp_path / "out.jsonl"
    with ProcessPoolExecutor(2, mp_context=get_context("spawn")) as pool:
        bad, *good = grundy.sweep(["0.7G", *PERIODS], path, executor=pool)
    assert (bad["status"], bad["error"]["type"]) == ("error", "InputError")
    assert periods(good) == PERIODS and len(lines(path)) == 4


def test_a_rerun_skips_what_is_done_and_repairs_a_cut_line(tmp_path):
    path = tmp_path / "out.jsonl"
    games = [*PERIODS, ("legendre", {"k": 2}), grundy.Game("legendre", k=3)]
    first = grundy.sweep(games, path)
    path.write_bytes(path.read_bytes()[:-20])
    with Counting() as pool:
        second = grundy.sweep(games, path, executor=pool)
    assert pool.submitted == 1 and len(lines(path)) == 5
    assert [record["laws"] for record in second] == [record["laws"] for record in first]


def test_a_file_of_the_first_format_is_read(tmp_path):
    path = tmp_path / "out.jsonl"
    path.write_bytes(b"\xef\xbb\xbf" + Path(__file__).with_name("sweep-1.jsonl").read_bytes().replace(b"\n", b"\r\n"))
    with Counting() as pool:
        assert periods(grundy.sweep(["0.77"], path, executor=pool)) == {"0.77": (71, 12)}
    assert pool.submitted == 0


def test_another_file_is_left_alone(tmp_path):
    path = tmp_path / "thesis.txt"
    path.write_text("Chapter 1")
    with pytest.raises(grundy.InputError, match="line 1"):
        grundy.sweep(["0.77"], path)
    assert path.read_text() == "Chapter 1"


def test_a_dask_cluster_survives_a_killed_worker(tmp_path):
    path, codes, killed_after = tmp_path / "out.jsonl", grundy.octal_codes(2), []
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**options) as cluster, Client(cluster) as client:
        victim = next(iter(client.run(os.getpid).values()))

        def kill_midway():
            deadline = time.monotonic() + 120
            while not (path.exists() and path.stat().st_size) and time.monotonic() < deadline:
                time.sleep(0.005)
            os.kill(victim, signal.SIGKILL)
            killed_after.append(path.read_text().count("\n"))

        killer = threading.Thread(target=kill_midway)
        killer.start()
        records = grundy.sweep(codes, path, executor=client, time_limit=1)
        killer.join()
    assert 0 < killed_after[0] < len(codes)
    assert sorted(record["game"] for record in lines(path)) == codes
    assert all(record["status"] != "error" for record in records)
    assert periods([records[-1]]) == {"0.77": (71, 12)}


def test_an_edited_file_of_rules_is_analysed_again(tmp_path):
    path, rules = tmp_path / "out.jsonl", tmp_path / "mine.game"
    for text, period, runs in [(b"1..2\n", 3, 1), (b"1..2\r\n", 3, 1), (b"1..3\n", 4, 2), (b"1..3\n", 4, 2)]:
        rules.write_bytes(b"h(n) -> h(n - t) for t in " + text)
        assert (grundy.sweep([rules], path)[0]["laws"][0]["period"], len(lines(path))) == (period, runs)
    rules.unlink()
    assert grundy.sweep([rules], path)[0]["status"] == "error"


def test_a_record_of_a_file_without_a_digest_is_not_trusted(tmp_path):
    path, rules = tmp_path / "out.jsonl", tmp_path / "mine.game"
    rules.write_text("h(n) -> h(n - 1)")
    old = lines(Path(__file__).with_name("sweep-1.jsonl"))[0] | {"game": str(rules)}
    path.write_text(json.dumps(old) + "\n")
    assert grundy.sweep([rules], path)[0]["laws"][0]["period"] == 2
    assert lines(path)[0] == old


def test_a_file_in_another_encoding_is_left_alone(tmp_path):
    path, content = tmp_path / "out.jsonl", Path(__file__).with_name("sweep-1.jsonl").read_text().encode("utf-16")
    path.write_bytes(content)
    with pytest.raises(grundy.InputError, match="save it as UTF-8"):
        grundy.sweep(["0.77"], path)
    assert path.read_bytes() == content


@pytest.mark.parametrize("games", ["0.77", {"legendre": {"k": 2}}, [0.77], [["legendre", {"k": 2}]]])
def test_what_is_not_a_list_of_games_is_refused(games):
    with pytest.raises(grundy.InputError):
        grundy.sweep(games)


def test_misere_quotients_are_kept_apart_from_normal_play(tmp_path):
    path = tmp_path / "out.jsonl"
    path.write_bytes(Path(__file__).with_name("sweep-1.jsonl").read_bytes())
    kayles, other, short = grundy.sweep(["0.77", "0.75", "0.33"], path, misere=True)
    figures = {"status": "proved", "order": 40, "losing_classes": 9, "preperiod": 71, "period": 12, "up_to": None}
    assert kayles["quotient"] == figures and (other["quotient"]["order"], short["quotient"]["order"]) == (8, 6)
    [partial] = grundy.sweep(["0.07"], path, misere=True, up_to=12)
    assert (partial["quotient"]["status"], partial["quotient"]["period"]) == ("computed", None)
    with Counting() as pool:
        again = grundy.sweep(
            ["0.77", ("0.77", {"misere": True}), grundy.Game("0.75", misere=True)], path, executor=pool
        )
    assert pool.submitted == 0 and "quotient" not in again[0] and again[1:] == [kayles, other]


def test_a_file_of_the_second_format_is_read(tmp_path):
    path = tmp_path / "out.jsonl"
    path.write_bytes(Path(__file__).with_name("sweep-2.jsonl").read_bytes())
    with Counting() as pool:
        assert grundy.sweep(["0.75"], path, misere=True, executor=pool)[0]["quotient"]["order"] == 8
    assert pool.submitted == 0
