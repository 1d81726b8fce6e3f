//! Splits states into components, and gives each the key that it shares with its shifts and images.

use std::array::from_fn;
use std::hint::select_unpredictable;

use grundy_core::Bits;

use super::structure::{Image, Shift, Structure, Wide, narrowed};
use crate::search::Component;

/// A [`Structure`] as tables, with an entry for each value of each chunk of a state.
pub struct Splitter<const N: usize> {
    links: Vec<Bits<N>>,
    needed: Bits<N>,
    /// The bits that stop each shift, and its distance. Every bit stops one that is missing.
    shifts: [(Bits<N>, u32); 2],
    /// Each table gives several images at once, and says which of them negate.
    images: Vec<(Vec<[Bits<N>; GROUP]>, [bool; GROUP])>,
}

const GROUP: usize = 4;

impl<const N: usize> Splitter<N> {
    /// The bits of a chunk. Tables by bytes would be too large for long states.
    const CHUNK: usize = if N <= 2 { 8 } else { 4 };
    const VALUES: usize = 1 << Self::CHUNK;

    pub fn new(structure: &Structure) -> Splitter<N> {
        let table = |of_bits: &[Wide], combine: fn(Bits<N>, Bits<N>) -> Bits<N>| {
            let mut table = vec![Bits::EMPTY; of_bits.len().div_ceil(Self::CHUNK) * Self::VALUES];
            for entry in (0..table.len()).filter(|entry| entry % Self::VALUES > 0) {
                let lowest = of_bits.get(entry / Self::VALUES * Self::CHUNK + entry.trailing_zeros() as usize);
                table[entry] = combine(table[entry & (entry - 1)], lowest.copied().map_or(Bits::EMPTY, narrowed));
            }
            table
        };
        let group = |images: &[Image]| {
            let tables = Vec::from_iter(images.iter().map(|image| table(&image.of_bits, |a, b| a ^ b)));
            let entry = |entry: usize| from_fn(|at| tables[at % images.len()][entry]);
            ((0..tables[0].len()).map(entry).collect(), from_fn(|at| images[at % images.len()].negates))
        };
        let shift = |shift: &Shift| (!narrowed(shift.movable), shift.distance);
        Splitter {
            links: table(&structure.links, |a, b| a | b),
            needed: narrowed(structure.needed),
            shifts: from_fn(|at| structure.shifts.get(at).map_or((!Bits::EMPTY, 0), shift)),
            images: structure.images.chunks(GROUP).map(group).collect(),
        }
    }

    /// Visits the entry for each chunk of a set, as far as a table goes.
    #[inline(always)]
    fn each_entry<T>(set: Bits<N>, mut table: &[T], mut visit: impl FnMut(&T)) {
        for mut word in set.words() {
            for _ in 0..64 / Self::CHUNK {
                let Some((entries, later)) = table.split_at_checked(Self::VALUES) else { return };
                let value = word as usize % Self::VALUES;
                if N <= 2 || value != 0 {
                    visit(&entries[value]);
                }
                (table, word) = (later, word >> Self::CHUNK);
            }
        }
    }

    #[inline(always)]
    pub fn split(&self, mut state: Bits<N>, components: &mut Vec<Component<N>>) {
        while state.meets(self.needed) {
            // Any bit with links comes before all without.
            let mut component = Bits::single(state.first());
            loop {
                let mut near = component;
                Self::each_entry(component, &self.links, |&more| near |= more);
                near = near & state;
                let is_whole = near == component || near == state;
                component = near;
                if is_whole {
                    break;
                }
            }
            state = state - component;
            if component.meets(self.needed) {
                components.push(self.least_image(component));
            }
        }
    }

    #[inline(always)]
    fn shifted(&self, mut state: Bits<N>) -> Bits<N> {
        for &(stops, distance) in &self.shifts {
            while !state.meets(stops) {
                state = state >> distance;
            }
        }
        state
    }

    #[inline(always)]
    fn least_image(&self, component: Bits<N>) -> Component<N> {
        let state = self.shifted(component);
        let mut least = Component { key: state, is_negated: false };
        for (table, negates) in &self.images {
            let mut images = [Bits::EMPTY; GROUP];
            Self::each_entry(state, table, |more| images = from_fn(|at| images[at] ^ more[at]));
            for (&image, &is_negated) in images.iter().zip(negates) {
                let key = self.shifted(image);
                least = select_unpredictable(key < least.key, Component { key, is_negated }, least);
            }
        }
        least
    }
}
