//! What the scheduler can be asked to find out.

use std::borrow::Cow;
use std::sync::Arc;

use grundy_core::{Int, Status};
use grundy_discover::Effort;
use grundy_kernel::{MAX_SUM_FIELDS, Need};
use grundy_minimax::Aim;
use grundy_rules::ir::KindId;
use grundy_rules::{FixedFields, Impartial, Part, Partizan, Position, Rules, State, Value};

/// Something to find out about a game. Every part in one exists.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Goal {
    Value(Impartial, Part),
    /// Who wins one part or, where values do not add, a normalised sum.
    Outcome(Position),
    /// Something about a whole position, where a winner under normal or misère play does not say it.
    Result(Aim, State),
    /// The canonical forms of these different parts, at least as sure as this status.
    Forms(Partizan, Arc<[Part]>, Status),
    /// The genus of a normalised sum.
    Genus(Position),
    /// The values of the first kind up to these fields.
    Table(Impartial, Vec<u64>),
    /// A proved law. A law of values meets the need for outcomes.
    Law(Need),
    /// The same, where a law that is only a recurrence will not do.
    Countable(Need),
    /// The forms of a proved law that a person can read.
    Readable(Need, Effort),
    /// A proof that the parts of a kind are Nim heaps under misère play.
    NimHeaps(KindId),
    /// The proved misère quotient of all the parts of a kind, or of at least those below a size.
    Quotient(KindId, Option<usize>),
    /// A decision on the claim that has this index in the store.
    Claim(usize),
    /// A goal in a related game, which the store already has.
    In(Relation, Box<Goal>),
}

/// How a game is derived from another.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Relation {
    FixedFields(FixedFields),
    ConstantAsField,
    NormalPlay,
    /// The group of this index among the fields of a kind that move on their own.
    Factor(KindId, usize),
    WithoutIdleGuards(KindId),
    /// The normal game without the moves that lose outright or hand over a win.
    SafePlay,
    /// The normal game in which each ending leaves nothing.
    Unended,
    /// The game of the runs or regions of a kind.
    Pieces(KindId),
    /// The game of the ends of the stretches of this list or text.
    Stretches(Value),
}

impl Relation {
    /// Whether questions may bring ever more of its sort.
    pub fn is_one_of_many(&self) -> bool {
        matches!(self, Relation::FixedFields(_) | Relation::Stretches(_))
    }
}

impl Goal {
    pub fn within(self, relation: Relation) -> Goal {
        Goal::In(relation, Box::new(self))
    }

    /// Whether it speaks of all sizes, so that work on it is kept for later questions.
    pub fn is_general(&self) -> bool {
        matches!(
            self,
            Goal::Law(_)
                | Goal::Countable(_)
                | Goal::Readable(..)
                | Goal::NimHeaps(_)
                | Goal::Quotient(..)
                | Goal::Claim(_)
        )
    }

    /// The goal whose tasks work on it.
    pub fn for_tasks(&self) -> Cow<'_, Goal> {
        if let Goal::Countable(need) = self { Cow::Owned(Goal::Law(need.clone())) } else { Cow::Borrowed(self) }
    }

    /// The parts that it asks about, without their copies.
    pub fn parts(&self) -> Vec<&Part> {
        match self {
            Goal::Value(_, part) => vec![part],
            Goal::Outcome(position) => position.terms.iter().map(|(part, _)| part).collect(),
            _ => Vec::new(),
        }
    }

    /// The part whose Grundy value would settle it.
    pub fn valued_part(&self, rules: &Rules) -> Option<(Impartial, &Part)> {
        rules.impartial().zip(self.parts().pop())
    }

    /// The law that would settle it, and the fields at which to read that.
    pub fn need(&self) -> Option<(Need, Vec<Int>)> {
        match self {
            Goal::Value(_, part) => Some((Need::Value(part.kind), part.ints()?)),
            Goal::Table(..) => Some((Need::Value(0), Vec::new())),
            Goal::Outcome(position) => {
                let copies = |copies: &Int| usize::try_from(copies).unwrap_or(usize::MAX);
                let each = position.terms.iter().flat_map(|(part, count)| std::iter::repeat_n(part, copies(count)));
                let parts: Vec<&Part> = each.take(MAX_SUM_FIELDS + 1).collect();
                let fields = parts.iter().map(|part| part.ints()).collect::<Option<Vec<_>>>()?.concat();
                let is_small = parts.len() == 1 || (2..=MAX_SUM_FIELDS).contains(&parts.len().max(fields.len()));
                is_small.then(|| (Need::Outcome(parts.iter().map(|part| part.kind).collect()), fields))
            }
            _ => None,
        }
    }

    /// The goal in a few words, for `--verbose`.
    pub fn describe(&self, rules: &Rules) -> String {
        let names = |kinds: &[KindId]| kinds.iter().map(|&it| &*rules.kinds()[it].name).collect::<Vec<_>>().join(" + ");
        let law = |need: &Need| match need {
            Need::Value(kind) => format!("law of the values of {}", names(&[*kind])),
            Need::Outcome(kinds) => format!("law of the outcomes of {}", names(kinds)),
        };
        match self {
            Goal::Value(_, part) => format!("value of {}", names(&[part.kind])),
            Goal::Outcome(_) => "winner".to_owned(),
            Goal::Result(Aim::Remoteness, _) => "remoteness".to_owned(),
            Goal::Result(..) => "result".to_owned(),
            Goal::Forms(_, parts, _) => format!("canonical forms of {}", names(&[parts[0].kind])),
            Goal::Table(..) => format!("table of {}", names(&[0])),
            Goal::Law(need) | Goal::Countable(need) => law(need),
            Goal::Readable(need, _) => format!("readable {}", law(need)),
            Goal::NimHeaps(kind) => format!("{} as a Nim heap", names(&[*kind])),
            Goal::Genus(_) => "genus".to_owned(),
            Goal::Quotient(kind, _) => format!("misère quotient of {}", names(&[*kind])),
            Goal::Claim(index) => format!("claim {}", index + 1),
            Goal::In(..) => "related game".to_owned(),
        }
    }
}
