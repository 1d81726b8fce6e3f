//! Node Kayles on a bit board, where shapes that differ by a shift, a rotation or a reflection are solved once.

use grundy_core::{Bits, Result};
use grundy_search::{Game, Options};

use crate::parts::{Grid, OnGrid, PartSearch, Shape, part_search};

#[derive(Clone)]
struct GridKayles<const N: usize, const STRIDE: u32>;

impl<const N: usize, const STRIDE: u32> GridKayles<N, STRIDE> {
    /// The xor of the values of the lone cells, and the other parts.
    #[inline(always)]
    fn reduce(cells: Bits<N>) -> (u32, impl Iterator<Item = Shape<N, 1>>) {
        let joined = cells & Grid::<N, STRIDE>::around(cells);
        ((cells ^ joined).count() % 2, Grid::<N, STRIDE>::parts(Shape([joined])))
    }
}

impl<const N: usize, const STRIDE: u32> Game for GridKayles<N, STRIDE> {
    type Position = Shape<N, 1>;

    fn options(&mut self, &Shape([cells]): &Shape<N, 1>, options: &mut Options<Shape<N, 1>>) -> Result<()> {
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
    fn effort(&self, &Shape([cells]): &Shape<N, 1>) -> u32 {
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
