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
        let line = names_on(&mut rows, graph)?.or_else(|unknown| match names_on(&mut with_spaces, graph) {
            Ok(Ok(line)) => Ok(line),
            _ => {
                let fault = graph.vertex(name_in(&unknown, graph)).expect_err("the cell is no vertex");
                Err(fault.at(source.place(unknown.span)))
            }
        });
        names.extend(line?);
    }
    Ok(names)
}

/// The names on the rest of a line, or else the first cell that is no vertex. Its error waits, as finding a place and
/// the nearest name takes a pass over the file and the graph.
fn names_on<'a>(line: &mut Rows<'a>, graph: &Graph) -> Result<Result<Vec<String>, Cell<'a>>> {
    let mut names = Vec::new();
    while let Some(cell) = line.next_filled_cell()? {
        match name_in(&cell, graph) {
            "" => {}
            name if graph.names().find(name).is_some() => names.push(name.to_owned()),
            _ => return Ok(Err(cell)),
        }
    }
    Ok(Ok(names))
}

/// The text of a cell, without the brackets of a list unless they are part of a name.
fn name_in<'c>(cell: &'c Cell<'_>, graph: &Graph) -> &'c str {
    if graph.names().find(&cell.text).is_some() { &cell.text } else { cell.text.trim_matches(['[', ']', '\'', '"']) }
}
