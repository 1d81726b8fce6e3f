use grundy_core::Budget;
use grundy_graph::Format;
use grundy_graph::Header::{Present, Unstated};

use crate::{assert_graphs, assert_refused, read};

#[test]
fn formats_have_names() {
    for name in ["edges", "adjacency", "graph6", "dimacs", "dot"] {
        assert_eq!(name.parse::<Format>().unwrap().to_string(), name);
    }
    assert!("gml".parse::<Format>().unwrap_err().message().contains("dimacs"));
}

#[test]
fn graph6_and_its_kin() {
    assert_graphs(
        "g.G6",
        Unstated,
        &[
            ("DhC\n", "5: 0-1 1-2 2-3 3-4"),
            ("# a path\n>>graph6<<DhC\r\n\n", "5: 0-1 1-2 2-3 3-4"),
            ("?", "0:"),
            (">>sparse6<<:Fa@x^", "7: 0-1 0-2 1-2 5-6"),
            ("&DI?AO?", "5: 0>2 0>4 3>1 3>4"),
        ],
    );
    assert_refused(
        "g.s6",
        Unstated,
        &[
            ("DhC\nDhC\n", 2, "second graph"),
            ("Dh\n", 1, "takes 2 characters"),
            ("1 2\n2 3\n", 1, "--graph-format"),
            (":~~~~~~~~", 1, "at most"),
            ("~~?@????", 1, "characters"),
            ("D\u{FFFD}C", 1, "UTF-8"),
            ("", 1, "no graph"),
        ],
    );
}

#[test]
fn dimacs() {
    assert_graphs(
        "g.col",
        Unstated,
        &[
            ("c \"caf\u{FFFD}\nc\np edge 4 2\nn 1 7\ne 1 2\ne 2 3\n", "4: 1-2 2-3"),
            ("p col 3 4\ne 1 2\ne 2 1\ne 2 3\ne 3 2\n", "3: 1-2 2-3"),
            ("p edge 3 2\ne 1 2\ne 2 1\ne 2 3\ne 3 2\n", "3: 1-2 2-3"),
            ("p sp 3 2\na 1 2 9\na 2 1 9\n", "3: 1>2 2>1"),
            ("p tw 3 1\n1 3\n", "3: 1-3"),
            ("p edge 2 1\ne 0 1\n", "2: 0-1"),
        ],
    );
    assert_refused(
        "g.dimacs",
        Unstated,
        &[
            ("e 1 2\n", 1, "p edge"),
            ("p cnf 3 1\n1 2 0\n", 1, "p edge"),
            ("p edge 3 3\ne 1 2\n", 1, "declares 3 edges"),
            ("p edge 3 1\ne 1 4\n", 2, "1 to 3"),
            ("p edge 3 2\ne 1 2\na 2 3\n", 3, "mixes"),
            ("p edge 3 2\ne 1 2 e 2 3\n", 2, "one edge a line"),
            ("p edge 1 0\np edge 1 0\n", 2, "second graph"),
        ],
    );
}

#[test]
fn dot() {
    assert_graphs(
        "g.gv",
        Unstated,
        &[
            ("graph g { 1 -- 2 -- 3; 4 }", "4: 1-2 2-3"),
            ("/* caf\u{FFFD} */ DiGraph { // a\n# b\n a->b [label=\"x]\", w=1][c=<<b>]</b>>] }", "2: a>b"),
            ("digraph { rankdir=LR; node [shape=box] a:p:n -> \"b\":s }", "2: a>b"),
            ("digraph { a -> {b c} -> d }", "4: a>b a>c b>d c>d"),
            ("digraph { a, b -> c }", "3: a>c b>c"),
            ("digraph { a -> { b -> { c } b } }", "3: b>c a>b a>c"),
            ("digraph { subgraph s { a } b -> subgraph s { c } }", "3: b>a b>c"),
            ("graph { a -- b; b -- a; a -- a }", "2: a-b b-a a-a"),
            ("strict graph { a -- b; b -- a }", "2: a-b"),
            ("strict digraph { a -> b; b -> a; a -> b }", "2: a>b b>a"),
            (
                "digraph { \"New \" + \"York\" -> \"6\\\" pipe\" -> -1.5 -> 石 }",
                "4: New York>6\" pipe 6\" pipe>-1.5 -1.5>石",
            ),
        ],
    );
    assert_refused(
        "g.dot",
        Unstated,
        &[
            ("1 2\n", 1, "--graph-format"),
            ("graph {\na -> b }", 2, "`--`"),
            ("graph {\n1-2 }", 2, "double quotes"),
            ("graph {\na -- }", 2, "other end"),
            ("graph {\na -- b\n", 2, "file ends"),
            ("graph {\n\"a }", 2, "never closed"),
            ("graph {}\ngraph {}", 2, "one graph"),
            ("graph {\n\"caf\u{FFFD}\" }", 2, "UTF-8"),
            (&format!("graph {}", "{".repeat(1_000_000)), 1, "nest"),
        ],
    );
}

#[test]
fn adjacency_lists() {
    assert_graphs(
        "g.adjlist",
        Unstated,
        &[
            ("1: 2 3\n2: 3\n4:\n", "4: 1>2 1>3 2>3"),
            ("1:2,3\n2:3\n", "3: 1>2 1>3 2>3"),
            ("#note\n1 2 3\n2 3\n3\n", "3: 1>2 1>3 2>3"),
            ("1 -> 2, 3\n", "3: 1>2 1>3"),
            ("\"a b\" : c, \"d e\" # note\n", "3: a b>c a b>d e"),
            ("10:30 11:00\n", "2: 10:30>11:00"),
            ("1: 2\n2: 1 3\n3: 2\n", "3: 1-2 2-3"),
            ("1: 2 2\n2: 1 1 2\n", "2: 1-2 1-2 2-2"),
        ],
    );
    assert_graphs("g.adjlist", Present, &[("3 1\n0: 1\n1: 0\n", "3: 0-1"), ("node,neighbours\n1,2,3\n", "3: 1>2 1>3")]);
    assert_refused(
        "g.adjlist",
        Unstated,
        &[
            ("3\n1: 2\n", 1, "--header"),
            ("2\n1 2\n2 1\n", 1, "--header"),
            ("node,neighbours\n1,2,3\n", 1, "--header"),
            ("1: [2, 3]\n", 1, "bracket"),
            ("1: 2\n2 3\n", 2, "colon"),
            ("a: New York, b\n", 1, "quotes"),
            ("p edge 2 1\ne 1 2\n", 1, "--graph-format dimacs"),
        ],
    );
}

#[test]
fn an_edge_that_is_listed_from_both_ends_is_one_edge_and_two_arcs() {
    let graph = read("g.adjlist", "a: b c\nb: a\n", Unstated).unwrap();
    assert_eq!(graph.edges(), [(0, 1), (0, 2)]);
    assert_eq!(graph.arcs().collect::<Vec<_>>(), [(0, 1), (1, 0), (0, 2)]);
    assert!(!graph.is_undirected());
}

#[test]
fn an_undirected_edge_leads_both_ways() {
    let (graph, budget) = (read("g.dot", "graph { a -- b -- b }", Unstated).unwrap(), Budget::unlimited());
    for lists in [graph.successors(&budget).unwrap(), graph.predecessors(&budget).unwrap()] {
        assert_eq!((lists.of(0), lists.of(1)), (&[1][..], &[0, 1][..]));
    }
}

#[test]
fn an_edge_remembers_its_line() {
    for (name, text) in [
        ("g.col", "p edge 3 2\ne 1 2\ne 2 1\ne 2 3\n"),
        ("g.dot", "graph {\n1 -- 2\n\n2 -- 3 }"),
        ("g.adjlist", "1: 2\n\n\n2: 1 3\n"),
    ] {
        assert_eq!(read(name, text, Unstated).unwrap().edge_error(1, "bad").place().unwrap().line, 4, "{name}");
    }
}
