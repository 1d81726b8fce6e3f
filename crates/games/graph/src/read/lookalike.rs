//! Recognising a file that is in another format than the one it is being read in.

use grundy_core::{Budget, Error, Result, Rows, Source};

use super::line::{FIRST_LINES, error_at, is_number};
use super::{Format, dimacs, graph6};

/// Refuses a file that bears the signs of any format but `format`.
pub(super) fn refuse_other_than(format: Format, source: &Source, budget: &Budget) -> Result<()> {
    // The other readers accept only their own grammar. These two would accept nearly anything.
    if !matches!(format, Format::Edges | Format::Adjacency) {
        return Ok(());
    }
    let is_comment = |line: &str| line.starts_with("//") || line.starts_with('%');
    let lines = first_lines(Rows::new(source, budget).with_comments(is_comment))?;
    let Some(&first) = lines.first() else { return Ok(()) };
    let found = if is_dimacs(&first_lines(Rows::new(source, budget).with_comments(dimacs::is_comment))?) {
        Some(("DIMACS", Format::Dimacs))
    } else if is_dot(&lines) {
        Some(("DOT", Format::Dot))
    } else if graph6::has_banner(first) || lines.iter().all(|line| graph6::is_graph(line)) {
        Some(("graph6 or sparse6", Format::Graph6))
    } else {
        None
    };
    let (name, remedy) = match (found, unsupported(&lines)) {
        (Some((name, format)), _) => (name, format!("pass --graph-format {format}")),
        (_, Some(name)) => {
            (name, "save it in a format of --graph-format, such as one edge a line without brackets".into())
        }
        _ => return Ok(()),
    };
    Err(error_at(source, first, format!("this file looks like {name}, not like a list of edges or neighbours"))
        .hint(format!("{remedy}, or put the first name in double quotes if it is a vertex")))
}

/// The lines that can be decoded, as another format may have comments of its own.
fn first_lines(mut rows: Rows<'_>) -> Result<Vec<&str>> {
    let mut lines = Vec::new();
    for _ in 0..FIRST_LINES {
        match rows.next_line() {
            Ok(line) => lines.extend(line),
            Err(Error::Input(_)) => {}
            Err(stop) => return Err(stop),
        }
    }
    Ok(lines)
}

fn words(line: &str) -> Vec<&str> {
    line.split_ascii_whitespace().take(5).collect()
}

fn is_dimacs(lines: &[&str]) -> bool {
    let is_edge = |line: &&str| matches!(words(line)[..], ["e", from, to] if is_number(from) && is_number(to));
    match lines.first().map(|line| words(line)).as_deref() {
        Some(["p", kind, vertices, edges]) => !is_number(kind) && is_number(vertices) && is_number(edges),
        _ => lines.len() > 1 && lines.iter().all(is_edge),
    }
}

fn is_dot(lines: &[&str]) -> bool {
    let keyword = lines[0].split([' ', '\t', '{']).next().unwrap_or_default();
    let opens =
        |line: &&str| line.starts_with('{') || line.contains('{') && !line.contains(": ") && !line.ends_with("{}");
    ["graph", "digraph", "strict"].iter().any(|word| word.eq_ignore_ascii_case(keyword))
        && lines.iter().take(2).any(opens)
        || lines[0].starts_with("/*")
}

/// The name of a format that is not read.
fn unsupported(lines: &[&str]) -> Option<&'static str> {
    let start = lines[0].chars().take(40).collect::<String>().to_ascii_lowercase();
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| start.starts_with(prefix));
    let second = lines.get(1).copied().unwrap_or_default();
    let is_bits = |line: &&str| line.len() == lines[0].len() && line.bytes().all(|byte| matches!(byte, b'0' | b'1'));
    Some(match () {
        _ if starts(&["<?xml", "<graphml", "<gexf", "<!doctype", "<!--"]) => "XML, such as GraphML or GEXF",
        _ if starts(&["graph [", "graph[", "creator \""]) || start == "graph" && second.starts_with('[') => "GML",
        _ if starts(&["*vertices", "*network", "*edges", "*arcs"]) => "Pajek",
        _ if starts(&["{\"", "{ \"", "[{", "[ {", "{'"]) || start == "{" => "JSON",
        _ if starts(&["leda.graph"]) => "LEDA",
        _ if starts(&["nodedef>", "edgedef>"]) => "GDF",
        _ if starts(&["dl n=", "dl n =", "dl, n"]) => "UCINET's DL",
        _ if matches!(words(&start)[..], ["graph" | "flowchart", "td" | "tb" | "lr" | "td;" | "lr;"]) => "Mermaid",
        _ if (3..).contains(&lines.len())
            && lines.len() == lines[0].len().min(FIRST_LINES)
            && lines.iter().all(is_bits) =>
        {
            "a matrix with no spaces between its entries"
        }
        _ => return None,
    })
}
