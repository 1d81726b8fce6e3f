"""The options and commands of the command line, from Python."""

import json
import logging
import pickle
import subprocess
import sys

import numpy as np
import pytest

import grundy
from grundy import Game


def printed(*arguments):
    return subprocess.run([sys.executable, "-m", "grundy", *arguments], capture_output=True, text=True).stdout


@pytest.mark.parametrize(
    ("game", "keywords", "position", "options"),
    [
        ("tic-tac-toe", {"first": "o"}, "x..|...|...", ["--first", "o"]),
        ("0.77", {"misere": True}, "9", ["--misere"]),
        ("ends", {}, "0,4", []),
        ("ring", {}, "2", []),
        ("domineering", {"first": "right"}, "3x2", ["--first", "right"]),
    ],
)
def test_a_solution_has_every_key(game, keywords, position, options):
    ours = pickle.loads(pickle.dumps(Game(game, **keywords))).solve(position, explain=True)
    theirs = json.loads(printed("solve", game, position, *options, "--explain", "--json"))
    for key in theirs.keys() - {"moves", "explained", "nodes", "reasons"}:
        assert str(getattr(ours, key)) == str(theirs[key]), key
    assert [(it.notation, it.gain, it.again, it.winner, str(it.score)) for it in ours.explained] == [
        (it["notation"], int(it.get("gain", 0)), it.get("again", False), it["winner"], str(it.get("score")))
        for it in theirs["explained"]
    ]


def test_a_param_may_have_the_name_of_an_option():
    game = Game("param first = 1; param misere = 1; h(n) -> h(n - first - misere)", first="1 + 1", misere=0)
    assert game.table(3).tolist() == [0, 0, 1, 1]
    assert Game("domineering").solve("2x1", first="right").winner == "second"
    for call in lambda: Game("nim", first="left"), lambda: Game("cram", misere=True).solve("2x2"):
        with pytest.raises(grundy.InputError):
            call()


def test_positions_and_params_come_from_files(tmp_path):
    (tmp_path / "heaps").write_bytes(b"\xef\xbb\xbf2\r\n5 8\r\n")
    assert Game("nim").solve(1, file=tmp_path / "heaps", header=True).value == 1 ^ 5 ^ 8
    (tmp_path / "steps").write_text("1 3 4\n")
    game = Game("param s = [1]; h(n) -> h(n - t) for t in s", s=tmp_path / "steps")
    assert game.table(6).tolist() == [0, 1, 0, 1, 2, 3, 2]


def test_tables_of_every_measure():
    assert Game("nim", misere=True).table(3).tolist() == [1, -1, 1, 1]
    gaps = Game("position h(n) if n != 2; h(n) -> h(0) if n > 0 gain -n").tabulate(3)
    assert (gaps.measure, gaps.min, gaps.values.tolist()) == ("score", -3, [0, -1, None, -3])
    assert isinstance(gaps.values, np.ma.MaskedArray)
    table = Game("wythoff").tabulate((2, 3))
    for name in "text", "csv", "bfile", "summary":
        assert table.to_text(name) == printed("table", "wythoff", "--to", "2x3", "--format", name)
    summary = Game("sub:1,3,4").tabulate(7 * 10**17 - 1, summary_only=True)
    assert (summary.status, summary.zeros, summary.values) == ("proved", 2 * 10**17, None)
    assert Game("cutcake").plot(6).png[:4] == b"\x89PNG"


def test_general_laws_quotients_and_lists():
    law = Game("param k = 3; heap(n) -> heap(n - t) for t in 1..k").analyze(for_all="k").laws[0]
    assert (law.text, law.status) == ("value(heap(n)) == n % (k + 1)", "proved") and law.strategy
    quotient = Game("0.77", misere=True).analyze(up_to=10).laws[0].quotient
    assert quotient.up_to == 10 and grundy.verify(quotient.certificate).status == "proved"
    claim = Game("chomp-rows").analyze("len(xs) < 2 if wins(bar(xs))").claims[0]
    assert claim.status == "refuted" and isinstance(claim.counterexample["xs"], list)


def test_a_certificate_is_checked_afresh(tmp_path):
    text = Game("legendre", k=3).certificate(tmp_path / "proof")
    assert grundy.verify(tmp_path / "proof") == grundy.verify(str(tmp_path / "proof")) == grundy.verify(text)
    assert (grundy.verify(text).status, grundy.verify(text).params) == ("proved", {"k": "3"})
    assert grundy.verify(text.replace("param k = 3", "param k = 2")).status == "refuted"
    with pytest.raises(grundy.InputError):
        grundy.verify(text[: len(text) // 2])


def test_a_checkpoint_is_kept(tmp_path):
    game = Game("0.6")
    game.keep_checkpoint(tmp_path / "saved")
    game.table(2000)
    with pytest.raises(grundy.InputError):
        Game("0.16").keep_checkpoint(tmp_path / "saved")


def test_a_match_is_played_to_its_end():
    match = Game("nim").play(2, 2)
    with pytest.raises(grundy.InputError):
        match.move("2 -> 3")
    assert match.why().winner == "second" and not match.undo()
    while match.winner is None:
        match.move(match.moves()[0])
        assert match.to_move == "grundy" and match.reply().winner == "first"
    assert match.winner == "grundy" and match.undo() and match.winner is None
    scored = Game("ends").play((0, 4), second=True)
    gain = scored.reply().move.gain
    assert scored.points == (0, gain) == (0, 30)
    assert Game("domineering").play("2x2", first="right").names == ("right", "left")
    assert Game("cram").play("2x3").hint().winner == "first"


def test_the_logger_hears_what_verbose_prints(caplog):
    with caplog.at_level(logging.DEBUG, "grundy"):
        Game("kayles").solve(10**18)
    assert any("period" in record.getMessage() for record in caplog.records)


def test_hints_name_keywords(tmp_path):
    graph = tmp_path / "graph.txt"
    graph.write_text("4 3\n1 2\n2 3\n3 4\n")
    for call, hint in [
        (lambda: grundy.Game("node-kayles", graph=graph).solve(), "pass header=True if it gives the size"),
        (lambda: grundy.Game("nim").ask("2 ** 1e9"), "use `mod=M`"),
        (lambda: grundy.Game("nim").analyze(up_to=5), "add misere=True to a game such as 0.07, or leave out up_to="),
        (lambda: grundy.Game("domineering").table(2), "such as of='board"),
    ]:
        with pytest.raises(grundy.InputError, match=hint):
            call()
