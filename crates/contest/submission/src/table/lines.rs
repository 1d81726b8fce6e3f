//! A running best along a line of cells, in place of a loop over a range of moves.
//!
//! Let a rule move from `s` to `s + d`, `s + 2d` and so on, and let its moves from `s + d` be all but the first of
//! those, with gains that differ by a number that depends only on `s`. Then the best of its moves from `s` is the better
//! of the first and the best from `s + d`, so a cell takes constant time.

use grundy_core::Int;
use grundy_rules::ir::CompareOp;

use super::region::are_equal;
use crate::affine::Affine;
use crate::model::{Model, Scale};
use crate::simplify::simplified;
use crate::term::{Op, Term, Ty};

/// A shorter loop is as quick.
const SHORTEST: i128 = 32;

impl Model {
    /// Gives each such rule a line, and returns for each the test of the case under which it is used.
    pub(super) fn make_lines(&mut self) -> Vec<Term> {
        if !matches!(self.scale, Scale::Outcomes | Scale::Scores) || self.counts_moves() {
            return Vec::new();
        }
        let mut used_where = Vec::new();
        self.moves = self.with_lines(self.moves.clone(), &mut Vec::new(), &mut used_where);
        used_where
    }

    fn with_lines(&mut self, mut stream: Term, guards: &mut Vec<Term>, used_where: &mut Vec<Term>) -> Term {
        if stream.op == Op::Each {
            return Term::each(stream.args.into_iter().map(|rule| self.with_lines(rule, guards, used_where)));
        }
        if let Some((test, inner)) = stream.as_guarded() {
            guards.push(test.clone());
            stream.args[1] = self.with_lines(inner.clone(), guards, used_where);
            guards.pop();
            return stream;
        }
        let Some(line) = self.line(&stream, guards) else { return stream };
        let of_case = guards.iter().take_while(|guard| guard.reads_only(&[]) && guard.args.iter().all(Term::is_cheap));
        used_where.push(of_case.cloned().fold(Term::truth(true), Term::and));
        self.lines.push(guards.iter().rev().fold(line, |line, guard| guard.clone().guarding(line)));
        let fields = Vec::from_iter(self.fields.iter().map(|&field| self.vars.term(field)));
        Term::new(Op::Stored(Some(self.lines.len() - 1)), fields, Ty::Int).yielded()
    }

    fn line(&mut self, rule: &Term, guards: &[Term]) -> Option<Term> {
        let (Op::For(var), [range, body]) = (&rule.op, &rule.args[..]) else { return None };
        let mut body = Some(body.clone()).filter(|_| range.op == Op::Range && range.range.get().high >= SHORTEST)?;
        while let Op::Let(own) = body.op {
            body = body.args.remove(1).substituted(&[(own, body.args.remove(0))]);
        }
        let worth = body
            .args
            .first()
            .filter(|it| body.op == Op::Yield && it.op == Op::Worth && it.args[1].op == Op::Bool(false))?;
        let ([first, end], gain, target) = ([&range.args[0], &range.args[1]], &worth.args[0], &worth.args[2]);
        (target.op == Op::Lookup).then_some(())?;

        // `next` is the state one step along the line, with the same mover.
        let fields = Vec::from_iter(self.fields.iter().map(|&field| self.vars.term(field)));
        let slopes =
            target.args.iter().map(|field| Some(Affine::of(field).split(*var)?.0)).collect::<Option<Vec<Int>>>()?;
        let next = Vec::from_iter(
            fields.iter().zip(&slopes).map(|(field, slope)| field.clone().plus(Term::int(slope.clone()))),
        );
        let (moved, (round, steps)) =
            (Vec::from_iter(self.fields.iter().copied().zip(next.clone())), self.vars.add("", Ty::Int));
        let vars = &mut self.vars;
        let mut simple = |term: Term| simplified(vars, term);
        let at = |term: &Term, steps: Term| term.clone().substituted(&[(*var, first.clone().plus(steps))]);
        // How a term of a move from `s` differs from that of the same move from `next`.
        let mut change = |term: &Term| {
            let (from_here, from_next) =
                (at(term, steps.clone().plus(Term::int(1))), at(term, steps.clone()).substituted(&moved));
            simple(from_here.minus(from_next))
        };
        let (is_same_line, more) = (target.args.iter().all(|it| change(it).as_index() == Some(0)), change(gain));
        let nearest = Vec::from_iter(target.args.iter().map(|field| simple(at(field, Term::int(0)))));
        let own = fields.len() - usize::from(self.has_mover);
        let starts_next = nearest
            .iter()
            .zip(&next)
            .take(own)
            .all(|(a, b)| Affine::difference(a, b).as_constant().is_some_and(Int::is_zero));
        let keeps_guards = guards.iter().all(|guard| simple(guard.clone().substituted(&moved)).is_same(guard));
        let count = end.clone().minus(first.clone());
        let [count, later] = [count.clone(), count.substituted(&moved).plus(Term::int(1))].map(simple);
        let is_line =
            slopes[own..].iter().all(Int::is_zero) && is_same_line && starts_next && keeps_guards && !more.uses(round);
        (is_line && are_equal(self, &count, &later)).then_some(())?;

        let rest = Term::new(Op::Stored(Some(self.lines.len())), next, Ty::Int);
        let rest = Term::new(Op::Worth, [more, Term::truth(true), rest], Ty::Int).yielded();
        let has = |moves: u8| count.clone().compare(CompareOp::Ge, Term::int(moves));
        Some(has(1).guarding(Term::each([at(&body, Term::int(0)), has(2).guarding(rest)])))
    }
}
