"""Graphs, sets, positions, params and rows, in each form that Python gives them."""

import io
import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import grundy

ARCS = [(0, 1), (0, 2), (1, 2), (2, 3)]
LISTS = {0: [1, 2], 1: [2], 2: [3]}
DIRECTED, UNDIRECTED = nx.DiGraph(ARCS), nx.Graph(ARCS)
MATRIX = nx.to_numpy_array(DIRECTED)


def slides(graph, vertices=range(4)):
    """Every move of `token-graph`, as a pair of indices into `vertices`."""
    game, names = grundy.Game("token-graph", graph=graph), [str(vertex) for vertex in vertices]
    moves = game.solve(*vertices, explain=True).explained
    return sorted(
        tuple(names.index(end.strip('"').removesuffix(".0")) for end in (move.source, move.target)) for move in moves
    )


def hackenbush(graph):
    return grundy.Game("hackenbush", graph=graph, ground=0).solve().value


@pytest.mark.parametrize(
    "graph",
    [
        LISTS,
        {vertex: set(ends) for vertex, ends in LISTS.items()},
        {vertex: tuple(ends) for vertex, ends in LISTS.items()},
        {vertex: dict.fromkeys(ends, 2.5) for vertex, ends in LISTS.items()},
        DIRECTED,
        DIRECTED.adj,
        DIRECTED.edges,
        DIRECTED.in_edges(data=True),
        nx.MultiDiGraph(ARCS).edges,
        list(DIRECTED.edges(data=True)),
        list(nx.MultiDiGraph(ARCS).edges(keys=True, data=True)),
        [(*arc, 7) for arc in ARCS],
        [{"target": end, "source": start} for start, end in ARCS],
        np.array(ARCS),
        np.array([(*arc, 0.5) for arc in ARCS]),
        MATRIX,
        MATRIX != 0,
        MATRIX.tolist(),
        nx.to_scipy_sparse_array(DIRECTED),
        pd.DataFrame(ARCS),
        pd.DataFrame(ARCS, columns=["a", "b"]),
        pd.DataFrame([(0.5, end, start) for start, end in ARCS], columns=["weight", "Target", "Source"]),
        nx.to_pandas_adjacency(DIRECTED).iloc[::-1],
        pd.Series(ARCS),
    ],
)
def test_every_form_of_a_directed_graph_has_the_same_moves(graph):
    assert slides(graph) == ARCS


@pytest.mark.parametrize(
    "graph",
    [
        UNDIRECTED,
        UNDIRECTED.edges,
        UNDIRECTED.edges(data=True),
        UNDIRECTED.adj,
        nx.MultiGraph(ARCS),
        nx.MultiGraph(ARCS).edges,
        nx.to_dict_of_lists(UNDIRECTED),
        nx.to_numpy_array(UNDIRECTED),
        [set(arc) for arc in ARCS],
    ],
)
def test_an_undirected_edge_is_one_edge_and_is_followed_both_ways(graph):
    assert slides(graph) == sorted(ARCS + [arc[::-1] for arc in ARCS])
    assert hackenbush(graph) == hackenbush(ARCS) == hackenbush(LISTS) == 0


def test_an_edge_that_a_dict_lists_from_both_ends_is_one_edge():
    path = {0: [1], 1: [0, 2], 2: [1]}
    assert hackenbush(path) == 2
    assert grundy.Game("tree-tokens", graph=path, root=0).solve(0).value == 2


def test_parallel_edges_and_loops_are_kept():
    double = nx.MultiGraph([(0, 1), (0, 1), (1, 1)])
    forms = double, double.adj, nx.to_dict_of_dicts(double), {0: [1, 1], 1: [0, 0, 1]}, [(0, 1), (1, 0), (1, 1)]
    assert [hackenbush(graph) for graph in forms] == [1] * 5
    assert [hackenbush(graph) for graph in (nx.MultiGraph([(0, 1), (0, 1)]), {0: [1, 1], 1: [0, 0]})] == [0, 0]
    assert slides(nx.Graph([(0, 0)]), [0]) == [(0, 0)]


def test_vertices_on_no_edge_are_kept():
    for graph in nx.empty_graph(3), {0: [], 1: [], 2: []}, np.zeros((3, 3)), [("a",), ("b",), "c"]:
        assert grundy.Game("node-kayles", graph=graph).solve().winning_moves == 3


def test_vertices_may_be_tuples():
    grid = nx.grid_2d_graph(2, 3)
    expected = grundy.Game("node-kayles").solve("grid:2x3").value
    for graph in grid, grid.edges, list(grid.edges), nx.to_dict_of_lists(grid), np.array(grid.edges):
        assert grundy.Game("node-kayles", graph=graph).solve().value == expected
        assert grundy.Game("hackenbush", graph=graph, ground=(np.int64(0), 0)).solve().value == 1


@pytest.mark.parametrize("name", ["a\nb", "a\r", "a\u2028b", "a\u00a0b", "a\u200b b", "\ud800", "#", '"', " ", "C#1"])
def test_any_text_is_a_name_of_its_own(name):
    game = grundy.Game("token-graph", graph=[(name, "a b"), ("a b", "end")])
    assert (game.solve(name).value, game.solve("a b").value) == (0, 1)


def test_equal_values_are_one_vertex_and_titles_are_vertices():
    assert grundy.Game("token-graph", graph=[(0, 1), (1.0, 2)]).solve(0.0).value == 0
    assert grundy.Game("token-graph", graph=[(0, 1)]).solve("0").value == 1
    assert grundy.Game("token-graph", graph=[("source", "target")]).solve("source").value == 1


def test_rows_may_start_with_a_contest_header():
    assert grundy.Game("node-kayles", graph=[(3, 1), (1, 2)], header=True).solve().value == 0


@pytest.mark.parametrize(
    ("graph", "cause"),
    [
        ([(0, 1), ("1", 2)], "both named `1`"),
        ([(0, "")], "missing name"),
        ([(0, None)], "missing name"),
        (pd.DataFrame({"source": [0, 1], "target": [1, None]}), "missing name"),
        (pd.DataFrame({"source": [0, 1], "target": [1, None]}, dtype="Int64"), "missing name"),
        ([[1, 2], [2], []], "adjacency lists"),
        ([[1], [0, 2], [1]], "adjacency lists"),
        ([[1, 3], [0, 2], [1, 3], [0, 2]], "adjacency lists"),
        ([[1, 2, 3], [0, 2, 3], [0, 1, 3], [0, 1, 2]], "adjacency lists"),
        ([[(1, 5)], [(0, 5), (2, 1)], [(1, 1)]], "adjacency lists"),
        (list(LISTS.items()), "dict"),
        (np.array([[0, 1], [1, 0]]), "2 edges or an adjacency matrix"),
        (np.array([[0, 1, 5], [1, 2, 5], [2, 3, 5]]), "3 edges or an adjacency matrix"),
        (MATRIX * 2, "weight"),
        (np.array([[0, 1, 2], [1, 2, 3]]), "each column"),
        ([(0, 1, "a")], "two vertices"),
        ([(0, 1, 7), (1, 2)], "every edge or on none"),
        (["0 1", "1 2"], "no edges"),
        ({0: "12"}, "list of neighbours"),
        ({(0, 1): 5}, "list of neighbours"),
        (dict(UNDIRECTED.edges), "keys of graph may be edges"),
        ({0: [(1, 5)], 1: []}, "without weights"),
        ({0: {0: 0, 1: 1}, 1: {0: 1, 1: 0}}, "no edge"),
        ({"source": [0, 1], "target": [1, 2]}, "columns"),
        ({0: [0, 0]}, "one loop or two"),
        (UNDIRECTED.to_directed(), "one edge or two"),
        (pd.DataFrame({"id": [5], "a": [0], "b": [1]}), "which hold the ends"),
        (pd.Series(LISTS), "Series"),
        (b"0 1\n", "bytes"),
        (io.StringIO("0 1\n"), "open file"),
        (7, "must be a path"),
    ],
)
def test_a_graph_that_could_be_misread_is_refused(graph, cause):
    with pytest.raises(grundy.InputError, match=cause):
        hackenbush(graph)


def test_generators_survive_repeated_calls_and_pickling():
    games = [
        (grundy.Game("token-graph", graph=(iter(arc) for arc in ARCS)), [1]),
        (grundy.Game("maker-breaker", sets=(iter(cells) for cells in ["ab", "ac"])), []),
        (grundy.Game("coin-board", steps=(step for step in [1, 4])), [(9, 7)]),
    ]
    for game, position in games:
        assert game.solve(*position) == game.solve(*position) == pickle.loads(pickle.dumps(game)).solve(*position)


def test_graph_format_names_the_format_of_a_file(tmp_path):
    path = tmp_path / "graph.txt"
    path.write_text("0 1 2\n1 2\n2 3\n")
    assert grundy.Game("token-graph", graph=path, graph_format="adjacency").solve(0).value == 2


def test_graph_format_is_checked():
    with pytest.raises(grundy.InputError, match="one of edges"):
        grundy.Game("token-graph", graph="graph.gml", graph_format="gml")
    with pytest.raises(grundy.InputError, match="unless graph is a path"):
        grundy.Game("token-graph", graph=ARCS, graph_format="edges")


@pytest.mark.parametrize(
    "sets",
    [
        {"left": [5, 6], "right": [5, 7]},
        {frozenset([5, 6]), frozenset([5, 7])},
        np.array([[5, 6], [5, 7]]),
        pd.Series([[5, 6], [5.0, 7]]),
        nx.Graph([(5, 6), (5, 7)]).edges,
        nx.MultiGraph([(5, 6), (5, 7)]).edges(data=True),
    ],
)
def test_every_form_of_a_family_of_sets_has_the_same_moves(sets):
    assert (
        grundy.Game("maker-breaker", sets=sets).solve() == grundy.Game("maker-breaker", sets=[[5, 6], [5, 7]]).solve()
    )


@pytest.mark.parametrize(
    ("sets", "cause"),
    [
        (["abc", "ade"], "not a set"),
        ([1, 2, 3], "not a set"),
        ([[1, 2], []], "empty set"),
        ([[1, 2], ["1", 3]], "both named"),
        ([[1, float("nan")]], "missing name"),
        (np.array([[1, 1, 0], [0, 1, 1]]), "matrix"),
        (pd.DataFrame([[1, 2], [1, 3]]), "DataFrame"),
        (UNDIRECTED, "G.edges"),
        (LISTS, "may be a graph"),
    ],
)
def test_sets_that_could_be_misread_are_refused(sets, cause):
    with pytest.raises(grundy.InputError, match=cause):
        grundy.Game("maker-breaker", sets=sets)


def test_positions_and_params_may_be_arrays_series_and_sets():
    for rows in np.array([4, 4, 2]), pd.Series([4, 4, 2], index=[7, 8, 9]):
        assert grundy.Game("chomp-rows").solve(rows).value == grundy.Game("chomp").solve(rows).value == 7
    assert grundy.Game("nim").solve(np.array(3)).value == 3
    assert grundy.Game("param s = [1]; h(n) -> h(n - 1)", s={8, 1}).ask("s").answer == [1, 8]


@pytest.mark.parametrize("value", [{2: 1, 1: 5}, b"21", bytearray(b"21"), pd.DataFrame({2: [7], 1: [5]})])
def test_keys_and_bytes_never_pass_for_numbers(value):
    for call in (
        lambda: grundy.Game("chomp-rows").solve(value),
        lambda: grundy.Game("staircase").solve(value),
        lambda: grundy.Game("coin-board", steps=value),
        lambda: grundy.Game("wythoff").table(value),
    ):
        with pytest.raises(grundy.InputError):
            call()


@pytest.mark.parametrize(
    "rows",
    [
        [{"b": 1, "a": 5}, {"a": 7, "b": 4}],
        {"b": [1, 4], "a": [5, 7]},
        pd.DataFrame({"note": ["x", "y"], "b": [1, 4], "a": [5, 7]}),
        pd.DataFrame([(5, 1), (7, 4)]),
        list(pd.DataFrame({"b": [1, 4], "a": [5, 7]}).itertuples()),
        [pd.Series({"b": 1, "a": 5}), np.array([7, 4])],
    ],
)
def test_rows_with_titles_are_read_by_name(rows):
    assert grundy.Game("nim").prepare("a - b", "a", "b").each(rows).answer == [4, 3]


def test_a_row_of_one_value_needs_no_tuple():
    assert grundy.Game("nim").prepare("2 * n", "n").each(pd.Series([3, "12"])).answer == [6, 24]


@pytest.mark.parametrize(
    "rows", [[{5, 1}], [b"51"], ["51"], [(5, 1), ()], [("#", 1)], {(5, 1): 0}, pd.DataFrame({"x": [5], "y": [1]})]
)
def test_rows_that_could_be_misread_are_refused(rows):
    with pytest.raises(grundy.InputError):
        grundy.Game("nim").prepare("a - b", "a", "b").each(rows)
