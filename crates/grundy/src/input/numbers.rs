//! Numbers as people type them and as spreadsheets save them.

use grundy_core::{Budget, Error, Int, Result, Source, with_deep_stack};
use grundy_rules::{Interpreter, Reference, Rules, Value, parse_number};

/// A float keeps this many digits, so a data frame's `3.0` is exact up to here.
const FLOAT_DIGITS: usize = 15;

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

pub(super) fn is_separator(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | ';' | '，' | '；' | '、')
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

/// Refuses `"12 500"`, which its quotes make one cell.
pub(super) fn refuse_spaced_thousands(source: &Source, cell: &str) -> Result<()> {
    match cell.trim_matches('"').split_once(' ') {
        Some((head, groups)) if is_digits(head, 1..=3) && groups.split(' ').all(|group| is_digits(group, 3..=3)) => {
            Err(thousands_error(source, cell))
        }
        _ => Ok(()),
    }
}

/// Refuses `1 000`: nobody writes a number as `000`, unless it continues the one before.
pub(super) fn refuse_split_thousands(source: &Source, before: &str, text: &str) -> Result<()> {
    if text.starts_with('0') && is_digits(text, 3..=3) && is_digits(before, 1..=3) && !before.starts_with('0') {
        return Err(thousands_error(source, source.slice(source.span_of(before).to(source.span_of(text)))));
    }
    Ok(())
}

/// Refuses `1,5` where quotes or semicolons set it off as one cell.
pub(super) fn refuse_decimal_comma(source: &Source, text: &str) -> Result<()> {
    let is_decimal = |cell: &&str| {
        cell.split_once(',').is_some_and(|(whole, part)| is_digits(whole, 1..=99) && is_digits(part, 1..=99))
    };
    let is_set_off = text.contains(';') || text.starts_with('"') && text.ends_with('"');
    let cells = text.split(';').map(|cell| cell.trim().trim_matches('"'));
    let Some(cell) = cells.take_while(|_| is_set_off).find(is_decimal) else { return Ok(()) };
    refuse_thousands(source, cell)?;
    let error = source.error(source.span_of(cell), "this could be one number with a decimal comma, or two numbers");
    Err(error.hint("write whole numbers, with the same separator between all of them"))
}

/// One number of a file, which may be negative.
pub(super) fn number(cell: &str) -> Result<Int> {
    if let Ok(small) = cell.parse::<u64>() {
        return Ok(small.into());
    }
    let (is_negative, magnitude) = match cell.strip_prefix(['-', '−']) {
        Some(magnitude) => (true, magnitude),
        None => (false, cell.strip_prefix('+').unwrap_or(cell)),
    };
    if cell.contains('.') && magnitude.split_once("E+").is_some_and(hides_digits) {
        return Err(Error::input(format!("`{cell}` looks like a number that a spreadsheet has rounded"))
            .hint("save the column as text, with all its digits"));
    }
    if cell.contains("**")
        || cell.contains('^')
        || !cell.is_ascii() && magnitude.chars().any(|it| !it.is_ascii() && it.is_numeric())
    {
        return parse_integer("a number", cell).map_err(|error| Error::input(error.message()));
    }
    let whole = [".0", ".00"].into_iter().find_map(|zeros| magnitude.strip_suffix(zeros));
    let value = parse_number(whole.filter(|whole| is_digits(whole, 1..=FLOAT_DIGITS)).unwrap_or(magnitude))?;
    Ok(if is_negative { -value } else { value })
}

/// Whether a mantissa and an exponent leave digits unsaid, as `1.2E+03` does and `1.200E+03` does not.
fn hides_digits((mantissa, exponent): (&str, &str)) -> bool {
    let decimals = mantissa.split_once('.').map_or(0, |(_, decimals)| decimals.len());
    !exponent.parse().is_ok_and(|exponent: usize| exponent <= decimals && exponent < FLOAT_DIGITS)
}
