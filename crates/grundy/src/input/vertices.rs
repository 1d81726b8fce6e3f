//! Files that name vertices of a graph, such as those that hold tokens.

use grundy_core::{Budget, Cell, Result, Rows, Separators, Source};
use grundy_graph::{Graph, Header};

use super::layout::{refuse_index_column, refuse_possible_count, starts_data_frame};

/// The names in a file, each that of a vertex. `header` is what the user has said of the graph's file.
pub(crate) fn vertices_of(source: &Source, graph: &Graph, header: Header, budget: &Budget) -> Result<Vec<String>> {
    let (mut rows, mut names) = (Rows::new(source, budget), Vec::new());
    let mut below = rows.clone();
    let has_index = below.next_line()?.is_some() && starts_data_frame(&below)?;
    if has_index {
        rows = below;
    } else if header != Header::Absent {
        refuse_possible_count(&rows, 0, "remove a count, or put each vertex on a line of its own")?;
        refuse_index_column(&rows, None)?;
    }
    while rows.next_line()?.is_some() {
        if has_index {
            rows.next_cell()?;
        }
        let mut with_spaces = rows.clone();
        with_spaces.set_separators(Separators::NotSpaces);
        // A name may hold a space, as in `New York`, if its words are no vertices.
        let line = names_on(&mut rows, graph).or_else(|fault| names_on(&mut with_spaces, graph).map_err(|_| fault))?;
        names.extend(line);
    }
    Ok(names)
}

/// The names on the rest of a line, without the brackets of a list.
fn names_on(line: &mut Rows<'_>, graph: &Graph) -> Result<Vec<String>> {
    let (source, mut names) = (line.source(), Vec::new());
    while let Some(Cell { text, span, .. }) = line.next_filled_cell()? {
        let name = if graph.names().find(&text).is_some() { &text } else { text.trim_matches(['[', ']', '\'', '"']) };
        if !name.is_empty() {
            graph.vertex(name).map_err(|fault| fault.at(source.place(span)))?;
            names.push(name.to_owned());
        }
    }
    Ok(names)
}
