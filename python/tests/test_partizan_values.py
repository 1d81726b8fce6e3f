"""`Value` against the definitions, on games that are pairs of tuples of options."""

import functools
import os
import pickle
import random
import signal
import threading
from fractions import Fraction

import numpy as np
import pytest

import grundy
from grundy import Value


def random_game(rng, depth):
    return tuple(tuple(random_game(rng, depth - 1) for _ in range(rng.randrange(3) if depth else 0)) for _ in "LR")


@functools.cache
def at_most(a, b):
    return not any(at_most(b, left) for left in a[0]) and not any(at_most(right, a) for right in b[1])


@functools.cache
def plus(a, b):
    return tuple(tuple([plus(it, b) for it in a[side]] + [plus(a, it) for it in b[side]]) for side in (0, 1))


def negative(a):
    return tuple(map(negative, a[1])), tuple(map(negative, a[0]))


def value(game):
    return Value.from_options(map(value, game[0]), map(value, game[1]))


def tree(it):
    return tuple(map(tree, it.left_options)), tuple(map(tree, it.right_options))


def equal(a, b):
    return at_most(a, b) and at_most(b, a)


def test_order_and_arithmetic_follow_the_definitions():
    rng = random.Random(1)
    for _ in range(150):
        a, b = random_game(rng, 3), random_game(rng, 2)
        x, y, below, above = value(a), value(b), at_most(a, b), at_most(b, a)
        assert (x <= y, x >= y, x == y, x != y) == (below, above, below and above, not (below and above))
        assert (x < y, x > y, x.confused_with(y)) == (below and not above, above and not below, not (below or above))
        assert equal(tree(x + y), plus(a, b)) and equal(tree(x - y), plus(a, negative(b)))
        assert equal(tree(-x), negative(a)) and 3 * x == x + x + x == -(x * -3)
        wins = not at_most(a, ((), ())), not at_most(((), ()), a)
        assert x.outcome == {(1, 0): "left", (0, 1): "right", (1, 1): "next", (0, 0): "previous"}[wins]
        for copy in Value(str(x)), eval(repr(x)), pickle.loads(pickle.dumps(x)):
            assert copy == x and hash(copy) == hash(x)


def test_measures_are_exact():
    it = Value("{{5|3}|-1/2}")
    assert (it.left_stop, it.right_stop, it.mean, it.temperature) == (3, -0.5, Fraction(7, 4), Fraction(9, 4))
    assert type(it.mean) is Fraction and it.cool(3) == it.mean and it.birthday == 7
    picture = it.thermograph()
    assert picture.left_wall[-2:] == [(1, 3), (it.temperature, it.mean)] and "<svg" in picture._repr_svg_()
    assert Value("^3*").atomic_weight == 3 and it.atomic_weight is None
    assert Value("*2").is_nimber and Value("Tiny(2)").is_infinitesimal and not it.is_number
    assert "Temperature: 9/4" in it.describe()


def test_values_mix_with_exact_numbers():
    half = Value("1/2")
    assert 1 - half == half == Fraction(1, 2) and Fraction(1, 4) < half < np.int64(1)
    assert sum([half, half, Value("*")]) == Value("1*") and 10**30 * half == 5 * 10**29
    assert {Fraction(1, 2): "a", 2: "b"}[half] == "a" and len({Value(2), 2, half * np.int64(4)}) == 1
    assert half != Fraction(1, 3) and half != "1/2" and Value("*") != 0
    assert (int(4 * half), float(half), bool(Value("*")), bool(Value())) == (2, 0.5, True, False)
    assert (np.array([half, half]) + half).tolist() == [1, 1]


@pytest.mark.parametrize(
    "call",
    [
        lambda: Value("1/3"),
        lambda: Value("{1|"),
        lambda: Value(""),
        lambda: Value("<b>"),
        lambda: Value(None),
        lambda: Value(0.1),
        lambda: Value(1) + Fraction(1, 3),
        lambda: Value(1) < Fraction(1, 3),
        lambda: Value.from_options("12", []),
        lambda: Value("+-1").cool("*"),
        lambda: Value("+-1").cool(-1),
        lambda: int(Value("*")),
    ],
)
def test_what_is_no_value_is_refused(call):
    with pytest.raises(grundy.InputError):
        call()


def test_only_integers_multiply():
    for other in Value(2), Fraction(1, 2), "2":
        with pytest.raises((TypeError, grundy.InputError)):
            Value("*") * other


def test_a_value_that_is_too_long_to_write_is_still_pickled_and_shown():
    # Both sides lead to the same value, so the text doubles at each step and the forms do not.
    it, make = Value("+-1"), Value.from_options
    for n in range(2, 27):
        it = make([100 * n, make([10**9 * n], [it])], [-101 * n, make([it], [-(10**9) * n])])
    assert "too long" in repr(it) and it._repr_latex_() is None and "too long" in it._repr_html_()
    assert pickle.loads(pickle.dumps(it)) == it


def test_a_notebook_shows_the_notation():
    it = Value("{1/2^*|-1v}")
    assert it._repr_latex_() == r"$\{\frac{1}{2}{\uparrow}{\ast}\mid -1{\downarrow}\}$"
    assert Value(it._repr_html_().split(">")[1].split("<")[0]) == it


def test_long_arithmetic_keeps_to_limits_and_to_ctrl_c():
    hard = " + ".join(f"{{{3 * n * n}|{{{n}|-{n * n + 1}}},*{n % 7}}}" for n in range(1, 400))
    with pytest.raises(grundy.Stopped):
        grundy.evaluate(hard, time_limit=0.05)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        Value(hard)


def test_a_game_with_players_gives_values():
    game = grundy.Game("domineering")
    solution = game.solve("2x3", explain=True)
    assert solution.value == Value("{2|-1/2}") == game.ask("value(board(grid(2, 3)))").answer
    assert {move.value for move in solution.explained} >= set(solution.value.left_options)
    table = game.table(3, of="board(grid(h, w))")
    assert table.shape == (4, 4) and table[2, 3] == solution.value == -table[3, 2]
