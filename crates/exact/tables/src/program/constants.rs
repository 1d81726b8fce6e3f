//! A constant list, which may be as long as a whole input.

use std::ops::Deref;
use std::sync::Arc;

use super::WordInterval;

/// Words, with their range worked out once. Cloning is cheap.
#[derive(Clone, Debug, PartialEq)]
pub struct Constants {
    items: Arc<[i64]>,
    ends: Option<(i64, i64)>,
}

impl Constants {
    /// The range of the items; any range if there are none.
    pub fn range(&self) -> WordInterval {
        self.ends.map_or(WordInterval::ANY, |(low, high)| WordInterval::new(low.into(), high.into()))
    }
}

impl Deref for Constants {
    type Target = [i64];

    fn deref(&self) -> &[i64] {
        &self.items
    }
}

impl FromIterator<i64> for Constants {
    fn from_iter<I: IntoIterator<Item = i64>>(items: I) -> Constants {
        let items = Arc::<[i64]>::from_iter(items);
        Constants { ends: items.iter().copied().min().zip(items.iter().copied().max()), items }
    }
}
