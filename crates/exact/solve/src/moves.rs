//! Moves between keys.

use std::ops::Range;

use grundy_core::{Budget, Error, Int, Result};
use grundy_rules::{Interpreter, Position, Rules};
use grundy_tables::{Engine, Remains};

use crate::key::Key;

/// The parts that a move leaves, each with its copies, which may be none.
pub(crate) type Terms = [(Key, Int)];

/// Lists moves on machine words, or by the interpreter where a number is too large.
pub(crate) struct KeyMoves {
    rules: Rules,
    engine: Engine,
    terms: Vec<(Key, Int)>,
}

impl KeyMoves {
    pub fn new(rules: &Rules) -> KeyMoves {
        KeyMoves { rules: rules.clone(), engine: Engine::new(rules), terms: Vec::new() }
    }

    /// Visits the rule and the result of each move of a part that exists, in the interpreter's order.
    pub fn of(&mut self, key: &Key, budget: &Budget, mut visit: impl FnMut(usize, &Terms) -> Result<()>) -> Result<()> {
        let KeyMoves { rules, engine, terms } = self;
        let mut hand_over = |rule: usize, remains: Remains<'_>| {
            terms.clear();
            match remains {
                Remains::Small(left) => {
                    terms.extend(left.iter().map(|(part, copies)| (part.into(), Int::from(*copies))))
                }
                Remains::Exact(left) => terms.extend(keyed(left)),
            }
            visit(rule, terms)
        };
        let is_in_words = rules.kinds()[key.kind()].fields.iter().all(|(_, field)| field.is_of_naturals());
        match key.small().filter(|_| is_in_words) {
            Some(part) => engine.moves(&part, budget, hand_over),
            None => Interpreter::new(rules, budget)
                .moves(&key.part(rules), |made| hand_over(made.rule, Remains::Exact(&made.result))),
        }
    }

    /// Visits the results of the moves with these indices, and says whether there are no later ones.
    pub fn among(
        &mut self,
        key: &Key,
        indices: Range<usize>,
        budget: &Budget,
        mut visit: impl FnMut(&Terms),
    ) -> Result<bool> {
        let mut next = 0;
        let listed = self.of(key, budget, |_, terms| {
            if indices.contains(&next) {
                visit(terms);
            }
            next += 1;
            if next > indices.end { Err(Error::out_of_reach("enough moves are listed")) } else { Ok(()) }
        });
        if next > indices.end { Ok(false) } else { listed.map(|()| true) }
    }
}

pub(crate) fn keyed(position: &Position) -> impl Iterator<Item = (Key, Int)> {
    position.terms.iter().map(|(part, copies)| (Key::of(part), copies.clone()))
}

/// The terms that have at least one copy.
pub(crate) fn present(terms: &Terms) -> impl Iterator<Item = &(Key, Int)> {
    terms.iter().filter(|(_, copies)| !copies.is_zero())
}

pub(crate) fn to_position(terms: &Terms, rules: &Rules) -> Position {
    Position { terms: terms.iter().map(|(key, copies)| (key.part(rules), copies.clone())).collect() }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use grundy_rules::{Part, RuleMove, Value};

    use super::*;

    const PRELUDE: &str = "
        position b(xs: bag) if len(xs) != 4
        position h(n)
        fn free(xs, at) = if at in xs then free(xs, at + 1) else at
        fn digits(n) = if n <= 0 then [] else digits(n / 3) + [n % 3]
        fn thinned(xs) = if len(xs) < 2 then xs else [xs[0]] + thinned(xs[2..<len(xs)])
        fn deep(xs, n) = if n == 0 then len(xs) else deep(xs, n - 1)
        fn twice(xs) = xs + xs";

    /// Each `L` is a list, `N` a number, `B` a condition and `C` a digit.
    const RULES: &[&str] = &[
        "l(L, N, L)",
        "l(put(xs, i, N), n, ys) for i in 0..<len(xs)",
        "b(L) + N * h(x) for x in L if B",
        "l(zs, len(zs), drop(zs, i)) let zs = L for i in N..N",
        "b(zs + ws) for x in L let zs = L + [x] for y in zs let ws = [y, N] if B",
        "if B then nothing else sum(b([x] + L) for x in L)",
    ];
    const LISTS: &[&str] = &[
        "[N, N]",
        "[]",
        "(L + L)",
        "(N..N)",
        "L[N..N]",
        "L[0..<C]",
        "L[L]",
        "L[[0, 0]]",
        "sorted(L)",
        "reversed(L)",
        "put(L, N, N)",
        "drop(L, N)",
        "[N + v for v in L if B]",
        "(if B then L else L)",
        "[[1, 0], [], [2, 2, 3]][N]",
        "digits(N)",
        "thinned(L)",
        "twice(L)",
    ];
    const NUMBERS: &[&str] = &[
        "len(L)",
        "L[N]",
        "L[0]",
        "sum(L)",
        "max(L)",
        "mex(L)",
        "(N - N)",
        "(N % 3)",
        "free(L, N)",
        "deep(L, 300 * C)",
        "(N * 2 ** 62 % 5)",
        "count(for v in L if v > N)",
    ];
    const CONDITIONS: &[&str] = &["N < N", "N in L", "L != L", "L == sorted(L)", "all(v < N for v in L)"];

    fn expanded(template: &str, depth: u32, random: &mut Rng) -> String {
        let expand = |letter: char| {
            let (compound, plain): (_, &[&str]) = match letter {
                'L' => (LISTS, &["xs", "ys"]),
                'N' => (NUMBERS, &["n", "0", "1", "C"]),
                'B' => (CONDITIONS, CONDITIONS),
                'C' => return random.char('0'..='3').into(),
                _ => return letter.into(),
            };
            let choices = if depth > 0 && random.bool() { compound } else { plain };
            expanded(choices[random.usize(..choices.len())], depth.saturating_sub(1), random)
        };
        template.chars().map(expand).collect()
    }

    #[test]
    fn random_rules_over_lists_have_the_moves_and_faults_that_the_interpreter_gives() {
        let (budget, mut moved, mut failed) = (Budget::unlimited(), 0, 0);
        for seed in 0..1500 {
            let random = &mut Rng::with_seed(seed);
            let rule = expanded(RULES[random.usize(..RULES.len())], 3, random);
            let condition = if random.u8(..4) == 0 { expanded("B", 1, random) } else { "true".to_owned() };
            let text = format!("position l(xs: list, n, ys: list) if {condition}; l(xs, n, ys) -> {rule}{PRELUDE}");
            let Ok(rules) = Rules::from_text(&text) else { continue };
            let (mut fast, mut interpreter) = (KeyMoves::new(&rules), Interpreter::new(&rules, &budget));
            for _ in 0..4 {
                let mut list = || Value::list((0..random.u8(..6)).map(|_| Value::Int(random.u8(..4).into())));
                let part = Part { kind: 0, fields: vec![list(), Value::Int((seed % 4).into()), list()] };
                if interpreter.exists(&part) != Ok(true) {
                    continue;
                }
                let (mut expected, mut found) = (Vec::new(), Vec::new());
                let outcome = interpreter.moves(&part, |made| {
                    expected.push(made);
                    Ok(())
                });
                let own_outcome = fast.of(&Key::of(&part), &budget, |rule, terms| {
                    found.push(RuleMove { rule, result: to_position(terms, &rules) });
                    Ok(())
                });
                (moved, failed) = (moved + usize::from(!expected.is_empty()), failed + usize::from(outcome.is_err()));
                assert_eq!((found, own_outcome), (expected, outcome), "{} in {text}", rules.show(&part));
            }
        }
        assert!(moved > 1000 && failed > 300, "{moved} parts had moves and {failed} had faults");
    }
}
