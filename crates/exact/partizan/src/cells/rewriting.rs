//! Moves as tests and changes of bits.

use grundy_core::Bits;

use super::structure::{Wide, narrowed};

/// A move from any state that has `wanted` within `mask`. It replaces the bits of `cleared` by `set`.
#[derive(Clone, Copy)]
pub struct Rewrite<const N: usize> {
    pub mask: Bits<N>,
    pub wanted: Bits<N>,
    pub cleared: Bits<N>,
    pub set: Bits<N>,
}

pub struct Rewriting<const N: usize> {
    /// For each player and each bit, moves that want that bit. Each move is listed once.
    by_trigger: [Vec<Vec<Rewrite<N>>>; 2],
    /// The bits that have moves.
    pub triggers: [Bits<N>; 2],
}

impl<const N: usize> Rewrite<N> {
    #[inline(always)]
    pub fn made(&self, state: Bits<N>) -> Bits<N> {
        (state - self.cleared) | self.set
    }
}

impl<const N: usize> Rewriting<N> {
    pub fn all(&self) -> impl Iterator<Item = &Rewrite<N>> + Clone {
        self.by_trigger.iter().flatten().flatten()
    }

    #[inline(always)]
    pub fn legal(&self, state: Bits<N>, mover: usize) -> impl Iterator<Item = &Rewrite<N>> {
        let listed =
            (state & self.triggers[mover]).members().flat_map(move |bit| &self.by_trigger[mover][bit as usize]);
        listed.filter(move |rewrite| state & rewrite.mask == rewrite.wanted)
    }
}

impl Rewriting<8> {
    /// No moves yet, for states of so many bits.
    pub fn new(bits: usize) -> Rewriting<8> {
        Rewriting { by_trigger: [0, 1].map(|_| vec![Vec::new(); bits]), triggers: [Wide::EMPTY; 2] }
    }

    /// The move must want some bit. Later bits are taken to be rarer.
    pub fn push(&mut self, mover: usize, rewrite: Rewrite<8>) {
        let trigger = rewrite.wanted.last();
        self.by_trigger[mover][trigger as usize].push(rewrite);
        self.triggers[mover] |= Wide::single(trigger);
    }

    pub fn narrowed<const N: usize>(&self) -> Rewriting<N> {
        let narrow = |&Rewrite { mask, wanted, cleared, set }: &Rewrite<8>| {
            let [mask, wanted, cleared, set] = [mask, wanted, cleared, set].map(narrowed);
            Rewrite { mask, wanted, cleared, set }
        };
        let of_player = |all: &Vec<Vec<_>>| all.iter().map(|own| own.iter().map(narrow).collect()).collect();
        Rewriting { by_trigger: self.by_trigger.each_ref().map(of_player), triggers: self.triggers.map(narrowed) }
    }
}
