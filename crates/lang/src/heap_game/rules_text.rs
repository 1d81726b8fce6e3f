//! A heap game written in the rules language.

use super::HeapGame;
use super::amounts::{Amounts, Run};

/// Runs up to this long are written out in a list.
const LONGEST_LISTED: usize = 3;

impl HeapGame {
    /// The game as rules text with the kind `heap(n)`. Splits that differ only in order are one move.
    ///
    /// ```
    /// let game = grundy_rules::HeapGame::parse("sub:1,3,4")?;
    /// assert_eq!(game.to_rules(), "take: heap(n) -> heap(n - t) for t in [1, 3, 4]\n");
    /// # Ok::<(), grundy_core::Error>(())
    /// ```
    pub fn to_rules(&self) -> String {
        if self.is_grundys_game() {
            return "split: heap(n) -> heap(a) + heap(n - a) for a in 1..(n - 1) / 2\n".to_owned();
        }
        if self.takes(0).is_empty() && self.subtracts() {
            return "position heap(n)\n".to_owned();
        }
        text_of(self.takes.each_ref().map(ranges))
    }
}

/// The rules in which `t` runs through these ranges, by the number of heaps left.
pub(super) fn text_of(ranges: [Vec<String>; 4]) -> String {
    let [to_none, to_one, to_two, to_three] = ranges;
    if to_none == to_one && to_two.is_empty() && to_three.is_empty() {
        return rules("take", "heap(n - t)", to_one, "");
    }
    let in_three = " for a in 1..(n - t) / 3 for b in a..(n - t - a) / 2";
    [
        rules("clear", "nothing", to_none, " if t == n"),
        rules("take", "heap(n - t)", to_one, " if t < n"),
        rules("split", "heap(a) + heap(n - t - a)", to_two, " for a in 1..(n - t) / 2"),
        rules("split_in_three", "heap(a) + heap(b) + heap(n - t - a - b)", to_three, in_three),
    ]
    .concat()
}

/// One rule for each range of `t`. Labels must differ, so later ones are numbered.
fn rules(label: &str, result: &str, ranges: Vec<String>, clauses: &str) -> String {
    let rule = |(index, range)| {
        let number = if index == 0 { String::new() } else { format!("_{}", index + 1) };
        format!("{label}{number}: heap(n) -> {result} for t in {range}{clauses}\n")
    };
    ranges.into_iter().enumerate().map(rule).collect()
}

/// The short runs in one list, and each long one as a range that the heap cuts off.
pub(super) fn ranges(takes: &Amounts) -> Vec<String> {
    let (short, long): (Vec<Run>, Vec<Run>) =
        takes.runs().iter().partition(|run| run.last - run.first < LONGEST_LISTED);
    let listed: Vec<String> = short.iter().flat_map(|run| run.first..=run.last).map(|take| take.to_string()).collect();
    let list = (!listed.is_empty()).then(|| format!("[{}]", listed.join(", ")));
    let range = |Run { first, last }| match last {
        Run::ENDLESS => format!("{first}..n"),
        _ => format!("{first}..min({last}, n)"),
    };
    list.into_iter().chain(long.into_iter().map(range)).collect()
}
