import io
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import grundy

TAKE = """
heap(n) -> heap(n - t) for t in [1, 3, 4]

cases in 1..100
input n in 0..1e18
output if wins(heap(n)) then "First" else "Second"
"""
QUICK = {"tests": 12, "effort": 0.2}


@pytest.fixture(scope="module")
def take():
    return grundy.Problem(TAKE)


def verdict(n):
    return "Second" if int(n) % 7 in (0, 2) else "First"


def right(text):
    return "\n".join(map(verdict, text.split()[1:]))


def test_a_problem_and_its_input_are_read_as_people_save_them(tmp_path):
    (tmp_path / "take.game").write_bytes(b"\xef\xbb\xbf" + TAKE.replace("\n", "\r\n").encode())
    given = "\ufeff2\r\n\r\n7\r\n8"
    (tmp_path / "in").write_bytes(given.encode("utf-16-le"))
    for source in tmp_path / "take.game", str(tmp_path / "take.game"), "\ufeff" + TAKE, grundy.Game(TAKE):
        problem = pickle.loads(pickle.dumps(grundy.Problem(source)))
        for it in given, given.encode(), tmp_path / "in", io.StringIO(given), io.BytesIO(given.encode()):
            assert problem.judge(it).output == "Second\nFirst\n"
    assert grundy.Problem(TAKE, misere=True).judge("1 0").output == "First\n"


def test_problems_by_name():
    assert {"gra", "legendre"} <= set(grundy.problems())
    assert grundy.Problem("gra").judge("7 2\n1 3\n").output == "2\n"
    assert grundy.Problem("legendre").judge("2 1\n3 4\n").output == "Kevin\n"
    assert grundy.Problem("legendre").submission("cpp").status == "proved"
    with pytest.raises(grundy.InputError, match="only `judge`"):
        grundy.Problem("stones").generate()


def test_bad_input_has_its_line_and_a_stop_has_no_output(take):
    with pytest.raises(grundy.InputError) as raised:
        take.judge("2\n7\nx\n")
    assert raised.value.line == 3
    hard = grundy.Problem("h(n) -> h(n - 1); input n in 1..1e18; output any(gcd(i, i + 1) == 2 for i in 1..n)")
    judged = hard.judge(str(10**18), time_limit=0.05)
    assert (judged.status, judged.output) == ("unknown", None)


@pytest.mark.parametrize(
    "call",
    [
        lambda take: grundy.Problem("nim"),
        lambda take: grundy.Problem("cram"),
        lambda take: grundy.Problem("missing.game"),
        lambda take: take.judge([1, 2]),
        lambda take: take.judge(Path("missing.in")),
        lambda take: take.judge("1 \udcff"),
        lambda take: take.submission("dot"),
        lambda take: take.generate(5),
        lambda take: take.generate(tests=0),
        lambda take: take.generate(effort=float("nan")),
        lambda take: take.stress(right, seed=-1),
        lambda take: take.stress(right, solution_time_limit=0),
        lambda take: take.stress(lambda a, b: ""),
        lambda take: take.stress("python3 a.py"),
        lambda take: take.stress([], **QUICK),
        lambda take: take.stress(["./no-such-program"], **QUICK),
    ],
)
def test_bad_arguments_raise_input_error(take, call):
    with pytest.raises(grundy.InputError):
        call(take)


def test_a_test_set_is_the_command_s(take, tmp_path):
    made = take.generate(tmp_path / "ours", seed=5, **QUICK)
    assert len(made.tests) == 12 and all(right(test.input).split() == test.answer.split() for test in made.tests)
    options = ["--out", tmp_path / "theirs", "--tests", "12", "--effort", "0.2", "--seed", "5"]
    subprocess.run([sys.executable, "-m", "grundy", "generate", TAKE, *options], check=True, capture_output=True)
    ours, theirs = ({it.name: it.read_text() for it in (tmp_path / name).iterdir()} for name in ("ours", "theirs"))
    assert ours == theirs and ours["12.ans"] == made.tests[11].answer
    fewer = pickle.loads(pickle.dumps(take.generate(tests=2, effort=0.1)))
    with pytest.raises(grundy.InputError, match="other tests"):
        fewer.save(tmp_path / "ours")
    fewer.save(tmp_path / "ours", replace=True)
    assert len(list((tmp_path / "ours").iterdir())) == 4
    with pytest.raises(grundy.Stopped):
        take.generate(tmp_path / "none", time_limit=0)
    assert not (tmp_path / "none").exists()


def test_a_conjecture_is_marked_and_is_in_no_test_unless_allowed():
    problem = grundy.Problem(grundy.Game("cutcake").rules + "input n in 1e15..1e18\noutput wins(cake(n, n + 1), left)")
    assert problem.judge(str(10**17)).status == "conjectured"
    assert problem.generate(tests=1, allow_conjectured=True).status == "conjectured"
    with pytest.raises(grundy.Stopped):
        problem.generate(tests=1, effort=0.1)


def test_a_submission_passes_as_a_program(take, tmp_path):
    submission = take.submission("python")
    assert (submission.status, submission.method) == ("proved", "law")
    submission.save(tmp_path / "a.py")
    assert take.stress(tmp_path / "a.py", tests=2, effort=0.1).passed and take.stress(submission, tests=2, effort=0.1)
    assert take.stress([sys.executable, "-c", "exit(3)"], tests=1).counterexample.cause == "crash"


def by_input():
    for _ in range(int(input())):
        print(verdict(input()))
    sys.exit()


def by_buffers():
    sys.stdout.buffer.write(right(sys.stdin.buffer.read().decode()).encode())
    sys.stdout.close()
    return 0


def by_descriptor():
    with open(0) as file:
        print(right(file.read()))


@pytest.mark.parametrize(
    "solution",
    [right, lambda text: right(text).split(), lambda text: print(right(text)), by_input, by_buffers, by_descriptor],
)
def test_a_right_function_passes(take, solution):
    streams = sys.stdin, sys.stdout, os.fstat(0).st_ino
    report = take.stress(solution, **QUICK)
    assert report and (report.status, report.tests, report.counterexample) == ("computed", 12, None)
    assert (sys.stdin, sys.stdout, os.fstat(0).st_ino) == streams


def test_threads_do_not_read_each_other_s_input(take):
    def slowly():
        time.sleep(0.002)
        print(take.judge(sys.stdin).output)

    with ThreadPoolExecutor(3) as pool:
        assert all(pool.map(lambda seed: take.stress(slowly, seed=seed, **QUICK), range(3)))


def failing(act):
    return lambda text: act() if any(int(n) >= 1000 for n in text.split()[1:]) else right(text)


def flood():
    while True:
        print("x" * 10**5)


@pytest.mark.parametrize(
    ("act", "cause", "detail"),
    [
        (lambda: "<Maybe>", "wrong", "`<Maybe>`"),
        (flood, "wrong", "bytes of output"),
        (lambda: 1 // 0, "crash", "ZeroDivisionError"),
        (lambda: sys.exit(2), "crash", "exited with 2"),
    ],
)
def test_a_failure_is_shrunk(take, act, cause, detail):
    report = take.stress(failing(act), **QUICK)
    found = report.counterexample
    assert not report and (report.status, found.input, found.expected) == ("refuted", "1\n1000\n", "First\n")
    assert found.cause == cause and detail in found.detail and "<Maybe>" not in report._repr_html_()


def spin(text):
    while True:
        try:
            sum(range(100))
        except Exception:
            continue


def test_a_slow_function_is_interrupted_on_any_thread(take):
    def cause(solution):
        return take.stress(solution, solution_time_limit=0.02, **QUICK).counterexample.cause

    assert cause(spin) == cause(lambda text: time.sleep(60)) == "timeout"
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(cause, spin).result(30) == "timeout"
    assert signal.getitimer(signal.ITIMER_REAL) == (0, 0)


def test_the_end_of_the_test_s_own_time_refutes_nothing(take):
    report = take.stress(spin, time_limit=0.3)
    assert (report.status, report.counterexample, report.passed) == ("unknown", None, False)


@pytest.mark.parametrize("solution", [spin, [sys.executable, "-c", "import time; time.sleep(60)"]])
def test_ctrl_c_is_no_crash(take, solution):
    signal.signal(signal.SIGINT, signal.default_int_handler)
    stdout = sys.stdout
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        take.stress(solution, solution_time_limit=60, **QUICK)
    assert sys.stdout is stdout and take.judge("1 7").output == "Second\n"
