//! Linear facts about integers, and proofs from them by the elimination of Fourier and Motzkin.

use std::collections::BTreeMap;

/// An unknown integer.
pub type Atom = usize;

/// An elimination that makes more rows is given up, and so is a proof with more cases.
const MOST_ROWS: usize = 400;
const MOST_CASES: usize = 64;

/// A number beyond this is left out of every fact, so that no sum or product here overflows.
pub const LARGEST: i128 = 1 << 62;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Linear {
    /// In ascending order of atoms, and none with the factor 0.
    pub terms: Vec<(Atom, i128)>,
    pub constant: i128,
}

#[derive(Clone, Debug)]
pub enum Fact {
    IsNatural(Linear),
    All(Vec<Fact>),
    Any(Vec<Fact>),
}

impl Linear {
    pub fn constant(constant: i128) -> Linear {
        Linear { terms: Vec::new(), constant }
    }

    pub fn atom(atom: Atom) -> Linear {
        Linear { terms: vec![(atom, 1)], constant: 0 }
    }

    pub fn as_constant(&self) -> Option<i128> {
        self.terms.is_empty().then_some(self.constant)
    }

    pub fn is_small(&self) -> bool {
        self.terms.iter().map(|(_, factor)| factor).chain([&self.constant]).all(|number| number.abs() <= LARGEST)
    }

    pub fn factor(&self, atom: Atom) -> i128 {
        self.terms.iter().find(|(own, _)| *own == atom).map_or(0, |(_, factor)| *factor)
    }

    pub fn plus_times(&self, other: &Linear, times: i128) -> Linear {
        let mut terms = self.terms.clone();
        for &(atom, factor) in &other.terms {
            match terms.binary_search_by_key(&atom, |(own, _)| *own) {
                Ok(index) => terms[index].1 += factor * times,
                Err(index) => terms.insert(index, (atom, factor * times)),
            }
        }
        terms.retain(|(_, factor)| *factor != 0);
        Linear { terms, constant: self.constant + other.constant * times }
    }

    pub fn times(&self, times: i128) -> Linear {
        Linear::default().plus_times(self, times)
    }

    pub fn minus(&self, other: &Linear) -> Linear {
        self.plus_times(other, -1)
    }

    pub fn shifted(&self, by: i128) -> Linear {
        Linear { terms: self.terms.clone(), constant: self.constant + by }
    }

    pub fn at_most(&self, other: &Linear) -> Fact {
        Fact::IsNatural(other.minus(self))
    }

    pub fn below(&self, other: &Linear) -> Fact {
        self.shifted(1).at_most(other)
    }

    pub fn equals(&self, other: &Linear) -> Fact {
        Fact::All(vec![self.at_most(other), other.at_most(self)])
    }
}

impl Fact {
    pub const TRUE: Fact = Fact::All(Vec::new());

    pub fn negated(&self) -> Fact {
        match self {
            Fact::IsNatural(number) => Fact::IsNatural(number.times(-1).shifted(-1)),
            Fact::All(all) => Fact::Any(all.iter().map(Fact::negated).collect()),
            Fact::Any(any) => Fact::All(any.iter().map(Fact::negated).collect()),
        }
    }

    fn mentions(&self, is_wanted: &impl Fn(Atom) -> bool) -> bool {
        match self {
            Fact::IsNatural(number) => number.terms.iter().any(|(atom, _)| is_wanted(*atom)),
            Fact::All(inner) | Fact::Any(inner) => inner.iter().any(|fact| fact.mentions(is_wanted)),
        }
    }
}

/// Inequalities, with only the strongest for each sum of atoms.
#[derive(Clone, Default)]
struct Rows(BTreeMap<Vec<(Atom, i128)>, i128>);

impl Rows {
    /// Over the integers, a row may be divided by the common factor of its atoms and rounded.
    fn add(&mut self, mut row: Linear) {
        let gcd = |a: i128, b: i128| std::iter::successors(Some((a, b)), |&(a, b)| (b != 0).then(|| (b, a % b))).last();
        let divisor = row.terms.iter().map(|(_, it)| it.abs()).reduce(|a, b| gcd(a, b).map_or(1, |it| it.0));
        row.terms.iter_mut().for_each(|(_, factor)| *factor /= divisor.unwrap_or(1));
        row.constant = row.constant.div_euclid(divisor.unwrap_or(1));
        if row.is_small() {
            self.0.entry(row.terms).and_modify(|known| *known = row.constant.min(*known)).or_insert(row.constant);
        }
    }

    fn have_no_solution(mut self, work: &mut u64) -> bool {
        while self.0.get(&Vec::new()).is_none_or(|constant| *constant >= 0) {
            let mut signs = BTreeMap::<Atom, [usize; 2]>::new();
            self.0
                .keys()
                .flatten()
                .for_each(|(atom, factor)| signs.entry(*atom).or_default()[usize::from(*factor > 0)] += 1);
            *work += 20 * self.0.len() as u64;
            // A row with an atom that is bounded on one side only can always be met.
            let count = self.0.len();
            self.0.retain(|terms, _| terms.iter().all(|(atom, _)| !signs[atom].contains(&0)));
            if self.0.len() < count {
                continue;
            }
            let cheapest = signs.into_iter().min_by_key(|(_, [below, above])| below * above);
            let Some((atom, _)) = cheapest.filter(|_| count <= MOST_ROWS) else { return false };
            let own = self.0.extract_if(.., |terms, _| terms.iter().any(|(own, _)| *own == atom));
            let (lows, highs): (Vec<_>, Vec<_>) =
                own.map(|(terms, constant)| Linear { terms, constant }).partition(|row| row.factor(atom) > 0);
            for (low, high) in lows.iter().flat_map(|low| highs.iter().map(move |high| (low, high))) {
                self.add(low.times(-high.factor(atom)).plus_times(high, low.factor(atom)));
            }
        }
        true
    }
}

/// Whether `goal` was shown to follow from `facts`. The steps taken are added to `work`.
pub fn follows<'f>(facts: impl IntoIterator<Item = &'f Fact>, goal: &Fact, work: &mut u64) -> bool {
    let (denial, mut facts) = (goal.negated(), Vec::<&Fact>::from_iter(facts));
    facts.push(&denial);
    // Each case is what is taken in already, the choices that are left, and the facts that are new.
    let (mut open, mut cases) = (vec![(Rows::default(), Vec::new(), facts)], 0);
    while let Some((mut rows, mut choices, mut new)) = open.pop() {
        new.reverse();
        while let Some(fact) = new.pop() {
            match fact {
                Fact::IsNatural(row) => rows.add(row.clone()),
                Fact::All(all) => new.extend(all),
                Fact::Any(_) => choices.push(fact),
            }
        }
        cases += 1;
        if rows.clone().have_no_solution(work) {
            continue;
        }
        let is_near = |choice: &&Fact| choice.mentions(&|atom| goal.mentions(&|own| own == atom));
        let next = choices.iter().rposition(is_near).or(choices.len().checked_sub(1)).filter(|_| cases < MOST_CASES);
        let Some(Fact::Any(ways)) = next.map(|index| choices.remove(index)) else { return false };
        open.extend(ways.iter().map(|way| (rows.clone(), choices.clone(), vec![way])));
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    fn holds(fact: &Fact, point: [i128; 3]) -> bool {
        match fact {
            Fact::IsNatural(row) => {
                row.terms.iter().map(|(atom, it)| point[*atom] * it).sum::<i128>() + row.constant >= 0
            }
            Fact::All(all) => all.iter().all(|fact| holds(fact, point)),
            Fact::Any(any) => any.iter().any(|fact| holds(fact, point)),
        }
    }

    #[test]
    fn what_is_proved_holds_at_every_point_and_most_that_holds_is_proved() {
        let (mut random, mut true_goals, mut proved) = (fastrand::Rng::with_seed(2), 0, 0);
        let points = Vec::from_iter((0..343).map(|index| [index % 7, index / 7 % 7, index / 49]));
        for _ in 0..3000 {
            let mut row = || {
                Fact::IsNatural((0..3).fold(Linear::constant(random.i128(-6..7)), |sum, atom| {
                    sum.plus_times(&Linear::atom(atom), random.i128(-2..3))
                }))
            };
            let (mut facts, goal) = (vec![row(), row(), Fact::Any(vec![row(), Fact::All(vec![row(), row()])])], row());
            facts.extend(
                (0..3).map(Linear::atom).flat_map(|it| [it.at_most(&Linear::constant(6)), Fact::IsNatural(it)]),
            );
            let is_true = points.iter().all(|&at| holds(&goal, at) || !facts.iter().all(|fact| holds(fact, at)));
            let is_proved = follows(&facts, &goal, &mut 0);
            assert!(is_true || !is_proved, "{facts:?} {goal:?}");
            (true_goals, proved) = (true_goals + u32::from(is_true), proved + u32::from(is_proved));
        }
        assert!(proved * 10 > true_goals * 9, "{proved} of {true_goals}");
    }
}
