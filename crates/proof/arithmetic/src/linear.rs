//! Weighted sums.

/// A constant plus a weighted sum. The keys ascend, and no weight is zero.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Linear<Key> {
    pub terms: Vec<(Key, i128)>,
    pub constant: i128,
}

/// No weight or constant is larger, so the sum of a few of them cannot overflow.
const LARGEST: i128 = 1 << 120;

pub(crate) fn gcd(a: i128, b: i128) -> i128 {
    let (mut a, mut b) = (a.abs(), b.abs());
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

pub(crate) fn modest(number: Option<i128>) -> Option<i128> {
    number.filter(|number| (-LARGEST..=LARGEST).contains(number))
}

impl<Key: Copy + Ord> Linear<Key> {
    pub fn constant(constant: i128) -> Self {
        Linear { terms: Vec::new(), constant }
    }

    pub fn of(key: Key) -> Self {
        Linear { terms: vec![(key, 1)], constant: 0 }
    }

    /// `self + factor * other`, unless a number grows too large.
    pub fn plus(&self, factor: i128, other: &Self) -> Option<Self> {
        let scaled = |number: i128| modest(number.checked_mul(factor));
        let (mut terms, mut mine) = (Vec::with_capacity(self.terms.len() + other.terms.len()), &self.terms[..]);
        for &(key, weight) in &other.terms {
            let before = mine.iter().take_while(|(own, _)| *own < key).count();
            terms.extend_from_slice(&mine[..before]);
            mine = &mine[before..];
            let own = mine.first().filter(|(own, _)| *own == key).map(|(_, own)| *own);
            mine = &mine[own.is_some().into()..];
            let sum = modest(Some(own.unwrap_or(0) + scaled(weight)?))?;
            terms.extend((sum != 0).then_some((key, sum)));
        }
        terms.extend_from_slice(mine);
        Some(Linear { terms, constant: modest(Some(self.constant + scaled(other.constant)?))? })
    }

    pub fn weight_of(&self, key: Key) -> i128 {
        self.terms.binary_search_by_key(&key, |term| term.0).map_or(0, |at| self.terms[at].1)
    }

    /// Rewrites `self <= 0` over the integers so that the weights have no common divisor and the first is positive.
    /// It says whether that is the statement itself, as opposed to its denial.
    pub fn into_bound(mut self) -> (Self, bool) {
        let is_same = self.terms.first().is_none_or(|first| first.1 > 0);
        if !is_same {
            self.terms.iter_mut().for_each(|term| term.1 = -term.1);
            self.constant = 1 - self.constant;
        }
        let divisor = self.terms.iter().fold(0, |all, term| gcd(all, term.1)).max(1);
        self.terms.iter_mut().for_each(|term| term.1 /= divisor);
        self.constant = -(-self.constant).div_euclid(divisor);
        (self, is_same)
    }
}
