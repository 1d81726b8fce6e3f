//! The minimum excluded value.

/// The least natural number that is not among `values`.
///
/// ```
/// assert_eq!(grundy_core::mex([0, 1, 3]), 2);
/// ```
pub fn mex(values: impl IntoIterator<Item = u64>) -> u64 {
    let mut set = MexSet::default();
    values.into_iter().for_each(|value| set.insert(value));
    set.take_mex()
}

/// A reusable set of option values.
#[derive(Clone, Debug, Default)]
pub struct MexSet {
    /// One bit for each value below 64.
    small: u64,
    large: Vec<u64>,
    seen: Vec<bool>,
}

impl MexSet {
    /// Adds a value.
    #[inline]
    pub fn insert(&mut self, value: u64) {
        if value < 64 { self.small |= 1 << value } else { self.large.push(value) }
    }

    /// Empties the set, and returns the least natural number that was not in it. Linear in the insertions.
    pub fn take_mex(&mut self) -> u64 {
        let mut least = u64::from(std::mem::take(&mut self.small).trailing_ones());
        if least == 64 {
            self.seen.clear();
            self.seen.resize(self.large.len(), false);
            for &value in self.large.iter().filter(|&&value| value - 64 < self.large.len() as u64) {
                self.seen[(value - 64) as usize] = true;
            }
            least += self.seen.iter().take_while(|&&seen| seen).count() as u64;
        }
        self.large.clear();
        least
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_every_gap_on_both_sides_of_a_word() {
        for gap in 0..200 {
            assert_eq!(mex((0..200).rev().chain([u64::MAX]).filter(|&value| value != gap)), gap);
            assert_eq!(mex(0..gap), gap);
        }
    }
}
