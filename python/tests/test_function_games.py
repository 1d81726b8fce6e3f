"""Games as functions, against plain minimax and against the same games as rules."""

import functools
import gc
import itertools
import os
import random
import signal
import threading
import weakref

import pytest

import grundy
from grundy import DRAW, LOSE, WIN, Game, Option, Sum, Value

SIDES = ("ann", "bob")


def random_moves(rng, sided, scoring, special, loopy):
    def option(n):
        if special and not scoring and rng.random() < 0.1:
            return Option(rng.choice([WIN, LOSE, DRAW]))
        parts = [rng.randrange(7)] if loopy else [rng.randrange(n) for _ in range(rng.choice([0, 1, 1, 1, 2]))]
        return Option(Sum(*parts), gain=rng.randint(-4, 4) * scoring, again=special and rng.random() < 0.2)

    size = 7 if loopy else 5
    sides = [[[option(n) for _ in range(rng.randrange(4) if n else 0)] for n in range(size)] for _ in SIDES]
    return sides if sided else [sides[0]] * 2


def successors(moves, parts, mover):
    for at, part in enumerate(parts):
        for it in moves[mover][part]:
            left = it.target.parts if isinstance(it.target, Sum) else ()
            yield it, (tuple(sorted(parts[:at] + left + parts[at + 1 :])), mover if it.again else 1 - mover)


def minimax(moves, stuck):
    """The result of each move, looking `depth` moves ahead. What lies beyond is a draw."""

    def results(parts, mover, depth):
        return [
            it.gain + result(*after, depth - 1) * (1 if it.again else -1)
            if isinstance(it.target, Sum)
            else it.target.value
            for it, after in successors(moves, parts, mover)
        ]

    @functools.cache
    def result(parts, mover, depth):
        if not any(moves[mover][part] for part in parts):
            return stuck(parts, mover)
        return max(results(parts, mover, depth)) if depth else 0

    return result, results


CONVENTIONS = list(itertools.product([False, True], ["normal", "misere", "scoring", "loopy"], [False, True]))


@pytest.mark.parametrize(("sided", "kind", "special"), CONVENTIONS)
def test_every_convention_agrees_with_minimax(sided, kind, special):
    rng = random.Random(f"{sided}{kind}{special}")
    for _ in range(25):
        moves = random_moves(rng, sided, kind == "scoring", special, kind == "loopy")
        pays = [rng.randint(-3, 3) * sided for _ in moves[0]]
        keywords = ({kind: True} if kind != "normal" else {}) | ({"players": SIDES} if sided else {})
        if sided and kind == "scoring":
            keywords["payoff"] = pays.__getitem__
        game = Game(lambda n, player="ann", moves=moves: moves[SIDES.index(player)][n], **keywords)

        def stuck(parts, mover, pays=pays):
            paid = sum(pays[part] for part in parts) * (1 - 2 * mover)
            return paid if kind == "scoring" else 1 if kind == "misere" else -1

        result, results = minimax(moves, stuck)
        for _ in range(4):
            parts = tuple(rng.randrange(len(pays)) for _ in range(rng.choice([1, 1, 2])))
            mover, depth = rng.randrange(2) * sided, 60
            found = game.solve(*parts, first=SIDES[mover] if sided else None, explain=True)
            best, each = result(parts, mover, depth), results(parts, mover, depth)
            assert (found.status, found.winner) == ("computed", winner(best))
            assert [move.winner for move in found.explained] == list(map(winner, each))
            assert (found.winning_moves, found.best_moves) == (sum(it > 0 for it in each), each.count(best))
            assert found.winner_name == (SIDES[mover ^ (best < 0)] if sided and best else None)
            if kind == "scoring":
                assert (found.score, [move.score for move in found.explained]) == (best, each)
            if kind == "loopy" and best:
                assert found.remoteness == next(it for it in range(depth) if result(parts, mover, it))


@pytest.mark.parametrize("keywords", [{}, {"players": SIDES}, {"misere": True}, {"scoring": True}])
def test_an_undeclared_loop_gives_the_right_answer_or_an_error(keywords):
    rng, endings = random.Random(str(keywords)), set()
    for _ in range(100):
        moves = random_moves(rng, "players" in keywords, "scoring" in keywords, rng.random() < 0.5, loopy=True)
        game = Game(lambda n, player="ann", moves=moves: moves[SIDES.index(player)][n], **keywords)
        result, _ = minimax(moves, lambda *_: 0 if "scoring" in keywords else 1 if keywords.get("misere") else -1)
        for start in range(7):
            try:
                found = game.solve(start, value_only=True)
            except grundy.InputError as error:
                endings.add(error.message[:15])
                continue
            endings.add(found.status)
            best = result((start,), 0, 40)
            assert found.winner == winner(best) and found.score in (None, best)
    assert endings == {"computed", "play never ends"}


def winner(result):
    return "first" if result > 0 else "second" if result else "draw"


def cutcake(cake, player):
    rows, columns = cake
    if player == "left":
        return [Sum((rows, cut), (rows, columns - cut)) for cut in range(1, columns)]
    return [Sum((cut, columns), (rows - cut, columns)) for cut in range(1, rows)]


def takes(n, player):
    return [n - taken for taken in {"left": (1, 4), "right": (2, 3)}[player] if taken <= n]


def test_sides_have_the_values_of_the_same_rules():
    by_function = Game(takes, players=("left", "right"))
    by_rules = Game("players l, r; l: h(n) -> h(n - t) for t in [1, 4]; r: h(n) -> h(n - t) for t in [2, 3]")
    assert by_function.table(25).tolist() == by_rules.table(25).tolist()
    ours, theirs = by_function.solve(5, 9, first="right", explain=True), by_rules.solve(5, 9, first="r", explain=True)
    assert isinstance(ours.value, Value) and (ours.value, ours.outcome) == (theirs.value, theirs.outcome)
    assert [move.value for move in ours.explained] == [move.value for move in theirs.explained]
    cakes = Game(cutcake, players=["left", "right"])
    assert cakes.table((6, 9))[1:, 1:].tolist() == Game("cutcake").table((6, 9))[1:, 1:].tolist()


def splits(n, player):
    return [Sum(a, n - taken - a) for taken in {"l": (1, 4), "r": (2, 3)}[player] for a in range((n - taken) // 2 + 1)]


def test_long_arithmetic_on_values_is_right_and_can_be_interrupted():
    rule = "h(n) -> h(a) + h(n - t - a) for t in {} for a in 0..n - t"
    by_rules = Game(f"players l, r; l: {rule.format([1, 4])}; r: {rule.format([2, 3])}")
    game = Game(splits, players=("l", "r"))
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        game.solve(200, time_limit=30)
    assert game.table(50).tolist() == by_rules.table(50).tolist()


def test_long_play_needs_no_recursion():
    def step(n, player=None):
        return [Option(n - 1, gain=n % 3)] if n else []

    assert Game(step, scoring=True).solve(30_000).score == sum((n % 3) * (-1) ** n for n in range(30_001))
    chain = Game(lambda n, player: [n - 1] * (n > 0 and player == "ann"), players=SIDES)
    assert chain.solve(30_000).value == 30_000


@pytest.mark.parametrize("keywords", [{}, {"misere": True}, {"scoring": True}, {"players": SIDES}])
def test_a_loop_is_an_error_unless_it_is_a_draw(keywords):
    def circle(n, player=None):
        return [(n + 1) % 3]

    with pytest.raises(grundy.InputError, match="play never ends"):
        Game(circle, **keywords).solve(0)
    assert Game(circle, loopy=True).solve(0).winner == "draw"


def test_a_loop_out_of_turn_costs_only_the_value():
    found = Game(lambda n, player: [1 - n] if player == "ann" else [], players=SIDES).solve(0)
    assert (found.winner_name, found.outcome, found.value) == ("ann", "left", None)


@pytest.mark.parametrize("keywords", [{}, {"misere": True}, {"loopy": True}, {"scoring": True}, {"players": SIDES}])
def test_limits_and_faults_end_any_search(keywords):
    endless = Game(lambda n, player=None: [n + 1], **keywords)
    assert endless.solve(0, time_limit=0.05).status == "unknown"
    assert Game(lambda n, player=None: itertools.count(), **keywords).solve(0, time_limit=0.05).status == "unknown"
    with pytest.raises(grundy.Stopped):
        endless.table((10**9, 10**9), time_limit=0.05)
    with pytest.raises(ZeroDivisionError):
        Game(lambda n, player=None: [1 // n - 1], **keywords).solve(1)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        endless.solve(0, time_limit=30)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Game(lambda n: [Option(0, gain=1)] * n).solve(1), "scoring=True"),
        (lambda: Game(lambda n: [Option(0, gain=0.5)] * n, scoring=True).solve(1), "whole number"),
        (lambda: Game(lambda n: [WIN], scoring=True).solve(1), "has no WIN"),
        (lambda: Game(lambda n: [Sum(0, WIN)]).solve(1), "whole move"),
        (lambda: Game(lambda n: [WIN] * n).table(3), "of='outcome'"),
        (lambda: Game(lambda n: None).solve(1), "list of options"),
        (lambda: Game(takes, players="lr"), "two different names"),
        (lambda: Game(takes, players=SIDES, first="cy"), "no player 'cy'"),
        (lambda: Game(lambda n: [], players=SIDES), "the player to move"),
        (lambda: Game(takes, payoff=abs), "two named sides"),
        (lambda: Game(takes, scoring=True, misere=True), "cannot be"),
        (lambda: Game(takes, misere="no"), "True or False"),
    ],
)
def test_misuse_is_named(call, message):
    with pytest.raises(grundy.InputError, match=message):
        call()


def test_a_score_beyond_a_word_is_unknown():
    for gain in 2**57, 10**30, -(10**30):
        game = Game(lambda n, gain=gain: [Option(n - 1, gain=gain, again=True)] * (n > 0), scoring=True)
        assert game.solve(3).status == "unknown"


def test_a_function_keeps_a_keyword_of_its_own():
    assert Game(lambda n, first, misere: [n - first] * (n >= first), first=2, misere=True).table(4).tolist()[1:3] == [
        0,
        1,
    ]


def test_a_game_that_is_dropped_is_freed():
    def moves(n, player):
        return []

    game, watched = Game(moves, players=SIDES), weakref.ref(moves)
    game.solve(1)
    del game, moves
    gc.collect()
    assert watched() is None
