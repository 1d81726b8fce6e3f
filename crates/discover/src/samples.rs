//! Known values, for formulas to fit.

use grundy_core::{Int, Result, next_point};
use grundy_kernel::{About, Subject};

/// The values of a subject in a box, and at some points beyond it.
///
/// For outcomes, zero says that the player about to move loses, and any other number that they win.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Samples {
    sides: Vec<usize>,
    values: Vec<Option<u64>>,
    beyond: Vec<(Vec<Int>, Int)>,
}

impl Samples {
    /// How many values [`Samples::of_function`] takes after a size that the rules mention. It takes a few before.
    const WINDOW: i64 = 256;

    /// A box in which field `i` runs over `0..sides[i]`, the last field fastest. `None` is a part that does not exist.
    pub fn of_box(sides: &[usize], values: impl IntoIterator<Item = Option<u64>>) -> Samples {
        let cells = sides.iter().fold(1, |cells: usize, &side| cells.saturating_mul(side));
        Samples { sides: sides.to_vec(), values: values.into_iter().take(cells).collect(), beyond: Vec::new() }
    }

    /// Samples of a function that is cheap at any size, such as a proved automaton: a box, and for a subject with one
    /// field, the stretches around the larger sizes that the rules mention.
    pub fn of_function(
        subject: &Subject,
        sides: &[usize],
        mut value: impl FnMut(&[Int]) -> Result<Option<Int>>,
    ) -> Result<Samples> {
        let mut samples = Samples::of_box(sides, []);
        let mut point = vec![0; sides.len()];
        for _ in 0..sides.iter().product() {
            let fields: Vec<Int> = point.iter().map(|&field| Int::from(field)).collect();
            samples.values.push(value(&fields)?.and_then(|value| value.try_into().ok()));
            next_point(&mut point, sides);
        }
        if let [side] = *sides {
            let mut next = side as i64;
            for &size in &subject.mentions().sizes {
                for n in next.max(size - Self::WINDOW / 8)..size + Self::WINDOW {
                    samples.beyond.extend(value(&[n.into()])?.map(|value| (vec![n.into()], value)));
                }
                next = next.max(size + Self::WINDOW);
            }
        }
        Ok(samples)
    }

    /// Adds a point, such as a counterexample with its true value.
    pub fn add(&mut self, fields: Vec<Int>, value: Int) {
        self.beyond.push((fields, value));
    }

    /// Calls `visit` with the fields of each part in the box and what a formula must give there, until it says to stop.
    /// Returns whether it never did.
    pub(crate) fn all_in_box(&self, about: About, mut visit: impl FnMut(&[i64], i64) -> bool) -> bool {
        let (mut point, mut fields) = (vec![0; self.sides.len()], Vec::new());
        self.values.iter().all(|value| {
            let target = value.map(|value| match about {
                About::Value => i64::try_from(value).unwrap_or(i64::MAX),
                About::Outcome => i64::from(value == 0),
            });
            fields.clear();
            fields.extend(point.iter().map(|&field| field as i64));
            let goes_on = target.is_none_or(|target| visit(&fields, target));
            next_point(&mut point, &self.sides);
            goes_on
        })
    }

    /// The fields of each part in the box followed by `constants`, and what a formula must give there.
    pub(crate) fn rows(&self, about: About, constants: &[i64]) -> Vec<(Vec<i64>, i64)> {
        let mut rows = Vec::new();
        self.all_in_box(about, |fields, target| {
            rows.push(([fields, constants].concat(), target));
            true
        });
        rows
    }

    /// The points that were added, each with what a formula must give there.
    pub(crate) fn beyond(&self, about: About) -> impl Iterator<Item = (&[Int], Int)> {
        self.beyond.iter().map(move |(fields, value)| match about {
            About::Value => (&fields[..], value.clone()),
            About::Outcome => (&fields[..], Int::from(value.is_zero())),
        })
    }
}
