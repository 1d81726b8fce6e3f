//! Finding which of many residue classes hold a number, by sieving a block of the numbers around it.

/// The longest block.
const MAX_LENGTH: i64 = 1 << 12;

/// Ends a chain of hits.
const NONE: u32 = u32::MAX;

/// Classes whose moduli rise, so that a number is in few of them.
#[derive(Debug, Default)]
pub struct ResidueSieve {
    /// The residue and the modulus of each.
    classes: Vec<(i64, i64)>,
    /// The first number of the block, a multiple of its length.
    start: i64,
    /// For each number of the block, its latest hit.
    latest: Vec<u32>,
    /// A class that holds some number, and the hit of that number before it.
    hits: Vec<(u32, u32)>,
    /// How many of the classes the block has been sieved by.
    sieved: usize,
}

impl ResidueSieve {
    /// The most classes that it takes.
    pub const MAX_CLASSES: usize = 1 << 20;

    pub fn classes(&self) -> usize {
        self.classes.len()
    }

    pub fn add_class(&mut self, residue: i64, modulus: i64) {
        self.classes.push((residue.rem_euclid(modulus), modulus));
    }

    /// Visits those of the first `count` classes that hold a number, the last first, and says how much work that was.
    pub fn find(&mut self, number: i64, count: usize, mut visit: impl FnMut(usize)) -> usize {
        let length = self.latest.len() as i64;
        if length == 0 || number & -length != self.start {
            // A long block pays only in a sweep, so it grows while the numbers move on to the next.
            let is_next = (number & -length).abs_diff(self.start) == length as u64;
            let length = if is_next { (2 * length).clamp(1, MAX_LENGTH) } else { 1 };
            (self.start, self.sieved) = (number & -length, 0);
            self.hits.clear();
            self.latest.clear();
            self.latest.resize(length as usize, NONE);
        }
        let before = self.sieved + self.hits.len();
        for class in self.sieved..count {
            let (residue, modulus) = self.classes[class];
            let first = (residue - self.start.rem_euclid(modulus)).rem_euclid(modulus);
            for latest in self.latest.iter_mut().skip(first as usize).step_by(modulus as usize) {
                self.hits.push((class as u32, *latest));
                *latest = self.hits.len() as u32 - 1;
            }
        }
        self.sieved = self.sieved.max(count);
        let mut hit = self.latest[(number - self.start) as usize];
        while let Some(&(class, earlier)) = self.hits.get(hit as usize) {
            if (class as usize) < count {
                visit(class as usize);
            }
            hit = earlier;
        }
        self.sieved + self.hits.len() - before
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_classes_of_numbers_in_any_order() {
        let (mut rng, mut sieve) = (fastrand::Rng::with_seed(1), ResidueSieve::default());
        let classes: Vec<(i64, i64)> = (1..60).chain([i64::MAX]).map(|modulus| (rng.i64(..), modulus)).collect();
        classes.iter().for_each(|&(residue, modulus)| sieve.add_class(residue, modulus));
        let sweeps = (-9000..9000).chain((0..9000).rev().step_by(3)).chain(i64::MAX - 50..=i64::MAX);
        for number in sweeps.chain(i64::MIN..i64::MIN + 50).chain([5, 1 << 40, 5, 5, classes[59].0]) {
            let (count, mut found) = (rng.usize(..=classes.len()), Vec::new());
            sieve.find(number, count, |class| found.push(class));
            let holds =
                |&class: &usize| number.rem_euclid(classes[class].1) == classes[class].0.rem_euclid(classes[class].1);
            assert_eq!(found, (0..count).rev().filter(holds).collect::<Vec<_>>(), "{number}");
        }
    }
}
