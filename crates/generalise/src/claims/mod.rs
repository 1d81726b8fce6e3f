//! Deciding claims about every list, text and param.

mod cases;

use cases::Cases;
use grundy_core::{Budget, Error, Int, Result, Source, Status};
use grundy_kernel::{Family, GeneralLaw, Gives, Proved};
use grundy_rules::ir::{CompareOp, Expr, Measure, Node, Query};
use grundy_rules::{Claim, Impartial, Interpreter, Oracle, Position, State, Type, Value};

use crate::draw::{can_draw, smaller};
use crate::solver::may_split;
use crate::text::{Level, Text};
use crate::{Found, Search};

/// What the cases may take before a proof is sought. They get four times as much after none is found.
const FIRST_CASE_STEPS: u64 = 5_000_000;

/// What deriving a claim from a law may take.
const DERIVING_STEPS: u64 = 100_000_000;

/// Where a claim stands.
pub struct Standing {
    /// `Proved`, `Refuted`, `Conjectured` or `Unknown`.
    pub status: Status,
    /// The least values found at which it is false, with the free names.
    pub counterexample: Option<Vec<(String, Value)>>,
    /// It holds wherever the lengths add up to no more than this, and no number is above it.
    pub checked_to: Option<u64>,
    /// Why it is not decided.
    pub obstacle: Option<String>,
    /// The law that was found on the way.
    pub law: Option<Found>,
}

/// The claim, in which the variables of the family's rules range over the values that meet their conditions.
fn checked(family: &Family, text: &str, budget: &Budget) -> Result<Claim> {
    let rules = family.rules();
    let mut claim = rules.claim_for_all(Source::new("claim", text), budget)?;
    let variables = Vec::from_iter(rules.variables().into_iter().map(|name| (name, Type::INT)));
    for condition in rules.param_conditions().filter(|_| !variables.is_empty()) {
        let mut excused = rules.formula(Source::new("claim", format!("not ({condition})")), &variables, budget)?;
        let (first, span) = (claim.question.slots.len(), claim.question.expr.span);
        grundy_rules::renumber(&mut excused.expr, &|slot| if slot < variables.len() { slot } else { first + slot });
        claim.question.slots.extend(excused.slots);
        let mut pending = vec![&mut excused.expr];
        while let Some(expr) = pending.pop() {
            expr.span = span;
            pending.extend(expr.children_mut());
        }
        claim.question.expr = Expr::new(Node::Or(excused.expr.into(), claim.question.expr.into()), Type::BOOL, span);
    }
    Ok(claim)
}

/// The law that a claim states, if it equates one part, whose fields are free names, with a formula.
fn stated(family: &Family, claim: &Claim, budget: &Budget) -> Option<GeneralLaw> {
    let mut expr = &claim.question.expr;
    while let Node::Or(_, condition) = &expr.node {
        expr = condition;
    }
    let Node::Compare(CompareOp::Eq, left, right) = &expr.node else { return None };
    let asked = left.walk().find(|it| it.is_query())?;
    let Node::Part(_, fields) = &asked.children()[0].node else { return None };
    let (source, mut names) = (&claim.question.source, Vec::new());
    for (field, own) in fields.iter().zip(family.names()) {
        let Node::Local(slot) = field.node else { return None };
        names.push((claim.question.slots[slot].as_str(), own.as_str()));
    }
    let is_in_a_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let renamed = |piece: &str| {
        let word = piece.trim_end_matches(|it| !is_in_a_word(it));
        names.iter().find(|it| it.0 == word).map_or(piece.to_owned(), |it| piece.replacen(word, it.1, 1))
    };
    let formula = String::from_iter(source.slice(right.span).split_inclusive(|it| !is_in_a_word(it)).map(renamed));
    let is_enclosed = formula.starts_with('(') && Text::quoted(&formula).at(Level::Atom) == formula;
    let formula = if is_enclosed { formula[1..formula.len() - 1].to_owned() } else { formula };
    let (gives, body) = match source.slice(left.span).split('(').next()?.trim() {
        "value" => (Gives::Value, formula),
        "score" => (Gives::Result, formula),
        "loses" => (Gives::Outcome, formula),
        _ => (Gives::Outcome, format!("not ({formula})")),
    };
    GeneralLaw::new(family, gives, None, &[&body], budget).ok()
}

/// Answers by a proved law, at any size.
struct ByLaw<'a>(&'a Proved<GeneralLaw>, Interpreter<'a>);

impl ByLaw<'_> {
    fn at(&mut self, position: &Position, mover: usize) -> Result<Int> {
        match &position.terms[..] {
            [(part, copies)]
                if copies.is_one() && part.kind == self.0.family().kind_id() && self.0.covers(part, &mut self.1)? =>
            {
                self.0.at(part, mover, &mut self.1)
            }
            _ => Err(Error::out_of_reach("the law does not cover this position")),
        }
    }
}

impl Oracle for ByLaw<'_> {
    fn value(&mut self, impartial: Impartial, position: &Position) -> Result<Int> {
        impartial.total(position, |part| self.at(&part.clone().into(), 0))
    }

    fn wins(&mut self, position: &Position) -> Result<bool> {
        Ok(self.at(position, 0)? > Int::ZERO)
    }

    fn winning_moves(&mut self, _: &Position) -> Result<Int> {
        Err(Error::out_of_reach("the law counts no moves"))
    }

    fn measure(&mut self, measure: Measure, state: &State) -> Result<Int> {
        let result = self.at(&state.position, state.mover)?;
        match measure {
            Measure::Result => Ok(result),
            Measure::Wins => Ok((result > Int::ZERO).into()),
            Measure::Loses => Ok((result < Int::ZERO).into()),
            Measure::Draws => Ok(result.is_zero().into()),
            _ => self.winning_moves(&state.position),
        }
    }
}

/// The values, made smaller while they can be, if a proved law shows the claim to be false there.
fn confirmed(law: &Proved<GeneralLaw>, claim: &Claim, mut values: Vec<Value>, budget: &Budget) -> Option<Vec<Value>> {
    let (rules, attempt) = (law.family().rules(), &budget.attempt().with_steps(FIRST_CASE_STEPS));
    let (interpreter, oracle) =
        (&mut Interpreter::new(rules, attempt), &mut ByLaw(law, Interpreter::new(rules, attempt)));
    let mut fails = |values: &Vec<Value>| interpreter.claim_holds_for(claim, values, oracle) == Ok(Some(false));
    (!law.family().is_of_sums() && fails(&values)).then_some(())?;
    while values.iter().filter_map(Value::length).sum::<usize>() < 500
        && let Some(less) = smaller(&values, &claim.ranges).into_iter().find(&mut fails)
    {
        values = less;
    }
    Some(values)
}

/// The family whose law would decide a claim, and whether that has to be one of values.
fn needed(first: &Family, claim: &Claim, budget: &Budget) -> Result<Option<(Family, bool)>> {
    let all = || claim.question.expr.walk();
    let Some(kind) = all().find_map(|it| if let Node::Part(kind, _) = it.node { Some(kind) } else { None }) else {
        return Ok(None);
    };
    let family = Family::new(first.own(), kind, &first.rules().variables(), budget)?;
    let has_sums = all().any(|it| it.is_query() && !matches!(it.children()[0].node, Node::Part(..)));
    Ok(match family.own().impartial() {
        Some(_) => Some((family, has_sums || all().any(|it| matches!(it.node, Node::Query(Query::Value(_), _))))),
        None if has_sums || may_split(family.own()) => family.of_sums().map(|family| (family, false)),
        None => Some((family, false)),
    })
}

/// Decides a claim about the rules of a family, for every value of its variables. A stop leaves it as far as it has got,
/// and a case at which it cannot be evaluated is bad input.
pub fn decide(first: &Family, text: &str, budget: &Budget) -> Result<Standing> {
    let claim = &checked(first, text, budget)?;
    let mut standing =
        Standing { status: Status::Unknown, counterexample: None, checked_to: None, obstacle: None, law: None };
    if !claim.ranges.iter().copied().all(can_draw) {
        standing.obstacle = Some("its free names must be numbers, lists of numbers or texts".to_owned());
        return Ok(standing);
    }
    let (mut cases, mut counterexample) = (Cases::new(first.rules(), claim, budget), None);
    let check =
        |cases: &mut Cases<'_>, steps: u64| cases.run(&budget.attempt().with_steps(steps)).or_else(unless_stopped);
    check(&mut cases, FIRST_CASE_STEPS)?;
    let mut obstacle = "no law is sought for such positions".to_owned();
    let needed =
        needed(first, claim, budget).or_else(|it| unless_stopped(it).map(|()| None))?.filter(|_| cases.least.is_none());
    if let Some(mut search) = needed.and_then(|(family, wants_values)| Search::new(&family, wants_values, Vec::new())) {
        stated(search.family(), claim, budget).into_iter().for_each(|law| search.suggest(law));
        search.run(budget).or_else(unless_stopped)?;
        standing.law = search.found().cloned();
        obstacle = match search.found() {
            Some(Found::Proved(law, _)) => match shows(law, text, budget) {
                Ok(Ok(proved)) => return Ok(Standing { status: proved.status(), ..standing }),
                Ok(Err(suspect)) => {
                    counterexample = suspect;
                    "it is not shown to follow from the law".to_owned()
                }
                Err(stop) => stop.message(),
            },
            Some(Found::Conjectured(.., unproved)) => format!("the law is not proved, because {unproved}"),
            None => search.obstacle().to_owned(),
        };
    }
    if cases.least.is_none() {
        check(&mut cases, 4 * FIRST_CASE_STEPS)?;
    }
    let names = claim.question.free_names().iter().cloned();
    standing.counterexample =
        cases.least.clone().map(|least| least.1).or(counterexample).map(|values| names.zip(values).collect());
    if standing.counterexample.is_some() {
        return Ok(Standing { status: Status::Refuted, ..standing });
    }
    let (checked_to, obstacle) = (cases.checked_to(), Some(obstacle));
    Ok(Standing {
        status: if checked_to.is_some() { Status::Conjectured } else { Status::Unknown },
        checked_to,
        obstacle,
        ..standing
    })
}

/// The proof of a claim from a law, or else perhaps a counterexample.
fn shows(law: &Proved<GeneralLaw>, text: &str, budget: &Budget) -> Result<Result<Proved<Claim>, Option<Vec<Value>>>> {
    let claim = &checked(&law.family().of_parts(), text, budget)?;
    let verdict = law.shows(claim, &budget.attempt().with_steps(DERIVING_STEPS))?;
    Ok(verdict.map_err(|suspect| confirmed(law, claim, suspect?, budget)))
}

fn unless_stopped(error: Error) -> Result<()> {
    if error.stop_reason().is_some() { Ok(()) } else { Err(error) }
}
