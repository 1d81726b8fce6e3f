//! The theorems that carry a period from finitely many values to all heaps.
//!
//! Below, n₀ is the preperiod, p the period, s the saltus and t the largest amount that a move takes.

use std::fmt;

use grundy_core::Period;
use grundy_rules::HeapGame;

/// A periodicity theorem. Each says that a period which holds on a certain window holds for ever.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Theorem {
    /// For octal games, with n₀ ≥ 1: the window n₀ ≤ n < 2n₀ + p + t (Guy and Smith, 1956).
    ///
    /// The larger part of a split of n + p is at least n₀ + p, so it can shrink by p without changing its value.
    /// With n₀ = 0 it could vanish, and 0.04 would pass for constant.
    GuySmith,
    /// The same argument for up to h parts, with n₀ ≥ 1: the window n₀ ≤ n < hn₀ + (h − 1)p + t.
    GuySmithForParts(usize),
    /// For Grundy's game, with n₀ ≥ 1: the window n₀ ≤ n < 2n₀ + 2p. Where shrinking the larger part would make the
    /// parts equal, the smaller one shrinks.
    UnequalSplits,
    /// For subtraction games: a window of t heaps, since each value is one function of the t before it.
    FiniteSubtraction,
    /// For all-but games whose largest forbidden amount is a: a window of 2a + 1 heaps, with any saltus. Each value is
    /// one function of the 2a + 1 before it, and that function commutes with adding s.
    AllBut,
    /// For hexadecimal games whose saltus is a power of two (Austin's thesis of 1976, Theorem 6.8).
    Austin,
}

impl fmt::Display for Theorem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Theorem::GuySmith => f.write_str("the theorem of Guy and Smith"),
            Theorem::GuySmithForParts(1) => f.write_str("the theorem of Guy and Smith for one part"),
            Theorem::GuySmithForParts(parts) => write!(f, "the theorem of Guy and Smith for {parts} parts"),
            Theorem::UnequalSplits => f.write_str("the theorem of Guy and Smith for unequal parts"),
            Theorem::FiniteSubtraction => f.write_str("the theorem for finite subtraction games"),
            Theorem::AllBut => f.write_str("the theorem for all-but subtraction games"),
            Theorem::Austin => f.write_str("Austin's theorem"),
        }
    }
}

impl Theorem {
    /// The theorem that covers `period`, and how many values from heap 0 on must follow the period for it to apply.
    #[doc(hidden)]
    pub fn covering(game: &HeapGame, period: &Period) -> Option<(Theorem, usize)> {
        let first_end = period.preperiod() + period.length();
        if let Some(forbidden) = game.forbidden() {
            return Some((Theorem::AllBut, first_end + 2 * forbidden.largest() + 1));
        }
        if period.saltus() > 0 {
            return austin(game, period).map(|values| (Theorem::Austin, values));
        }
        if game.subtracts() {
            return Some((Theorem::FiniteSubtraction, first_end + game.largest_take()));
        }
        let parts = game.most_parts();
        let values = parts * (period.preperiod().max(1) + period.length()) + game.largest_take();
        Some(match parts {
            2 if game.is_grundys_game() => (Theorem::UnequalSplits, values + period.length()),
            2 => (Theorem::GuySmith, values),
            _ => (Theorem::GuySmithForParts(parts), values),
        })
    }
}

/// Austin's conditions, for the last irregular heap e and a multiple (p, s) of the period with p ≥ t + 2:
///
/// 1. G(i + p) = G(i) + s for e < i < e + 7p + t.
/// 2. Values up to heap e are below s, and those up to heap e + p are below 2s.
/// 3. Every number below 2s is the value of a non-empty heap; and unless three-way splits may take both an odd and an
///    even amount, of both an odd heap and an even one.
///
/// Returns how many values the first condition reads. The others are tested on what the period predicts for them.
fn austin(game: &HeapGame, period: &Period) -> Option<usize> {
    let always_takes = !game.takes(2).contains(0) && !game.takes(3).contains(0);
    // The second test also bounds the work below: a period's heaps cannot hold more new values than that.
    let may_cover = period.saltus().is_power_of_two() && period.saltus() <= period.length() as u64;
    if game.most_parts() < 3 || !always_takes || !may_cover {
        return None;
    }
    let (e, t) = (period.preperiod().saturating_sub(1), game.largest_take());
    let below = |last_heap: usize, bound: u64| period.iter().take(last_heap + 1).all(|value| value < bound);
    let mut multiples = (0..).map(|doublings| (period.length() << doublings, period.saltus() << doublings));
    let (p, s) = multiples.find(|&(p, s)| p >= t + 2 && below(e, s) && below(e + p, 2 * s))?;

    let values_read = e + 8 * p + t;
    let mut seen_on = vec![[false; 2]; 2 * s as usize];
    for (heap, value) in period.iter().enumerate().take(values_read).skip(1).filter(|&(_, value)| value < 2 * s) {
        seen_on[value as usize][heap % 2] = true;
    }
    let either_parity = [0, 1].iter().all(|&parity| game.takes(3).iter().any(|take| take % 2 == parity));
    let covered = seen_on.iter().all(|&[even, odd]| if either_parity { even || odd } else { even && odd });
    covered.then_some(values_read)
}
