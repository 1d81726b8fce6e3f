//! Numbers as people type them and as spreadsheets save them.

use grundy_core::{Budget, Error, Int, Result, Source, Span, with_deep_stack};
use grundy_rules::{Interpreter, Reference, Rules, Value, parse_number};

/// The numbers on one line of a text.
pub(crate) struct Row {
    pub values: Vec<Int>,
    pub span: Span,
}

/// Reads an integer, or an expression for one such as `1e9+7` or `2**64`. Errors call the text `name`.
///
/// ```
/// assert_eq!(grundy::parse_integer("--mod", "1e9+7")?, 1_000_000_007.into());
/// # Ok::<(), grundy::Error>(())
/// ```
pub fn parse_integer(name: &str, text: &str) -> Result<Int> {
    /// About a second: ample for arithmetic, and an end to anything else.
    const STEPS: u64 = 100_000_000;
    if let Ok(plain) = parse_number(text) {
        return Ok(plain);
    }
    let source = Source::new(name, text);
    let whole = source.span_of(source.text());
    refuse_thousands(&source, source.text())?;
    let (rules, budget) = (Rules::from_text("position unused()")?, Budget::unlimited().with_steps(STEPS));
    let value = rules.question(source.clone(), &[], &budget).and_then(|question| {
        with_deep_stack(|| {
            Interpreter::new(&rules, &budget).answer(&question, &[], &mut Reference::new(&rules, &budget))
        })
    });
    match value {
        Ok(Value::Int(number)) => Ok(number),
        Err(Error::Input(fault)) if fault.message.starts_with("unknown name") => {
            Err(source.error(whole, format!("`{text}` is not a number")).hint("write it as 1000, 1e18 or 10**18"))
        }
        Err(fault @ Error::Input(_)) => Err(fault),
        _ => Err(source.error(whole, format!("{name} must be a whole number"))),
    }
}

/// The lines that hold anything but a comment and separators, without the comment.
pub(super) fn lines(source: &Source) -> impl Iterator<Item = &str> {
    let without_comment = source.text().lines().map(|line| line[..comment_start(line)].trim());
    without_comment.filter(|line| cells(line).next().is_some())
}

/// What a spreadsheet leaves in a broken cell, such as `#N/A` or `#DIV/0!`, is no comment: its row must not vanish.
fn comment_start(line: &str) -> usize {
    let is_broken_cell = |word: &str| {
        word == "#N/A" || word.ends_with(['!', '?']) && word.len() > 3 && !word.contains(char::is_lowercase)
    };
    let is_comment = |&at: &usize| !cells(&line[at..]).next().is_some_and(is_broken_cell);
    line.match_indices('#').map(|(at, _)| at).find(is_comment).unwrap_or(line.len())
}

fn is_separator(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | ';' | '，' | '；' | '、')
}

/// The items of a line, without the quotes that a spreadsheet may add.
pub(super) fn cells(line: &str) -> impl Iterator<Item = &str> {
    line.split(is_separator).map(|cell| cell.trim_matches('"')).filter(|cell| !cell.is_empty())
}

/// Whether the line only repeats these names, as the head of a table does.
pub(super) fn is_header(line: &str, names: &[impl AsRef<str>]) -> bool {
    cells(line).map(str::to_lowercase).eq(names.iter().map(|name| name.as_ref().to_lowercase()))
}

fn is_digits(text: &str, lengths: std::ops::RangeInclusive<usize>) -> bool {
    lengths.contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn thousands_error(source: &Source, text: &str) -> Error {
    let shown: String = text.chars().take(40).collect();
    source
        .error(source.span_of(text), format!("`{shown}` looks like one number with a thousands separator"))
        .hint("write one number as 1000 or 1_000, and put a space after a comma between two")
}

/// Refuses `12,345`, which may be one number or two.
pub(super) fn refuse_thousands(source: &Source, line: &str) -> Result<()> {
    for word in line.split(|character: char| character.is_whitespace() || matches!(character, ';' | '"')) {
        let word = word.trim_matches(',');
        if let Some((head, groups)) = word.split_once(',')
            && is_digits(head, 1..=3)
            && !head.starts_with('0')
            && groups.split(',').all(|group| is_digits(group, 3..=3))
        {
            return Err(thousands_error(source, word));
        }
    }
    Ok(())
}

/// The numbers of a line, which may be negative.
pub(super) fn numbers(source: &Source, line: &str) -> Result<Vec<Int>> {
    let mut all = Vec::new();
    let mut previous = "";
    for cell in cells(line) {
        // Nobody writes a number as `000`, unless it continues the one before.
        if is_digits(cell, 3..=3) && cell.starts_with('0') && is_digits(previous, 1..=3) && !previous.starts_with('0') {
            return Err(thousands_error(source, source.slice(source.span_of(previous).to(source.span_of(cell)))));
        }
        previous = cell;
        all.push(number(cell).map_err(|error| error.at(source.place(source.span_of(cell))))?);
    }
    Ok(all)
}

fn number(cell: &str) -> Result<Int> {
    if cell.contains('.') && cell.contains("E+") {
        return Err(Error::input(format!("`{cell}` looks like a number that a spreadsheet has rounded"))
            .hint("save the column as text, with all its digits"));
    }
    if cell.contains("**") || cell.contains('^') || !cell.is_ascii() && cell.chars().any(char::is_numeric) {
        return parse_integer("a number", cell).map_err(|error| Error::input(error.message()));
    }
    match cell.strip_prefix('-') {
        Some(magnitude) => parse_number(magnitude).map(|number| -number),
        None => parse_number(cell.strip_prefix('+').unwrap_or(cell)),
    }
}

/// One value for each of `names` on every line. A first line of the names themselves is skipped.
pub(crate) fn rows(source: &Source, names: &[impl AsRef<str>], budget: &Budget) -> Result<Vec<Row>> {
    let mut meter = budget.meter();
    let mut all = Vec::new();
    for (_, line) in lines(source).enumerate().filter(|&(index, line)| index > 0 || !is_header(line, names)) {
        meter.add(10)?;
        let (values, span) = (numbers(source, line)?, source.span_of(line));
        if values.len() != names.len() {
            refuse_thousands(source, line)?;
            let names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
            let message = format!("expected {} on this line, but it has {}", counted(names.len()), values.len());
            return Err(source.error(span, message).hint(format!("each line gives `{}`", names.join(" "))));
        }
        all.push(Row { values, span });
    }
    Ok(all)
}

fn counted(numbers: usize) -> String {
    if numbers == 1 { "1 number".to_owned() } else { format!("{numbers} numbers") }
}
