//! Any region, with its letters in planes of bits.
//!
//! One letter that no move overwrites is the *wall*, and has no bit. A cell outside a component counts as a wall, which
//! the moves of that component cannot tell from its real letter. Plane 0 marks the cells that are no wall, and each
//! letter but the commonest has a further plane.

use rustc_hash::FxHashSet;

use super::pattern::{Letters, Pattern, Test, members};
use super::region::Region;
use super::structure::{Encoding, Image, MOST_IMAGES, Shift, Structure, Wide, bit, set_of};

/// Letters are renamed so that this is the wall, the next is the commonest, and each later one is that of a plane.
const WALL: u8 = 0;
const COMMONEST: u8 = 1;

const MOST_REWRITES: usize = 100_000;

/// With more letters than this, only exchanges of one pair are tried.
const MOST_EXCHANGED: u8 = 6;

/// A move from any state that has `wanted` within `mask`. It replaces the bits of `cleared` by `set`.
#[derive(Clone, Copy)]
pub struct Rewrite<Set> {
    pub mask: Set,
    pub wanted: Set,
    pub cleared: Set,
    pub set: Set,
}

pub struct Rewriting {
    /// For each player and each bit, moves that want that bit. Each move is listed once.
    pub by_trigger: [Vec<Vec<Rewrite<Wide>>>; 2],
}

/// The patterns of a region, with renamed letters.
struct Planes<'a> {
    region: &'a Region,
    /// The letters of the board that each new letter stands for.
    letters: Vec<Letters>,
    patterns: Vec<Pattern>,
}

impl Rewriting {
    /// The bits that a region needs at most.
    pub fn bits(region: &Region) -> usize {
        (letters_of(region, &[]).len() - 1) * region.area()
    }

    /// The moves of a region that fits, unless they are too many. `counts` says how common each letter is.
    pub fn of(region: &Region, counts: &[usize]) -> Option<(Rewriting, Structure, Encoding)> {
        let letters = letters_of(region, counts);
        let renamed =
            |set: Letters| (0..).zip(&letters).filter(|(_, old)| set & **old != 0).map(|it| 1u32 << it.0).sum();
        let test = |test: &Test| Test {
            accepts: renamed(test.accepts),
            writes: test.writes.map(|letter| u32::trailing_zeros(renamed(1 << letter)) as u8),
            ..*test
        };
        let pattern = |own: &Pattern| Pattern { mover: own.mover, tests: own.tests.iter().map(test).collect() };
        let planes = Planes { region, patterns: region.patterns.iter().map(pattern).collect(), letters };

        let bits = (planes.letters.len() - 1) * region.area();
        let (mut by_trigger, mut needed, mut count) = ([0, 1].map(|_| vec![Vec::new(); bits]), Wide::EMPTY, 0);
        for pattern in &planes.patterns {
            for rewrite in planes.rewrites(pattern, MOST_REWRITES - count)? {
                // The last plane has the rarest letter.
                by_trigger[pattern.mover][rewrite.wanted.last() as usize].push(rewrite);
                needed |= Wide::single(rewrite.wanted.last());
                count += 1;
            }
        }
        let structure =
            Structure { bits, links: planes.links(), needed, shifts: planes.shifts(), images: planes.images() };
        Some((Rewriting { by_trigger }, structure, planes.encoding()))
    }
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
    /// The bit of a cell in the plane of a letter, which for the commonest is plane 0.
    fn bit(&self, cell: usize, letter: u8) -> Wide {
        bit(usize::from(letter - 1) * self.region.area() + cell)
    }

    /// The bits of a cell that has a letter.
    fn code(&self, cell: usize, letter: u8) -> Wide {
        if letter == WALL { Wide::EMPTY } else { self.bit(cell, COMMONEST) | self.bit(cell, letter) }
    }

    fn all_bits(&self, cell: usize) -> Wide {
        set_of((0..self.letters.len() - 1).map(|plane| plane * self.region.area() + cell))
    }

    fn encoding(&self) -> Encoding {
        let cells = self.region.places.cells.iter().enumerate().filter_map(|(place, cell)| Some((place, (*cell)?)));
        let of_cell = |(place, cell)| {
            let accepts =
                |letter: u8| if letter == COMMONEST { !self.letters[0] } else { self.letters[letter as usize] };
            (1..self.letters.len() as u8).map(move |own| (self.bit(place, own).first(), vec![(cell, accepts(own))]))
        };
        cells.flat_map(of_cell).collect()
    }

    fn rewrites(&self, pattern: &Pattern, most: usize) -> Option<Vec<Rewrite<Wide>>> {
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
            let is_shown = !cells.is_empty()
                && self.letters[0] != 0
                && self.restricted(cells, distance) == self.restricted(cells >> distance as u32, 0);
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
            let mut image = Pattern { mover: 0, tests: Vec::new() };
            let has_image = |pattern: &Pattern| {
                image.mover = pattern.mover ^ usize::from(negates);
                image.tests.clear();
                image.tests.extend(pattern.tests.iter().map(|test| Test {
                    cell: turn[test.cell],
                    accepts: members(test.accepts).map(|letter| 1 << new[usize::from(letter)]).sum(),
                    writes: test.writes.map(|letter| new[usize::from(letter)]),
                }));
                image.tests.sort_unstable();
                known.contains(&image)
            };
            if images.len() < MOST_IMAGES && self.patterns.iter().all(has_image) {
                // The bit of a later plane is the difference between its letter and the commonest.
                let of_plane = |plane: usize| {
                    let rest = move |to: usize| if plane == 0 { Wide::EMPTY } else { self.code(to, new[1]) };
                    turn.iter().map(move |&to| self.code(to, new[plane + 1]) ^ rest(to))
                };
                images.push(Image { of_bits: (0..self.letters.len() - 1).flat_map(of_plane).collect(), negates });
            }
        }
        images
    }
}
