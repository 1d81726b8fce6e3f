//! Moves as loops and tests over terms.

use grundy_rules::ir::ArithOp;

use crate::terms::{Facts, Id, ONE, Substitution, Term, Terms, ZERO};

/// The steps that follow it run inside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    If(Id),
    /// A counter, with its first and last value.
    For(Id, Id, Id),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Effect {
    /// The rules have an error here, or lead out of the states that are packed. No move of the state can be trusted.
    Fault,
    /// The game ends with this result for the mover.
    End(i64),
    Go(Move),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    /// The index of the next state's shape.
    pub shape: usize,
    pub fields: Vec<Id>,
    pub gain: Id,
    pub again: bool,
}

/// An effect for each way through some steps.
#[derive(Clone, Debug)]
pub struct Nest {
    pub steps: Vec<Step>,
    pub effect: Effect,
}

/// The rules for one shape of state. The same move may occur more than once.
#[derive(Clone)]
pub struct Program {
    pub terms: Terms,
    /// Whether the fields make a position. The rest takes that for granted.
    pub exists: Id,
    /// The nests of each player, or of both in a game without players. A fault comes before what relies on its absence.
    pub nests: Vec<Vec<Nest>>,
    /// The result for each of those when there is no move, unless only the interpreter can tell.
    pub stuck: Option<Vec<Id>>,
}

impl Step {
    pub fn condition(self, terms: &mut Terms) -> Id {
        match self {
            Step::If(condition) => condition,
            Step::For(counter, low, high) => terms.is_between(low, counter, high),
        }
    }
}

impl Program {
    pub fn all_nests(&self) -> impl Iterator<Item = &Nest> {
        self.nests.iter().flatten()
    }

    /// The most items of loops that one state can take.
    pub fn most_items(&self) -> u64 {
        let of_player =
            |nests: &Vec<Nest>| nests.iter().map(|nest| nest.most_items(&self.terms)).fold(1, u64::saturating_add);
        self.nests.iter().map(of_player).max().unwrap_or(1)
    }
}

impl Nest {
    pub fn as_move(&self) -> Option<&Move> {
        if let Effect::Go(made) = &self.effect { Some(made) } else { None }
    }

    pub fn has_loop(&self) -> bool {
        self.steps.iter().any(|step| matches!(step, Step::For(..)))
    }

    pub fn most_items(&self, terms: &Terms) -> u64 {
        self.steps.iter().fold(1, |items: u64, step| match *step {
            Step::If(_) => items,
            Step::For(_, low, high) => {
                let span = terms.range(high).high.saturating_sub(terms.range(low).low);
                items.saturating_mul(span.clamp(0, i64::MAX.into()) as u64 + 1)
            }
        })
    }

    /// What holds wherever it has its effect.
    pub fn facts(&self, terms: &mut Terms, exists: Id) -> Facts {
        let mut facts = Facts::default();
        facts.assume(terms, exists);
        for step in &self.steps {
            let condition = step.condition(terms);
            facts.assume(terms, condition);
        }
        facts
    }

    /// The same effects, where a test runs outside every loop that it does not read, and one that is linear in a
    /// counter narrows its loop instead.
    pub fn tightened(self, terms: &mut Terms) -> Nest {
        if !self.has_loop() {
            return self;
        }
        let mut steps = Vec::new();
        for step in self.steps {
            let Step::If(whole) = step else {
                steps.push(step);
                continue;
            };
            for condition in terms.conjuncts(whole) {
                let is_read = |step: &Step| matches!(*step, Step::For(counter, ..) if terms.reads(condition, counter));
                let innermost = steps.iter().rposition(is_read);
                if innermost.is_none_or(|at| narrow(&mut steps[at], condition, terms).is_none()) {
                    let inside = innermost.map_or(0, |at| at + 1);
                    let next_loop = steps[inside..].iter().position(|step| matches!(step, Step::For(..)));
                    steps.insert(next_loop.map_or(steps.len(), |at| inside + at), Step::If(condition));
                }
            }
        }
        Nest { steps, ..self }
    }
}

impl Move {
    pub fn substituted(&self, terms: &mut Terms, substitution: &mut Substitution) -> Move {
        let fields = self.fields.iter().map(|&field| terms.substituted(field, substitution)).collect();
        Move { fields, gain: terms.substituted(self.gain, substitution), ..*self }
    }

    /// What it adds to each field, where it keeps the shape.
    pub fn changes(&self, terms: &mut Terms) -> Vec<Id> {
        let change = |(index, &new): (usize, &Id)| {
            let old = terms.field(index);
            terms.sub(new, old)
        };
        self.fields.iter().enumerate().map(change).collect()
    }
}

fn narrow(step: &mut Step, condition: Id, terms: &mut Terms) -> Option<()> {
    let Step::For(counter, low, high) = step else { return None };
    let (Term::IsNatural(number) | Term::IsZero(number)) = *terms.term(condition) else { return None };
    let is_equation = matches!(terms.term(condition), Term::IsZero(_));
    let (factor, rest) = terms.split_off(number, *counter).filter(|(factor, _)| *factor != 0)?;
    let size = terms.int(factor.checked_abs()?);
    let mut sides = vec![(factor, rest)];
    sides.extend(is_equation.then(|| (-factor, terms.sub(ZERO, rest))));
    for (factor, rest) in sides {
        let quotient = if size == ONE { rest } else { terms.binary(ArithOp::Div, rest, size) };
        if factor < 0 {
            *high = terms.binary(ArithOp::Min, *high, quotient);
        } else {
            let first = terms.sub(ZERO, quotient);
            *low = terms.binary(ArithOp::Max, *low, first);
        }
    }
    Some(())
}
