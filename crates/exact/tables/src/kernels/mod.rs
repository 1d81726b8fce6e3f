//! The loops that plans hand to hand-written code.
//!
//! A straight line through a grid is an arithmetic progression of cells, whatever its direction and dimension. Lines of
//! one step are told apart by their start modulo that step, and each keeps what was learned about it last time.

mod amounts;
mod bitset;
mod counts;
mod latest;
mod marks;
mod one_hot;
mod runs;
mod segment;
mod splits;
mod track;
mod vector;
mod window;

pub use amounts::Lookahead;
use bitset::Bitset;
use grundy_core::Budget;
use grundy_rules::ir::KindId;
pub use marks::Marks;
use segment::{Missing, Segment, value_at};
use track::{SHORT_SEGMENT, Track, distinct_pairs, sides};
use vector::ByteSplits;
use window::Window;

use crate::plan::{Mover, Shape};
use crate::store::{Lane, Store, with_lane};

/// The kernels of one compiled function, and the marks that they make.
#[derive(Debug, Default)]
pub struct Kernels {
    pub marks: Marks,
    sites: Vec<Site>,
    windows: Vec<Window>,
    /// The windows that hold options of the current part.
    active: Vec<usize>,
    /// The same for those that are read by where each value last occurs, with the index at which they start.
    jumping: Vec<(usize, usize)>,
    byte_splits: ByteSplits,
    /// Roughly how many cells have been read, since the caller last took this.
    pub work: usize,
}

/// A cell that a kernel needed, and that is not worked out.
pub struct Missed {
    pub kind: KindId,
    pub index: usize,
}

/// One place in a program that calls a kernel.
#[derive(Debug)]
struct Site {
    shape: Shape,
    tracks: Vec<Track>,
}

impl Kernels {
    /// Adds a site, and returns its number.
    pub fn add_site(&mut self, shape: Shape, movers: &[Mover]) -> usize {
        self.sites.push(Site { shape, tracks: movers.iter().map(Track::new).collect() });
        self.sites.len() - 1
    }

    /// Forgets what was learned, and takes the store's present layout.
    pub fn bind(&mut self, store: &Store, budget: &Budget) {
        self.windows.clear();
        for Site { shape, tracks } in &mut self.sites {
            tracks.iter_mut().for_each(|track| track.bind(*shape, &mut self.windows, store, budget));
        }
    }

    /// Starts on a run of parts.
    pub fn prepare(&mut self, store: &Store) {
        self.marks.prepare(store.value_limit() as usize);
        self.active.clear();
        self.jumping.clear();
    }

    /// The mex of the options of the current part. The next part starts with none.
    #[inline(always)]
    pub fn take_mex(&mut self) -> usize {
        let mut mex = if self.active.is_empty() {
            self.marks.mex()
        } else {
            self.marks.mex_with(sets(&self.windows, &self.active))
        };
        if !self.jumping.is_empty() {
            mex = self.take_mex_of_jumping(mex);
        }
        self.marks.clear();
        self.active.clear();
        mex
    }

    /// Raises the mex of the other options to that of all.
    #[inline(never)]
    fn take_mex_of_jumping(&mut self, mut mex: usize) -> usize {
        while !self.jumping.is_empty() {
            let absent = |least, &(window, start): &(usize, usize)| {
                self.windows[window].latest.as_ref().map_or(least, |it| it.next_absent(least, start))
            };
            match self.jumping.iter().fold(mex, absent) {
                next if self.marks.has(next) || sets(&self.windows, &self.active).any(|set| set.contains(next)) => {
                    mex = next + 1
                }
                next if next > mex => mex = next,
                _ => self.jumping.clear(),
            }
            self.work += 8;
        }
        mex
    }

    /// [`Kernels::line`] for its commonest case, a ray that has grown by at most one cell. `None` in any other.
    #[inline(always)]
    pub fn grown_ray<L: Lane>(
        &mut self,
        site: usize,
        store: &Store,
        start: usize,
        count: usize,
    ) -> Option<Result<(), Missed>> {
        let track = &self.sites[site].tracks[0];
        let (cells, segment) = (store.grid(track.kind).cells.lanes::<L>(), track.segment(start, count).ascending());
        let window = track.window(segment)?;
        let grown = self.windows[window].grow_by_one(cells, segment)?;
        Some(grown.map(|()| self.active.push(window)).map_err(|Missing(index)| Missed { kind: track.kind, index }))
    }

    /// Marks the values of `count` cells from `start` on, each xored with `shift`.
    #[inline]
    pub fn line<L: Lane>(
        &mut self,
        site: usize,
        store: &Store,
        start: usize,
        count: usize,
        shift: u32,
    ) -> Result<(), Missed> {
        let track = &self.sites[site].tracks[0];
        let (kind, segment) = (track.kind, track.segment(start, count));
        let cells = store.grid(kind).cells.lanes::<L>();
        self.line_of(site, cells, segment, shift).map_err(|Missing(found)| {
            // Working out an end of a line often brings all of it along.
            let mut ends = [start, segment.reversed().start].into_iter();
            let index = ends.find(|&index| value_at(cells, index).is_err()).unwrap_or(found);
            Missed { kind, index }
        })
    }

    #[inline]
    fn line_of<L: Lane>(&mut self, site: usize, cells: &[L], segment: Segment, shift: u32) -> Result<(), Missing> {
        let Site { shape, tracks } = &self.sites[site];
        if let Some(number) = tracks[0].window(segment).filter(|_| segment.count > SHORT_SEGMENT) {
            let window = &mut self.windows[number];
            if *shape == Shape::Line {
                let ascending = segment.ascending();
                if let Some(latest) = window.latest.as_mut().filter(|latest| latest.suits(ascending)) {
                    self.work += 8 * latest.cover(cells, ascending)?;
                    self.jumping.push((number, ascending.start));
                    return Ok(());
                }
                self.work += window.cover(cells, ascending)?;
                self.active.push(number);
                return Ok(());
            }
            if segment.count > 16 * window.values.blocks().len() + shift as usize / 64 {
                self.work += window.cover(cells, segment.ascending())? + 8 * window.values.blocks().len();
                self.marks.merge_shifted(&window.values, shift);
                return Ok(());
            }
        }
        self.work += segment.count;
        for index in segment.indices() {
            value_at(cells, index)?.inspect(|value| self.marks.insert(value ^ shift));
        }
        Ok(())
    }

    /// [`Kernels::pair`] in vectors, for cells of one byte. If it returns false, it may have marked only some.
    #[inline(always)]
    pub fn byte_pair(&mut self, site: usize, store: &Store, starts: [usize; 2], count: usize, shift: u8) -> bool {
        let [first, second] = self.sites[site].pair();
        let [a, b] = distinct_pairs([first, second], store, starts, count);
        let Some(((a, a_falls), (b, b_falls))) = first.adjacent(a).zip(second.adjacent(b)) else { return false };
        self.work += count / 8;
        self.byte_splits.mark(a, b, a_falls != b_falls, shift, &mut self.marks)
    }

    /// Marks the xor of each pair of cells on two lines, and of `shift`.
    pub fn pair<L: Lane>(
        &mut self,
        site: usize,
        store: &Store,
        starts: [usize; 2],
        count: usize,
        shift: u32,
    ) -> Result<(), Missed> {
        let [first, second] = self.sites[site].pair();
        let [a, b] = distinct_pairs::<L>([first, second], store, starts, count);
        self.work += count;
        let opposite = a.slice().zip(b.slice()).filter(|_| a.segment.step != b.segment.step);
        if opposite.is_some_and(|(a, b)| splits::mark_opposite(a, b, shift, &mut self.marks)) {
            return Ok(());
        }
        let kinds = [first.kind, second.kind];
        splits::mark(a, b, shift, &mut self.marks).map_err(|(side, Missing(index))| Missed { kind: kinds[side], index })
    }

    /// How many of `count` cells from each start on, xored across the lines of a site, give `value`; `None` if some are
    /// not worked out.
    pub fn count(
        &mut self,
        site: usize,
        store: &Store,
        starts: [usize; 2],
        count: usize,
        value: u64,
        budget: &Budget,
    ) -> Option<u64> {
        with_lane!(store.width(), L => match &mut self.sites[site].tracks[..] {
            [first, second] => {
                self.work += count / 8;
                let segments = [first.segment(starts[0], count), second.segment(starts[1], count)];
                let [a, b] = sides::<L>(store, [first.kind, second.kind], segments);
                counts::pairs(a, b, value)
            }
            [only, ..] => {
                let [side, _] = sides::<L>(store, [only.kind; 2], [only.segment(starts[0], count); 2]);
                only.sorted.count(side, value, |bytes| budget.reserve(bytes).is_ok(), &mut self.work).ok()
            }
            [] => unreachable!("a site has a track"),
        })
    }

    /// The xor of `count` cells from `start` on, or `None` if one of their parts does not exist.
    #[inline(always)]
    pub fn run<L: Lane>(
        &mut self,
        site: usize,
        store: &Store,
        start: usize,
        count: usize,
    ) -> Result<Option<u32>, Missing> {
        let track = &mut self.sites[site].tracks[0];
        let (cells, segment) = (store.grid(track.kind).cells.lanes::<L>(), track.segment(start, count).ascending());
        // A short run may lie far from the prefixes, which would have to be walked up to it.
        if let Some(prefixes) = track.prefixes.get_mut(segment.line()).filter(|_| count > SHORT_SEGMENT) {
            self.work += 1;
            return prefixes.xor(cells, segment);
        }
        self.work += count;
        segment.indices().try_fold(Some(0), |total, index| {
            Ok(total.zip(value_at(cells, index)?).map(|(total, value)| total ^ value))
        })
    }
}

/// The values in some of the windows.
#[inline(always)]
fn sets<'w>(windows: &'w [Window], chosen: &'w [usize]) -> impl Iterator<Item = &'w Bitset> + Clone {
    chosen.iter().map(|&window| &windows[window].values)
}

impl Site {
    #[inline(always)]
    fn pair(&mut self) -> &mut [Track; 2] {
        self.tracks.first_chunk_mut().expect("a pair has two tracks")
    }
}
