//! Showing that play by some rewrites ends.
//!
//! Give each letter a natural number as its weight. If no rewrite makes a text heavier, then those that always make it
//! lighter are played only finitely often, and may be set aside. Do that while some weights allow it. Play by the rest ends
//! if none makes a text longer, and each lowers it at the first letter that it changes, for one order of the letters and
//! from one end: there are finitely many texts of each length, and each move is to an earlier one.

use grundy_core::{Error, Meter, Result};

use super::filter::Filter;
use super::rewrites::{End, Rewrite};
use super::word::Atom;

/// How many ways to weigh a few letters are tried, beside the length and the count of each.
const MOST_WEIGHINGS: i64 = 1300;

pub(super) fn show(mut open: Vec<&Rewrite<'_>>, letters: &[char], meter: &mut Meter) -> Result<()> {
    open.retain(|rewrite| rewrite.end == End::Text);
    'open: while let Some(first) = open.first() {
        let (label, lengths) = (first.label, vec![1; letters.len()]);
        if rises(&open, letters, &lengths, meter)?.is_some_and(|rises| {
            let same = Vec::from_iter(open.iter().zip(rises).filter(|it| it.1 == 0).map(|it| *it.0));
            [false, true].into_iter().any(|from_the_right| has_an_order(&same, from_the_right))
        }) {
            break;
        }
        for weights in [lengths].into_iter().chain(weighings(letters.len())) {
            if let Some(rises) = rises(&open, letters, &weights, meter)?.filter(|all| all.iter().any(|&it| it < 0)) {
                open = open.into_iter().zip(rises).filter(|it| it.1 == 0).map(|it| it.0).collect();
                continue 'open;
            }
        }
        return Err(Error::out_of_reach(format!("no order of texts was found that shows that play by `{label}` ends")));
    }
    Ok(())
}

fn weighings(letters: usize) -> impl Iterator<Item = Vec<i64>> {
    let counts = (0..letters).map(move |own| Vec::from_iter((0..letters).map(|letter| i64::from(letter == own))));
    let ways = |base: i64| base.checked_pow(letters as u32).filter(|&ways| ways <= MOST_WEIGHINGS);
    let (base, ways) = (2..=16).rev().find_map(|base| Some((base, ways(base)?))).unwrap_or((1, 0));
    counts.chain((1..ways).map(move |code| (0..letters as u32).map(|place| code / base.pow(place) % base).collect()))
}

/// The most that each rewrite adds to the weight, if none of those is above 0.
fn rises(all: &[&Rewrite<'_>], letters: &[char], weights: &[i64], meter: &mut Meter) -> Result<Option<Vec<i64>>> {
    let weight = |letter: &char| weights[letters.partition_point(|it| it < letter)];
    let mut rises = Vec::new();
    for rewrite in all {
        meter.add(10 + (rewrite.taken.size() + rewrite.written.size()) as u64)?;
        let (mut rise, mut changes) = (0, vec![vec![0; letters.len()]; rewrite.filters.len()]);
        for (sign, word) in [(-1, &rewrite.taken), (1, &rewrite.written)] {
            for atom in &word.0 {
                match atom {
                    Atom::Letter(letter) => rise += sign * weight(letter),
                    Atom::Stretch(index, images) => {
                        for (change, image) in changes[*index].iter_mut().zip(images.iter()) {
                            *change += sign * image.iter().map(weight).sum::<i64>();
                        }
                    }
                }
            }
        }
        for (filter, changes) in rewrite.filters.iter().zip(&changes) {
            let Some(most) = heaviest(filter, changes, meter)? else { return Ok(None) };
            rise += most;
        }
        if rise > 0 {
            return Ok(None);
        }
        rises.push(rise);
    }
    Ok(Some(rises))
}

/// The greatest weight of a text that passes, if there is a greatest. This is the method of Bellman and Ford.
fn heaviest(filter: &Filter, weights: &[i64], meter: &mut Meter) -> Result<Option<i64>> {
    let mut best = vec![None; filter.accepts.len()];
    best[0] = Some(0);
    for _ in 0..best.len() {
        meter.add((best.len() * weights.len()) as u64)?;
        let before = best.clone();
        for (state, weight) in before.iter().enumerate() {
            for (letter, next) in filter.steps(state) {
                best[next] = best[next].max(weight.map(|weight| weight + weights[letter]));
            }
        }
        if best == before {
            return Ok(best.into_iter().zip(&filter.accepts).filter(|it| *it.1).filter_map(|it| it.0).max());
        }
    }
    Ok(None)
}

/// Whether under some order of the letters each rewrite lowers the first letter that it changes.
fn has_an_order(all: &[&Rewrite<'_>], from_the_right: bool) -> bool {
    let first_change = |rewrite: &&Rewrite<'_>| {
        let (old, new) = (rewrite.taken.0.iter(), rewrite.written.0.iter());
        let differ = |pair: &(&Atom, &Atom)| pair.0 != pair.1;
        match if from_the_right { old.rev().zip(new.rev()).find(differ) } else { old.zip(new).find(differ) } {
            Some((Atom::Letter(old), Atom::Letter(new))) => Some((*old, *new)),
            _ => None,
        }
    };
    let Some(mut falls) = all.iter().map(first_change).collect::<Option<Vec<_>>>() else { return false };
    falls.sort_unstable();
    falls.dedup();
    // A letter that falls no further can be the least of those that are left.
    while let Some(&(_, least)) = falls.iter().find(|(_, new)| falls.binary_search_by_key(new, |it| it.0).is_err()) {
        falls.retain(|fall| fall.1 != least);
    }
    falls.is_empty()
}
