//! The moves of a rule: any one of them, or those that some picks name.

use grundy_arithmetic::Term;
use grundy_core::Result;
use grundy_rules::Rule;
use grundy_rules::ir::{Clause, Expr, LibraryOp, ListOp, Node, Slot};

use super::{Frame, Row, Sum, Symbol, Symbolic, frame, unsupported};

/// The most moves that one list of picks may name.
const MOST_MOVES: usize = 64;

pub(crate) struct Move {
    /// Where the clauses pass and the parts of the result exist.
    pub is_legal: Term,
    pub result: Sum,
    pub gain: Term,
    pub again: Term,
}

/// How one `for` clause takes its value. Each expression is in the rule's frame, which is longer for it.
pub(crate) enum Picked {
    Each,
    Equal(Expr),
    /// Among the values that pass the clauses up to the next `for`.
    Greatest(Expr),
    /// The subset of the items for which this holds, with each in turn in the slot.
    Subset(Slot, Expr),
}

pub(crate) enum Choosing<'p> {
    /// By these indices into the lists of the `for` clauses, to which new variables are added as they are needed.
    Any(&'p mut Vec<Term>),
    By(&'p [Picked]),
}

/// What a `for` clause runs over.
enum Source {
    Row(Row),
    Items(Vec<Symbol>),
    /// The text with places, whether the pattern stands at index 0, the end of those indices, and what it becomes.
    Rewrites(Row, Term, Term, Vec<Term>),
    /// With their size, if they have one.
    Subsets(Row, Option<Term>),
}

/// A rule whose clauses are being read.
struct Reading<'a, 'p> {
    rule: &'a Rule,
    choosing: Choosing<'p>,
    moves: Vec<Move>,
}

impl Symbolic<'_> {
    /// `slots` starts with the fields. There are none for a player who does not have the rule.
    pub fn moves(&mut self, rule: &Rule, mut slots: Frame, mover: usize, choosing: Choosing<'_>) -> Result<Vec<Move>> {
        slots.resize(slots.len().max(rule.slots.len()), None);
        rule.mover.into_iter().for_each(|slot| slots[slot] = Some(Symbol::Number(self.terms.int(mover as i128))));
        let (mut reading, yes) = (Reading { rule, choosing, moves: Vec::new() }, self.terms.truth(true));
        if rule.player.is_none_or(|player| player == mover) {
            self.clauses_from(&mut reading, (0, 0), &mut slots, yes)?;
        }
        Ok(reading.moves)
    }

    /// Reads the clauses from an index up to the next `for`. It gives the index of that, and where they pass.
    fn plain_clauses(
        &mut self,
        rule: &Rule,
        mut at: usize,
        frame: &mut Frame,
        mut passes: Term,
    ) -> Result<(usize, Term)> {
        while let Some(clause @ (Clause::If(expr) | Clause::Let(_, expr))) = rule.clauses.get(at) {
            self.is_matching = rule.patterns.iter().any(|pattern| pattern.clauses.contains(&at));
            let value = self.only_if(passes, |this| this.value(expr, frame));
            (self.is_matching, at) = (false, at + 1);
            match clause.slot() {
                Some(slot) => frame[slot] = Some(value?),
                None => passes = self.terms.and(passes, value?.condition()?),
            }
        }
        Ok((at, passes))
    }

    /// Goes on from a clause, which has `loops` loops before it.
    fn clauses_from(
        &mut self,
        reading: &mut Reading<'_, '_>,
        (at, loops): (usize, usize),
        frame: &mut Frame,
        passes: Term,
    ) -> Result<()> {
        let rule = reading.rule;
        let (at, passes) = self.plain_clauses(rule, at, frame, passes)?;
        let Some(Clause::For(slot, list)) = rule.clauses.get(at) else {
            let made = self.only_if(passes, |this| this.result(rule, frame, passes))?;
            reading.moves.push(made);
            return if reading.moves.len() > MOST_MOVES { unsupported("so many moves") } else { Ok(()) };
        };
        let source = self.only_if(passes, |this| this.source(list, frame))?;
        let choices = match &mut reading.choosing {
            Choosing::Any(indices) => vec![self.any_choice(&source, indices, loops)?],
            Choosing::By(picks) => match picks.get(loops) {
                // A pick only names a move, which is then judged like any other, so it does not matter if one fails.
                Some(pick) => self.with_faults(|this| this.picked(&source, pick, (rule, at), frame))?.0,
                None => return unsupported("a move that leaves a loop open"),
            },
        };
        for (value, is_among) in choices {
            frame[*slot] = Some(value);
            let passes = self.terms.and(passes, is_among);
            self.clauses_from(reading, (at + 1, loops + 1), frame, passes)?;
        }
        Ok(())
    }

    fn source(&mut self, list: &Expr, frame: &mut Frame) -> Result<Source> {
        Ok(match &list.node {
            // Which moves there are does not depend on repeats.
            Node::ListOp(ListOp::Distinct, inner) => self.source(&inner[0], frame)?,
            Node::Library(LibraryOp::Subsets, operands) => {
                let (whole, size) =
                    (self.value(&operands[0], frame)?, operands.get(1).map(|it| self.number(it, frame)).transpose()?);
                let is_fine = size.map(|size| self.terms.reaches(size, 0));
                is_fine.into_iter().for_each(|is_fine| self.fail_unless(is_fine));
                Source::Subsets(self.as_row(whole)?, size)
            }
            Node::Library(LibraryOp::Rewrites, operands) => {
                let word = |expr: &Expr| {
                    let Node::Const(rows) = &expr.node else { return None };
                    let [row] = rows.as_list()? else { return None };
                    row.as_text().filter(|word| !word.is_empty() && !word.contains(&'?')).map(<[char]>::to_vec)
                };
                let words = word(&operands[1]).zip(word(&operands[2])).filter(|(from, to)| from.len() == to.len());
                let Some((from, to)) = words else { return unsupported("these `rewrites`") };
                let [from, to] =
                    [from, to].map(|it| Vec::from_iter(it.into_iter().map(|it| self.terms.int(u32::from(it).into()))));
                let text = self.value(&operands[0], frame)?.row()?;
                let text = self.with_places(text)?;
                let (test, end) = self.matches(&text, &from);
                Source::Rewrites(text, test, end, to)
            }
            _ => match self.value(list, frame)? {
                Symbol::Items(items) => Source::Items(items),
                other => Source::Row(other.row()?),
            },
        })
    }

    fn indices_of(&mut self, source: &Source) -> (Term, Term) {
        match source {
            Source::Row(row) | Source::Subsets(row, _) => (row.low, row.end),
            Source::Items(items) => (self.terms.int(0), self.terms.int(items.len() as i128)),
            Source::Rewrites(text, _, end, _) => (text.low, *end),
        }
    }

    /// The value at an index, and whether there is one.
    fn choice_at(&mut self, source: &Source, index: Term) -> Result<(Symbol, Term)> {
        let (low, end) = self.indices_of(source);
        let (value, test) = match source {
            Source::Row(row) => {
                let item = self.terms.at(row.item, index);
                (self.as_item(row, item), row.keep)
            }
            Source::Items(items) => (self.among(items.clone(), index)?, self.terms.truth(true)),
            Source::Rewrites(text, test, _, to) => (Symbol::Row(self.overwritten(text, index, to)), *test),
            Source::Subsets(..) => return unsupported("this choice of a subset"),
        };
        Ok((value, self.terms.passes(low, end, test, index)))
    }

    fn subset(&mut self, whole: &Row, size: Option<Term>, test: Term) -> (Symbol, Term) {
        let row = Row { keep: self.terms.and(whole.keep, test), nearly_sorted: None, source: None, ..whole.clone() };
        let fits = size.map(|size| {
            let length = self.length(&row);
            self.terms.equal(length, size)
        });
        (Symbol::Row(row), self.terms.all(fits))
    }

    fn any_choice(&mut self, source: &Source, indices: &mut Vec<Term>, loops: usize) -> Result<(Symbol, Term)> {
        if indices.len() == loops {
            let (low, _) = self.indices_of(source);
            indices.push(if self.terms.is_natural(low) { self.terms.natural() } else { self.terms.integer() });
        }
        let Source::Subsets(whole, size) = source else { return self.choice_at(source, indices[loops]) };
        let (marks, index) = (self.terms.list(true, false), self.terms.index(0));
        let mark = self.terms.item(marks, index);
        let test = self.terms.reaches(mark, 1);
        let (subset, fits) = self.subset(whole, *size, test);
        // The marks make the choice, so there is no round before or after it.
        let is_the_only_round = self.terms.is(indices[loops], 0);
        Ok((subset, self.terms.and(fits, is_the_only_round)))
    }

    fn picked(
        &mut self,
        source: &Source,
        pick: &Picked,
        (rule, at): (&Rule, usize),
        frame: &mut Frame,
    ) -> Result<Vec<(Symbol, Term)>> {
        let (low, end) = self.indices_of(source);
        let places = match (pick, source) {
            (Picked::Subset(slot, test), Source::Subsets(whole, size)) => {
                let test = self.for_any_index((low, end), |this, index| {
                    let item = this.terms.at(whole.item, index);
                    frame[*slot] = Some(this.as_item(whole, item));
                    Ok(vec![this.condition(test, frame)?])
                })?;
                frame[*slot] = None;
                return Ok(vec![self.subset(whole, *size, test[0])]);
            }
            (Picked::Equal(value), Source::Row(row)) => {
                let value = match self.value(value, frame)? {
                    Symbol::Condition(test) => Symbol::Number(self.terms.indicator(test)),
                    value => value,
                };
                return Ok(vec![(value.clone(), self.contains(Symbol::Row(row.clone()), value)?)]);
            }
            (Picked::Each, _) => {
                let width = self.terms.subtract(end, low);
                let width = self.terms.as_int(width).filter(|&width| width <= MOST_MOVES as i128);
                let Some(width) = width else { return unsupported("each item of a long list") };
                (0..width).map(|offset| self.terms.shifted(low, offset)).collect()
            }
            (Picked::Greatest(key), _) => {
                let both = self.for_any_index((low, end), |this, index| {
                    let (value, is_among) = this.choice_at(source, index)?;
                    rule.clauses[at].slot().into_iter().for_each(|slot| frame[slot] = Some(value.clone()));
                    let (_, passes) = this.plain_clauses(rule, at + 1, frame, is_among)?;
                    let key = match this.value(key, frame)? {
                        Symbol::Condition(test) => return Ok(vec![this.terms.and(passes, test), this.terms.int(0)]),
                        key => key.number()?,
                    };
                    Ok(vec![passes, key])
                })?;
                vec![self.terms.best(low, end, both[0], both[1])]
            }
            _ => return unsupported("this pick"),
        };
        places.into_iter().map(|place| self.choice_at(source, place)).collect()
    }

    fn result(&mut self, rule: &Rule, frame: &mut Frame, passes: Term) -> Result<Move> {
        let result = self.value(&rule.result, frame)?.sum()?;
        let exists = self.all_exist(&result)?;
        let own = |slot: Option<Slot>| slot.and_then(|slot| frame[slot].as_ref());
        let gain = own(rule.gain).map_or(Ok(self.terms.int(0)), Symbol::number)?;
        let again = own(rule.again).map_or(Ok(self.terms.truth(false)), Symbol::condition)?;
        Ok(Move { is_legal: self.terms.and(passes, exists), result, gain, again })
    }

    /// Whether every part of a sum exists. No condition is read if a number is negative.
    pub fn all_exist(&mut self, sum: &Sum) -> Result<Term> {
        let mut tests = Vec::new();
        for part in &sum.parts {
            for (field, (_, declared)) in part.fields.iter().zip(&self.rules.kinds()[part.kind].fields) {
                let is_natural = match field {
                    _ if declared.is_signed() => continue,
                    Symbol::Number(number) => self.terms.reaches(*number, 0),
                    list => {
                        let Row { low, end, item, keep, .. } = list.clone().row()?;
                        let is_natural = self.terms.reaches(item, 0);
                        let is_fine = self.terms.implies(keep, is_natural);
                        let is_negative = self.terms.not(is_fine);
                        let has_one = self.terms.exists(low, end, is_negative);
                        self.terms.not(has_one)
                    }
                };
                tests.push(self.terms.implies(part.is_present, is_natural));
            }
        }
        for part in &sum.parts {
            let is_read = self.terms.all(tests.iter().copied().chain([part.is_present]));
            let holds = self.only_if(is_read, |this| this.meets_condition(part.kind, &part.fields))?;
            tests.push(self.terms.implies(part.is_present, holds));
        }
        Ok(self.terms.all(tests))
    }

    pub fn meets_condition(&mut self, kind: usize, fields: &[Symbol]) -> Result<Term> {
        let kind = &self.rules.kinds()[kind];
        let Some(condition) = &kind.condition else { return Ok(self.terms.truth(true)) };
        self.condition(condition, &mut frame(fields, kind.condition_slots))
    }
}
