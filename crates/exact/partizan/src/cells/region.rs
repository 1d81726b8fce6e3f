//! The parts of a board that no move joins, whatever is played.

use grundy_rules::{Grid, Symmetry};

use super::pattern::{Letters, Pattern};

/// Some cells with all the moves that read or write them. Cells are numbered by rows in the least box that holds them.
pub struct Region {
    /// For each place of the box, the cell of the board, if it belongs to the region.
    pub places: Grid<Option<usize>>,
    /// The letters that each place may have.
    pub possible: Vec<Letters>,
    pub patterns: Vec<Pattern>,
}

/// The regions of a board of this width. Every pattern has a test.
pub fn regions(width: usize, possible: &[Letters], patterns: Vec<Pattern>) -> Vec<Region> {
    let mut parents = Vec::from_iter(0..possible.len());
    let root = |parents: &mut [usize], mut cell: usize| {
        while parents[cell] != cell {
            parents[cell] = parents[parents[cell]];
            cell = parents[cell];
        }
        cell
    };
    for pair in patterns.iter().flat_map(|pattern| pattern.tests.windows(2)) {
        let [first, second] = [0, 1].map(|index| root(&mut parents, pair[index].cell));
        parents[second] = first;
    }
    let mut groups = vec![Vec::new(); possible.len()];
    patterns.into_iter().for_each(|pattern| groups[root(&mut parents, pattern.tests[0].cell)].push(pattern));
    groups.into_iter().filter(|group| !group.is_empty()).map(|group| Region::of(width, possible, group)).collect()
}

impl Region {
    fn of(board_width: usize, possible: &[Letters], mut patterns: Vec<Pattern>) -> Region {
        let cells = || patterns.iter().flat_map(|pattern| &pattern.tests).map(|test| test.cell);
        let span = |line: &dyn Fn(usize) -> usize| {
            let (first, last) = cells().map(line).fold((usize::MAX, 0), |(low, high), at| (low.min(at), high.max(at)));
            (first, last + 1 - first)
        };
        let ((top, height), (left, width)) = (span(&|cell| cell / board_width), span(&|cell| cell % board_width));
        let mut places = Grid { height, width, cells: vec![None; height * width] };
        for test in patterns.iter_mut().flat_map(|pattern| &mut pattern.tests) {
            let place = (test.cell / board_width - top) * width + test.cell % board_width - left;
            places.cells[place] = Some(std::mem::replace(&mut test.cell, place));
        }
        let possible = places.cells.iter().map(|cell| cell.map_or(0, |cell| possible[cell])).collect();
        Region { places, possible, patterns }
    }

    pub fn area(&self) -> usize {
        self.places.cells.len()
    }

    /// The same region with its cells in one row, which takes less room and seldom has a symmetry.
    pub fn in_one_row(mut self) -> Region {
        let kept = Vec::from_iter((0..self.area()).filter(|&place| self.places.cells[place].is_some()));
        for test in self.patterns.iter_mut().flat_map(|pattern| &mut pattern.tests) {
            test.cell = kept.partition_point(|&place| place < test.cell);
        }
        let cells = kept.iter().map(|&place| self.places.cells[place]).collect();
        let possible = kept.iter().map(|&place| self.possible[place]).collect();
        Region { places: Grid { height: 1, width: kept.len(), cells }, possible, patterns: self.patterns }
    }

    /// Where each place goes under each reflection or rotation of the box onto itself. The first moves nothing.
    pub fn turns(&self) -> Vec<Vec<usize>> {
        let Grid { height, width, .. } = self.places;
        let (own, mut all) = (Grid { height, width, cells: Vec::from_iter(0..self.area()) }, Vec::new());
        for image in [Symmetry(0)].into_iter().chain(Symmetry::all()).map(|symmetry| own.image(symmetry)) {
            if image.height == height && !all.contains(&image.cells) {
                all.push(image.cells);
            }
        }
        all
    }

    /// A step up and a step to the left: how far each moves a place, and whether each place stays in the box.
    pub fn steps(&self) -> [(usize, Vec<bool>); 2] {
        let (width, places) = (self.places.width, || 0..self.area());
        [
            (width, places().map(|place| place >= width).collect()),
            (1, places().map(|place| place % width > 0).collect()),
        ]
    }
}
