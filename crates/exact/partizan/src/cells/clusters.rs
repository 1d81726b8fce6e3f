//! Splits a state that has no walls, such as one with groups of jumping stones far apart.
//!
//! Each cluster of bits is played out alone, and takes in every bit that one of its moves reads or writes. Clusters that
//! meet are joined, and so are those whose changes might together make a move legal. Those that remain are independent:
//! a move that is legal after play in several of them needs the changes of one at most, and so is a move of that one.

use std::sync::Arc;

use grundy_core::{Budget, Meter, Result};
use grundy_values::{Form, Forms};
use rustc_hash::{FxHashMap, FxHashSet};

use super::rewriting::{Rewrite, Rewriting};
use super::structure::Wide;
use crate::search::{Component, Failure, Game, Lister, Next, Search, Values};

/// The most states that are played out for one board.
const MOST_STATES: usize = 1 << 19;

pub struct Clusters {
    moves: Arc<Rewriting<8>>,
    /// The last state, with the bits of its clusters if it has several.
    last: Option<(Wide, Vec<Wide>)>,
    /// By the bits of a cluster, and those of them that are set.
    values: FxHashMap<[Wide; 2], Form>,
    pub positions: u64,
}

struct Cluster {
    bits: Wide,
    /// The bits that play in it changes, once it has been played out.
    changed: Option<Wide>,
}

/// The bits that a move reads or writes, apart from the one that is always set.
fn touched(rewrite: &Rewrite<8>) -> Wide {
    (rewrite.mask | rewrite.cleared) - Wide::single(0)
}

impl Clusters {
    pub fn new(moves: Rewriting<8>) -> Clusters {
        Clusters { moves: moves.into(), last: None, values: FxHashMap::default(), positions: 0 }
    }

    /// Appends the value of each cluster of a state, if it has several, and says whether it has.
    pub fn components(
        &mut self,
        state: Wide,
        values: &mut Vec<Form>,
        forms: &mut Forms,
        budget: &Budget,
    ) -> Result<bool, Failure> {
        let last = match self.last.take() {
            Some(last) if last.0 == state => last,
            _ => (state, self.split(state, &mut budget.meter())?),
        };
        let (_, clusters) = self.last.insert(last);
        if !clusters.is_empty() {
            budget.note(|| format!("a region falls into {} groups that never meet", clusters.len()));
        }
        for &bits in clusters.iter() {
            let key = [bits, state & bits];
            if let Some(&known) = self.values.get(&key) {
                values.push(known);
                continue;
            }
            let mut search = Search::new(Box::new(ClusterGame { moves: self.moves.clone(), bits }));
            search.components(&state.words(), values, forms, budget)?;
            self.positions += search.positions();
            self.values.extend(values.last().map(|&value| (key, value)));
        }
        Ok(!clusters.is_empty())
    }

    /// The bits of each cluster, or nothing if several are not found.
    fn split(&self, start: Wide, meter: &mut Meter) -> Result<Vec<Wide>> {
        let (mut clusters, mut states_left) = (Vec::new(), MOST_STATES);
        (0..2).flat_map(|mover| self.moves.legal(start, mover)).for_each(|it| join(&mut clusters, touched(it)));
        while clusters.len() > 1 {
            if let Some(at) = clusters.iter().position(|cluster| cluster.changed.is_none()) {
                let own = clusters.swap_remove(at).bits;
                let others = clusters.iter().fold(Wide::EMPTY, |all, cluster| all | cluster.bits);
                match self.play_out(start, [own, others], &mut states_left, meter)? {
                    _ if states_left == 0 => break,
                    Cluster { bits, changed: None } => join(&mut clusters, bits),
                    whole => clusters.push(whole),
                }
                continue;
            }
            let changed = clusters.iter().filter_map(|cluster| cluster.changed).fold(Wide::EMPTY, |all, own| all | own);
            let rewrites = self.moves.all();
            meter.add(rewrites.clone().count() as u64)?;
            let mut needs = rewrites.map(|it| (start ^ it.wanted) & it.mask).filter(|needed| needed.is_within(changed));
            match needs.find(|&needed| !clusters.iter().any(|cluster| needed.is_within(cluster.bits))) {
                Some(needed) => join(&mut clusters, needed),
                None => return Ok(clusters.iter().map(|cluster| cluster.bits).collect()),
            }
        }
        Ok(Vec::new())
    }

    /// A cluster with all the bits that it takes in. It stops early if it meets `others`, or has no states left.
    fn play_out(
        &self,
        start: Wide,
        [mut bits, others]: [Wide; 2],
        left: &mut usize,
        meter: &mut Meter,
    ) -> Result<Cluster> {
        let (mut seen, mut waiting, mut changed) = (FxHashSet::from_iter([start]), vec![start], Wide::EMPTY);
        while let Some(state) = waiting.pop() {
            meter.add(100)?;
            (changed, *left) = (changed | (state ^ start), *left - 1);
            for rewrite in (0..2).flat_map(|mover| self.moves.legal(state, mover)) {
                if touched(rewrite).meets(bits) {
                    bits |= touched(rewrite);
                    waiting.extend(Some(rewrite.made(state)).filter(|&next| seen.insert(next)));
                }
            }
            if bits.meets(others) || *left == 0 {
                return Ok(Cluster { bits, changed: None });
            }
        }
        Ok(Cluster { bits, changed: Some(changed) })
    }
}

/// Makes one cluster of some bits and all the clusters that they meet.
fn join(clusters: &mut Vec<Cluster>, bits: Wide) {
    let bits =
        clusters.extract_if(.., |cluster| cluster.bits.meets(bits)).fold(bits, |all, cluster| all | cluster.bits);
    clusters.push(Cluster { bits, changed: None });
}

/// Play in one cluster.
struct ClusterGame {
    moves: Arc<Rewriting<8>>,
    bits: Wide,
}

impl Game<8> for ClusterGame {
    fn lister(&self, _: &Budget) -> Lister<'_, 8> {
        Box::new(|state, mover, nexts| {
            let own = self.moves.legal(state, mover).filter(|rewrite| touched(rewrite).meets(self.bits));
            nexts.extend(own.map(|rewrite| Next { state: rewrite.made(state), is_last: true }));
            Ok(true)
        })
    }

    fn split(&self, key: Wide, components: &mut Vec<Component<8>>) {
        components.push(Component { key, is_negated: false });
    }
}
