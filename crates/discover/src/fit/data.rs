//! Samples in machine words.

use grundy_kernel::{Subject, Term};

use crate::{Samples, word_values};

/// Added points take part in the fit when this many follow one another. Lone ones can only be exceptions.
const STRETCH: usize = 32;

/// Rows in ascending order, each with the number that a formula must give. The columns are the fields, and then any
/// constants of the rules that vary from row to row.
pub(crate) struct Data {
    pub fields: usize,
    width: usize,
    cells: Vec<i64>,
    targets: Vec<i64>,
}

/// A row, with the number that the term being sought must give there.
#[derive(Clone, Copy)]
pub(crate) struct Point {
    pub row: usize,
    pub target: i64,
}

impl Data {
    pub fn new(fields: usize, mut rows: Vec<(Vec<i64>, i64)>) -> Data {
        rows.sort_unstable();
        rows.dedup_by(|later, earlier| later.0 == earlier.0);
        Data {
            fields,
            width: rows.first().map_or(fields, |(row, _)| row.len()),
            targets: rows.iter().map(|&(_, target)| target).collect(),
            cells: rows.into_iter().flat_map(|(row, _)| row).collect(),
        }
    }

    pub fn of(subject: &Subject, samples: &Samples) -> Data {
        let mut rows = samples.rows(subject.about(), &[]);
        let single = |(fields, target): (&[grundy_core::Int], _)| match fields {
            [n] => Some((i64::try_from(n).ok()?, i64::try_from(target).ok()?)),
            _ => None,
        };
        let beyond: Vec<(i64, i64)> = samples.beyond(subject.about()).filter_map(single).collect();
        let stretches = beyond.chunk_by(|a, b| a.0.abs_diff(b.0) < 16).filter(|run| run.len() >= STRETCH);
        rows.extend(stretches.flatten().map(|&(n, target)| (vec![n], target)));
        Data::new(subject.names().len(), rows)
    }

    pub fn points(&self) -> Vec<Point> {
        self.targets.iter().enumerate().map(|(row, &target)| Point { row, target }).collect()
    }

    pub fn row(&self, point: Point) -> &[i64] {
        self.cells_of(point.row)
    }

    fn cells_of(&self, row: usize) -> &[i64] {
        &self.cells[row * self.width..][..self.width]
    }

    /// The target of the row with these cells, if there is one.
    pub fn find(&self, cells: &[i64]) -> Option<i64> {
        let (mut low, mut high) = (0, self.targets.len());
        // The rows of one field usually have no gaps.
        if let (&[size], Some(first)) = (cells, self.cells.first())
            && let Some(row) = size.checked_sub(*first).and_then(|row| usize::try_from(row).ok())
            && self.cells.get(row) == Some(&size)
        {
            return Some(self.targets[row]);
        }
        while low < high {
            let middle = (low + high) / 2;
            match self.cells_of(middle).cmp(cells) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Equal => return Some(self.targets[middle]),
                std::cmp::Ordering::Greater => high = middle,
            }
        }
        None
    }

    pub fn value(&self, term: &Term, point: Point) -> Option<i64> {
        word_values::value(term, self.row(point), &|cells| self.find(cells))
    }

    pub fn fits(&self, term: &Term, point: Point) -> bool {
        self.value(term, point) == Some(point.target)
    }

    /// The columns that are not the same in all of the points.
    pub fn varying(&self, points: &[Point]) -> Vec<usize> {
        let varies =
            |&column: &usize| points.iter().any(|&point| self.row(point)[column] != self.row(points[0])[column]);
        (0..self.width).filter(varies).collect()
    }

    /// One column against the targets, in ascending order.
    pub fn sequence(&self, column: usize, points: &[Point]) -> Vec<(i64, i64)> {
        let mut sequence: Vec<_> = points.iter().map(|&point| (self.row(point)[column], point.target)).collect();
        sequence.sort_unstable();
        sequence
    }

    /// The points away from the smallest fields, where games have their exceptions. Any start of the result is a fair
    /// sample in which rare targets are well represented.
    pub fn interior(&self, points: &[Point], varying: &[usize]) -> Vec<Point> {
        let widest = match *varying {
            [only] => (points.iter().map(|&point| self.row(point)[only]).max().unwrap_or(0) / 16).min(64),
            _ => 2,
        };
        let within = |margin: i64| {
            let clear = |point: &Point| varying.iter().all(|&at| at >= self.fields || self.row(*point)[at] >= margin);
            points.iter().copied().filter(clear).collect::<Vec<_>>()
        };
        let interior = [widest, 1].into_iter().map(within).find(|inside| inside.len() * 4 >= points.len());
        stratified(interior.unwrap_or_else(|| points.to_vec()))
    }
}

/// Shuffles the points, and then moves some of each small target to the front.
pub(crate) fn stratified(mut points: Vec<Point>) -> Vec<Point> {
    const CLASSES: usize = 6;
    const OF_EACH: usize = 256;
    fastrand::Rng::with_seed(1).shuffle(&mut points);
    let mut seen = [0; CLASSES];
    let mut rank = |(index, point): (usize, &Point)| {
        let seen = &mut seen[(point.target.unsigned_abs() as usize).min(CLASSES - 1)];
        *seen += 1;
        if *seen <= OF_EACH { index.min(*seen * 3) } else { index }
    };
    let mut ranked: Vec<_> = points.iter().enumerate().map(|entry| (rank(entry), *entry.1)).collect();
    ranked.sort_by_key(|&(rank, _)| rank);
    ranked.into_iter().map(|(_, point)| point).collect()
}
