//! All that has been worked out in full about one game.

use grundy_core::{Budget, Int, Result};
use grundy_rules::{Impartial, Part, Position, Rules};
use grundy_values::misere::Genus;

use crate::faults::find_fault;
use crate::first_win::FirstWin;
use crate::genus::Genera;
use crate::misere::Misere;
use crate::moves::KeyMoves;
use crate::values::GrundyValues;

/// Works out values and outcomes in full. What it has found is kept across calls, stops and errors.
pub struct Exact {
    rules: Rules,
    /// The values under normal play. Under any other convention they only show that play ends.
    normal: GrundyValues,
    misere: Misere,
    genera: Genera,
    first_win: FirstWin,
    moves: KeyMoves,
}

impl Exact {
    /// A solver that knows nothing yet. It costs next to nothing.
    pub fn new(rules: &Rules) -> Exact {
        let (twin, impartial) = rules.under_normal_play();
        let (normal, moves) = (GrundyValues::new(&twin, impartial), KeyMoves::new(rules));
        let (misere, genera, first_win) = Default::default();
        Exact { rules: rules.clone(), normal, misere, genera, first_win, moves }
    }

    /// Frees what has been worked out, except the nim-sequences.
    pub fn forget(&mut self) {
        self.normal.forget();
        (self.misere, self.genera, self.first_win) = Default::default();
    }

    /// The Grundy values so far.
    pub fn values(&self, _: Impartial) -> &GrundyValues {
        &self.normal
    }

    /// The same, to extend.
    pub fn values_mut(&mut self, _: Impartial) -> &mut GrundyValues {
        &mut self.normal
    }

    /// Whether the player about to move wins a sum of existing parts, by a search of all that play reaches.
    pub fn wins(&mut self, position: &Position, budget: &Budget) -> Result<bool> {
        wins(&self.rules, (&mut self.normal, &mut self.misere), &mut self.moves, position, budget)
    }

    /// Whether the player about to move wins an existing part, by a search that leaves each part at its first winning
    /// move. It does not see a fault among the moves that it need not try.
    pub fn wins_by_first_move(&mut self, part: &Part, budget: &Budget) -> Result<bool> {
        let Exact { rules, normal, misere, first_win, moves, .. } = self;
        let sum_wins = |moves: &mut KeyMoves, sum: &Position| wins(rules, (normal, misere), moves, sum, budget);
        first_win.wins(rules, moves, part, sum_wins, budget)
    }

    /// The genus of a sum of existing parts, by a search of all that play reaches. It is the same under normal and
    /// misère play.
    pub fn genus(&mut self, position: &Position, budget: &Budget) -> Result<Genus> {
        // The search for values finds any loop.
        position.present().try_for_each(|(part, _)| self.normal.by_search(part, budget).map(drop))?;
        let sum = self.misere.forms_of(&mut self.moves, position, budget)?;
        self.genera.of(sum, &self.misere, budget)
    }

    /// Looks near a position for a loop or a run-time error, which is then the error. It ends only if there is none.
    pub fn find_fault(&mut self, position: &Position, budget: &Budget) -> Result<()> {
        find_fault(&self.rules, &mut self.moves, position, budget)
    }

    /// How many positions have been searched, apart from tables.
    pub fn nodes(&self) -> u64 {
        self.normal.nodes() + self.misere.nodes() + self.genera.nodes() + self.first_win.nodes()
    }
}

fn wins(
    rules: &Rules,
    (normal, misere): (&mut GrundyValues, &mut Misere),
    moves: &mut KeyMoves,
    position: &Position,
    budget: &Budget,
) -> Result<bool> {
    // Under misère play too, the search for values comes first, since it finds any loop.
    let total = rules.under_normal_play().1.total(position, |part| normal.by_search(part, budget).map(Int::from))?;
    if rules.convention().is_misere { misere.wins(moves, position, budget) } else { Ok(!total.is_zero()) }
}

#[cfg(test)]
mod tests {
    use grundy_rules::{Oracle, Part, Reference};

    use super::*;

    /// Rules over an integer kind and a bag kind that mix dense and sparse moves, and now and then a fault.
    fn random_rules(random: &mut fastrand::Rng, misere: bool) -> Rules {
        const RULES: [&str; 11] = [
            "h(n) -> h(n - #)",
            "h(n) -> h(n / (# + 1)) if n > 0",
            "h(n) -> h(n - t) for t in 1..#",
            "h(n) -> # * h(n - 2 - #) if n % 3 == 1",
            "h(n) -> h(a) + h(n - # - a) for a in 0..n / 2",
            "h(n) -> b([n - #, n / 3]) if n > 2",
            "h(n) -> h(n) if n == 2 * #",
            "h(n) -> h(n / (n - # - 3) - n) if n > 3",
            "b(xs) -> b(put(xs, i, xs[i] - #)) for i in 0..<len(xs)",
            "b(xs) -> h(max(xs)) if len(xs) == 2",
            "b(xs) -> b(drop(xs, 0)) if len(xs) > 0",
        ];
        let mut text = format!("position h(n); position b(xs: bag); {}", if misere { "misere" } else { "" });
        for _ in 0..random.usize(1..5) {
            text += "\n";
            text.extend(
                RULES[random.usize(..RULES.len())].chars().map(|c| if c == '#' { random.char('1'..='4') } else { c }),
            );
        }
        Rules::from_text(&text).unwrap()
    }

    #[test]
    fn values_moves_and_faults_agree_with_the_definition() {
        let budget = Budget::unlimited();
        for seed in 0..300 {
            let random = &mut fastrand::Rng::with_seed(seed);
            let rules = random_rules(random, false);
            let (mut exact, mut reference) = (Exact::new(&rules), Reference::new(&rules, &budget));
            for _ in 0..6 {
                let part = Part::of_ints(0, [random.u64(..30)]);
                let context = format!("{} in {}", rules.show(&part), rules.source().text());
                let expected = reference.part_value(&part).ok();
                assert_eq!(exact.normal.by_search(&part, &budget).ok(), expected, "{context}");
                let fault = Exact::new(&rules).find_fault(&part.clone().into(), &budget);
                assert_eq!(fault.is_ok(), expected.is_some(), "{context}");
                if expected.is_some() {
                    let count = exact.normal.moves_to(&part, 0, 3, &budget).unwrap().count;
                    assert_eq!(reference.winning_moves(&part.into()), Ok(count.into()), "{context}");
                }
            }
        }
    }

    #[test]
    fn sparse_rules_are_searched_and_their_dense_bottom_is_tabulated() {
        let budget = Budget::unlimited().with_steps(400_000_000);
        for (text, size, value) in [
            ("h(n) -> h(n / d) for d in 2..6 if n > 0", 10u64.pow(18), 3),
            ("h(x) -> h(y) for y in isqrt(isqrt(x))..isqrt(x) if y < x <= y ** 4", 2_562_991_876, 2),
            ("h(x) -> h(y) for y in isqrt(isqrt(x))..isqrt(x) if y < x <= y ** 4", 10u64.pow(12), 2),
        ] {
            assert_eq!(
                Exact::new(&Rules::from_text(text).unwrap()).normal.by_search(&Part::of_ints(0, [size]), &budget),
                Ok(value)
            );
        }
    }

    #[test]
    fn misere_outcomes_agree_with_the_definition() {
        let budget = Budget::unlimited();
        for seed in 0..300 {
            let random = &mut fastrand::Rng::with_seed(seed);
            let rules = random_rules(random, true);
            let (mut exact, mut reference) = (Exact::new(&rules), Reference::new(&rules, &budget));
            for _ in 0..8 {
                let position: Position = (0..random.usize(..4)).map(|_| Part::of_ints(0, [random.u64(..7)])).collect();
                let context = format!("{} in {}", rules.show(&position), rules.source().text());
                assert_eq!(exact.wins(&position, &budget).ok(), reference.wins(&position).ok(), "{context}");
            }
        }
    }

    #[test]
    fn a_genus_says_which_nim_heap_makes_each_sum_a_loss() {
        let budget = Budget::unlimited();
        for seed in 0..100 {
            let random = &mut fastrand::Rng::with_seed(seed);
            let code = format!("{}.{:o}", if seed % 8 == 0 { 4 } else { 0 }, random.u32(64..512));
            let coded = format!("misere; {}", code.parse::<grundy_rules::HeapGame>().unwrap().to_rules());
            let (own, end) =
                if seed % 4 == 1 { (random_rules(random, true).source().text().to_owned(), 6) } else { (coded, 10) };
            let rules = Rules::from_text(&format!("{own}\nnim(n) -> nim(m) for m in 0..<n")).unwrap();
            let nim = |size: u64| Part::of_ints(rules.kinds().len() - 1, [size]);
            let (normal, impartial) = rules.under_normal_play();
            let (mut exact, mut reference) = (Exact::new(&rules), Reference::new(&rules, &budget));
            for _ in 0..3 {
                let parts =
                    Vec::from_iter((0..random.usize(1..3)).map(|at| Part::of_ints(0, [random.u64(..end >> at)])));
                let position = Position::from_iter(parts.clone());
                let context = format!("{} in {own}", rules.show(&position));
                let genus = exact.genus(&position, &budget).ok();
                assert_eq!(genus.as_ref().map(Genus::to_string), reference.genus(&position).ok(), "{context}");
                let value = Reference::new(&normal, &budget).value(impartial, &position).ok();
                assert_eq!(genus.as_ref().map(|it| it.normal_value().into()), value, "{context}");
                for (twos, genus) in (0..5).zip(genus.iter().cycle()) {
                    let beside = [vec![nim(2); twos], vec![nim(genus.misere_value(twos))], parts.clone()];
                    assert_eq!(
                        reference.wins(&beside.concat().into_iter().collect()),
                        Ok(false),
                        "{genus} of {context}"
                    );
                }
            }
        }
    }

    #[test]
    fn the_first_winning_move_gives_the_outcome_of_the_definition() {
        let budget = Budget::unlimited();
        for seed in 0..400 {
            let random = &mut fastrand::Rng::with_seed(seed);
            let rules = random_rules(random, seed % 2 == 0);
            let (mut exact, mut reference) = (Exact::new(&rules), Reference::new(&rules, &budget));
            // Misère sums grow too fast for larger parts.
            let end = if rules.impartial().is_some() { 30 } else { 8 };
            for part in (0..6).map(|_| Part::of_ints(0, [random.u64(..end)])) {
                if let Ok(expected) = reference.wins(&part.clone().into()) {
                    let found = exact.wins_by_first_move(&part, &budget);
                    assert_eq!(found, Ok(expected), "{} in {}", rules.show(&part), rules.source().text());
                }
            }
        }
    }
}
