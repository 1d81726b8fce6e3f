//! The graph file: one edge a line.

use grundy_core::{Budget, Cell, Error, Place, Result, Separators, Source};

use crate::names::NameList;
use crate::rows::{Rows, spaced_cell, span_of};
use crate::{Graph, Names};

/// Column titles that a first line may hold.
const TITLES: [[&str; 2]; 4] = [["source", "target"], ["from", "to"], ["src", "dst"], ["u", "v"]];
/// How many lines above the titles are checked for a caption.
const CAPTION_LINES: usize = 5;

/// Whether the first line of a graph file is a contest's `n` or `n m`, with vertices 1 to n.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Header {
    /// Nobody has said. A first line that fits the rest as a header is refused as ambiguous.
    #[default]
    Unstated,
    /// It is.
    Present,
    /// It is not.
    Absent,
}

impl Graph {
    /// Reads a graph file, in time linear in its size.
    ///
    /// A line holds the two names of an edge, or the name of a lone vertex. White space, commas and semicolons
    /// separate names, `#` starts a comment, and names may be quoted as in CSV. A first line of column titles, such as
    /// `source,target`, is skipped if neither word occurs again.
    pub fn read(source: &Source, header: Header, budget: &Budget) -> Result<Graph> {
        let mut origin = Origin { source: source.clone(), spaces: Separators::Any, skips_first_row: false };
        if header == Header::Present {
            return origin.read_numbered(budget);
        }
        // The search ends at the first line that spaces alone split, so it costs only tables a second pass.
        // Numbers with a space between them are an edge, whatever follows.
        let is_name = |cell| source.slice(cell).contains(char::is_alphabetic);
        if spaced_cell(source, &[',', ';', '\t'])?.is_some_and(is_name) {
            origin.spaces = Separators::NotSpaces;
        }
        if header == Header::Unstated {
            origin.refuse_possible_header(budget)?;
            origin.refuse_swapped_titles()?;
            origin.refuse_caption()?;
        }
        origin.read_named(budget)
    }

    /// Reads the text of a graph file that has no contest header.
    pub fn parse(text: &str) -> Result<Graph> {
        Graph::read(&Source::new("graph", text), Header::Absent, &Budget::unlimited())
    }
}

/// A graph's file and the way to read it, kept so that a later error can find an edge's line.
#[derive(Clone, Debug)]
pub(crate) struct Origin {
    source: Source,
    spaces: Separators,
    skips_first_row: bool,
}

impl Origin {
    pub(crate) fn place_of_edge(&self, edge: usize) -> Option<Place> {
        let (mut rows, mut edges_seen) = (self.body().ok()?, 0);
        while let Some(row) = rows.next().ok()? {
            edges_seen += usize::from(row.len() == 2);
            if edges_seen > edge {
                return Some(self.source.place(span_of(row)));
            }
        }
        None
    }

    fn rows(&self) -> Rows<'_> {
        Rows::new(&self.source, self.spaces)
    }

    /// The rows that hold edges and lone vertices.
    fn body(&self) -> Result<Rows<'_>> {
        let mut rows = self.rows();
        if self.skips_first_row {
            rows.next()?;
        }
        Ok(rows)
    }

    fn edges(&self, mut vertex: impl FnMut(&Cell<'_>) -> Result<u32>, budget: &Budget) -> Result<Vec<(u32, u32)>> {
        let (mut rows, mut edges, mut meter) = (self.body()?, Vec::new(), budget.meter());
        while let Some(row) = rows.next()? {
            meter.add(8)?;
            match row {
                [lone] => _ = vertex(lone)?,
                [from, to] => edges.push((vertex(from)?, vertex(to)?)),
                _ => return Err(self.too_many_names(row)),
            }
            if edges.len() % (1 << 16) == 1 {
                budget.progress("bytes read", row[0].span.start.into(), Some(self.source.text().len() as u64));
            }
        }
        Ok(edges)
    }

    fn too_many_names(&self, row: &[Cell<'_>]) -> Error {
        let hint = match &*row[1].text {
            "->" | "--" | "-" | "→" => "leave out the mark between the two names",
            _ => "write one edge a line, with no weight, and put a name that holds a space or a comma in double quotes",
        };
        let message = format!("an edge has two vertex names, and this line has {}", row.len());
        self.source.error(span_of(row), message).hint(hint)
    }

    fn read_named(mut self, budget: &Budget) -> Result<Graph> {
        let titles = self.titles()?;
        self.skips_first_row = titles.is_some();
        loop {
            let mut names = NameList::for_text(self.source.text().len());
            let edges = self.edges(|field| Ok(names.intern(&field.text)), budget)?;
            let title_recurs = titles.iter().flatten().any(|title| names.find(title).is_some());
            if !(self.skips_first_row && title_recurs) {
                return Ok(Graph::new(names.into(), edges, Some(self)));
            }
            self.skips_first_row = false;
        }
    }

    /// The first row, if it could be column titles.
    fn titles(&self) -> Result<Option<[String; 2]>> {
        let mut rows = self.rows();
        let Some([from, to]) = rows.next()? else { return Ok(None) };
        Ok(are_titles(&from.text, &to.text).then(|| [from.text.to_string(), to.text.to_string()]))
    }

    /// Titles in the other order, such as `target,source`, would pass for an edge and reverse all the others.
    fn refuse_swapped_titles(&self) -> Result<()> {
        let mut rows = self.rows();
        let Some(first @ [to, from]) = rows.next()? else { return Ok(()) };
        let (span, names) = (span_of(first), [from.text.to_string(), to.text.to_string()]);
        // Single letters are too likely to be vertices.
        if from.text.len() == 1 || !are_titles(&names[0], &names[1]) || recur(&names, rows)? {
            return Ok(());
        }
        let error = self.source.error(span, "the first line could be an edge, or the titles of swapped columns");
        Err(error.hint("put the column where edges start first, or pass --no-header if this line is an edge"))
    }

    /// A caption above the titles of a table would pass for vertices, and the titles for an edge.
    fn refuse_caption(&self) -> Result<()> {
        let (mut rows, mut caption) = (Rows::new(&self.source, Separators::NotSpaces), None);
        for _ in 0..=CAPTION_LINES {
            let Ok(Some(row)) = rows.next() else { break };
            let ([from, to], Some(caption)) = (row, caption) else {
                if row.len() > 1 {
                    break;
                }
                caption.get_or_insert(row[0].span);
                continue;
            };
            let names = [from.text.to_string(), to.text.to_string()];
            if from.text.len() == 1 || !are_titles(&names[0], &names[1]) || recur(&names, rows)? {
                break;
            }
            let error = self.source.error(caption, "this could be part of the graph, or a caption above column titles");
            return Err(error.hint("start a caption with `#`, or pass --no-header if every line is part of the graph"));
        }
        Ok(())
    }

    fn read_numbered(mut self, budget: &Budget) -> Result<Graph> {
        self.skips_first_row = true;
        let mut rows = self.rows();
        let row = rows.next()?.ok_or_else(|| Error::input(format!("{} has no header line", self.source.name())))?;
        let header_error = |message: String| self.source.error(span_of(row), message);
        let (vertex_count, edge_count) = header_counts(row).ok_or_else(|| {
            header_error("a header is the number of vertices, and perhaps the number of edges".into())
                .hint("leave out --header if this line is an edge")
        })?;
        if vertex_count > Graph::MAX_VERTICES.into() {
            return Err(header_error(format!("a graph may have at most {} vertices", Graph::MAX_VERTICES)));
        }
        let names = Names::numbered(vertex_count as u32);
        let vertex = |field: &Cell<'_>| {
            names.number("vertex", &field.text).map_err(|error| error.at(self.source.place(field.span)))
        };
        let edges = self.edges(vertex, budget)?;
        if let Some(declared) = edge_count.filter(|&declared| declared != edges.len() as u64) {
            return Err(header_error(format!(
                "the header declares {declared} edges, but the file has {}",
                edges.len()
            )));
        }
        Ok(Graph::new(names, edges, Some(self)))
    }

    fn refuse_possible_header(&self, budget: &Budget) -> Result<()> {
        let (mut rows, mut meter) = (self.rows(), budget.meter());
        let Some(first) = rows.next()? else { return Ok(()) };
        let Some((vertex_count, edge_count)) = header_counts(first) else { return Ok(()) };
        let (span, mut edges) = (span_of(first), 0);
        while let Some(row) = rows.next()? {
            meter.add(4)?;
            let is_vertex = |field: &Cell<'_>| field.text.parse().is_ok_and(|v: u64| (1..=vertex_count).contains(&v));
            if row.len() > 2 || !row.iter().all(is_vertex) {
                return Ok(());
            }
            edges += u64::from(row.len() == 2);
        }
        // Both readings of a lone `1` give the same graph.
        if edge_count.map_or(vertex_count == 1, |declared| declared != edges) {
            return Ok(());
        }
        let other_reading = if edge_count.is_some() { "an edge" } else { "a lone vertex" };
        Err(self
            .source
            .error(span, format!("the first line could be a header with the graph's size, or {other_reading}"))
            .hint(format!("pass --header if it gives the size, or --no-header if it is {other_reading}")))
    }
}

fn are_titles(from: &str, to: &str) -> bool {
    TITLES.iter().any(|[left, right]| from.eq_ignore_ascii_case(left) && to.eq_ignore_ascii_case(right))
}

/// The numbers of vertices and of edges in a row `n` or `n m`.
fn header_counts(row: &[Cell<'_>]) -> Option<(u64, Option<u64>)> {
    match row {
        [vertices] => Some((vertices.text.parse().ok()?, None)),
        [vertices, edges] => Some((vertices.text.parse().ok()?, Some(edges.text.parse().ok()?))),
        _ => None,
    }
}

/// Whether any of `names` occurs in the rows that are left.
fn recur(names: &[String], mut rows: Rows<'_>) -> Result<bool> {
    while let Some(row) = rows.next()? {
        if row.iter().any(|field| names.iter().any(|name| *name == field.text)) {
            return Ok(true);
        }
    }
    Ok(false)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str, header: Header) -> Result<Graph> {
        Graph::read(&Source::new("g", text), header, &Budget::unlimited())
    }

    fn shown(text: &str, header: Header) -> String {
        let graph = read(text, header).unwrap();
        let edges = graph.edges().iter().map(|&(from, to)| format!(" {}>{}", graph.name(from), graph.name(to)));
        format!("{}:{}", graph.vertex_count(), edges.collect::<String>())
    }

    #[test]
    fn every_way_to_save_a_graph_reads_the_same() {
        for text in [
            "1 2\n2 3",
            "\u{FEFF}Source,Target\r\n1,2\r\n2,3\r\n",
            "# a path\n\n1\t2\n 2 \u{A0}3 # last\n3\n",
            "\"u\";\"v\"\n\"1\";\"2\";\"\"\n;;\n\"2\"; \"3\";\n",
            "sep=;\nFROM;TO\n1;2\n2;3\n",
            "1 2,\n2,3\n",
            "```csv\nsource,target\n1,2\n2,3\n```\n",
        ] {
            assert_eq!(shown(text, Header::Unstated), "3: 1>2 2>3", "{text:?}");
        }
    }

    #[test]
    fn titles_that_recur_are_vertices() {
        assert_eq!(shown("u v\nv w", Header::Unstated), "3: u>v v>w");
        assert_eq!(shown("u v\nw w\nw w", Header::Unstated), "1: w>w w>w");
        assert_eq!(shown("a\nfrom,to\nto,a", Header::Unstated), "3: from>to to>a");
    }

    #[test]
    fn cells_of_a_table_may_hold_spaces() {
        assert_eq!(
            shown("New York,Boston\nBoston, San Jose \n", Header::Unstated),
            "3: New York>Boston Boston>San Jose"
        );
        assert!(read("New York,Boston\nSan Jose\n", Header::Unstated).unwrap_err().message().contains("quotes"));
    }

    #[test]
    fn a_header_that_fits_needs_an_option() {
        for text in ["4\n1 2\n2 3\n", "4 2\n1 2\n2 3\n"] {
            let message = read(text, Header::Unstated).unwrap_err().message();
            assert!(message.contains("--header") && message.contains("--no-header"));
            assert_eq!(shown(text, Header::Present), "4: 1>2 2>3");
        }
        assert_eq!(shown("4 2\n1 2\n2 3\n", Header::Absent), "4: 4>2 1>2 2>3");
        assert_eq!(shown("4 3\n1 2\n2 3\n", Header::Unstated), "4: 4>3 1>2 2>3");
        assert_eq!(shown("2 2\n1 2\n2 3\n", Header::Unstated), "3: 2>2 1>2 2>3");
        assert_eq!(shown("1\n", Header::Unstated), "1:");
    }

    #[test]
    fn faults_name_their_line() {
        for (text, header, line, cause) in [
            ("a b\n\nb c 5\n", Header::Absent, 3, "has 3"),
            ("1 2\t5\n2 3\t7\n", Header::Absent, 1, "no weight"),
            ("Target,Source\na,b\n", Header::Unstated, 1, "swapped columns"),
            ("Road map,\n,\nsource,target\na,b\n", Header::Unstated, 1, "caption"),
            ("a -> b\n", Header::Absent, 1, "leave out the mark"),
            ("3\n1 2\n2 4\n", Header::Present, 3, "1 to 3"),
            ("3 9999999999\n1 2\n", Header::Present, 1, "declares 9999999999 edges"),
            ("99999999999\n", Header::Present, 1, "at most"),
            ("a b\n", Header::Present, 1, "--header"),
        ] {
            let error = read(text, header).unwrap_err();
            assert!(error.message().contains(cause) && error.place().unwrap().line == line, "{error}");
        }
    }

    #[test]
    fn an_edge_remembers_its_line() {
        let graph = read("from to\n# note\na b\nlone\n\nb c\n", Header::Unstated).unwrap();
        assert_eq!([0, 1].map(|edge| graph.edge_error(edge, "bad").place().unwrap().line), [3, 6]);
    }
}
