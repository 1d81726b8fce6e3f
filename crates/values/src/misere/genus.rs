//! The genus of an impartial position (Conway, *On Numbers and Games*, chapter 12).

use std::fmt;

use grundy_core::MexSet;
use smallvec::{SmallVec, smallvec};

/// The normal value of a position G, and the misère values of G, G + \*2, G + \*2 + \*2, ...
///
/// `Display` writes `2^1420`, whose last two digits repeat. Commas separate the misère values if one is above 9.
///
/// ```
/// use grundy_values::misere::Genus;
///
/// let heaps = [0, 1, 2].map(|size| Genus::of_nim_heaps(size, size > 1));
/// assert_eq!(Genus::of_options(&heaps).to_string(), "3^31");
/// assert_eq!(Genus::of_options(&heaps[2..]).to_string(), "0^02");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Genus {
    normal: u64,
    /// At least two, and no more than it takes for the last two to repeat.
    misere: SmallVec<[u64; 4]>,
}

impl Genus {
    /// The genus of a sum of Nim heaps whose sizes xor to `total`, given whether one of them is above 1.
    pub fn of_nim_heaps(total: u64, has_a_large_heap: bool) -> Genus {
        let misere =
            if has_a_large_heap { smallvec![total, total ^ 2] } else { smallvec![total ^ 1, total ^ 2, total] };
        Genus { normal: total, misere }
    }

    /// The genus of a position whose options have these genera.
    ///
    /// Beside k heaps \*2, the further moves are to \*0 and \*1 beside k - 1 of them. Adding \*1 flips the last bit of
    /// a misère value, so the options' genera are all that is needed.
    pub fn of_options<'g>(options: impl IntoIterator<Item = &'g Genus, IntoIter: Clone>) -> Genus {
        let (options, mut values) = (options.into_iter(), MexSet::default());
        let Some(longest) = options.clone().map(|option| option.misere.len()).max() else {
            return Genus::of_nim_heaps(0, false);
        };
        options.clone().for_each(|option| values.insert(option.normal));
        let (normal, mut misere) = (values.take_mex(), SmallVec::<[u64; 4]>::new());
        let repeats = |misere: &[u64]| matches!(misere, [.., earlier, _, last] if earlier == last);
        // Once the options repeat, a value that comes back after two steps goes on doing so.
        while misere.len() <= longest || !repeats(&misere) {
            options.clone().for_each(|option| values.insert(option.misere_value(misere.len())));
            misere.last().into_iter().flat_map(|&last| [last, last ^ 1]).for_each(|value| values.insert(value));
            misere.push(values.take_mex());
        }
        while repeats(&misere) {
            misere.pop();
        }
        Genus { normal, misere }
    }

    /// The Grundy value under normal play.
    pub fn normal_value(&self) -> u64 {
        self.normal
    }

    /// The misère value beside so many heaps \*2. The mover loses where it is 0.
    pub fn misere_value(&self, heaps_of_two: usize) -> u64 {
        let repeating = self.misere.len() - 2;
        self.misere[heaps_of_two.min(repeating) + heaps_of_two.saturating_sub(repeating) % 2]
    }
}

impl fmt::Display for Genus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separator = if self.misere.iter().all(|&value| value < 10) { "" } else { "," };
        write!(f, "{}^{}", self.normal, Vec::from_iter(self.misere.iter().map(u64::to_string)).join(separator))
    }
}
