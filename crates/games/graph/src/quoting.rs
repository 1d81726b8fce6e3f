//! Names as they are typed: in CSV quotes, where they need them.

use std::borrow::Cow;

use grundy_core::{Budget, Result, Rows, Source};

/// A name as it is written in a file or a typed move: in CSV quotes, if it needs them.
///
/// ```
/// assert_eq!(grundy_graph::quoted("Rome"), "Rome");
/// assert_eq!(grundy_graph::quoted("San Marino"), "\"San Marino\"");
/// ```
pub fn quoted(name: &str) -> Cow<'_, str> {
    let is_word = !name.is_empty() && name != "->" && !name.starts_with("```");
    let is_plain = is_word && !name.contains(|c| matches!(c, '\0'..=' ' | ',' | ';' | '#' | '"' | '，' | '；' | '、'));
    if is_plain { name.into() } else { format!("\"{}\"", name.replace('"', "\"\"")).into() }
}

/// The names in a typed move, split as in a file. An unquoted `->` between them is dropped.
///
/// ```
/// assert_eq!(grundy_graph::split_names("Rome -> \"San Marino\"")?, ["Rome", "San Marino"]);
/// # Ok::<(), grundy_core::Error>(())
/// ```
pub fn split_names(typed: &str) -> Result<Vec<String>> {
    let source = Source::new("move", typed);
    let (mut rows, mut names) = (Rows::new(&source, &Budget::unlimited()), Vec::new());
    while rows.next_line()?.is_some() {
        while let Some(cell) = rows.next_filled_cell()? {
            names.extend((cell.is_quoted || cell.text != "->").then(|| cell.text.into_owned()));
        }
    }
    Ok(names)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_survives_quoting() {
        let mut random = fastrand::Rng::with_seed(3);
        let pieces = ["a", " ", "\"", ",", ";", "#", "\t", "->", "```", "石", "、"];
        for _ in 0..2000 {
            let mut name = || (0..random.usize(1..4)).map(|_| pieces[random.usize(..pieces.len())]).collect::<String>();
            let names = [name(), name()];
            assert_eq!(split_names(&format!("{} -> {}", quoted(&names[0]), quoted(&names[1]))).unwrap(), names);
        }
    }

    #[test]
    fn broken_quotes_are_refused() {
        assert!(split_names("\"a\nb\"").unwrap_err().message().contains("never closed"));
        assert!(split_names("\"a\"b").unwrap_err().message().contains("no separator"));
    }
}
