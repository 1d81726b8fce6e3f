//! Connectives and renaming.

use grundy_core::Result;

use crate::algebra::sorted;
use crate::automaton::{Diagram, NO_NODE};
use crate::{Algebra, Automaton, Numeration, Track};

/// The pair of nodes that stands for a verdict which no further digit can change.
fn settled(verdict: bool) -> (u32, u32) {
    (NO_NODE, u32::from(verdict))
}

/// One operand of a product, as one layer of the product sees it.
#[derive(Clone, Copy)]
struct Operand {
    reads: bool,
    /// The operand's sinks after this layer.
    sinks: [u32; 2],
}

impl Operand {
    fn by_layer(automaton: &Automaton, layer_tracks: &[Track]) -> Vec<Operand> {
        let mut own_layer = 0;
        let operand = |track| {
            let reads = automaton.tracks.contains(track);
            own_layer += usize::from(reads);
            Operand { reads, sinks: automaton.diagram.sinks[own_layer % automaton.diagram.layers()] }
        };
        layer_tracks.iter().map(operand).collect()
    }
}

impl Algebra {
    /// Where both hold. Like every connective, it is on the tracks of both, and takes time for each reachable pair of
    /// nodes.
    pub fn and(&self, left: &Automaton, right: &Automaton) -> Result<Automaton> {
        self.product(left, right, [[false, false], [false, true]])
    }

    /// Where either holds.
    pub fn or(&self, left: &Automaton, right: &Automaton) -> Result<Automaton> {
        self.numerals_only(self.product(left, right, [[false, true], [true, true]])?)
    }

    /// Where `left` holds and `right` does not.
    pub fn and_not(&self, left: &Automaton, right: &Automaton) -> Result<Automaton> {
        let product = self.product(left, right, [[false, false], [true, false]])?;
        if product.tracks == left.tracks { Ok(product) } else { self.numerals_only(product) }
    }

    /// Where it does not hold.
    pub fn not(&self, automaton: &Automaton) -> Result<Automaton> {
        self.assert_owns(automaton);
        let Diagram { radix, next, layer_starts, accepting, sinks } = &*automaton.diagram;
        let flipped = Diagram {
            radix: *radix,
            next: next.clone(),
            layer_starts: layer_starts.clone(),
            accepting: accepting.iter().map(|accepts| !accepts).collect(),
            sinks: sinks.iter().map(|&[dead, full]| [full, dead]).collect(),
        };
        self.numerals_only(self.wrap(automaton.tracks.clone(), flipped))
    }

    /// The relation that holds of all numbers on these tracks.
    pub fn everything(&self, tracks: &[Track]) -> Result<Automaton> {
        self.numerals_only(self.explore(sorted(tracks.iter().copied()), (), |_, _, _| (), |_| true)?)
    }

    /// Drops the words that have two adjacent ones on a track, in Fibonacci base.
    pub(crate) fn numerals_only(&self, mut automaton: Automaton) -> Result<Automaton> {
        // The automaton for several tracks is exponential in their number, so they are taken in groups.
        const GROUP: usize = 4;
        if self.numeration != Numeration::Fibonacci {
            return Ok(automaton);
        }
        let step = |last_digits: &Option<usize>, layer: usize, digit: usize| {
            last_digits.filter(|last| last >> layer & digit == 0).map(|last| last & !(1 << layer) | digit << layer)
        };
        for group in automaton.tracks.clone().chunks(GROUP) {
            automaton = self.and(&automaton, &self.explore(group.to_vec(), Some(0), step, Option::is_some)?)?;
        }
        Ok(automaton)
    }

    fn product(&self, left: &Automaton, right: &Automaton, table: [[bool; 2]; 2]) -> Result<Automaton> {
        self.assert_owns(left);
        self.assert_owns(right);
        let tracks = sorted(left.tracks.iter().chain(&right.tracks).copied());
        let layer_tracks = self.order.by_layer(tracks.iter().copied());
        let (lefts, rights) = (Operand::by_layer(left, &layer_tracks), Operand::by_layer(right, &layer_tracks));
        let (left, right) = (&*left.diagram, &*right.diagram);
        let step = |&(p, q): &(u32, u32), layer: usize, digit: usize| {
            if p == NO_NODE {
                return (p, q);
            }
            let (first, second) = (lefts[layer], rights[layer]);
            let p = if first.reads { left.next(p, digit) } else { p };
            let q = if second.reads { right.next(q, digit) } else { q };
            for (truth, row) in table.iter().enumerate() {
                if p == first.sinks[truth] && row[0] == row[1] {
                    return settled(row[0]);
                }
                if q == second.sinks[truth] && table[0][truth] == table[1][truth] {
                    return settled(table[0][truth]);
                }
            }
            (p, q)
        };
        let accepts = |&(p, q): &(u32, u32)| match p {
            NO_NODE => (p, q) == settled(true),
            _ => table[usize::from(left.accepting[p as usize])][usize::from(right.accepting[q as usize])],
        };
        self.explore(tracks, (0, 0), step, accepts)
    }

    /// The same relation with `names[i]` in place of the `i`th track. Tracks that get one name must be equal.
    ///
    /// It costs nothing when the names ascend.
    ///
    /// # Panics
    /// If there is not one name for each track.
    pub fn rename(&self, automaton: &Automaton, names: &[Track]) -> Result<Automaton> {
        self.assert_owns(automaton);
        assert_eq!(names.len(), automaton.tracks.len(), "one name for each track");
        let tracks = sorted(names.iter().copied());
        if tracks == names {
            return Ok(Automaton { tracks, ..automaton.clone() });
        }
        let diagram = &*automaton.diagram;
        let width = diagram.radix.next_power_of_two().ilog2() as usize;
        if width * tracks.len() > u64::BITS as usize {
            return Err(self.too_large());
        }
        // Each old layer takes its digit from a new layer. Digits that come early wait in a buffer.
        let layer_of = |name| self.order.index(tracks.partition_point(|track| track < name), tracks.len());
        let sources = self.order.by_layer(names.iter().map(layer_of));
        let ready = |layer: usize| sources.iter().take_while(|&&source| source < layer).count();
        let ready: Vec<usize> = (0..=tracks.len()).map(ready).collect();
        let field = |layer: usize| ((1u64 << width) - 1) << (width * layer);
        let waiting: Vec<u64> =
            ready.iter().map(|&done| sources[done..].iter().fold(0, |all, &s| all | field(s))).collect();
        let step = |&(node, buffer): &(u32, u64), layer: usize, digit: usize| {
            let buffer = buffer | (digit as u64) << (width * layer);
            let read =
                |node, &source: &usize| diagram.next(node, ((buffer & field(source)) >> (width * source)) as usize);
            let node = sources[ready[layer]..ready[layer + 1]].iter().fold(node, read);
            let is_dead = node == diagram.dead(ready[layer + 1]);
            (node, if is_dead { 0 } else { buffer & waiting[layer + 1] })
        };
        self.explore(tracks.clone(), (0, 0), step, |&(state, _)| diagram.accepting[state as usize])
    }
}
