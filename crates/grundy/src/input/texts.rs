//! Texts and grids as people type and save them, without quotes.

use std::borrow::Cow;

use grundy_core::{Result, Source};
use grundy_rules::{FieldType, Kind, Rules, quoted};

/// Whether some field is a text or a grid.
pub(super) fn has_letters(kind: &Kind) -> bool {
    kind.fields.iter().any(|(_, holds)| matches!(holds, FieldType::Text | FieldType::Grid))
}

/// The bare fields of a part of the first kind in the rules language. Anything else stays as it is.
pub(crate) fn with_quotes<'t>(rules: &Rules, typed: &'t str) -> Cow<'t, str> {
    let kind = &rules.kinds()[0];
    if !has_letters(kind) || is_expression(typed) {
        return typed.into();
    }
    let cells: Vec<&str> = match kind.fields.len() {
        1 => vec![typed],
        _ if typed.contains([',', ';']) => typed.split([',', ';']).collect(),
        _ => typed.split_whitespace().collect(),
    };
    if cells.len() != kind.fields.len() {
        return typed.into();
    }
    let field = |(cell, (_, holds)): (&str, &(String, FieldType))| {
        let is_param = rules.params().iter().any(|param| param.name == cell && param.ty == holds.ty());
        match (holds, size_of_grid(cell)) {
            // The rules may have a `grid` of their own, which hides the function.
            (FieldType::Grid, Some((height, width))) => format!("[\".\" * {width}] * {height}"),
            (FieldType::Text | FieldType::Grid, _) if !is_param => quoted(cell),
            _ => cell.to_owned(),
        }
    };
    Vec::from_iter(cells.into_iter().map(str::trim).zip(&kind.fields).map(field)).join(", ").into()
}

/// Whether a text has quotes, or a name before a bracket as a part or a call has.
pub(super) fn is_expression(typed: &str) -> bool {
    let is_call = |(at, _)| typed[..at].ends_with(|last: char| last.is_alphanumeric() || last == '_');
    typed.trim() == "nothing" || typed.contains(['"', '\'']) || typed.match_indices('(').any(is_call)
}

/// Reads `3x4`.
pub(super) fn size_of_grid(typed: &str) -> Option<(u64, u64)> {
    let (height, width) = typed.split_once(['x', 'X', '×'])?;
    height.parse().ok().zip(width.parse().ok())
}

/// The lines that are not blank, trimmed. There are no comments, since `#` is a common letter of a board.
pub(super) fn lines(source: &Source) -> Result<Vec<&str>> {
    source.check_decoded(source.text())?;
    let is_filled = |line: &&str| !line.chars().all(is_separator) && !line.starts_with("```");
    let is_announcement = |line: &&str| line.trim_matches('"').starts_with("sep=") && line.len() <= "\"sep=;\"".len();
    Ok(source.text().lines().map(str::trim).filter(is_filled).skip_while(is_announcement).collect())
}

/// A text without the double quotes that a spreadsheet or a program puts around it.
pub(super) fn unquoted(line: &str) -> &str {
    let inner = line.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inner.filter(|inner| !inner.contains('"')).unwrap_or(line)
}

fn is_separator(letter: char) -> bool {
    matches!(letter, ' ' | '\t' | ',' | ';')
}

/// The letters of a line that has separators between them all.
fn separated_letters(line: &str) -> Option<String> {
    let cells = line.split(is_separator).filter(|cell| !cell.is_empty());
    cells.map(|cell| unquoted(cell).parse::<char>().ok()).collect()
}

/// The grid that has these lines of a file as its rows, as a list of texts in the rules language.
pub(super) fn grid_of(source: &Source, mut lines: &[&str]) -> Result<String> {
    let rows_of = |lines: &[&str]| -> Vec<String> {
        let separated: Option<_> = lines.iter().map(|line| separated_letters(line)).collect();
        separated.unwrap_or_else(|| lines.iter().map(|line| unquoted(line).to_owned()).collect())
    };
    if let [first, below @ ..] = lines {
        let size: Vec<_> = first.split(is_separator).filter(|it| !it.is_empty()).map(str::parse::<usize>).collect();
        let width = rows_of(below).first().map(|row| row.chars().count());
        let is_size = matches!(size[..], [Ok(height), Ok(own)] if (height, Some(own)) == (below.len(), width))
            || size == [Ok(below.len())];
        // Contests put the size above the rows, where it cannot be a row itself.
        let is_ragged = rows_of(lines).windows(2).any(|pair| pair[0].chars().count() != pair[1].chars().count());
        if is_size && (is_ragged || size.len() == 2 && !below.iter().any(|row| row.contains(is_separator))) {
            lines = below;
        } else if is_size && size.len() == 2 {
            let error = source.error(source.span_of(first), "this line could be the size of the grid, or a row of it");
            return Err(error.hint("remove a size, or write the grid on one line with `|` between its rows"));
        }
    }
    let rows = match lines {
        [only] if only.contains('|') => unquoted(only).split('|').map(str::to_owned).collect(),
        _ => rows_of(lines),
    };
    let width = |index: usize| rows[index].chars().count();
    if let Some(odd) = (1..rows.len()).find(|&index| width(index) != width(0)) {
        let message = format!("row {} of the grid has {} letters, and the first has {}", odd + 1, width(odd), width(0));
        let error = source.error(source.span_of(lines[odd.min(lines.len() - 1)]), message);
        return Err(error.hint("make all rows equally long, with no title or comment; write `.` for an empty cell"));
    }
    Ok(list_of_texts(rows.iter().map(String::as_str)))
}

/// In the rules language.
pub(super) fn list_of_texts<'t>(texts: impl Iterator<Item = &'t str>) -> String {
    format!("[{}]", Vec::from_iter(texts.map(quoted)).join(", "))
}
