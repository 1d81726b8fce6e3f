//! The built-in functions as terms. Those that are a short loop become that loop.

use grundy_core::Result;
use grundy_rules::ir::{ArithOp, CompareOp, Expr, LibraryOp, ListOp, Node};

use super::{Frame, Lowering, coerced};
use crate::model::{Vars, unsupported};
use crate::term::{Builtin, Fold, Op, Term, Ty};

fn only_letter(text: Term) -> Term {
    if text.ty == Ty::Letter { text } else { text.at(Term::int(0)) }
}

fn indices(list: Term) -> Term {
    Term::int(0).up_to(list.length())
}

/// The `[r, c]` of each cell that holds one of the letters.
fn cells(vars: &mut Vars, grid: Term, letters: Term) -> Term {
    let stream = vars.with_named("", grid, |vars, grid| {
        vars.with_named("", letters, |vars, letters| {
            vars.for_each("r", indices(grid.clone()), |vars, r| {
                vars.for_each("c", indices(grid.clone().at(r.clone())), |_, c| {
                    let letter = grid.at(r.clone()).at(c.clone());
                    let is_wanted = match letters.ty {
                        Ty::Letter => letter.compare(CompareOp::Eq, letters),
                        _ => Term::apply(Builtin::Contains, [letters, letter], Ty::Bool),
                    };
                    is_wanted.guarding(Term::new(Op::Items, [r, c], Ty::Int.list()).yielded())
                })
            })
        })
    });
    stream.collected(Ty::Int.list())
}

/// The runs or regions of some letters. A run may be empty, and symmetries are not sought.
pub(super) fn pieces(vars: &mut Vars, whole: Term, free: &str) -> Term {
    let wall = ('#'..=char::MAX).find(|&letter| !free.contains(letter)).unwrap_or('#');
    let letter = Term::new(Op::Letter(wall), [], Ty::Letter);
    let walled = |vars: &mut Vars, text: Term| {
        let is_free = |own: &Term| Term::apply(Builtin::Contains, [Term::text(free), own.clone()], Ty::Bool);
        vars.for_each("letter", text, |_, own| is_free(&own).choose(own, letter.clone()).yielded())
            .collected(Ty::Letter)
    };
    if whole.ty == Ty::text() {
        return Term::apply(Builtin::Split, [walled(vars, whole), Term::text(&wall.to_string())], Ty::text().list());
    }
    let grid = vars.for_each("row", whole, |vars, row| walled(vars, row).yielded()).collected(Ty::text());
    Term::apply(Builtin::Regions, [grid, letter, Term::int(4)], Ty::text().list().list())
}

/// Each way to take an item of every list in a tuple.
fn choices(vars: &mut Vars, lists: &Term, count: usize, taken: Vec<Term>, ty: &Ty) -> Term {
    if taken.len() == count {
        let own = |index: usize| if let Ty::Tuple(members) = ty { members[index].clone() } else { ty.item() };
        let items = Vec::from_iter(taken.into_iter().enumerate().map(|(index, item)| coerced(vars, item, &own(index))));
        return Term::new(Op::Items, items, ty.clone()).yielded();
    }
    vars.for_each("", lists.clone().at(Term::int(taken.len())), |vars, item| {
        choices(vars, lists, count, taken.into_iter().chain([item]).collect(), ty)
    })
}

/// A function of a graph, as a look-up in groups that do not depend on the vertex.
fn graph(vars: &mut Vars, op: LibraryOp, mut args: Vec<Term>, ty: Ty) -> Term {
    let (edges, vertex) = (args.remove(0), args.remove(0));
    let stream = vars.for_each("edge", edges, |vars, edge| {
        let mut end = |index: usize| coerced(vars, edge.clone().at(Term::int(index)), &vertex.ty);
        let pairs = match op {
            LibraryOp::EdgesFrom => vec![(end(0), edge.clone())],
            LibraryOp::Successors => vec![(end(0), end(1))],
            _ => vec![(end(0), end(1)), (end(1), end(0))],
        };
        Term::each(pairs.into_iter().map(|(key, item)| Term::tuple(vec![key, item]).yielded()))
    });
    let groups = Term::new(Op::Fold(Fold::Groups), [stream], Ty::Groups(vertex.ty.clone().into(), ty.item().into()));
    let groups = if op == LibraryOp::EdgesFrom { groups } else { groups.changed(Builtin::SortedGroups, []) };
    let groups = if op == LibraryOp::Children { groups.changed(Builtin::Rooted, args) } else { groups };
    vars.with_named("adjacent", groups, |_, groups| Term::apply(Builtin::Group, [groups, vertex], ty))
}

impl<'p> Lowering<'p> {
    pub(super) fn list_op(&mut self, op: ListOp, operands: &'p [Expr], ty: Ty, frame: &mut Frame<'_>) -> Result<Term> {
        let list = match op {
            ListOp::Len | ListOp::Index => self.whole(&operands[0], frame)?,
            _ => self.typed(&operands[0], &ty, frame)?,
        };
        if let (ListOp::Len, Ty::Tuple(members)) = (op, &list.ty) {
            return Ok(Term::int(members.len()));
        }
        let is_list = matches!(list.ty, Ty::List(_) | Ty::Tuple(_));
        let list = if is_list { list } else { Term::filler(&ty.clone().list()) };
        let mut rest = operands[1..].iter().map(|operand| self.term(operand, frame)).collect::<Result<Vec<_>>>()?;
        Ok(match op {
            ListOp::Len => list.length(),
            ListOp::Index => list.at(rest.remove(0)),
            ListOp::Select if rest[0].op == Op::Range => list.changed(Builtin::Slice, rest.remove(0).args),
            ListOp::Select => {
                let select = |vars: &mut Vars, list: Term| {
                    vars.for_each("", rest.remove(0), |_, index| list.at(index).yielded())
                };
                self.vars.with_named("", list, select).collected(ty.item())
            }
            ListOp::Join => list.changed(Builtin::Join, [coerced(&mut self.vars, rest.remove(0), &ty)]),
            ListOp::Sorted => list.changed(Builtin::Sorted, []),
            ListOp::Reversed => list.changed(Builtin::Reversed, []),
            ListOp::Distinct => list.changed(Builtin::Distinct, []),
            ListOp::Drop => list.changed(Builtin::Drop, rest),
            ListOp::Put => {
                let (index, item) = (rest.remove(0), rest.remove(0));
                if ty != Ty::text() || item.ty == Ty::Letter {
                    return Ok(list.changed(Builtin::Put, [index, coerced(&mut self.vars, item, &ty.item())]));
                }
                // A text of any length may take the place of a letter.
                self.vars.with_named("", list, |vars, text| {
                    vars.with_named("", index, |_, index| {
                        let before = text.clone().changed(Builtin::Slice, [Term::int(0), index.clone()]);
                        let after = text.clone().changed(Builtin::Slice, [index.plus(Term::int(1)), text.length()]);
                        before.changed(Builtin::Join, [item]).changed(Builtin::Join, [after])
                    })
                })
            }
        })
    }

    /// The letters of a list of texts. Where each is one letter, no text is made for it.
    fn joined(&mut self, texts: &'p Expr, frame: &mut Frame<'_>) -> Result<Term> {
        let letters = |vars: &mut Vars, text: Term| match text.ty {
            Ty::List(_) => vars.for_each("letter", text, |_, letter| letter.yielded()),
            _ => coerced(vars, text, &Ty::Letter).yielded(),
        };
        let stream = match &texts.node {
            Node::Collect(inner) => self.clauses(&inner.clauses, frame, &mut |this, frame| {
                let text = this.term(&inner.item, frame)?;
                Ok(letters(&mut this.vars, text))
            })?,
            _ => {
                let texts = self.looped(texts, frame)?;
                self.vars.for_each("", texts, letters)
            }
        };
        Ok(stream.collected(Ty::Letter))
    }

    pub(super) fn library(
        &mut self,
        op: LibraryOp,
        operands: &'p [Expr],
        ty: Ty,
        frame: &mut Frame<'_>,
    ) -> Result<Term> {
        use LibraryOp::*;
        if op == Join {
            return self.joined(&operands[0], frame);
        }
        let keeps_letter = |index: usize| matches!((op, index), (Occurs | Ord, 0) | (Cells | Regions, 1));
        let lowered =
            |(index, operand)| if keeps_letter(index) { self.term(operand, frame) } else { self.whole(operand, frame) };
        let mut args = operands.iter().enumerate().map(lowered).collect::<Result<Vec<_>>>()?;
        let (vars, grid, first) = (&mut self.vars, Ty::text().list(), args[0].clone());
        let builtin = match op {
            Letters | OfLength => return Ok(first),
            Occurs => {
                let occurs = |text: Term, stretch: Term| match stretch.ty {
                    Ty::Letter => Term::apply(Builtin::Contains, [text, stretch], Ty::Bool),
                    _ => Term::apply(Builtin::Occurs, [text, stretch], Ty::Bool),
                };
                let within = args.remove(1);
                return Ok(match within.ty == grid {
                    true => vars
                        .with_named("", first, |vars, it| {
                            vars.for_each("row", within, |_, row| occurs(row, it).yielded())
                        })
                        .any(),
                    false => occurs(within, first),
                });
            }
            Ord => return Ok(Term::apply(Builtin::Ord, [only_letter(first)], ty)),
            Gcd => return Ok(vars.for_each("", first, |_, number| number.yielded()).combined(ArithOp::Gcd)),
            Choices if let Ty::Tuple(members) = first.ty.clone() => {
                let stream =
                    vars.with_named("", first, |vars, it| choices(vars, &it, members.len(), Vec::new(), &ty.item()));
                return Ok(stream.collected(ty.item()));
            }
            Choices => return Ok(coerced(vars, first, &ty).changed(Builtin::Choices, [])),
            Grid if args.len() == 2 => {
                let mut repeated = |count: Term, item: Term| {
                    let ty = item.ty.clone();
                    vars.for_each("", Term::int(0).up_to(count), |_, _| item.yielded()).collected(ty)
                };
                let row = repeated(args.remove(1), Term::new(Op::Letter('.'), [], Ty::Letter));
                return Ok(repeated(first, row));
            }
            Grid if first.ty == Ty::text() => return Ok(Term::apply(Builtin::Split, [first, Term::text("|")], ty)),
            Grid => return Ok(first),
            Width => {
                return Ok(vars.with_named("", first, |_, grid| {
                    let is_empty = grid.clone().length().compare(CompareOp::Eq, Term::int(0));
                    is_empty.choose(Term::int(0), grid.at(Term::int(0)).length())
                }));
            }
            Cells => return Ok(cells(vars, first, args.remove(1))),
            Rewrites | RotatedRewrites => {
                let is_text = first.ty == Ty::text();
                args[0] = if is_text { Term::new(Op::Items, [first], grid.clone()) } else { first };
                args.push(Term::truth(op == RotatedRewrites));
                let all = Term::apply(Builtin::Rewrites, args, grid.list());
                let row = |_: &mut Vars, grid: Term| grid.at(Term::int(0)).yielded();
                return Ok(if is_text { vars.for_each("", all, row).collected(Ty::text()) } else { all });
            }
            Regions => {
                args[1] = only_letter(args[1].clone());
                Builtin::Regions
            }
            Successors | Neighbours | Children | EdgesFrom => return Ok(graph(vars, op, args, ty)),
            Split => Builtin::Split,
            Runs => Builtin::Runs,
            Cancelled if args.len() == 1 => Builtin::Cancelled,
            Cancelled => Builtin::CancelledWords,
            Follow => Builtin::Follow,
            Uncovered => Builtin::Uncovered,
            OfForms(_) => unreachable!("forms are refused"),
            Text => Builtin::Text,
            Number if first.ty == Ty::text() => Builtin::Number,
            Number => Builtin::FromDigits,
            Digits => Builtin::Digits,
            Subsets if args.len() == 1 => Builtin::Subsets,
            Subsets => Builtin::SubsetsOfSize,
            Transposed => Builtin::Transposed,
            Cell => Builtin::Cell,
            Pieces if let Op::Text(free) = &args[1].op => return Ok(pieces(vars, first, free)),
            Join | Order | Find | Pieces => return Err(unsupported("the rules were derived from others")),
        };
        Ok(Term::apply(builtin, args, ty))
    }
}
