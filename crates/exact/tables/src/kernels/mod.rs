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
mod vector;
mod window;

pub use amounts::Lookahead;
use bitset::Bitset;
use counts::Sorted;
use grundy_core::Budget;
use grundy_rules::ir::KindId;
pub use marks::Marks;
use runs::Prefixes;
use segment::{Missing, Segment, value_at};
use smallvec::SmallVec;
use splits::{Mirror, Side};
use vector::ByteSplits;
use window::Window;

use crate::parts::SmallPart;
use crate::plan::{Mover, Shape};
use crate::store::{Lane, Store, Width, with_lane};

/// A segment this short is read cell by cell.
const SHORT_SEGMENT: usize = 4;

/// Lines keep no state if there are many of them and they have fewer cells than this.
const SHORT_LINE: usize = 32;

/// The kernels of one compiled function, and the marks that they make.
#[derive(Debug, Default)]
pub struct Kernels {
    pub marks: Marks,
    sites: Vec<Site>,
    /// The site and line of each window that holds options of the current part.
    active: Vec<(usize, usize)>,
    byte_splits: ByteSplits,
    /// The same for those that are read by where each value last occurs, with the index at which they start.
    jumping: Vec<(usize, usize, usize)>,
    /// Roughly how many cells have been read, since the caller last took this.
    pub work: usize,
}

/// One place in a program that calls a kernel.
#[derive(Debug)]
struct Site {
    shape: Shape,
    tracks: Vec<Track>,
}

/// The lines that one moving part travels on. It has state for each of them, of the sort that its site uses, or none.
#[derive(Debug, Default)]
struct Track {
    kind: KindId,
    slopes: Vec<i64>,
    step: isize,
    windows: Vec<Window>,
    mirrors: Vec<Mirror>,
    prefixes: Vec<Prefixes>,
    sorted: Sorted,
}

impl Kernels {
    /// Adds a site, and returns its number.
    pub fn add_site(&mut self, shape: Shape, movers: &[Mover]) -> usize {
        self.sites.push(Site { shape, tracks: movers.iter().map(Track::new).collect() });
        self.sites.len() - 1
    }

    /// Forgets what was learned, and takes the store's present layout.
    pub fn bind(&mut self, store: &Store, budget: &Budget) {
        for Site { shape, tracks } in &mut self.sites {
            tracks.iter_mut().for_each(|track| track.bind(*shape, store, budget));
        }
    }

    /// Starts on a run of parts.
    pub fn prepare(&mut self, store: &Store) {
        self.marks.prepare(store.value_limit() as usize);
        self.active.clear();
        self.jumping.clear();
    }

    /// The mex of the options of the current part. The next part starts with none.
    #[inline]
    pub fn take_mex(&mut self) -> usize {
        let mut sets: SmallVec<[&Bitset; 8]> = SmallVec::new();
        self.active.iter().for_each(|&(site, line)| sets.push(&self.sites[site].tracks[0].windows[line].values));
        let mut mex = self.marks.mex(&sets);
        while !self.jumping.is_empty() {
            let latest = |site: usize, line: usize| &self.sites[site].tracks[0].windows[line].latest;
            let absent = |least, &(site, line, start): &_| {
                latest(site, line).as_ref().map_or(least, |it| it.next_absent(least, start))
            };
            match self.jumping.iter().fold(mex, absent) {
                next if self.marks.has(next, &sets) => mex = next + 1,
                next if next > mex => mex = next,
                _ => self.jumping.clear(),
            }
            self.work += 8;
        }
        self.marks.clear();
        self.active.clear();
        mex
    }

    /// [`Kernels::line`] for its commonest case, a ray that has grown by one cell. It says whether that was the case.
    #[inline(always)]
    pub fn grown_ray<L: Lane>(&mut self, site: usize, store: &Store, start: usize, count: usize) -> bool {
        let track = &mut self.sites[site].tracks[0];
        let segment = track.segment(start, count).ascending();
        let (cells, line) = (store.grid(track.kind).cells.lanes::<L>(), segment.line());
        let is_done = track.windows.get_mut(line).is_some_and(|window| window.grow_by_one(cells, segment));
        if is_done {
            self.active.push((site, line));
        }
        is_done
    }

    /// Marks the values of `count` cells from `start` on, each xored with `shift`. It fails with a missing part.
    #[inline]
    pub fn line<L: Lane>(
        &mut self,
        site: usize,
        store: &Store,
        start: usize,
        count: usize,
        shift: u32,
    ) -> Result<(), SmallPart> {
        let track = &self.sites[site].tracks[0];
        let (kind, segment) = (track.kind, track.segment(start, count));
        let grid = store.grid(kind);
        self.line_of(site, grid.cells.lanes::<L>(), segment, shift).map_err(|Missing(found)| {
            // Working out an end of a line often brings all of it along.
            let mut ends = [start, segment.reversed().start].into_iter();
            let index = ends.find(|&index| !grid.cells.get(index).is_settled()).unwrap_or(found);
            SmallPart { kind, fields: grid.fields_at(index) }
        })
    }

    #[inline]
    fn line_of<L: Lane>(&mut self, site: usize, cells: &[L], segment: Segment, shift: u32) -> Result<(), Missing> {
        let Site { shape, tracks } = &mut self.sites[site];
        let line = segment.line();
        if let Some(window) = tracks[0].windows.get_mut(line).filter(|_| segment.count > SHORT_SEGMENT) {
            if *shape == Shape::Line {
                let ascending = segment.ascending();
                if let Some(latest) = window.latest.as_mut().filter(|latest| latest.suits(ascending)) {
                    self.work += 8 * latest.cover(cells, ascending)?;
                    self.jumping.push((site, line, ascending.start));
                    return Ok(());
                }
                self.work += window.cover(cells, ascending)?;
                self.active.push((site, line));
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

    /// Marks the xor of each pair of cells on two lines, and of `shift`. It fails with a missing part.
    pub fn pair(
        &mut self,
        site: usize,
        store: &Store,
        starts: [usize; 2],
        count: usize,
        shift: u32,
    ) -> Result<(), SmallPart> {
        let [first, second] = &mut self.sites[site].tracks[..] else { unreachable!("a pair has two tracks") };
        let (kinds, mut segments) =
            ([first.kind, second.kind], [first.segment(starts[0], count), second.segment(starts[1], count)]);
        if kinds[0] == kinds[1] && segments[0].reversed() == segments[1] {
            segments.iter_mut().for_each(|segment| segment.count = count.div_ceil(2));
        }
        let marks = &mut self.marks;
        if store.width() == Width::One {
            let [a, b] = sides::<u8>(store, kinds, segments);
            if let (Some(a), Some(b)) = (first.adjacent(a), second.adjacent(b))
                && self.byte_splits.mark(a.0, b.0, a.1 != b.1, shift as u8, marks)
            {
                self.work += count / 8;
                return Ok(());
            }
        }
        self.work += count;
        let marked = with_lane!(store.width(), L => {
            let [a, b] = sides::<L>(store, kinds, segments);
            let opposite = a.slice().zip(b.slice()).filter(|_| a.segment.step != b.segment.step);
            let is_done = opposite.is_some_and(|(a, b)| splits::mark_opposite(a, b, shift, marks));
            if is_done { Ok(()) } else { splits::mark(a, b, shift, marks) }
        });
        marked.map_err(|(side, Missing(index))| SmallPart {
            kind: kinds[side],
            fields: store.grid(kinds[side]).fields_at(index),
        })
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
    pub fn run(&mut self, site: usize, store: &Store, start: usize, count: usize) -> Result<Option<u32>, Missing> {
        let track = &mut self.sites[site].tracks[0];
        let segment = track.segment(start, count).ascending();
        let prefixes = track.prefixes.get_mut(segment.line()).filter(|_| count > SHORT_SEGMENT);
        self.work += if prefixes.is_some() { 1 } else { count };
        with_lane!(store.width(), L => {
            let cells = store.grid(track.kind).cells.lanes::<L>();
            match prefixes {
                Some(prefixes) => prefixes.xor(cells, segment),
                None => segment.indices().try_fold(Some(0), |total, index| {
                    Ok(total.zip(value_at(cells, index)?).map(|(total, value)| total ^ value))
                }),
            }
        })
    }
}

#[inline(always)]
fn sides<L: Lane>(store: &Store, kinds: [KindId; 2], segments: [Segment; 2]) -> [Side<'_, L>; 2] {
    let side = |side: usize| Side { cells: store.grid(kinds[side]).cells.lanes(), segment: segments[side] };
    [side(0), side(1)]
}

impl Track {
    fn new(mover: &Mover) -> Track {
        let slopes = mover.fields.iter().map(|field| field.slope).collect();
        Track { kind: mover.kind, slopes, ..Track::default() }
    }

    fn bind(&mut self, shape: Shape, store: &Store, budget: &Budget) {
        let grid = store.grid(self.kind);
        // A step that wraps is too long for a second cell to be in the grid, and is never taken.
        let steps = self
            .slopes
            .iter()
            .zip(grid.strides())
            .map(|(&slope, &stride)| (slope as isize).wrapping_mul(stride as isize));
        self.step = steps.fold(0, isize::wrapping_add);
        self.sorted = Sorted::default();
        let lines = self.step.unsigned_abs();
        let pays = lines <= (grid.cells.len() / SHORT_LINE).max(SHORT_LINE)
            && budget.reserve(lines * size_of::<Window>()).is_ok();
        let lines = if pays { lines } else { 0 };
        match shape {
            Shape::Line | Shape::ShiftedLine => self.windows = vec![Window::default(); lines],
            Shape::Pair => self.mirrors = vec![Mirror::default(); lines],
            Shape::Run => self.prefixes = vec![Prefixes::default(); lines],
        }
    }

    #[inline]
    fn segment(&self, start: usize, count: usize) -> Segment {
        Segment { start, step: self.step, count }
    }

    /// The cells of a side next to one another in ascending order, and whether the side runs against that order.
    fn adjacent<'c>(&'c mut self, side: Side<'c, u8>) -> Option<(&'c [u8], bool)> {
        let cells = match side.slice() {
            _ if side.segment.count <= SHORT_SEGMENT => return None,
            Some(cells) => cells,
            None => self.mirrors.get_mut(side.segment.line())?.adjacent(side)?,
        };
        Some((cells, side.segment.step < 0))
    }
}
