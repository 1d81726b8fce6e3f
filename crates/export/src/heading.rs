//! The comment that opens an exported file.

use grundy_core::Status;
use grundy_kernel::Law;
use grundy_rules::Rules;

/// The most lines of rules, and characters of one line, that a heading quotes.
const MOST_LINES: usize = 12;
const LONGEST_LINE: usize = 400;

/// How sure a law is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Standing {
    /// `proved` or `conjectured`.
    pub status: Status,
    /// What follows that word, such as `by the Guy-Smith theorem`.
    pub basis: String,
}

/// The status, the game and the law.
pub(crate) fn lines(rules: &Rules, law: &Law, standing: &Standing) -> Vec<String> {
    // Python reads its encoding from the first two lines, so those hold none of the user's text.
    let mut lines = vec![format!("Status: {}", standing.status)];
    lines.push(
        if standing.status.is_certain() { "It holds at every size," } else { "It is NOT proved, only" }.to_owned(),
    );
    lines.push(format!("{}.", standing.basis));
    lines.extend(quoted_rules(rules));
    lines.extend(["Law:".to_owned(), format!("  {}", grundy_discover::text_of(law))]);
    lines
}

/// The statements of the rules, and the params that were set.
pub fn quoted_rules(rules: &Rules) -> Vec<String> {
    let statements = rules.source().text().lines().filter_map(|line| line.split('#').next());
    let mut statements = statements.map(str::trim_end).filter(|line| !line.is_empty());
    let mut lines = vec![if set_params(rules).is_empty() {
        "Rules:".to_owned()
    } else {
        format!("Rules, with {}:", set_params(rules).join(", "))
    }];
    lines.extend(statements.by_ref().take(MOST_LINES).map(|line| format!("  {line}")));
    lines.extend(statements.next().map(|_| "  ...".to_owned()));
    lines
}

/// `name = value` for each param that does not have the value of its definition.
pub(crate) fn set_params(rules: &Rules) -> Vec<String> {
    let set = rules.params().iter().filter(|param| param.overridden.is_some());
    set.map(|param| format!("{} = {}", param.name, rules.show(&param.value))).collect()
}

/// The lines as comments that start with `mark`.
pub fn comment(mark: &str, lines: &[String]) -> String {
    lines.iter().map(|line| format!("{mark} {}\n", inert(line, "\\?"))).collect()
}

/// The text without anything that could end a comment, continue it or hide a part of it, and without `special`.
pub(crate) fn inert(text: &str, special: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || (c.is_ascii_graphic() && !special.contains(c));
    let mut inert: String = text.chars().take(LONGEST_LINE).map(|c| if is_plain(c) { c } else { ' ' }).collect();
    inert.extend(text.chars().nth(LONGEST_LINE).map(|_| " ..."));
    inert.trim_end().to_owned()
}
