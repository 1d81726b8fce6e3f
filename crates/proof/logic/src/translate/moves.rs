//! The moves of a kind, and which parts exist.

use grundy_core::{Error, Result};
use grundy_rules::ir::KindId;

use super::state::Faults;
use super::term::Frame;
use super::{Term, Translator};
use crate::{Formula, Part, Position, Var};

/// All moves of one part.
#[derive(Clone, Debug)]
pub struct KindMoves {
    /// The variables of its fields.
    pub fields: Vec<Var>,
    /// Where the part exists.
    pub exists: Formula,
    /// Where its `position` condition is a run-time error, or it exists and listing its moves is one.
    pub error: Formula,
    /// Its moves by each rule of its kind. They have a meaning where it exists and there is no error.
    pub rules: Vec<RuleMoves>,
}

/// The moves of one part by one rule.
#[derive(Clone, Debug)]
pub struct RuleMoves {
    /// The index of the rule in [`Rules::rules`](grundy_rules::Rules::rules).
    pub rule: usize,
    /// One move is one tuple of these variables, which stand for the `for` names.
    pub choices: Vec<Var>,
    /// Which tuples are moves: the clauses hold, and every part of the result exists.
    pub legal: Formula,
    /// What replaces the part. It has a meaning only where the move is legal.
    pub result: Position,
}

impl Translator<'_> {
    /// The moves of a part of `kind` whose fields are new variables.
    pub fn moves(&mut self, kind: KindId) -> Result<KindMoves> {
        let fields: Vec<Var> = self.rules.kinds()[kind].fields.iter().map(|_| self.fresh()).collect();
        let moves = self.moves_of(&Part::of(kind, &fields))?;
        Ok(KindMoves { fields, ..moves })
    }

    /// The moves of one copy of `part`. The result lists no variables for the fields.
    pub fn moves_of(&mut self, part: &Part) -> Result<KindMoves> {
        self.moves_by(part, None)
    }

    /// The same as if the kind had `only` one of its rules, where one is given.
    pub fn moves_by(&mut self, part: &Part, only: Option<usize>) -> Result<KindMoves> {
        self.require_numeric(part.kind)?;
        let rules = only.as_ref().map_or(&self.rules.kinds()[part.kind].rules[..], std::slice::from_ref);
        let checked = self.checked(|this| {
            let exists = this.all_exist(std::slice::from_ref(part))?;
            let moves =
                this.within(&[], &exists, |this| rules.iter().map(|&rule| this.rule_moves(rule, part)).collect())?;
            Ok((exists, moves))
        })?;
        let (exists, rules) = checked.value;
        Ok(KindMoves { fields: Vec::new(), exists, error: checked.error, rules })
    }

    fn rule_moves(&mut self, index: usize, part: &Part) -> Result<RuleMoves> {
        let rule = &self.rules.rules()[index];
        let mut parts_exist = Formula::truth(true);
        let ways = self.each(&rule.clauses, &mut self.frame_of(part), &mut |this, frame| {
            let result = this.term(&rule.result, frame)?.into_position();
            parts_exist = this.position_exists(&result).map_err(|error| this.blame(error, &rule.result, frame))?;
            Ok(Term::Position(result))
        })?;
        let legal = ways.guard.and(parts_exist);
        Ok(RuleMoves { rule: index, choices: ways.vars, legal, result: ways.item.into_position() })
    }

    fn frame_of(&self, part: &Part) -> Frame {
        Frame::new(self.rules.source(), part.fields.iter().cloned().map(Term::Number))
    }

    pub(super) fn require_numeric(&self, kind: KindId) -> Result<()> {
        let kind = &self.rules.kinds()[kind];
        match kind.is_numeric() {
            _ if !self.rules.convention().is_plain() => {
                Err(Error::out_of_reach("automata follow only normal and misère play"))
            }
            true => Ok(()),
            false => Err(Error::out_of_reach(format!("a `{}` has a field that no automaton reads", kind.name))),
        }
    }

    /// Records that a query is about `position`, whose parts therefore have to exist.
    pub(super) fn require_parts(&mut self, position: &Position) -> Result<()> {
        let missing = !self.position_exists(position)?;
        self.record(Faults { missing, ..Faults::default() });
        Ok(())
    }

    fn position_exists(&mut self, position: &Position) -> Result<Formula> {
        let lacks = position.cases.iter().map(|case| {
            let exist = self.within(&[], &case.when, |this| this.all_exist(&case.parts))?;
            Ok(case.when.clone().and(!exist))
        });
        let lacks = lacks.collect::<Result<Vec<_>>>()?;
        Ok(Formula::all(lacks.into_iter().map(|lack| !lack)))
    }

    /// As in the interpreter, no condition is evaluated until all fields are natural and all earlier parts exist.
    fn all_exist(&mut self, parts: &[Part]) -> Result<Formula> {
        let fields = parts.iter().flat_map(|part| &part.fields);
        let mut exist = Formula::all(fields.map(|field| Ok(!self.is_negative(field)?)).collect::<Result<Vec<_>>>()?);
        for part in parts {
            if let Some(condition) = &self.rules.kinds()[part.kind].condition {
                let mut frame = self.frame_of(part);
                exist = exist.clone().and(self.within(&[], &exist, |this| this.truth(condition, &mut frame))?);
            }
        }
        Ok(exist)
    }
}
