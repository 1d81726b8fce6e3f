use std::collections::{BTreeMap, HashMap};

use grundy_core::mex;

use super::*;
use crate::cram::effort::Rate;

/// Cells by row and column, and whether each is marked.
type Cells = BTreeMap<(u32, u32), bool>;

fn neighbours((row, column): (u32, u32)) -> [(u32, u32); 4] {
    [(row + 1, column), (row, column + 1), (row.wrapping_sub(1), column), (row, column.wrapping_sub(1))]
}

/// What each move leaves.
fn options(cells: &Cells) -> Vec<Cells> {
    let mut options = Vec::new();
    for (&cell, &marked) in cells {
        let partners = neighbours(cell).into_iter().take(2).filter(|other| cells.contains_key(other));
        for partner in partners.chain(marked.then_some(cell)) {
            let mut left = cells.clone();
            left.retain(|&other, _| other != cell && other != partner);
            options.push(left);
        }
    }
    options
}

fn value(cells: &Cells, memo: &mut HashMap<Cells, u64>) -> u64 {
    if let Some(&value) = memo.get(cells) {
        return value;
    }
    let found = mex(options(cells).iter().map(|option| value(option, memo)));
    memo.insert(cells.clone(), found);
    found
}

fn is_connected(cells: &Cells) -> bool {
    let (mut rest, mut waiting) = (cells.clone(), Vec::from_iter(cells.keys().copied().take(1)));
    while let Some(cell) = waiting.pop() {
        if rest.remove(&cell).is_some() {
            waiting.extend(neighbours(cell));
        }
    }
    rest.is_empty()
}

/// The cells that a random walk visits, a quarter of them marked.
fn random_cells(random: &mut fastrand::Rng, rows: u32, columns: u32, count: usize) -> Cells {
    let (mut cells, mut cell) = (Cells::new(), (random.u32(..rows), random.u32(..columns)));
    while cells.len() < count {
        cells.insert(cell, random.u8(..4) == 0);
        let next = neighbours(cell)[random.usize(..4)];
        cell = if next.0 < rows && next.1 < columns { next } else { cell };
    }
    cells
}

struct Encoding<const N: usize, const STRIDE: u32>;

impl<const N: usize, const STRIDE: u32> Encoding<N, STRIDE> {
    const ROWS: u32 = Bits::<N>::CAPACITY / STRIDE;

    fn encode(cells: &Cells) -> Board<N> {
        let layer = |only_marked: bool| {
            let chosen = cells.iter().filter(|&(_, &marked)| marked || !only_marked);
            chosen.map(|(&(row, column), _)| row * STRIDE + column).collect()
        };
        Board { cells: layer(false), marked: layer(true) }
    }

    fn decode(Board { cells, marked }: Board<N>) -> Cells {
        assert!(marked.is_within(cells));
        cells.members().map(|bit| ((bit / STRIDE, bit % STRIDE), marked.contains(bit))).collect()
    }

    /// The nimber and the parts of each option, in order.
    fn play(isa: Isa, cells: &Cells, limit: usize) -> Vec<(u32, Vec<Cells>)> {
        let (board, mut batch, mut options) = (Self::encode(cells), Batch::<N, STRIDE>::new(), Vec::new());
        let mut moves = Moves::new(board);
        while !moves.is_empty() {
            batch.play(isa, board, &mut moves, limit);
            let first = options.len();
            options.extend(batch.nimbers().map(|nimber| (nimber, Vec::new())));
            batch
                .owners()
                .zip(batch.parts())
                .for_each(|(owner, part)| options[first + owner].1.push(Self::decode(part)));
        }
        options.iter_mut().for_each(|(_, parts)| parts.sort());
        options.sort();
        options
    }

    fn check_values(random: &mut fastrand::Rng) {
        for round in 0..60 {
            let (cells, mut memo) = (random_cells(random, Self::ROWS, STRIDE, 1 + round % 12), HashMap::new());
            let mut expected: Vec<_> = options(&cells).iter().map(|option| value(option, &mut memo)).collect();
            let total = |(nimber, parts): (u32, Vec<Cells>)| {
                parts.iter().fold(u64::from(nimber), |total, part| total ^ value(part, &mut memo))
            };
            let mut found: Vec<_> = Self::play(Isa::Portable, &cells, 5).into_iter().map(total).collect();
            expected.sort_unstable();
            found.sort_unstable();
            assert_eq!(found, expected, "{cells:?}");
        }
    }

    fn check_forms(random: &mut fastrand::Rng) {
        for round in 0..20 {
            let rows = if round % 2 == 0 { STRIDE } else { Self::ROWS };
            let count = random.usize(1..=(rows * STRIDE) as usize);
            let cells = random_cells(random, rows, STRIDE, count);
            let expected = Self::play(Isa::Portable, &cells, 1);
            assert_eq!(expected.len(), options(&cells).len());
            assert!(expected.iter().flat_map(|(_, parts)| parts).all(is_connected), "{cells:?}");
            for isa in Isa::usable() {
                assert_eq!(Self::play(isa, &cells, random.usize(1..200)), expected, "{isa:?} {cells:?}");
                let [flips, mirrors, transposes] = [random.bool(), random.bool(), random.bool() && rows == STRIDE];
                let place = |(&(row, column), &marked): (&(u32, u32), &bool)| {
                    let (row, column) = if transposes { (column, row) } else { (row, column) };
                    let row = if flips { Self::ROWS - 1 - row } else { row };
                    ((row, if mirrors { STRIDE - 1 - column } else { column }), marked)
                };
                assert_eq!(Self::play(isa, &cells.iter().map(place).collect(), 8), expected, "{isa:?} {cells:?}");
            }
        }
    }

    fn check_efforts(random: &mut fastrand::Rng) {
        let boards: Vec<_> =
            (1..44).map(|count| Self::encode(&random_cells(random, Self::ROWS, STRIDE, count))).collect();
        let rate = |isa, size| {
            let mut efforts = Vec::new();
            boards.chunks(size).for_each(|boards| words::run(isa, Rate::<N, STRIDE> { boards, efforts: &mut efforts }));
            efforts
        };
        Isa::usable().into_iter().for_each(|isa| assert_eq!(rate(isa, 19), rate(Isa::Portable, 1), "{isa:?}"));
    }
}

macro_rules! on_every_encoding {
    ($check:ident) => {
        let random = &mut fastrand::Rng::with_seed(1);
        Encoding::<1, 4>::$check(random);
        Encoding::<1, 8>::$check(random);
        Encoding::<2, 4>::$check(random);
        Encoding::<2, 8>::$check(random);
        Encoding::<4, 4>::$check(random);
        Encoding::<4, 16>::$check(random);
    };
}

#[test]
fn options_have_the_values_that_the_definition_gives() {
    on_every_encoding!(check_values);
}

#[test]
fn parts_are_connected_and_alike_for_every_placement_and_kernel() {
    on_every_encoding!(check_forms);
}

#[test]
fn efforts_are_alike_for_every_kernel() {
    on_every_encoding!(check_efforts);
}
