//! The short names of heap games: `0.77`, `0.3[07]`, `sub:1,3,4` and `allbut:2,5`.

use std::fmt;
use std::str::FromStr;

use grundy_core::{Error, Result, Source};

use super::HeapGame;
use super::amounts::{Amounts, Run};
use super::repeating::Digits;

/// A game whose code would be longer than this is written in words.
const LONGEST_SHOWN: usize = 300;

impl HeapGame {
    /// Whether `text` is meant as a code, rather than as a name, a path or rules. The code may be malformed.
    pub fn is_code(text: &str) -> bool {
        let text = text.trim().to_ascii_lowercase();
        if text.contains("->") || text.contains(['/', '\\']) || text.ends_with(".game") {
            return false;
        }
        let numeral = text.split_once('.').is_some_and(|(whole, digits)| {
            whole.bytes().all(|byte| byte.is_ascii_digit())
                || whole == "c" && digits.bytes().all(|byte| byte.is_ascii_hexdigit() || b"[]".contains(&byte))
        });
        numeral || text.starts_with("sub:") || text.starts_with("allbut:")
    }

    /// Reads a code.
    ///
    /// | Code | Moves |
    /// | --- | --- |
    /// | `0.77`, `.77`, `4.3`, `0.3F` | Bit j of digit k allows taking k tokens and leaving j non-empty heaps. |
    /// | `sub:1,3,4`, `sub:2..9` | Take one of these amounts. |
    /// | `allbut:2,5` | Take any other positive amount. |
    /// | `0.[3]`, `0.03[3]` | The digits in brackets repeat for ever. |
    ///
    /// # Constraints
    ///
    /// A code has at most 100,000 digits, and an amount is below 2<sup>60</sup>. Repeating digits must amount to a game
    /// of this family, as those of an all-but game do. [`HeapGame::rules_of_code`] takes any.
    pub fn parse(text: &str) -> Result<HeapGame> {
        let source = Source::new("game code", text);
        let code = source.text().trim();
        let takes = match code.split_once(':') {
            Some((family, list)) if family.eq_ignore_ascii_case("sub") => subtraction(amounts(&source, list)?),
            Some((family, list)) if family.eq_ignore_ascii_case("allbut") => {
                subtraction(amounts(&source, list)?.others())
            }
            _ => {
                return numeral(&source, code)?.game().ok_or_else(|| {
                    fault(&source, code, "these repeating digits make neither a finite code nor an all-but game")
                        .hint("open the code as a `Game`, which solves it from its rules")
                });
            }
        };
        Ok(HeapGame::new(takes).expect("every list within the limits names a game"))
    }

    /// Any code as rules text with the kind `heap(n)`, including one such as `0.3[07]`, which is outside this family.
    ///
    /// ```
    /// let rules = grundy_rules::HeapGame::rules_of_code("0.[30]")?;
    /// assert_eq!(rules, "take: heap(n) -> heap(n - t) for t in 1..n if t % 2 == 1\n");
    /// # Ok::<(), grundy_core::Error>(())
    /// ```
    pub fn rules_of_code(text: &str) -> Result<String> {
        if text.contains(':') {
            return Ok(HeapGame::parse(text)?.to_rules());
        }
        let source = Source::new("game code", text);
        Ok(numeral(&source, source.text().trim())?.to_rules())
    }

    fn digit(&self, take: usize) -> usize {
        (0..4).map(|parts| usize::from(self.takes(parts).contains(take)) << parts).sum()
    }
}

fn subtraction(amounts: Amounts) -> [Amounts; 4] {
    [amounts.clone(), amounts, Amounts::default(), Amounts::default()]
}

fn fault(source: &Source, piece: &str, message: impl Into<String>) -> Error {
    source.error(source.span_of(piece), message)
}

fn numeral(source: &Source, code: &str) -> Result<Digits> {
    let Some((whole, digits)) = code.split_once('.').filter(|_| code != ".") else {
        return Err(
            fault(source, code, "this is not a game code").hint("write one like `0.77`, `sub:1,3,4` or `allbut:2,5`")
        );
    };
    if !["", "0", "4", "8", "c", "C"].contains(&whole) {
        return Err(fault(source, whole, "a move that takes nothing must split the heap")
            .hint("before the point, write 0, 4 (split in two), 8 (in three) or C (either)"));
    }
    let (fixed, repeating) = split_at_brackets(source, digits)?;
    if let Some(stray) = [fixed, repeating].iter().find_map(|it| it.matches(|c: char| !c.is_ascii_hexdigit()).next()) {
        return Err(fault(source, stray, format!("`{}` is not a digit of a game code", stray.escape_debug())).hint(
            "use 0 to 7, or 8 to F to allow three parts, and put digits that repeat in brackets, as in `0.3[07]`",
        ));
    }
    if fixed.len() + repeating.len() > HeapGame::MAX_DIGITS {
        let message = format!("the code is too long: the limit is {} digits", HeapGame::MAX_DIGITS);
        return Err(fault(source, &digits[HeapGame::MAX_DIGITS..], message));
    }
    let values = |digits: &str| digits.chars().filter_map(|digit| digit.to_digit(16)).collect::<Vec<u32>>();
    Ok(Digits::new([values(if whole.is_empty() { "0" } else { whole }), values(fixed)].concat(), values(repeating)))
}

/// The digits before the brackets, and those within them.
fn split_at_brackets<'t>(source: &Source, digits: &'t str) -> Result<(&'t str, &'t str)> {
    let Some((fixed, rest)) = digits.split_once('[') else { return Ok((digits, "")) };
    let (piece, problem) = match rest.split_once(']') {
        None => (&digits[fixed.len()..], "this `[` is never closed"),
        Some(("", _)) => (&digits[fixed.len()..], "there are no digits in the brackets"),
        Some((repeating, "")) => return Ok((fixed, repeating)),
        Some((_, after)) => (after, "nothing can follow digits that repeat for ever"),
    };
    Err(fault(source, piece, problem).hint("end the code with the digits that repeat, as in `0.[3]` or `0.3[07]`"))
}

fn amounts(source: &Source, list: &str) -> Result<Amounts> {
    let run = |item: &str| {
        let (first, last) = item.split_once("..").unwrap_or((item, item));
        let run = Run { first: amount(source, first.trim())?, last: amount(source, last.trim())? };
        if run.first > run.last {
            return Err(fault(source, item, "this range is empty").hint("write the smaller end first"));
        }
        Ok(run)
    };
    list.split(',').map(run).collect()
}

fn amount(source: &Source, text: &str) -> Result<usize> {
    let problem = match text.parse() {
        Ok(amount @ 1..=HeapGame::MAX_AMOUNT) => return Ok(amount),
        Ok(0) => "an amount cannot be 0".to_owned(),
        _ if text.is_empty() => "an amount is missing".to_owned(),
        _ if text.bytes().all(|byte| byte.is_ascii_digit()) => {
            return Err(fault(source, text, format!("the amount is too large: the limit is {}", HeapGame::MAX_AMOUNT)));
        }
        _ => "this is not an amount".to_owned(),
    };
    Err(fault(source, text, problem)
        .hint("list positive whole numbers or ranges with commas between, as in `1,3,5..8`"))
}

impl FromStr for HeapGame {
    type Err = Error;

    fn from_str(text: &str) -> Result<HeapGame> {
        HeapGame::parse(text)
    }
}

impl fmt::Display for HeapGame {
    /// Writes the game's code, or words if it has no short one.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.forbidden() {
            Some(forbidden) if forbidden.is_empty() => f.write_str("Nim"),
            Some(forbidden) => write!(f, "allbut:{forbidden}"),
            None if self.is_grundys_game() => f.write_str("Grundy's game"),
            None if self.subtracts() && !self.takes(1).is_empty() => write!(f, "sub:{}", self.takes(1)),
            None if self.largest_take() <= LONGEST_SHOWN => {
                write!(f, "{:X}.", self.digit(0))?;
                (1..=self.largest_take().max(1)).try_for_each(|take| write!(f, "{:X}", self.digit(take)))
            }
            None => {
                let left = ["nothing", "one heap", "two heaps", "three heaps"];
                let allowed = (0..4).filter(|&parts| !self.takes(parts).is_empty());
                let moves = allowed.map(|parts| format!("take {} and leave {}", self.takes(parts), left[parts]));
                f.write_str(&moves.collect::<Vec<_>>().join(", or "))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_are_written_back_in_one_form() {
        let forms = [
            (".770", "0.77"),
            ("4.", "4.0"),
            ("c.3f", "C.3F"),
            (" 0.3033\r\n", "sub:1,3,4"),
            ("SUB: 9, 2..4,5 ,9", "sub:2..5,9"),
            ("allbut:5,2", "allbut:2,5"),
            ("0.30[33]", "allbut:2"),
            ("c.7[0]", "C.7"),
        ];
        for (typed, written) in forms {
            assert!(HeapGame::is_code(typed), "{typed}");
            let game = HeapGame::parse(typed).unwrap();
            assert_eq!(game.to_string(), written);
            assert_eq!(HeapGame::parse(written).unwrap(), game);
        }
    }

    #[test]
    fn names_paths_and_rules_are_not_codes() {
        for text in ["kayles", "4.game", "./nim", "../a.b", "c.txt", "sub: heap(n) -> heap(n - 1)", "77", ""] {
            assert!(!HeapGame::is_code(text), "{text}");
        }
    }

    #[test]
    fn a_malformed_code_is_refused_at_its_fault() {
        let long = format!("0.{}", "7".repeat(HeapGame::MAX_DIGITS + 1));
        let faults = [
            ("0.7G", 4, "not a digit"),
            ("0.7.7", 4, "not a digit"),
            ("0.7石", 4, "not a digit"),
            ("0.[3", 3, "never closed"),
            ("0.3[]", 4, "no digits"),
            ("0.[3]7", 6, "nothing can follow"),
            ("0.[3][7]", 6, "nothing can follow"),
            ("0.[[3]", 4, "not a digit"),
            ("0.3]", 4, "not a digit"),
            ("0.(3)", 3, "not a digit"),
            ("4.[3]", 1, "neither a finite code"),
            ("2.7", 1, "must split"),
            (".", 1, "not a game code"),
            ("sub:", 5, "missing"),
            ("sub:1,,2", 7, "missing"),
            ("sub:1,0", 7, "cannot be 0"),
            ("allbut:-2", 8, "not an amount"),
            ("sub:5..2", 5, "empty"),
            ("sub:99999999999999999999999", 5, "limit"),
            (&long, HeapGame::MAX_DIGITS + 3, "limit"),
        ];
        for (code, column, cause) in faults {
            let error = HeapGame::parse(code).unwrap_err();
            assert!(HeapGame::is_code(code) && error.message().contains(cause), "{error}");
            assert_eq!(error.place().unwrap().column, column, "{error}");
        }
    }

    #[test]
    fn the_largest_amount_may_be_forbidden() {
        let code = format!("allbut:{}", HeapGame::MAX_AMOUNT);
        assert_eq!(HeapGame::parse(&code).unwrap().to_string(), code);
    }
}
