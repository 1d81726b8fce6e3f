//! Checking a law against what it says of the moves, at all texts, by the subset construction.

use std::rc::Rc;

use grundy_core::{Meter, Result};
use rustc_hash::FxHashSet;

use super::rewrites::End;
use super::stated::Automaton;
use super::transducer::{Edge, Transducer};
use crate::{GeneralLaw, Gives};

/// How far a path of the transducer has come.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Path {
    node: u32,
    /// The state of the next mover's automaton, after what the path has written.
    state: u32,
    again: bool,
}

/// The state of the mover's automaton after some text, and every path that reads that text, in ascending order.
type Subset = (usize, Rc<[Path]>);

struct Check<'a> {
    transducer: &'a Transducer,
    /// The automaton of whoever moves next: after a move that passes the turn, and after one that keeps it.
    automata: [&'a Automaton; 2],
    is_of_values: bool,
    /// The value or result with no move.
    when_stuck: i64,
    seen: FxHashSet<Path>,
}

/// A shortest text at which the law disagrees with what it says of the player's moves.
pub(super) fn first_failure(
    law: &GeneralLaw,
    automata: &[Automaton],
    mover: usize,
    transducer: &Transducer,
    meter: &mut Meter,
) -> Result<Option<Vec<usize>>> {
    let (convention, own, is_of_values) =
        (law.family().rules().convention(), &automata[mover], law.gives() == Gives::Value);
    let when_stuck = if is_of_values { 0 } else { 2 * i64::from(convention.stuck_mover_wins()) - 1 };
    let automata = [false, true].map(|again| &automata[convention.next_mover(mover, again)]);
    let mut check = Check { transducer, automata, is_of_values, when_stuck, seen: FxHashSet::default() };
    let starts =
        [false, true].map(|again| Path { node: transducer.starts[usize::from(again)] as u32, state: 0, again });
    let first: Subset = (0, check.closed(starts.to_vec(), meter)?);
    // Each subset, with the one that it was first reached from and the letter that was read.
    let (mut known, mut queue, mut at) = (FxHashSet::from_iter([first.clone()]), vec![(first, 0, 0)], 0);
    while let Some(((state, paths), ..)) = queue.get(at).cloned() {
        if own.outputs[state] != check.due(&paths) {
            let way = std::iter::successors(Some(at), |&at| Some(queue[at].1)).take_while(|&at| at != 0);
            return Ok(Some(Vec::from_iter(way).into_iter().rev().map(|at| queue[at].2).collect()));
        }
        for (letter, &next) in own.next[state].iter().enumerate() {
            let subset = (next, check.after(&paths, letter, meter)?);
            if known.insert(subset.clone()) {
                queue.push((subset, at, letter));
            }
        }
        at += 1;
    }
    Ok(None)
}

impl Check<'_> {
    fn along(&self, path: Path, edge: &Edge, meter: &mut Meter) -> Result<Path> {
        meter.add(2 + edge.written.len() as u64)?;
        let next = &self.automata[usize::from(path.again)].next;
        let state = edge.written.iter().fold(path.state as usize, |state, &letter| next[state][letter]);
        Ok(Path { node: edge.to as u32, state: state as u32, ..path })
    }

    fn after(&mut self, paths: &[Path], letter: usize, meter: &mut Meter) -> Result<Rc<[Path]>> {
        meter.add(20 + paths.len() as u64)?;
        let mut longer = Vec::with_capacity(paths.len());
        for &path in paths {
            for edge in self.transducer.nodes[path.node as usize].on(letter) {
                longer.push(self.along(path, edge, meter)?);
            }
        }
        self.closed(longer, meter)
    }

    /// The paths, with all the ways to go on without reading.
    fn closed(&mut self, mut pending: Vec<Path>, meter: &mut Meter) -> Result<Rc<[Path]>> {
        let mut all = Vec::new();
        self.seen.clear();
        while let Some(path) = pending.pop() {
            let node = &self.transducer.nodes[path.node as usize];
            if self.seen.insert(path) {
                all.extend(node.matters().then_some(path));
                for edge in &node.free {
                    pending.push(self.along(path, edge, meter)?);
                }
            }
        }
        all.sort_unstable();
        Ok(all.into())
    }

    /// The value or result of a text with these paths, if the law is right after every move.
    fn due(&self, paths: &[Path]) -> i64 {
        let worth = |path: &Path| {
            let next = match self.transducer.nodes[path.node as usize].end? {
                End::Game(ending) => return Some(ending as i64),
                End::Nothing => self.when_stuck,
                End::Text => self.automata[usize::from(path.again)].outputs[path.state as usize],
            };
            Some(if self.is_of_values || path.again { next } else { next.saturating_neg() })
        };
        let mut worths = Vec::from_iter(paths.iter().filter_map(worth));
        worths.sort_unstable();
        match self.is_of_values {
            true => worths.into_iter().fold(0, |least, worth| least + i64::from(worth == least)),
            false => worths.pop().unwrap_or(self.when_stuck),
        }
    }
}
