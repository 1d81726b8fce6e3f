//! Regions in which each move can be made once, and never makes another legal.
//!
//! The letters then matter only through the moves that are still open, so a state is the set of those.

use rustc_hash::FxHashMap;

use super::pattern::Pattern;
use super::region::Region;
use super::structure::{Encoding, Image, MOST_IMAGES, Shift, Structure, Wide, bit, set_of};

pub struct Placement {
    /// The moves of each player.
    pub of_player: [Wide; 2],
    /// For each move, those that it closes, itself included.
    pub closes: Vec<Wide>,
}

/// A mover, the cells that are written, and how many earlier patterns have the same two.
type Name = (usize, Vec<usize>, usize);

impl Placement {
    /// The region as a placement game, if it is one and its moves are not too many.
    pub fn of(region: &Region) -> Option<(Placement, Structure, Encoding)> {
        let patterns = Some(&region.patterns).filter(|all| all.len() <= Wide::CAPACITY as usize)?;
        let (closed, names) = (closed_by_each(region)?, names_of(patterns));
        let planes = in_planes(region, &names);
        let bits = planes.clone().unwrap_or_else(|| (0..patterns.len()).collect());
        let count = bits.iter().max()? + 1;
        let mut game = Placement { of_player: [Wide::EMPTY; 2], closes: vec![Wide::EMPTY; count] };
        let mut links = game.closes.clone();
        for ((pattern, closed), &own) in patterns.iter().zip(&closed).zip(&bits) {
            game.of_player[pattern.mover] |= bit(own);
            game.closes[own] = set_of(closed.iter().map(|&other| bits[other]));
            links[own] |= game.closes[own];
            closed.iter().for_each(|&other| links[bits[other]] |= bit(own));
        }
        let shifts = if planes.is_some() { game.shifts(region) } else { Vec::new() };
        let images = game.images(region, &names, &bits);
        let tests = |pattern: &Pattern| {
            pattern.tests.iter().filter_map(|test| Some((region.places.cells[test.cell]?, test.accepts))).collect()
        };
        let encoding = bits.iter().zip(patterns).map(|(&own, pattern)| (own as u32, tests(pattern))).collect();
        let needed = game.moves();
        Some((game, Structure { bits: count, links, needed, shifts, images }, encoding))
    }

    fn moves(&self) -> Wide {
        self.of_player[0] | self.of_player[1]
    }

    fn shifts(&self, region: &Region) -> Vec<Shift> {
        let shown = |(distance, stays): (usize, Vec<bool>)| {
            let has_counterpart = |own: &u32| {
                stays[*own as usize % stays.len()]
                    && self.of_player.iter().any(|all| all.contains(*own) && all.contains(own - distance as u32))
            };
            let movable: Wide = self.moves().members().filter(has_counterpart).collect();
            let distance = Some(distance as u32).filter(|_| !movable.is_empty())?;
            let is_kept = |own: u32| {
                (self.closes[own as usize] & movable) >> distance
                    == self.closes[(own - distance) as usize] & movable >> distance
            };
            movable.members().all(is_kept).then_some(Shift { movable, distance })
        };
        region.steps().into_iter().filter_map(shown).collect()
    }

    fn images(&self, region: &Region, names: &[Name], bits: &[usize]) -> Vec<Image> {
        let bit_of: FxHashMap<&Name, usize> = names.iter().zip(bits.iter().copied()).collect();
        let shown = |turn: &[usize], negates: bool| {
            let mut of_bits = vec![Wide::EMPTY; self.closes.len()];
            for ((mover, cells, earlier), &own) in names.iter().zip(bits) {
                let mut cells = Vec::from_iter(cells.iter().map(|&cell| turn[cell]));
                cells.sort_unstable();
                of_bits[own] = bit(*bit_of.get(&(mover ^ usize::from(negates), cells, *earlier))?);
            }
            let image = |set: Wide| set.members().fold(Wide::EMPTY, |all, own| all | of_bits[own as usize]);
            let is_kept = |&own: &usize| image(self.closes[own]) == self.closes[of_bits[own].first() as usize];
            bits.iter().all(is_kept).then_some(Image { of_bits, negates })
        };
        let turns = region.turns();
        let candidates = turns.iter().flat_map(|turn| [(turn, false), (turn, true)]).skip(1);
        candidates.filter_map(|(turn, negates)| shown(turn, negates)).take(MOST_IMAGES).collect()
    }
}

/// The patterns that each closes, if none ever makes a failing test pass, and each closes itself.
fn closed_by_each(region: &Region) -> Option<Vec<Vec<usize>>> {
    let mut readers = vec![Vec::new(); region.area()];
    for (index, pattern) in region.patterns.iter().enumerate() {
        pattern.tests.iter().for_each(|test| readers[test.cell].push((index, test.accepts)));
    }
    let closed_by = |(index, pattern): (usize, &Pattern)| {
        let mut closed = Vec::new();
        for (test, letter) in pattern.tests.iter().filter_map(|test| Some((test, test.writes?))) {
            for &(other, accepts) in &readers[test.cell] {
                if accepts >> letter & 1 == 0 {
                    closed.push(other);
                } else if test.accepts & !accepts != 0 {
                    return None;
                }
            }
        }
        closed.contains(&index).then_some(closed)
    };
    region.patterns.iter().enumerate().map(closed_by).collect()
}

fn names_of(patterns: &[Pattern]) -> Vec<Name> {
    let mut counts = FxHashMap::<_, usize>::default();
    let name = |pattern: &Pattern| {
        let cells = Vec::from_iter(pattern.written().map(|(cell, _)| cell));
        let count = counts.entry((pattern.mover, cells.clone())).or_default();
        *count += 1;
        (pattern.mover, cells, *count - 1)
    };
    patterns.iter().map(name).collect()
}

/// A bit for each move, such that moves of one outline have a copy of the box to themselves, if there is room.
fn in_planes(region: &Region, names: &[Name]) -> Option<Vec<usize>> {
    let mut outlines = Vec::new();
    let bit_of = |(mover, cells, earlier): &Name| {
        let outline = (*mover, Vec::from_iter(cells.iter().map(|cell| cell - cells[0])), *earlier);
        let plane = outlines.iter().position(|other| *other == outline).unwrap_or(outlines.len());
        outlines.extend((plane == outlines.len()).then_some(outline));
        Some(plane * region.area() + cells[0]).filter(|&bit| bit < Wide::CAPACITY as usize)
    };
    names.iter().map(bit_of).collect()
}
