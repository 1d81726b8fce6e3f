//! What is known about one position's value.

/// A value, or some values that have been ruled out, in one word.
///
/// With the top bit set, the rest is the value. Otherwise 15 bits hold the floor, which is the least value still
/// possible, and the low 16 bits say which of the next 16 values are ruled out. Zero is no knowledge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Facts(pub u32);

const EXACT: u32 = 1 << 31;
const WINDOW: u32 = 16;

impl Facts {
    /// The largest floor that leaves room to rule out a whole window.
    pub const MAX_FLOOR: u32 = 32_000;

    #[inline]
    pub fn exactly(value: u32) -> Facts {
        Facts(EXACT | value)
    }

    #[inline]
    pub fn value(self) -> Option<u32> {
        (self.0 >= EXACT).then_some(self.0 & !EXACT)
    }

    /// The least value that is still possible.
    #[inline]
    pub fn floor(self) -> u32 {
        self.value().unwrap_or(self.0 >> WINDOW)
    }

    #[inline]
    pub fn rules_out(self, value: u32) -> bool {
        match self.value() {
            Some(exact) => exact != value,
            None => {
                let noted = self.window().unbounded_shr(value.wrapping_sub(self.floor())) & 1 == 1;
                (value < self.floor()) | noted
            }
        }
    }

    /// Whether [`Facts::without`] would remember `value`.
    #[inline]
    pub fn can_note(self, value: u32) -> bool {
        value <= self.floor() + WINDOW
    }

    /// Rules out one more value, unless it is too far above the floor to note.
    #[inline]
    #[must_use]
    pub fn without(self, value: u32) -> Facts {
        if self.value().is_some() || value < self.floor() || !self.can_note(value) {
            return self;
        }
        Facts::open(self.floor(), self.window() | 1 << (value - self.floor()))
    }

    /// Rules out each of `values`, except those too far above the floor to note. It does not branch on them.
    #[inline]
    #[must_use]
    pub fn without_all(self, values: impl Iterator<Item = Option<u32>>) -> Facts {
        if self.value().is_some() {
            return self;
        }
        let floor = self.floor();
        let bit = |value: Option<u32>| {
            u32::from(value.is_some()).unbounded_shl(value.unwrap_or_default().wrapping_sub(floor))
        };
        Facts::open(floor, values.fold(self.window(), |window, value| window | bit(value)))
    }

    /// How many values are ruled out, of those up to 4 above the floor, if the value itself is not known.
    #[inline]
    pub fn count(self) -> u32 {
        // The bits set in each number below 16. Not every processor has an instruction for that.
        const COUNTS: u64 = 0x4332_3221_3221_2110;
        (self.0 >> WINDOW) + (COUNTS >> (4 * (self.0 % 16))) as u32 % 16
    }

    /// All that two sets of facts about one position say.
    #[inline]
    #[must_use]
    pub fn merge(self, other: Facts) -> Facts {
        let (low, high) = (Facts(self.0.min(other.0)), Facts(self.0.max(other.0)));
        if high.value().is_some() {
            return high;
        }
        Facts::open(high.floor(), high.window() | low.window().unbounded_shr(high.floor() - low.floor()))
    }

    /// The values that are ruled out, if the value itself is not known.
    pub fn ruled_out(self) -> impl Iterator<Item = u32> {
        (0..=self.floor() + WINDOW).filter(move |&value| self.value().is_none() && self.rules_out(value))
    }

    /// Bit `i` says that `floor + i` is ruled out.
    #[inline]
    fn window(self) -> u32 {
        (self.0 & ((1 << WINDOW) - 1)) << 1
    }

    #[inline]
    fn open(floor: u32, window: u32) -> Facts {
        let rise = window.trailing_ones();
        // Dropping facts is always safe, and keeps the floor out of the top bit.
        if floor + rise >= EXACT >> WINDOW {
            Facts(floor << WINDOW)
        } else {
            Facts((floor + rise) << WINDOW | window.unbounded_shr(rise + 1) & ((1 << WINDOW) - 1))
        }
    }
}

/// What is asked about a position.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Goal {
    Value,
    /// Whether it has this value.
    Is(u32),
}

impl Goal {
    #[inline]
    pub fn is_met(self, facts: Facts) -> bool {
        facts.value().is_some() || matches!(self, Goal::Is(value) if facts.rules_out(value))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    fn random_facts(random: &mut fastrand::Rng) -> (Facts, BTreeSet<u32>) {
        let (mut facts, mut model) = (Facts::default(), BTreeSet::new());
        for _ in 0..random.u32(..200) {
            let value = random.u32(..50);
            model.extend(facts.can_note(value).then_some(value));
            facts = facts.without(value);
        }
        (facts, model)
    }

    #[test]
    fn behaves_like_a_set_of_excluded_values() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..1000 {
            let ((left, left_model), (right, right_model)) = (random_facts(&mut random), random_facts(&mut random));
            assert_eq!(left.ruled_out().collect::<BTreeSet<_>>(), left_model);
            assert_eq!(left.merge(right).ruled_out().collect::<BTreeSet<_>>(), &left_model | &right_model);
            assert_eq!(left.merge(Facts::exactly(60)).value(), Some(60));
        }
    }

    #[test]
    fn rules_out_many_values_as_it_does_each_in_turn() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..1000 {
            let (facts, mut model) = random_facts(&mut random);
            let values: Vec<_> = (0..random.u32(..400)).map(|_| random.bool().then(|| random.u32(..70))).collect();
            let at_once = facts.without_all(values.iter().copied());
            model.extend(values.iter().flatten().filter(|&&value| value < facts.floor() + u32::BITS));
            assert_eq!(at_once, model.into_iter().fold(Facts::default(), Facts::without));
        }
    }
}
