//! Exact answers teach an automaton for each player, and each failure of the proof corrects one.

use grundy_core::{Budget, Error, Result};
use grundy_kernel::{Family, GeneralLaw, Gives, Proved, Transducers};
use grundy_rules::{Interpreter, Part, State, Value, quoted};

use super::learner::Learner;
use crate::solver::Solver;

/// The exact answers at texts whose letters are indices in an alphabet.
struct Answers<'a> {
    family: &'a Family,
    letters: &'a [char],
    is_of_values: bool,
    solver: Solver<'a>,
    budget: &'a Budget,
}

impl Answers<'_> {
    fn at(&mut self, text: &[usize], mover: usize) -> Result<i64> {
        self.budget.spend(20 + text.len() as u64)?;
        let fields = vec![Value::text(text.iter().map(|&letter| self.letters[letter]))];
        let part = Part { kind: self.family.kind_id(), fields };
        let answer = match self.is_of_values {
            true => self.solver.part_value(&part)?,
            false => self.solver.result(&State { position: part.into(), mover })?,
        };
        answer.try_into().map_err(|_| Error::out_of_reach("a value is too large for an automaton"))
    }

    /// The text of a part and those after its moves, each with the player to move.
    fn around(&self, part: &Part, mover: usize) -> Result<Vec<(Vec<usize>, usize)>> {
        let (rules, index) = (self.family.rules(), |letter: &char| self.letters.partition_point(|it| it < letter));
        let text = |part: &Part| part.fields.iter().filter_map(Value::as_text).flatten().map(index).collect();
        let mut all = vec![(text(part), mover)];
        Interpreter::new(rules, self.budget).plies(part, mover, true, |ply| {
            let next = rules.convention().next_mover(mover, ply.again);
            all.extend(ply.result.terms.iter().map(|(part, _)| (text(part), next)));
            Ok(false)
        })?;
        Ok(all)
    }
}

/// It is out of reach if an automaton needs too many states.
pub(super) fn learn(
    family: &Family,
    transducers: &Transducers,
    is_of_values: bool,
    budget: &Budget,
) -> Result<Proved<GeneralLaw>> {
    let (letters, solver) = (transducers.letters(), Solver::new(family.rules(), budget));
    let mut answers = Answers { family, letters, is_of_values, solver, budget };
    let learners = (0..family.movers()).map(|mover| Learner::new(letters.len(), &mut |text| answers.at(text, mover)));
    let mut learners = learners.collect::<Result<Vec<_>>>()?;
    loop {
        let doubt = match transducers.prove(&law(&answers, &learners)?, budget)? {
            Ok(proved) => return Ok(proved),
            Err(doubt) => doubt,
        };
        let mut has_grown = false;
        for (text, mover) in doubt.suspect.map_or(Ok(Vec::new()), |(part, mover)| answers.around(&part, mover))? {
            has_grown |= learners[mover].heed(&text, &mut |text| answers.at(text, mover))?;
        }
        if !has_grown {
            return Err(Error::out_of_reach(doubt.reason));
        }
    }
}

/// The law that the automata state.
fn law(
    Answers { family, letters, is_of_values, budget, .. }: &Answers<'_>,
    learners: &[Learner],
) -> Result<GeneralLaw> {
    let gives = match learners.iter().flat_map(Learner::outputs).any(|output| output == 0) {
        _ if *is_of_values => Gives::Value,
        true => Gives::Result,
        false => Gives::Outcome,
    };
    let (text, x, letters) = (&family.names()[0], family.spare_name("x"), quoted(&String::from_iter(*letters)));
    let body = |learner: &Learner| {
        let state = format!("follow({text}, {letters}, {:?})", learner.next);
        let lost = learner.outputs().enumerate().filter(|it| it.1 < 0).map(|it| it.0);
        match (gives, &Vec::from_iter(lost)[..]) {
            (Gives::Outcome, []) => format!("{state} < 0"),
            (Gives::Outcome, [only]) => format!("{state} == {only}"),
            (Gives::Outcome, lost) => format!("{state} in {lost:?}"),
            _ => format!("{:?}[{state}]", Vec::from_iter(learner.outputs())),
        }
    };
    let (guard, bodies) =
        (format!("all({x} in {letters} for {x} in {text})"), Vec::from_iter(learners.iter().map(body)));
    GeneralLaw::new(family, gives, Some(&guard), &Vec::from_iter(bodies.iter().map(String::as_str)), budget)
}
