//! Small games whose laws are written out here, and checked against search.

use std::sync::{Arc, Mutex};

use grundy_automata::{Algebra, Numeration, Order};
use grundy_core::{Budget, Error, Int, Observer, Result, Source, Status};
use grundy_logic::{Decider, Laws, Linear, Translator};
use grundy_rules::{ClosedForm, Interpreter, Oracle, Part, Position, Question, Reference, Rules, Value};

use crate::*;

pub const NIM: &str = "h(n) -> h(m) for m in 0..<n";
pub const CHOCOLATE: &str = "h(n) -> h(a) + h(c) for a in 0..<n for c in 0..<n - a";
pub const KAYLES: &str = "h(n) -> h(a) + h(n - t - a) for t in 1..2 for a in 0..n - t";
pub const HALF: &str = "h(n) -> h(n - t) for t in 1..n / 2";
pub const MISERE: &str = "misere; h(n) -> h(m) for m in 0..<n";
pub const GAPPED: &str = "position h(n) if n != 7; h(n) -> if t < 3 then h(n - t) else 2 * h(n - t) + h(n / 2) for t in 1..n if t < 4 and n < 20";

/// A game with one kind `h`, and a backend that answers from its laws.
pub struct Game {
    pub rules: Rules,
    laws: Vec<Arc<LawForCounting>>,
    pub status: Status,
}

/// The notes that a budget has heard.
#[derive(Default)]
pub struct Notes(pub Mutex<Vec<String>>);

impl Observer for Notes {
    fn note(&self, note: &str) {
        self.0.lock().unwrap().push(note.to_owned());
    }
}

impl Game {
    pub fn without_laws(text: &str) -> Game {
        Game { rules: Rules::from_text(text).unwrap(), laws: Vec::new(), status: Status::Computed }
    }

    pub fn with_law(mut self, about: Need, status: Status, body: LawBody) -> Game {
        self.laws.push(Arc::new(LawForCounting { about, status, body, is_slow_to_read: true }));
        self
    }

    /// Adds the automaton of a condition on `names`.
    pub fn with_relation(self, about: Need, names: &[&str], text: &str, numeration: Numeration) -> Game {
        let budget = Budget::unlimited();
        let mut translator = Translator::new(&self.rules, numeration, &Laws::default(), &budget);
        let vars: Vec<_> = names.iter().map(|_| translator.fresh()).collect();
        let free: Vec<Linear> = vars.iter().map(|&var| Linear::var(var)).collect();
        let formula = translator.condition(&self.question(text, names), &free).unwrap().value;
        let automaton = Decider::new(Algebra::new(numeration, Order::Msd, &budget)).relation(&formula, &vars).unwrap();
        self.with_law(about, Status::Proved, LawBody::Automaton(automaton))
    }

    pub fn valued(text: &str, law: &str, numeration: Numeration) -> Game {
        Game::without_laws(text).with_relation(Need::Value(0), &["n", "v"], law, numeration)
    }

    pub fn periodic(text: &str, preperiod: usize, period: usize) -> Game {
        let game = Game::without_laws(text);
        let mut reference = Reference::new(&game.rules, &Budget::unlimited());
        let values = (0..preperiod + period)
            .map(|n| Some(reference.part_value(&Part::of_ints(0, [n])).unwrap() as u32))
            .collect();
        game.with_law(
            Need::Value(0),
            Status::Proved,
            LawBody::Period(grundy_core::Period::new(preperiod, 0, values).unwrap()),
        )
    }

    /// A game whose law is a formula in `n`.
    pub fn with_formula(text: &str, about: Need, formula: &str) -> Game {
        let game = Game::without_laws(text);
        let law = LawBody::Expression(Arc::new(ClosedForm::new(game.question(formula, &["n"])).unwrap()));
        game.with_law(about, Status::Proved, law)
    }

    pub fn half() -> Game {
        Game::without_laws(HALF).with_relation(Need::Outcome(vec![0]), &["n"], "n & n + 1 == 0", Numeration::Base(2))
    }

    pub fn misere_nim() -> Game {
        let law = |game: Game, names: &[&str]| {
            let text = format!("({}) == (max([{}]) <= 1)", names.join(" ^ "), names.join(", "));
            game.with_relation(Need::Outcome(vec![0; names.len()]), names, &text, Numeration::Base(2))
        };
        [&["a"][..], &["a", "b"], &["a", "b", "c"]].into_iter().fold(Game::without_laws(MISERE), law)
    }

    pub fn question(&self, text: &str, names: &[&str]) -> Question {
        self.rules.question(Source::new("question", text), names, &Budget::unlimited()).unwrap()
    }

    pub fn enumerate(&self, question: &Question, free: &[Int]) -> Result<Value> {
        let budget = Budget::unlimited();
        Interpreter::new(&self.rules, &budget).answer(question, free, &mut Reference::new(&self.rules, &budget))
    }

    /// The answer as text.
    pub fn ask(&mut self, text: &str, modulus: Option<u64>) -> Result<String> {
        let question =
            modulus.iter().fold(self.question(text, &[]), |question, &modulus| question.modulo(&modulus.into()));
        let answer = Prepared::new(&self.rules, question).answer(&[], self, &Budget::unlimited())?;
        Ok(self.rules.show(&answer).to_string())
    }

    fn known(&self, need: &Need) -> Option<&Arc<LawForCounting>> {
        self.laws.iter().find(|law| law.about == *need)
    }
}

impl Backend for Game {
    fn measure(&mut self, _: grundy_rules::ir::Measure, _: &grundy_rules::State) -> Result<Int> {
        unreachable!("these tests ask only for values and winners")
    }

    fn thresholds(&self) -> &'static Thresholds {
        &Thresholds {
            short_steps: 122_880,
            hopeless_steps: 30 << 31,
            least_steps: 3_000_000,
            brief_steps: 24_000_000,
            share_of_a_quick_run: 2,
            shortest_column: 16,
            often: 64,
            first_automaton_steps: 750_000,
            last_automaton_steps: 200_000_000,
            few_variants: 8,
            most_visits: 1 << 26,
            most_plain_visits: 1 << 17,
            most_tabulated: 1 << 16,
            few_misere_parts: 3,
        }
    }

    /// A period has most of its values at hand.
    fn values_at_hand(&self, _: grundy_rules::Impartial, kind: usize, fields: &[&[i64]], values: &mut [i64]) {
        let law = self.known(&Need::Value(kind));
        for (value, &n) in values.iter_mut().zip(fields[0]) {
            let entry = law.filter(|_| n >= 0 && n % 401 != 77).and_then(|law| law.body.periodic_entry(&n.into()));
            *value = entry.map_or(UNKNOWN, |entry| entry.try_into().unwrap());
        }
    }

    fn law_at_hand(&self, kind: usize) -> Option<&Arc<LawForCounting>> {
        self.known(&Need::Value(kind)).filter(|law| law.status.is_certain() && self.status != Status::Computed)
    }

    fn value(&mut self, _: grundy_rules::Impartial, position: &Position) -> Result<Int> {
        let mut total = Int::ZERO;
        for (part, copies) in position.present() {
            let (fields, budget) = (part.ints().unwrap(), Budget::unlimited());
            let value = match self.known(&Need::Value(0)).map(|law| &law.body) {
                Some(LawBody::Automaton(law)) => law.evaluate(&fields, &budget)?.unwrap(),
                Some(period @ LawBody::Period(_)) => period.periodic_entry(&fields[0]).unwrap(),
                Some(LawBody::Expression(law)) => {
                    Interpreter::new(&self.rules, &budget).closed_form(law, &fields)?.as_int().unwrap().clone()
                }
                None => Reference::new(&self.rules, &budget).part_value(part)?.into(),
            };
            total ^= value * (copies % 2u8);
        }
        Ok(total)
    }

    fn wins(&mut self, position: &Position) -> Result<bool> {
        let copies = |(part, copies): &(Part, Int)| vec![part.ints().unwrap(); usize::try_from(copies).unwrap()];
        let parts: Vec<Vec<Int>> = position.terms.iter().flat_map(copies).collect();
        match self.known(&Need::Outcome(vec![0; parts.len()])).map(|law| &law.body) {
            Some(LawBody::Automaton(losses)) => Ok(!losses.contains(&parts.concat())),
            _ if let Some(impartial) = self.rules.impartial() => {
                Ok(!Backend::value(self, impartial, position)?.is_zero())
            }
            _ => Reference::new(&self.rules, &Budget::unlimited()).wins(position),
        }
    }

    fn law(&mut self, need: &Need, steps: Option<u64>) -> Result<Arc<LawForCounting>> {
        let values = self.known(&Need::Value(0)).filter(|_| *need == Need::Outcome(vec![0]));
        let law = self.known(need).or(values).filter(|law| law.status.is_certain() || steps.is_none());
        law.cloned().ok_or_else(|| Error::out_of_reach("no law is known"))
    }

    fn rely_on(&mut self, law: &Arc<LawForCounting>) {
        self.status = self.status.weakest(law.status);
    }
}
