//! Splits states into components, and gives each the key that it shares with its shifts and images.

use grundy_core::Bits;

use super::structure::{Structure, Wide, narrowed};
use crate::search::Component;

/// A [`Structure`] as tables, with an entry for each value of each chunk of a state.
pub struct Splitter<const N: usize> {
    /// The bits that have links.
    linked: Bits<N>,
    links: Vec<Bits<N>>,
    needed: Bits<N>,
    /// The bits that stop each shift, and its distance.
    shifts: Vec<(Bits<N>, u32)>,
    /// An entry has all images side by side, in groups.
    images: Vec<[Bits<N>; GROUP]>,
    negates: Vec<bool>,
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
        let tables = Vec::from_iter(structure.images.iter().map(|image| table(&image.of_bits, |a, b| a ^ b)));
        let group = |entry: usize, tables: &[Vec<Bits<N>>]| std::array::from_fn(|at| tables[at % tables.len()][entry]);
        let entries = 0..tables.first().map_or(0, Vec::len);
        Splitter {
            linked: (0..structure.links.len() as u32).collect(),
            links: table(&structure.links, |a, b| a | b),
            needed: narrowed(structure.needed),
            shifts: structure.shifts.iter().map(|shift| (!narrowed(shift.movable), shift.distance)).collect(),
            images: tables.chunks(GROUP).flat_map(|own| entries.clone().map(|entry| group(entry, own))).collect(),
            negates: structure.images.iter().map(|image| image.negates).collect(),
        }
    }

    /// The entry for each chunk of a set, in a table of some length.
    #[inline(always)]
    fn entries<T>(set: Bits<N>, table: &[T]) -> impl Iterator<Item = &T> {
        let words = set.words();
        table.chunks_exact(Self::VALUES).zip((0..64 * N).step_by(Self::CHUNK)).filter_map(move |(entries, at)| {
            let value = (words[at / 64] >> (at % 64)) as usize % Self::VALUES;
            (N <= 2 || value != 0).then(|| &entries[value])
        })
    }

    #[inline(always)]
    pub fn split(&self, mut state: Bits<N>, components: &mut Vec<Component<N>>) {
        while state.meets(self.needed) {
            // From the middle, the whole is reached in fewer rounds.
            let seeds = state & self.linked;
            let mut component = Bits::single(seeds.first());
            loop {
                let near = Self::entries(component, &self.links).fold(component, |all, &more| all | more) & state;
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
        let length = self.images.len() / self.negates.len().div_ceil(GROUP).max(1);
        for (table, negates) in self.images.chunks_exact(length.max(1)).zip(self.negates.chunks(GROUP)) {
            let combine = |all: [Bits<N>; GROUP], more: &[Bits<N>; GROUP]| std::array::from_fn(|at| all[at] ^ more[at]);
            for (image, &is_negated) in
                Self::entries(state, table).fold([Bits::EMPTY; GROUP], combine).iter().zip(negates)
            {
                let key = self.shifted(*image);
                least = std::hint::select_unpredictable(key < least.key, Component { key, is_negated }, least);
            }
        }
        least
    }
}
