import doctest
import json
import os
import pickle
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

import grundy

ENDLESS = "any(gcd(n, n + 1) == 2 for n in 1..1e18)"


def command(*arguments):
    script = Path(sys.executable).with_name("grundy")
    done = subprocess.run([script, *arguments, "--json"], capture_output=True, text=True)
    return done.returncode, json.loads(done.stdout)


def test_solve_gives_python_ints():
    solution = grundy.Game("legendre", k=3).solve(10**18, 999999999999999998, 6597069766656)
    assert (solution.status, solution.winner, solution.value, solution.winning_moves) == ("proved", "first", 1, 2)
    assert len(solution.moves) == 2 and str(solution).startswith("The first player wins.")


def test_positions_take_the_shapes_of_fields():
    assert grundy.Game("wythoff").solve((12, 20)).winner == "second"
    assert grundy.Game("chomp-rows").solve([4, 4, 2]).value == 7
    assert grundy.Game("nim").solve(np.int64(3), "2 * heap(9)", 4.0).value == 7
    assert grundy.Game("coin-board", steps=[1, 4]).solve((9, 7), (3, 12)).value == 3


def test_numbers_of_any_length_cross_both_ways():
    huge = 7**10000
    assert grundy.Game("nim").solve(huge, value_only=True).value == huge
    assert grundy.Game("nim").ask("[[2 ** 20000], [-3]]").answer == [[2**20000], [-3]]
    edges = [sign * 2**bits + step for sign in (1, -1) for bits in (63, 64, 71, 128, 192, 20000) for step in (-1, 0, 1)]
    assert grundy.Game("nim").prepare("n + 1", "n").each(edges).answer == [edge + 1 for edge in edges]


@pytest.mark.parametrize("game", ["nim", "wythoff", "cutting", "chomp-rows", "position deal(t, cards: bag) if t < 5"])
def test_a_position_means_what_its_text_does(game: str) -> None:
    def outcome(position: object) -> object:
        try:
            return grundy.Game(game).solve(position, explain=True)
        except grundy.InputError as error:
            return error.message, error.line

    lists = [[], [3], [5, 3], [5, 3, 2], [[3], [5]], [[3, 4], [5, 2]], [[3, 4], 5], [5, [3, 4]], [[]], [[[1]]]]
    for position in [3, -1, (), (3, 4), (0, 4), (3, -4), (3, 4, 5), (1, [3, 2]), (7, [3]), ([3], [4]), *lists]:
        text = ", ".join(map(str, position)) if isinstance(position, tuple) else str(position)
        assert outcome(position) == outcome(text), text


def test_a_bad_row_is_named_by_its_line() -> None:
    with pytest.raises(grundy.InputError, match="does not exist") as raised:
        grundy.Game("nim").prepare("value(heap(n))", "n").each([3, 4, -1])
    assert raised.value.line == 3


def test_a_table_is_an_array_with_an_axis_for_each_field():
    assert grundy.Game("sub:1,3,4").table(6).tolist() == [0, 1, 0, 1, 2, 3, 2]
    table = grundy.Game("cutting").table((2, 4))
    assert table.dtype == np.int64 and table.tolist() == [[-1] * 5, [-1] * 5, [-1, -1, 0, 0, 1]]


def test_prepared_questions_answer_one_row_or_many():
    moves = grundy.Game("chocolate").prepare(
        "winning_moves(sum(bar(i) for i in 1..n) + bar(m))", "n", "m", mod=10**9 + 7
    )
    assert moves(3, 12345678987654321).answer == 450617288
    assert moves.each([(3, 0), (3, 1)]).answer == [0, 4]


def test_an_analysis_shows_itself_with_text_kept_as_text():
    analysis = grundy.Game("kayles").analyze("value(row(n)) < 8")
    assert (analysis.laws[0].preperiod, analysis.laws[0].period) == (71, 12)
    assert (analysis.status, analysis.claims[0].counterexample) == ("refuted", {"n": 27})
    assert "value(row(n)) &lt; 8" in analysis._repr_html_()


def test_exported_python_agrees_with_the_table():
    game, names = grundy.Game("mark"), {}
    exec(game.export("python"), names)
    assert [names["grundy"](n) for n in range(301)] == game.table(300).tolist()


def test_a_law_out_of_mona_s_reach_says_why_and_what_to_do():
    with pytest.raises(grundy.Stopped, match=r"MONA reads base 2.*--certificate"):
        grundy.Game("wythoff").export("mona")
    with pytest.raises(grundy.Stopped, match=r"`divisors\(n\)`.*only conjectured"):
        grundy.Game("divisor-nim").export("mona")


def test_a_plot_is_saved_in_either_format(tmp_path):
    plot = grundy.Game("wythoff").plot(20)
    plot.save(tmp_path / "w.png")
    plot.save(tmp_path / "w.svg")
    assert (tmp_path / "w.png").read_bytes()[:4] == b"\x89PNG" and "<svg" in (tmp_path / "w.svg").read_text()


def test_builtin_games(tmp_path):
    assert grundy.Game("cram").solve("4x5").value == 2
    assert grundy.Game("chomp").solve([7, 6, 4, 2]).value == 9
    assert grundy.Game("staircase").solve(1, 2, 2).winning_moves == 2
    assert grundy.Game("token-graph", graph=[("a b", 'c"'), ('c"', "a b")]).solve("a b").winner == "draw"
    (tmp_path / "path.txt").write_text("1 2\n2 3\n3 4\n")
    assert grundy.Game("tree-tokens", graph=tmp_path / "path.txt", root=1).solve(1, 2).value == 1


def kayles(n):
    return [grundy.Sum(a, n - taken - a) for taken in (1, 2) for a in range(n - taken + 1)]


def test_a_function_is_a_game():
    by_function, by_rules = grundy.Game(kayles), grundy.Game("kayles")
    assert by_function.table(100).tolist() == by_rules.table(100).tolist()
    assert by_function.solve(7, 11, 28).winning_moves == by_rules.solve(7, 11, 28).winning_moves == 6
    assert grundy.Game(lambda n: [n - 1] * (n > 0)).solve(50_001).value == 1


def test_a_function_s_faults_come_back_as_exceptions():
    with pytest.raises(grundy.InputError, match="0 -> 1 -> 2 -> 0"):
        grundy.Game(lambda n: [(n + 1) % 3]).solve(0)
    with pytest.raises(ZeroDivisionError):
        grundy.Game(lambda n: [1 // n - 1]).solve(1)
    assert grundy.Game(lambda n: [n + 1]).solve(0, time_limit=0.1).status == "unknown"


def test_bad_input_has_the_message_of_the_command_line():
    rules = "heap(n) -> haep(n - 1)"
    with pytest.raises(grundy.InputError) as raised:
        grundy.Game(rules)
    code, printed = command("solve", rules, "3")
    assert (code, printed["error"]["message"], printed["error"]["column"]) == (
        2,
        str(raised.value),
        raised.value.column,
    )
    assert pickle.loads(pickle.dumps(raised.value)).column == 12


@pytest.mark.parametrize(
    "call",
    [
        lambda nim: nim.solve(1e18),
        lambda nim: nim.solve(2.5),
        lambda nim: nim.solve(None),
        lambda nim: nim.solve(-1),
        lambda nim: nim.table(-1),
        lambda nim: nim.ask("1", mod=0),
        lambda nim: nim.ask("1", threads=0),
        lambda nim: nim.ask("1", memory_limit="200"),
        lambda nim: nim.export("cobol"),
        lambda nim: grundy.Game("cram").analyze(),
    ],
)
def test_bad_arguments_raise_input_error(call):
    with pytest.raises(grundy.InputError):
        call(grundy.Game("nim"))


def test_running_out_of_budget_is_unknown_or_stopped():
    assert grundy.Game("nim").ask(ENDLESS, time_limit=0.1).answer is None
    with pytest.raises(grundy.Stopped):
        grundy.Game("wythoff").table(10**6, laws=False, memory_limit="50M")


def test_ctrl_c_interrupts_a_call_that_has_released_the_gil():
    # A shell starts its background jobs with SIGINT ignored, and Python then sets no handler.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer's thread can only run if the call has let go of the GIL.
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    game = grundy.Game("nim")
    with pytest.raises(KeyboardInterrupt):
        game.ask(ENDLESS, time_limit=60)
    assert game.solve(3, 4).value == 7


def test_the_installed_command_does_the_main_job():
    code, printed = command("solve", "legendre", "-p", "k=3", "1e18", "999999998", "7")
    assert (code, printed["status"]) == (0, "proved")


@pytest.mark.parametrize("page", sorted(Path(__file__).parents[2].glob("docs/python*.md")), ids=lambda page: page.name)
def test_the_examples_in_the_docs_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = doctest.DocTestParser().get_doctest(page.read_text().replace("```", ""), {}, page.name, str(page), 0)
    results = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert results.attempted > 0 and results.failed == 0


@pytest.mark.parametrize("module", ["grundy", "grundy._value"])
def test_the_examples_in_docstrings_run(module):
    results = doctest.testmod(sys.modules[module])
    assert results.attempted > 0 and results.failed == 0
