//! The translation against the interpreter.

use fastrand::Rng;
use grundy_automata::{Algebra, Numeration, Order, Paths, Trellis};
use grundy_core::{Budget, Error, Int, Result, Source};
use grundy_rules::{Interpreter, Reference, RuleMove, Rules};

use crate::*;

const GAME: &str = "position heap(n) if n != 5 and 6 / (n - 9) != 100
    heap(n) -> heap(n - t) for t in 1..2 if n < 5
    fn twice(x) = x + x";

/// Random expressions over the names in scope.
struct Writer {
    rng: Rng,
    names: Vec<String>,
}

impl Writer {
    fn new(seed: u64) -> Writer {
        Writer { rng: Rng::with_seed(seed), names: vec!["a".into(), "b".into()] }
    }

    fn pick(&mut self, options: &[&str]) -> String {
        options[self.rng.usize(..options.len())].to_owned()
    }

    /// Fills in a pattern: `N` number, `C` condition, `L` list, `K` constant, `S` small number, `X` a new name.
    fn fill(&mut self, pattern: &str, depth: u32) -> String {
        let (outer, name) = (self.names.len(), format!("x{}", self.rng.u32(..)));
        let mut text = String::new();
        for letter in pattern.chars() {
            match letter {
                'N' => text += &self.number(depth),
                'C' => text += &self.condition(depth),
                'L' => {
                    let hidden = self.names.split_off(outer);
                    text += &self.list(depth);
                    self.names.extend(hidden);
                }
                'K' => text += &self.rng.i32(-4..7).to_string(),
                'S' => text += &format!("({} % 4 - 1)", self.number(depth)),
                'X' => text += &name,
                '<' if pattern.starts_with('<') && text.is_empty() => self.names.push(name.clone()),
                letter => text.push(letter),
            }
        }
        self.names.truncate(outer);
        format!("({text})")
    }

    fn number(&mut self, depth: u32) -> String {
        if depth == 0 || self.rng.u8(..5) == 0 {
            let index = self.rng.usize(..=self.names.len());
            return self.names.get(index).cloned().unwrap_or_else(|| self.fill("K", 0));
        }
        #[rustfmt::skip]
        let pattern = self.pick(&[
            "N + N", "N - N", "N - N", "K * N", "N * S", "N / K", "N % K", "N / S", "N % S", "N & N", "N | N", "N ^ N", "N & K",
            "S ^ N", "N >> S", "N << S", "2 ** S", "-N", "abs(N)", "min(N, N)", "max(N, N)", "gcd(N, 6)", "isqrt(S)", "lowbit(N)",
            "if C then N else N", "C + N", "twice(N)", "L[N]", "[3, -1, 4, 1][N]", "len(L)", "popcount(N) % 3", "300 * S",
            "trailing_zeros(N) & 1", "1 << bit_length(N)", "2 ** (bit_length(N) - 1)", "bit_length(S)", "N / 300",
            "<min(N for X in L)", "<max(N for X in L if C)", "<mex(N for X in L)", "<sum(N for X in 1..S)", "<xor(N for X in [K, 2])",
            "<count(for X in 0..2 if C)", "value(heap(N % 7 - 1))", "value(heap(S) + S * heap(S))",
        ]);
        self.fill(&pattern, depth - 1)
    }

    fn condition(&mut self, depth: u32) -> String {
        #[rustfmt::skip]
        let pattern = self.pick(&[
            "N == N", "N != N", "N < N", "N >= N", "N <= N < N", "N % 3 == K", "N / 2 >= K", "N / 3 == K", "popcount(N) <= K",
            "bit_length(N) + K > bit_length(N)", "trailing_zeros(N) == S", "is_prime(S)", "N in [-2, 1, 4, 5]",
            "C and C", "C or C", "not C", "N in L", "[N, N] == [N, N]", "<any(C for X in L)", "<all(C for X in L if C)",
            "any(2 ** X == b for X in 0..bit_length(a))", "wins(heap(N % 7 - 1))", "loses(heap(S) + (if C then heap(S) else nothing))",
        ][..if depth == 0 { 13 } else { 23 }]);
        self.fill(&pattern, depth.saturating_sub(1))
    }

    fn list(&mut self, depth: u32) -> String {
        #[rustfmt::skip]
        let pattern = self.pick(&[
            "N..N", "K..<N", "[N, N, N]", "[1, 3, 4]", "[2, -1, 2]", "sorted([N, N, K])", "put([N, K], S, N)", "drop([N, K, N], S)",
            "if C then L else L", "L + L", "<[N for X in L if C]",
        ][..if depth == 0 { 8 } else { 11 }]);
        self.fill(&pattern, depth.saturating_sub(1))
    }
}

fn notation(seed: u64) -> Algebra {
    let numeration = [2, 2, 2, 3, 4].map(Numeration::Base).get(seed as usize / 2 % 6).copied();
    let order = if seed.is_multiple_of(2) { Order::Msd } else { Order::Lsd };
    let budget = Budget::unlimited().with_steps(5_000_000);
    Algebra::new(numeration.unwrap_or(Numeration::Fibonacci), order, &budget)
}

fn small_pairs() -> impl Iterator<Item = [Int; 2]> {
    (0..11).flat_map(|a| (0..11).map(move |b| [a.into(), b.into()]))
}

/// Runs seeded trials, of which most must be within reach.
fn trials(count: u64, trial: impl Fn(u64) -> Result<()>) {
    let count = std::env::var("GRUNDY_TRIALS").map_or(count, |text| text.parse().unwrap());
    let stopped = (0..count)
        .filter_map(|seed| trial(seed).err())
        .inspect(|error| assert!(error.stop_reason().is_some(), "{error}"));
    let stopped = stopped.count() as u64;
    assert!(stopped * 2 < count, "{stopped} of {count} trials were out of reach");
}

#[test]
fn claims_mean_what_the_interpreter_says() {
    let (rules, unlimited) = (Rules::from_text(GAME).unwrap(), Budget::unlimited());
    trials(500, |seed| {
        let algebra = notation(seed);
        let text = format!("a + b < 0 or {}", Writer::new(seed).condition(2 + seed as u32 % 3 / 2));
        let claim = rules.claim(Source::new("claim", &text), &unlimited)?;
        let mut laws = Laws::default();
        laws.set_value(0, algebra.periodic(&[0, 1, 2, 0, 1, 0], 5, 0)?, &unlimited)?;
        let mut translator = Translator::new(&rules, algebra.numeration(), &laws, algebra.budget());
        let vars = [translator.fresh(), translator.fresh()];
        let checked = translator.condition(&claim.question, &vars.map(Linear::var))?;
        let mut decider = Decider::new(algebra);
        let [holds, error, missing] =
            [checked.value, checked.error, checked.missing].map(|f| decider.relation(&f, &vars));
        let (holds, error, missing) = (holds?, error?, missing?);
        for point in small_pairs() {
            let mut reference = Reference::new(&rules, &unlimited);
            let expected = Interpreter::new(&rules, &unlimited).claim_holds(&claim, &point, &mut reference);
            let agrees = match &expected {
                Ok(Some(truth)) => {
                    holds.contains(&point) == *truth && !error.contains(&point) && !missing.contains(&point)
                }
                Ok(None) => missing.contains(&point),
                Err(_) => error.contains(&point),
            };
            assert!(agrees, "seed {seed}: {text} at {point:?} is {expected:?}");
        }
        Ok(())
    });
}

#[test]
fn moves_are_those_of_the_interpreter() {
    let unlimited = Budget::unlimited();
    trials(250, |seed| {
        let (algebra, mut writer) = (notation(seed), Writer::new(seed));
        let (condition, list) = (writer.condition(0), writer.list(1));
        writer.names.push("t".into());
        let result = writer.fill("if C then p(N, N) else S * p(N, t)", seed as u32 % 3 / 2);
        let text = format!(
            "position p(a, b) if {condition} or a > 3\np(a, b) -> {result} for t in {list}\nfn twice(x) = x + x"
        );
        // Rules cannot ask about positions.
        let rules = Rules::from_text(&text).map_err(|_| Error::out_of_reach("a query"))?;
        let mut translator = Translator::new(&rules, algebra.numeration(), &Laws::default(), algebra.budget());
        let moves = translator.moves(0)?;
        let (rule, outputs) = (&moves.rules[0], [(); 3].map(|()| translator.fresh()));
        let mut cases = Vec::new();
        for Case { when, parts } in &rule.result.cases {
            let numbers = parts[0].fields.iter().chain([&parts[0].copies]);
            let named = numbers.zip(outputs).map(|(number, var)| translator.equal(number, &Linear::var(var)));
            cases.push(Formula::all(named.collect::<Result<Vec<_>>>()?).and(when.clone()));
        }
        let mut decider = Decider::new(algebra);
        let (exists, error) =
            (decider.relation(&moves.exists, &moves.fields)?, decider.relation(&moves.error, &moves.fields)?);
        let vars = [&moves.fields[..], &outputs, &rule.choices].concat();
        let graph = Trellis::new(&decider.relation(&rule.legal.clone().and(Formula::any(cases)), &vars)?);
        for point in small_pairs().step_by(5) {
            let (part, mut expected) = (grundy_rules::Part::of_ints(0, point.clone()), Vec::new());
            let mut interpreter = Interpreter::new(&rules, &unlimited);
            let mut list = |found: RuleMove| {
                expected.extend(found.result.terms);
                Ok(())
            };
            let listed = interpreter.exists(&part).and_then(|exists| match exists {
                true => interpreter.moves(&part, &mut list).map(|()| true),
                false => Ok(false),
            });
            assert_eq!(error.contains(&point), listed.is_err(), "seed {seed}: {text} at {point:?}");
            assert!(listed.is_err() || listed == Ok(exists.contains(&point)), "seed {seed}: {text} at {point:?}");
            if listed == Ok(true) {
                let mut expected: Vec<Vec<Int>> =
                    expected.iter().map(|(part, copies)| part.numbers().chain([copies]).cloned().collect()).collect();
                expected.sort();
                let paths = Paths::new(&graph, &[(0, point[0].clone()), (1, point[1].clone())], 20, &unlimited)?;
                let found = paths.first(&graph.tracks()[2..], 1000, &unlimited)?;
                let found: Vec<Vec<Int>> = found.iter().map(|tuple| tuple[..3].to_vec()).collect();
                assert_eq!(found, expected, "seed {seed}: {text} at {point:?}");
            }
        }
        Ok(())
    });
}

#[test]
fn obstacles_are_named() {
    for (text, base, obstacle) in [
        ("h(n) -> h(n - r * r) for r in 1..n", 2, "`r * r`"),
        ("h(n) -> h(n - d) for d in divisors(n)", 2, "`divisors(n)`"),
        ("h(n) -> h(n & n - 1)", 3, "base 3 follows `n & n - 1`"),
        ("fn f(n) = if n < 2 then 0 else f(n / 2); h(n) -> h(f(n))", 2, "`f(n)`"),
    ] {
        let rules = Rules::from_text(text).unwrap();
        let moves = Translator::new(&rules, Numeration::Base(base), &Laws::default(), &Budget::unlimited()).moves(0);
        assert!(moves.unwrap_err().message().contains(obstacle), "{text}");
    }
}

#[test]
fn a_misere_sum_needs_the_law_of_its_own_size() {
    let (rules, budget) = (Rules::from_text("misere; h(n) -> h(m) for m in 0..<n").unwrap(), Budget::unlimited());
    let algebra = Algebra::new(Numeration::Base(2), Order::Msd, &budget);
    let mut laws = Laws::default();
    laws.set_outcome(&[0], algebra.among(&[0], &[vec![Int::ONE]]).unwrap());
    let mut translator = Translator::new(&rules, algebra.numeration(), &laws, &budget);
    let n = translator.fresh();
    let question = |text| rules.question(Source::new("question", text), &["n"], &budget).unwrap();
    let loses = translator.condition(&question("loses(n % 2 * h(n / 4))"), &[Linear::var(n)]).unwrap().value;
    assert_eq!(Decider::new(algebra).witness(&loses, &[n]).unwrap(), Some(vec![5.into()]));
    assert!(translator.condition(&question("loses(2 * h(n))"), &[Linear::var(n)]).is_err());
    assert_eq!(translator.unmet_need(), Some(&Need::Outcome(vec![0, 0])));
}
