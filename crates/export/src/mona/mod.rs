//! The proof of a law as obligations for MONA, a decision procedure for WS1S that shares no code with our automata.

mod ending;
mod obstacle;
mod text;

use grundy_automata::{Algebra, Order};
use grundy_core::{Budget, Error, Result, Source, with_deep_stack};
use grundy_kernel::{About, Body, Law, Numeration, Subject};
use grundy_logic::{Decider, Formula, KindMoves, Laws, Linear, Part, Position, Translator, Var};
use grundy_rules::ir::KindId;
use grundy_rules::{Impartial, Rules};
use text::File;

use crate::heading;

const BINARY: Numeration = Numeration::Base(2);

/// MONA needs gigabytes for a few hundred states, and crashes on 8,000, so a file beyond this would be of no use.
const MAX_STATES: usize = 4096;

/// A MONA file that is valid only if the laws hold. `mona FILE` then prints `Formula is valid`.
///
/// The rules are written as formulas, and so is any law that has one. The obligations are that no rule fails, that play
/// ends, and that each law follows the rule which defines values or outcomes. The laws are as for
/// [`check`](grundy_kernel::check), and need not be true. What has no formula in base 2 is out of reach, and the stop
/// says which of the rules, the laws and the proof that is.
pub fn mona(rules: &Rules, laws: &[Law], budget: &Budget) -> Result<String> {
    with_deep_stack(|| {
        // The rules come first: if they are out of reach, no other law would do either.
        reachable_moves(rules, laws, &mut Translator::new(rules, BINARY, &Laws::default(), budget))?;
        let algebra = Algebra::new(BINARY, Order::Msd, budget);
        let (inductive, known) = choose(rules, laws, &algebra, budget)?;
        let translator = Translator::new(rules, BINARY, &known, budget);
        let mut lines = vec!["Proof obligations. They hold if `mona` prints: Formula is valid".to_owned()];
        lines.push(
            "If it aborts or prints nothing, the proof is too large for MONA, and may still be right.".to_owned(),
        );
        lines.push("A number is the set of the positions of its 1 bits.".to_owned());
        lines.extend(heading::quoted_rules(rules));
        let file = File::new(&heading::comment("#", &lines));
        let mut proof = Proof { rules, budget, known, translator, file, obligations: Vec::new() };
        inductive.iter().try_for_each(|law| proof.state(law).map_err(|error| obstacle::in_law(law, error)))?;
        proof.ground(&inductive, &mut Decider::new(algebra))?;
        for law in inductive {
            let step = proof.induct(law.subject());
            step.map_err(|error| obstacle::in_induction(rules, law, proof.translator.unmet_need(), error))?;
        }
        for law in laws.iter().filter(|law| is_recurrence(law)) {
            proof.derive(law).map_err(|error| obstacle::in_law(law, error))?;
        }
        Ok(proof.finish())
    })
}

/// The moves of each kind that play reaches from the subjects of the laws.
fn reachable_moves<'a>(
    rules: &Rules,
    laws: impl IntoIterator<Item = &'a Law>,
    translator: &mut Translator<'_>,
) -> Result<Vec<(KindId, KindMoves)>> {
    let mut pending: Vec<KindId> = laws.into_iter().flat_map(|law| law.subject().kinds()).copied().collect();
    let mut kinds: Vec<(KindId, KindMoves)> = Vec::new();
    while let Some(kind) = pending.pop() {
        if kinds.iter().all(|(known, _)| *known != kind) {
            let moves = translator.moves(kind).map_err(|error| obstacle::in_rules(rules, kind, error))?;
            let cases = moves.rules.iter().flat_map(|rule| &rule.result.cases);
            pending.extend(cases.flat_map(|case| &case.parts).map(|part| part.kind));
            kinds.push((kind, moves));
        }
    }
    Ok(kinds)
}

fn is_recurrence(law: &Law) -> bool {
    matches!(law.body(), Body::Formula(formula) if formula.is_recurrence())
}

/// For each subject the last law, which is the most readable, among those that an induction in base 2 can prove.
fn choose<'a>(rules: &Rules, laws: &'a [Law], algebra: &Algebra, budget: &Budget) -> Result<(Vec<&'a Law>, Laws)> {
    let (mut chosen, mut known) = (Vec::<&Law>::new(), Laws::default());
    for law in laws.iter().rev().filter(|law| !is_recurrence(law)) {
        let subject = law.subject();
        if chosen.iter().any(|other| other.subject() == subject) {
            continue;
        } else if let Some(other) = law.numeration().filter(|&numeration| numeration != BINARY) {
            return Err(Error::out_of_reach(format!("MONA reads base 2, and the law of {subject} is in {other}")));
        }
        let automaton = law.automaton(rules, algebra, budget).map_err(|error| obstacle::in_law(law, error))?;
        match subject.about() {
            About::Value => known.set_value(subject.kinds()[0], automaton, budget)?,
            About::Outcome => known.set_outcome(subject.kinds(), automaton),
        }
        chosen.insert(0, law);
    }
    if chosen.is_empty() {
        return Err(Error::out_of_reach(
            "the law is a recurrence, which MONA can only derive from a formula or an automaton, and it comes with neither",
        ));
    }
    Ok((chosen, known))
}

struct Proof<'a> {
    rules: &'a Rules,
    budget: &'a Budget,
    known: Laws,
    translator: Translator<'a>,
    file: File,
    /// The name of each predicate that must always hold, and how many numbers it takes.
    obligations: Vec<(String, usize)>,
}

impl Proof<'_> {
    fn fresh(&mut self, count: usize) -> Vec<Var> {
        (0..count).map(|_| self.translator.fresh()).collect()
    }

    fn predicate(&self, subject: &Subject) -> grundy_logic::Predicate {
        let law = match subject.about() {
            About::Value => self.known.value(subject.kinds()[0]),
            About::Outcome => self.known.outcome(subject.kinds()),
        };
        law.expect("each chosen law is known").clone()
    }

    fn oblige(&mut self, what: String, vars: &[Var], holds: &Formula) -> Result<()> {
        let name = format!("obligation{}", self.obligations.len() + 1);
        self.file.define(&heading::comment("#", &[what]), &name, vars, holds)?;
        self.obligations.push((name, vars.len()));
        Ok(())
    }

    /// Defines the predicate of a law: of the fields and the value, or of the fields at which the mover loses.
    fn state(&mut self, law: &Law) -> Result<()> {
        let (subject, remark) =
            (law.subject(), heading::comment("#", &[format!("The law: {}", grundy_discover::text_of(law))]));
        let (name, has_value) = (self.predicate(subject).name().to_owned(), subject.about() == About::Value);
        let Some(formula) = grundy_discover::formula_of(law) else {
            let automaton = law.output_automaton(self.rules, self.budget)?;
            if automaton.states() > MAX_STATES {
                let states = automaton.states();
                return Err(Error::out_of_reach(format!(
                    "its automaton has {states} states, far more than MONA can handle"
                )));
            }
            self.file.automaton(&remark, &name, &automaton, has_value);
            return Ok(());
        };
        let names: Vec<&str> = subject.names().iter().map(String::as_str).collect();
        let question = self.rules.question(Source::new("law", formula.body()), &names, self.budget)?;
        let vars = self.fresh(names.len() + usize::from(has_value));
        let fields = linear(&vars[..names.len()]);
        let holds = if has_value {
            let number = self.translator.number(&question, &fields)?;
            self.translator.equal(&number.value, &Linear::var(vars[names.len()]))?.and(!number.error)
        } else {
            let condition = self.translator.condition(&question, &fields)?;
            condition.value.and(!condition.error)
        };
        self.file.define(&remark, &name, &vars, &holds)
    }

    /// No rule fails, and play ends, among all the kinds that play reaches.
    fn ground(&mut self, laws: &[&Law], decider: &mut Decider) -> Result<()> {
        let kinds = reachable_moves(self.rules, laws.iter().copied(), &mut self.translator)?;
        let endings = ending::obligations(&kinds, &mut self.translator, decider).map_err(obstacle::in_ending)?;
        for ((kind, moves), ends) in kinds.iter().zip(endings) {
            let name = &self.rules.kinds()[*kind].name;
            self.oblige(format!("No rule of {name} fails at run time."), &moves.fields, &!moves.error.clone())?;
            self.oblige(format!("Every move of {name} leaves smaller parts, so play ends."), &moves.fields, &ends)?;
        }
        Ok(())
    }

    fn induct(&mut self, subject: &Subject) -> Result<()> {
        let parts =
            subject.kinds().iter().map(|&kind| Part::of(kind, &self.fresh(self.rules.kinds()[kind].fields.len())));
        let parts: Vec<Part> = parts.collect();
        let fields: Vec<Var> = parts.iter().flat_map(|part| &part.fields).filter_map(Linear::as_var).collect();
        let (mut exists, mut options) = (Formula::truth(true), Vec::new());
        for (index, part) in parts.iter().enumerate() {
            let (moves, others) =
                (self.translator.moves_of(part)?, Position::of([&parts[..index], &parts[index + 1..]].concat()));
            exists = exists.and(moves.exists);
            for rule in moves.rules {
                options.push(Options { result: rule.result.plus(&others)?, choices: rule.choices, legal: rule.legal });
            }
        }
        let steps = match subject.values() {
            Some(impartial) => self.mex_rule(impartial, subject, &fields, &options)?,
            None => self.outcome_rule(subject, &fields, &options)?,
        };
        steps.into_iter().try_for_each(|(what, holds)| {
            self.oblige(format!("For {subject}: {what}."), &fields, &(!exists.clone()).or(holds))
        })
    }

    fn mex_rule(
        &mut self,
        impartial: Impartial,
        subject: &Subject,
        fields: &[Var],
        options: &[Options],
    ) -> Result<Vec<(&'static str, Formula)>> {
        let (predicate, value, option) = (self.predicate(subject), self.translator.fresh(), self.translator.fresh());
        let gives = |value: Var| Formula::law(&predicate, &[fields, &[value]].concat());
        let mut ways = Vec::new();
        for Options { choices, legal, result } in options {
            let reached = self.translator.value(impartial, result)?;
            ways.push(Formula::exists(
                choices,
                legal.clone().and(self.translator.equal(&reached, &Linear::var(option))?),
            ));
        }
        let (reaches, kind) = (Formula::any(ways), subject.kinds()[0]);
        let remark = heading::comment(
            "#",
            &[format!("The rules: a move of {subject} leaves parts whose values xor to the last number.")],
        );
        self.file.define(&remark, &format!("reaches_{kind}"), &[fields, &[option]].concat(), &reaches)?;
        let is_below = Formula::exists(
            &[value],
            gives(value).and(self.translator.less(&Linear::var(option), &Linear::var(value))?),
        );
        // The translation of the rules may rely on the bound that our automaton of the law has.
        let is_bounded = match self.known.greatest_value(kind) {
            Some(bound) => self.translator.at_most(&Linear::var(value), &bound.clone().into())?,
            None => Formula::truth(true),
        };
        Ok(vec![
            ("the law gives a value", Formula::exists(&[value], gives(value).and(is_bounded))),
            ("no move keeps that value", !Formula::exists(&[option], gives(option).and(reaches.clone()))),
            ("some move leads to each smaller value", !Formula::exists(&[option], is_below.and(!reaches))),
        ])
    }

    fn outcome_rule(
        &mut self,
        subject: &Subject,
        fields: &[Var],
        options: &[Options],
    ) -> Result<Vec<(&'static str, Formula)>> {
        let mut ways = Vec::new();
        for Options { choices, legal, result } in options {
            ways.push(Formula::exists(choices, legal.clone().and(self.translator.loses(result)?)));
        }
        if self.rules.convention().stuck_mover_wins() {
            ways.push(!Formula::any(
                options.iter().map(|options| Formula::exists(&options.choices, options.legal.clone())),
            ));
        }
        let loses = Formula::law(&self.predicate(subject), fields);
        Ok(vec![("the law calls it lost exactly when the mover has no way to win", loses.iff(!Formula::any(ways)))])
    }

    /// A recurrence holds of the law that the induction proves.
    fn derive(&mut self, law: &Law) -> Result<()> {
        let text = grundy_discover::text_of(law);
        let claim = self.rules.claim(Source::new("law", text.clone()), self.budget)?;
        let vars = self.fresh(claim.question.free);
        let holds = self.translator.condition(&claim.question, &linear(&vars))?;
        self.oblige(format!("It follows that {text}"), &vars, &(!holds.error).and(holds.value.or(holds.missing)))
    }

    fn finish(self) -> String {
        let numbers = |count: usize| (0..count).map(|index| format!("Field{index}")).collect::<Vec<_>>().join(", ");
        let most = self.obligations.iter().map(|&(_, count)| count).fold(1, usize::max);
        let calls: Vec<String> =
            self.obligations.iter().map(|(name, count)| format!("{name}({})", numbers(*count))).collect();
        format!("{}\nvar2 {};\n{};\n", self.file.text, numbers(most), calls.join("\n& "))
    }
}

/// The moves of one part of a sum by one rule.
struct Options {
    choices: Vec<Var>,
    legal: Formula,
    /// The whole sum after the move.
    result: Position,
}

fn linear(vars: &[Var]) -> Vec<Linear> {
    vars.iter().copied().map(Linear::var).collect()
}
