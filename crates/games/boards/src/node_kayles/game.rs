//! Node Kayles on a bit board, where shapes that differ by a shift, a rotation or a reflection are solved once.

use grundy_core::{Bits, Result};
use grundy_search::{Game, Options};

use crate::parts::{Grid, OnGrid, PartSearch, part_search};

#[derive(Clone)]
struct GridKayles<const N: usize, const STRIDE: u32>;

impl<const N: usize, const STRIDE: u32> GridKayles<N, STRIDE> {
    /// The xor of the values of the lone cells, and the other parts.
    #[inline(always)]
    fn reduce(cells: Bits<N>) -> (u32, impl Iterator<Item = Bits<N>>) {
        let joined = cells & Grid::<N, STRIDE>::around(cells);
        ((cells ^ joined).count() % 2, Grid::<N, STRIDE>::parts(joined))
    }
}

impl<const N: usize, const STRIDE: u32> Game for GridKayles<N, STRIDE> {
    type Position = Bits<N>;

    fn options(&mut self, &cells: &Bits<N>, options: &mut Options<Bits<N>>) -> Result<()> {
        for cell in cells.members().map(Bits::single) {
            let (nimber, parts) = Self::reduce(cells & !(cell | Grid::<N, STRIDE>::around(cell)));
            options.push_with_nimber(nimber, parts)?;
            if options.suffice() {
                break;
            }
        }
        Ok(())
    }

    #[inline]
    fn effort(&self, &cells: &Bits<N>) -> u32 {
        Grid::<N, STRIDE>::effort(cells)
    }
}

impl OnGrid for super::NodeKayles {
    fn search<const N: usize, const STRIDE: u32>(bits: Vec<u32>) -> Box<dyn PartSearch> {
        part_search(GridKayles::<N, STRIDE>, move |_, taken| {
            let (nimber, parts) = GridKayles::<N, STRIDE>::reduce(Bits::left_of(&bits, taken));
            (nimber, parts.collect())
        })
    }
}
