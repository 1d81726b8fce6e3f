//! Files of graphs and sets give the right result, or a message that names the cause.

mod edge_lists;
mod formats;
mod limits;
mod random;
mod sets;

use grundy_core::{Budget, Result, Source};
use grundy_graph::{Graph, Header};

fn read(name: &str, text: &str, header: Header) -> Result<Graph> {
    Graph::read(&Source::new(name, text), header, &Budget::unlimited())
}

/// The number of vertices and the edges: `a>b`, or `a-b` in an undirected graph. An error shows as its message.
fn shown(name: &str, text: &str, header: Header) -> String {
    let graph = match read(name, text, header) {
        Ok(graph) => graph,
        Err(error) => return error.message(),
    };
    let mark = if graph.is_undirected() { '-' } else { '>' };
    let edges = graph.edges().iter().map(|&(from, to)| format!(" {}{mark}{}", graph.name(from), graph.name(to)));
    format!("{}:{}", graph.vertex_count(), edges.collect::<String>())
}

#[track_caller]
fn assert_graphs(name: &str, header: Header, cases: &[(&str, &str)]) {
    let results = cases.iter().map(|&(text, expected)| (text, expected, shown(name, text, header)));
    let wrong: Vec<_> = results.filter(|(_, expected, found)| expected != found).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

/// Each case is a text, the line at fault, and part of the message.
#[track_caller]
fn assert_refused(name: &str, header: Header, cases: &[(&str, usize, &str)]) {
    let is_right = |&&(text, line, cause): &&(&str, usize, &str)| {
        read(name, text, header)
            .is_err_and(|error| error.message().contains(cause) && error.place().is_some_and(|at| at.line == line))
    };
    let wrong: Vec<_> =
        cases.iter().filter(|case| !is_right(case)).map(|case| (case, shown(name, case.0, header))).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}
