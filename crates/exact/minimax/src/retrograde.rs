//! Retrograde analysis of the states that play reaches, for games in which it may go on for ever.
//!
//! States are settled in order of remoteness: one is won once some move leads to a win for its maker, and lost once
//! every move has led to a loss. Those that are never settled are draws. It takes time linear in the moves while
//! those fit in memory; if they do not, they are made again for each remoteness.

use std::cmp::Reverse;

use grundy_core::{Budget, Error};
use hashbrown::HashTable;

use crate::moves::*;

/// 0 for a draw, and otherwise one more than the remoteness, with the sign of the mover's result.
pub type Verdict = i32;

pub fn verdict(is_won: bool, length: i32) -> Verdict {
    if is_won { length + 1 } else { -length - 1 }
}

/// The mover's result, and the remoteness.
pub fn result_and_length(verdict: Verdict) -> (i64, Option<i64>) {
    (verdict.signum().into(), Some(i64::from(verdict.abs()) - 1))
}

/// Once there are this many states, those whose keys are below the limit are found without hashing.
const WORTH_AN_ARRAY: usize = if cfg!(test) { 4 } else { 1 << 15 };
const SMALL_KEYS: usize = if cfg!(test) { 1 << 8 } else { 1 << 24 };

/// The states that have been analysed. A later start adds only those that are new.
#[derive(Default)]
pub struct Retrograde {
    keys: Vec<i64>,
    index: HashTable<u32>,
    /// Where keys are one word, 1 more than the number of the state that has each small one.
    by_word: Vec<u32>,
    verdicts: Vec<Verdict>,
}

/// The new states, by their number less that of the first.
#[derive(Default)]
struct Graph {
    /// How many options of each are not yet known to lose; 0 once it is settled.
    open: Vec<u32>,
    /// What endings and earlier states give: a length, a state, and whether that option wins.
    known: Vec<(Reverse<i32>, u32, bool)>,
    /// For each move between them, twice its target, plus 1 if its maker moves again.
    edges: Vec<u32>,
    /// Where the edges of each end; there are none once the edges are too many to keep.
    ends: Option<Vec<usize>>,
}

impl Retrograde {
    pub fn nodes(&self) -> u64 {
        self.verdicts.len() as u64
    }

    #[inline]
    fn find(&self, key: &[i64]) -> Option<usize> {
        if let Some(&number @ 1..) = self.by_word.get(key[0] as usize) {
            return Some(number as usize - 1);
        }
        self.index
            .find(hash(key), |&at| self.keys[at as usize * key.len()..][..key.len()].iter().eq(key))
            .map(|&at| at as usize)
    }

    pub fn known(&self, key: &[i64]) -> Option<Verdict> {
        self.find(key).map(|at| self.verdicts[at])
    }

    fn number(&mut self, key: &[i64], budget: &Budget) -> Attempt<usize> {
        if let Some(known) = self.find(key) {
            return Ok(known);
        }
        let (Retrograde { keys, index, .. }, words) = (&mut *self, key.len());
        if index.len() == index.capacity() {
            budget.reserve(index.len() * (32 + 16 * words))?;
        }
        let at = i32::try_from(index.len()).map_err(|_| Error::out_of_reach("play reaches over 2 * 10^9 positions"))?;
        keys.extend_from_slice(key);
        index.insert_unique(hash(key), at as u32, |&at| hash(&keys[at as usize * words..][..words]));
        if words == 1 && self.index.len() >= WORTH_AN_ARRAY {
            let first = if self.by_word.is_empty() { 0 } else { at as usize };
            if first == 0 {
                budget.reserve(SMALL_KEYS * size_of::<u32>())?;
                self.by_word = vec![0; SMALL_KEYS];
            }
            for (number, &word) in self.keys.iter().enumerate().skip(first) {
                self.by_word.get_mut(word as usize).into_iter().for_each(|own| *own = number as u32 + 1);
            }
        }
        Ok(at as usize)
    }

    /// Nothing is kept if it stops. At most `most_edges` moves are stored.
    pub fn run(&mut self, moves: &dyn Moves, start: &[i64], most_edges: usize, budget: &Budget) -> Attempt<Verdict> {
        let (first, lister) = (self.verdicts.len(), &mut moves.lister(budget));
        let settled = self.number(start, budget).and_then(|at| {
            let graph = self.explore(lister, start.len(), most_edges, budget)?;
            self.settle(graph, lister, start.len(), budget).map(|()| self.verdicts[at])
        });
        if settled.is_err() {
            self.index.retain(|at| (*at as usize) < first);
            self.keys.truncate(first * start.len());
            self.verdicts.truncate(first);
            self.by_word = Vec::new();
        }
        settled
    }

    fn explore(&mut self, lister: &mut Lister<'_>, words: usize, most_edges: usize, budget: &Budget) -> Attempt<Graph> {
        let (first, mut records, mut meter) = (self.verdicts.len(), Vec::new(), budget.meter());
        let mut graph = Graph { ends: Some(Vec::new()), ..Graph::default() };
        while first + graph.open.len() < self.index.len() {
            let (own, mut open, mut quickest_win, mut longest_loss) = (graph.open.len(), 0u32, None, None);
            records.clear();
            lister(&self.keys[(first + own) * words..][..words], &mut records)?;
            meter.add(4 + records.len() as u64)?;
            for record in records.chunks_exact(KEY + words) {
                let (result, length) = match sort_of(record) {
                    sort @ (ENDS | STUCK) => (record[GAIN] as i32, i32::from(sort == ENDS)),
                    sort => match self.number(&record[KEY..], budget)? {
                        old if old < first => {
                            (self.verdicts[old].signum() * if sort == AGAIN { 1 } else { -1 }, self.verdicts[old].abs())
                        }
                        new => {
                            graph.edges.extend(graph.ends.as_ref().map(|_| 2 * (new - first) as u32 + sort as u32));
                            (0, 0)
                        }
                    },
                };
                match result {
                    1 => quickest_win = Some(quickest_win.map_or(length, |other: i32| other.min(length))),
                    -1 => longest_loss = longest_loss.max(Some(length)),
                    _ => open += 1,
                }
            }
            for (length, wins) in [(quickest_win, true), (longest_loss, false)] {
                graph.known.extend(length.map(|length| (Reverse(length), own as u32, wins)));
                open += u32::from(length.is_some());
            }
            graph.open.push(open);
            graph.ends.iter_mut().for_each(|ends| ends.push(graph.edges.len()));
            if graph.edges.len() > most_edges {
                (graph.edges, graph.ends) = (Vec::new(), None);
            }
            if own % (1 << 14) == 0 {
                budget.progress("positions", own as u64, None);
            }
        }
        Ok(graph)
    }

    fn settle(&mut self, graph: Graph, lister: &mut Lister<'_>, words: usize, budget: &Budget) -> Attempt<()> {
        let (Graph { mut open, mut known, edges, ends }, first) = (graph, self.verdicts.len());
        let sources = ends.map(|ends| reversed(edges, &ends, budget)).transpose()?;
        self.verdicts.resize(first + open.len(), 0);
        known.sort_unstable();
        // The options of each length, as their states and whether they win.
        let (mut options, mut layer, mut length, mut meter) = (Vec::new(), Vec::new(), 0, budget.meter());
        while !options.is_empty() || !known.is_empty() {
            if options.is_empty() {
                length = known[known.len() - 1].0.0;
            }
            while let Some((_, state, wins)) = known.pop_if(|option| option.0.0 == length) {
                options.push((state as usize, wins));
            }
            meter.add(options.len() as u64)?;
            for (state, wins) in options.drain(..) {
                if open[state] == 1 || wins && open[state] > 0 {
                    (open[state], self.verdicts[first + state]) = (0, verdict(wins, length));
                    layer.push(state);
                }
                open[state] = open[state].saturating_sub(1);
            }
            let wins = |target: usize, is_again: bool| (self.verdicts[first + target] > 0) == is_again;
            match &sources {
                Some((starts, sources)) => {
                    for target in layer.drain(..) {
                        let own = sources[starts[target]..starts[target + 1]]
                            .iter()
                            .filter(|&&edge| open[edge as usize / 2] > 0);
                        options.extend(own.map(|&edge| (edge as usize / 2, wins(target, edge % 2 == 1))));
                    }
                }
                None if layer.drain(..).count() == 0 => {}
                None => {
                    let mut records = Vec::new();
                    for state in (0..open.len()).filter(|&state| open[state] > 0) {
                        records.clear();
                        lister(&self.keys[(first + state) * words..][..words], &mut records)?;
                        meter.add(records.len() as u64)?;
                        for record in records.chunks_exact(KEY + words).filter(|record| sort_of(record) < ENDS) {
                            let target = self
                                .find(&record[KEY..])
                                .filter(|&at| at >= first && self.verdicts[at].abs() == length + 1);
                            options.extend(target.map(|at| (state, wins(at - first, sort_of(record) == AGAIN))));
                        }
                    }
                }
            }
            length += 1;
        }
        Ok(())
    }
}

/// The edges by their targets, each as its source: where those of each target start, and then all of them.
fn reversed(edges: Vec<u32>, ends: &[usize], budget: &Budget) -> Attempt<(Vec<usize>, Vec<u32>)> {
    budget.reserve(size_of_val(&edges[..]) + size_of_val(ends))?;
    let (mut starts, mut sources, mut meter) = (vec![0; ends.len() + 1], vec![0; edges.len()], budget.meter());
    for chunk in edges.chunks(1 << 12) {
        meter.add(chunk.len() as u64 / 2)?;
        chunk.iter().for_each(|&edge| starts[edge as usize / 2] += 1);
    }
    (1..starts.len()).for_each(|target| starts[target] += starts[target - 1]);
    for (source, (&start, &end)) in [0].iter().chain(ends).zip(ends).enumerate() {
        meter.add((end - start) as u64 / 2)?;
        for &edge in &edges[start..end] {
            starts[edge as usize / 2] -= 1;
            sources[starts[edge as usize / 2]] = 2 * source as u32 + edge % 2;
        }
    }
    Ok((starts, sources))
}
