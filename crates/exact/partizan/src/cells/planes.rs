//! Any region, with its letters in planes of bits.
//!
//! One letter that no move overwrites is the *wall*, and has no bit. A cell outside a component counts as a wall, which
//! the moves of that component cannot tell from its real letter. Plane 0 marks the cells that are no wall, and each
//! letter but the commonest has a further plane.
//!
//! Without a wall nothing is shifted, so the planes need not be regular. Plane 0 is then one bit that is always set, and a
//! cell has no bit for a letter that it cannot have.

use rustc_hash::FxHashSet;

use super::pattern::{Letters, Pattern, Test, members};
use super::region::Region;
use super::rewriting::{Rewrite, Rewriting};
use super::structure::{Encoding, Image, MOST_IMAGES, Shift, Structure, Wide, bit, set_of};

/// Letters are renamed so that this is the wall, the next is the commonest, and each later one is that of a plane.
const WALL: u8 = 0;
const COMMONEST: u8 = 1;

const MOST_REWRITES: usize = 100_000;

/// With more letters than this, only exchanges of one pair are tried.
const MOST_EXCHANGED: u8 = 6;

/// A region with renamed letters.
pub struct Planes<'a> {
    region: &'a Region,
    /// The letters of the board that each new letter stands for.
    letters: Vec<Letters>,
    possible: Vec<Letters>,
    patterns: Vec<Pattern>,
    /// For each plane and each cell, its bit if it has one.
    bits: Vec<Option<usize>>,
}

/// The walls, and then each other letter from the commonest.
fn letters_of(region: &Region, counts: &[usize]) -> Vec<Letters> {
    let tests = || region.patterns.iter().flat_map(|pattern| &pattern.tests);
    let all = region.possible.iter().fold(0, |all, own| all | own);
    let accepted = tests().fold(0, |all, test| all | test.accepts);
    let overwritten = tests().filter(|test| test.writes.is_some()).fold(0, |all, test| all | test.accepts);
    // Letters that no test accepts are all alike. Any other letter that stays can be the wall alone.
    let least_accepted = || {
        let readers = |letter: &u8| tests().filter(|test| test.accepts >> letter & 1 == 1).count();
        members(all & !overwritten).min_by_key(readers).map_or(0, |letter| 1 << letter)
    };
    let walls = Some(all & !accepted).filter(|&walls| walls != 0).unwrap_or_else(least_accepted);
    let mut others = Vec::from_iter(members(all & !walls));
    others.sort_by_key(|&letter| std::cmp::Reverse(counts.get(usize::from(letter))));
    [walls].into_iter().chain(others.into_iter().map(|letter| 1 << letter)).collect()
}

fn accepts_wall(test: &Test) -> bool {
    test.accepts >> WALL & 1 == 1
}

impl Planes<'_> {
    /// `None` if they take too many bits. `counts` says how common each letter is.
    pub fn new<'a>(region: &'a Region, counts: &[usize]) -> Option<Planes<'a>> {
        let letters = letters_of(region, counts);
        let renamed = |set: Letters| (0..).zip(&letters).filter(|it| set & *it.1 != 0).map(|it| 1u32 << it.0).sum();
        let test = |test: &Test| Test {
            accepts: renamed(test.accepts),
            writes: test.writes.map(|letter| u32::trailing_zeros(renamed(1 << letter)) as u8),
            ..*test
        };
        let pattern = |own: &Pattern| Pattern { mover: own.mover, tests: own.tests.iter().map(test).collect() };
        let (possible, mut last) = (Vec::from_iter(region.possible.iter().copied().map(renamed)), 0);
        let bit = |at: usize| match (at / region.area(), at % region.area()) {
            _ if letters[0] != 0 => Some(at),
            (0, _) => Some(0),
            (plane, cell) => (possible[cell] >> (plane + 1) & 1 == 1).then(|| (last += 1, last).1),
        };
        let bits = Vec::from_iter((0..(letters.len() - 1) * region.area()).map(bit));
        let planes =
            Planes { region, patterns: region.patterns.iter().map(pattern).collect(), letters, possible, bits };
        Some(planes).filter(|planes| planes.count() <= Wide::CAPACITY as usize)
    }

    pub fn has_walls(&self) -> bool {
        self.letters[usize::from(WALL)] != 0
    }

    fn count(&self) -> usize {
        self.bits.iter().flatten().max().map_or(0, |last| last + 1)
    }

    /// The moves, unless they are too many.
    pub fn moves(&self) -> Option<(Rewriting<8>, Structure, Encoding)> {
        let (bits, mut left) = (self.count(), MOST_REWRITES);
        let mut moves = Rewriting::new(bits);
        for pattern in &self.patterns {
            let own = self.rewrites(pattern, left)?;
            left -= own.len();
            own.into_iter().for_each(|rewrite| moves.push(pattern.mover, rewrite));
        }
        let (links, shifts) =
            if self.has_walls() { (self.links(), self.shifts()) } else { (vec![!Wide::EMPTY], Vec::new()) };
        let needed = moves.triggers[0] | moves.triggers[1];
        Some((moves, Structure { bits, links, needed, shifts, images: self.images() }, self.encoding()))
    }

    /// The bit of a cell in the plane of a letter, which for the commonest is plane 0.
    fn bit(&self, cell: usize, letter: u8) -> Wide {
        self.bits[usize::from(letter - 1) * self.region.area() + cell].map_or(Wide::EMPTY, bit)
    }

    /// The bits of a cell that has a letter.
    fn code(&self, cell: usize, letter: u8) -> Wide {
        if letter == WALL { Wide::EMPTY } else { self.bit(cell, COMMONEST) | self.bit(cell, letter) }
    }

    fn all_bits(&self, cell: usize) -> Wide {
        (1..self.letters.len() as u8).fold(Wide::EMPTY, |all, letter| all | self.bit(cell, letter))
    }

    fn encoding(&self) -> Encoding {
        let cells = self.region.places.cells.iter().enumerate().filter_map(|(place, cell)| Some((place, (*cell)?)));
        let of_cell = |(place, cell)| {
            let accepts =
                |letter: u8| if letter == COMMONEST { !self.letters[0] } else { self.letters[letter as usize] };
            (1..self.letters.len() as u8)
                .filter_map(move |own| Some((self.bit(place, own).members().next()?, vec![(cell, accepts(own))])))
        };
        cells.flat_map(of_cell).collect()
    }

    fn rewrites(&self, pattern: &Pattern, most: usize) -> Option<Vec<Rewrite<8>>> {
        let [mask, wanted, mut cleared, mut set] = [Wide::EMPTY; 4];
        for (cell, letter) in pattern.written() {
            (cleared, set) = (cleared | self.all_bits(cell), set | self.code(cell, letter));
        }
        let mut all = vec![Rewrite { mask, wanted, cleared, set }];
        for test @ &Test { cell, accepts, .. } in &pattern.tests {
            let open = self.bit(cell, COMMONEST);
            if accepts >> COMMONEST & 1 == 1 {
                let refused = (2..self.letters.len() as u8).filter(|letter| accepts >> letter & 1 == 0);
                let wanted = if accepts_wall(test) { Wide::EMPTY } else { open };
                let mask = refused.fold(wanted, |mask, letter| mask | self.bit(cell, letter));
                all.iter_mut().for_each(|own| (own.mask, own.wanted) = (own.mask | mask, own.wanted | wanted));
            } else {
                let ways = members(accepts).map(|letter| self.code(cell, letter)).flat_map(|code| {
                    all.iter().map(move |own| Rewrite {
                        mask: own.mask | open | code,
                        wanted: own.wanted | code,
                        ..*own
                    })
                });
                all = ways.take(most + 1).collect();
            }
        }
        Some(all).filter(|all| all.len() <= most)
    }

    /// Links few and near cells, such that the cells of a pattern that refuse walls are connected among themselves, and
    /// each of its other cells is linked to one of those. So a legal move reads only walls outside its component.
    fn links(&self) -> Vec<Wide> {
        let (area, width) = (self.region.area(), self.region.places.width);
        let distance = |&(a, b): &(usize, usize)| (a / width).abs_diff(b / width) + (a % width).abs_diff(b % width);
        let (mut links, mut patterns) = (Vec::from_iter((0..area).map(bit)), Vec::from_iter(&self.patterns));
        patterns.sort_by_key(|pattern| pattern.tests.len());
        for pattern in patterns {
            let cells = set_of(pattern.tests.iter().map(|test| test.cell));
            let strict = set_of(pattern.tests.iter().filter(|test| !accepts_wall(test)).map(|test| test.cell));
            let (mut joined, mut done) = (Wide::single(strict.first()), Wide::EMPTY);
            while joined != cells {
                if let Some(cell) = ((joined & strict) - done).members().next() {
                    (joined, done) = (joined | links[cell as usize] & cells, done.with(cell));
                    continue;
                }
                // Cells that refuse walls come first, as the others may then be linked already.
                let missing = Some(strict - joined).filter(|rest| !rest.is_empty()).unwrap_or(cells - joined);
                let pairs = done.members().flat_map(|a| missing.members().map(move |b| (a as usize, b as usize)));
                let (a, b) = pairs.min_by_key(distance).expect("a written cell refuses walls");
                (links[a], links[b], joined) = (links[a] | bit(b), links[b] | bit(a), joined | bit(b));
            }
        }
        let in_all_planes = |set: Wide| set.members().fold(Wide::EMPTY, |all, cell| all | self.all_bits(cell as usize));
        links.into_iter().map(in_all_planes).collect()
    }

    /// The moves where all cells outside a set are walls, shifted down.
    fn restricted(&self, cells: Wide, distance: usize) -> FxHashSet<Pattern> {
        let is_inside = |test: &Test| cells.contains(test.cell as u32);
        let shifted = |pattern: &Pattern| {
            let inside = pattern.tests.iter().filter(|test| is_inside(test));
            Pattern { tests: inside.map(|test| Test { cell: test.cell - distance, ..*test }).collect(), ..*pattern }
        };
        let may_match = |pattern: &&Pattern| pattern.tests.iter().all(|test| is_inside(test) || accepts_wall(test));
        self.patterns.iter().filter(may_match).map(shifted).collect()
    }

    fn shifts(&self) -> Vec<Shift> {
        let is_cell = |place: usize| self.region.places.cells[place].is_some();
        let shown = |(distance, stays): (usize, Vec<bool>)| {
            let cells = set_of((0..stays.len()).filter(|&at| stays[at] && is_cell(at) && is_cell(at - distance)));
            let is_shown =
                !cells.is_empty() && self.restricted(cells, distance) == self.restricted(cells >> distance as u32, 0);
            let movable = cells.members().fold(Wide::EMPTY, |all, cell| all | self.all_bits(cell as usize));
            is_shown.then_some(Shift { movable, distance: distance as u32 })
        };
        self.region.steps().into_iter().filter_map(shown).collect()
    }

    /// The ways to exchange some pairs of letters that are no walls. The first exchanges none.
    fn exchanges(&self) -> Vec<Vec<u8>> {
        let count = self.letters.len() as u8;
        let mut all = vec![Vec::from_iter(0..count)];
        for (a, b) in (1..count).flat_map(|a| (a + 1..count).map(move |b| (a, b))) {
            for index in 0..if count <= MOST_EXCHANGED + 1 { all.len() } else { 1 } {
                let mut own = all[index].clone();
                own.swap(a.into(), b.into());
                all.extend((own[usize::from(a)] == b && own[usize::from(b)] == a).then_some(own));
            }
        }
        all
    }

    fn images(&self) -> Vec<Image> {
        let (known, mut images) = (FxHashSet::from_iter(&self.patterns), Vec::new());
        let (turns, exchanges) = (self.region.turns(), self.exchanges());
        let pairs = exchanges.iter().flat_map(|new| turns.iter().map(move |turn| (new, turn)));
        for ((new, turn), negates) in pairs.flat_map(|pair| [(pair, false), (pair, true)]).skip(1) {
            let exchanged = |set: Letters| members(set).map(|letter| 1 << new[usize::from(letter)]).sum::<Letters>();
            let mut image = Pattern { mover: 0, tests: Vec::new() };
            let has_image = |pattern: &Pattern| {
                image.mover = pattern.mover ^ usize::from(negates);
                image.tests.clear();
                image.tests.extend(pattern.tests.iter().map(|test| Test {
                    cell: turn[test.cell],
                    accepts: exchanged(test.accepts),
                    writes: test.writes.map(|letter| new[usize::from(letter)]),
                }));
                image.tests.sort_unstable();
                known.contains(&image)
            };
            let has_bits =
                |cell: usize| self.has_walls() || exchanged(self.possible[cell]) == self.possible[turn[cell]];
            if images.len() < MOST_IMAGES && (0..turn.len()).all(has_bits) && self.patterns.iter().all(has_image) {
                images.push(Image { of_bits: self.images_of_bits(turn, new), negates });
            }
        }
        images
    }

    /// The bit of plane 0 is the commonest letter, and that of a later plane is what its letter has beyond that.
    fn images_of_bits(&self, turn: &[usize], new: &[u8]) -> Vec<Wide> {
        let mut images = vec![Wide::EMPTY; self.count()];
        for (at, own) in self.bits.iter().enumerate().filter_map(|(at, own)| Some((at, (*own)?))) {
            let (plane, to) = (at / turn.len(), turn[at % turn.len()]);
            let commonest = self.code(to, new[usize::from(COMMONEST)]);
            images[own] |= if plane == 0 { commonest } else { commonest ^ self.code(to, new[plane + 1]) };
        }
        images
    }
}
