//! The model of a problem: its moves, and its questions as look-ups of states.

use grundy_core::{Int, Result};
use grundy_rules::ir::{ArithOp, Clause, CompareOp, KindId, ListOp, Measure, Node};
use grundy_rules::{Problem, Rule, Rules};

use super::input::alphabet;
use super::library::pieces;
use super::parts::Game;
use super::states::{Layout, branches, is_single, parts_of};
use super::{Frame, Lowering};
use crate::model::{FAR, Model, Scale, Vars, unsupported};
use crate::simplify::simplified;
use crate::term::{Builtin, Op, Term, Ty};

/// A theorem of the kernel that turns a game into one whose parts have Grundy values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Theorem {
    /// The safe game lacks the parts that are won at once.
    SafePlay,
    /// A text or a grid is the sum of its runs or regions.
    Pieces,
}

/// The rules by which a problem is solved.
#[derive(Clone, Copy)]
pub struct Reading<'p> {
    pub rules: &'p Rules,
    /// What makes them of the problem's own, if they differ.
    pub theorem: Option<Theorem>,
    /// For a game of pieces, the letters that those are made of.
    pub free: &'p str,
    /// Whether Grundy values are used even where winners would do.
    pub wants_values: bool,
}

/// What a problem asks about.
pub struct Asked {
    pub measures: Vec<Measure>,
    /// The kinds that its output names.
    pub kinds: Vec<KindId>,
    /// Whether a position may have several parts.
    pub has_sums: bool,
    /// Whether one that the output names may.
    pub asks_of_sums: bool,
    pub asks_values: bool,
    /// Which fields of a state hold those of the first of these kinds.
    pub columns: Vec<usize>,
}

/// The model and what it asks. The leaves of a rule are first tuples of a result, a gain and `again`.
pub fn model(problem: &Problem, reading: Reading<'_>) -> Result<(Model, Asked)> {
    let (rules, convention) = (reading.rules, reading.rules.convention());
    let (vars, globals, functions, known, size) = Default::default();
    let mut lowering = Lowering { problem, rules: &problem.general.rules, vars, globals, functions, known, size };
    let (cases, totals) = lowering.input()?;
    let (case, number) = lowering.vars.add("case", Ty::Int);
    let outputs = problem.general.outputs.iter().map(|output| lowering.output(output, &number));
    let output = Term::each(outputs.collect::<Result<Vec<_>>>()?);
    lowering.rules = rules;
    let output =
        if reading.theorem == Some(Theorem::Pieces) { lowering.in_pieces(output, reading.free) } else { output };
    let output = simplified(&mut lowering.vars, output);

    let questions = Vec::from_iter(output.walk().filter(|term| matches!(term.op, Op::Ask(_) | Op::AskValue)));
    let measures = Vec::from_iter(
        questions.iter().filter_map(|it| if let Op::Ask(measure) = it.op { Some(measure) } else { None }),
    );
    let counts = measures.iter().any(|measure| matches!(measure, Measure::WinningMoves | Measure::BestMoves));
    let mut layout = Layout::new(&mut lowering);
    let moves = rules.rules().iter().map(|rule| lowering.rule(rule, &layout, counts));
    let moves = Term::each(moves.collect::<Result<Vec<_>>>()?);
    let moves = simplified(&mut lowering.vars, moves);

    let asks_of_sums = questions.iter().any(|question| !is_single(&question.args[0]));
    let has_sums = asks_of_sums || moves.leaves().iter().any(|leaf| !is_single(&leaf.args[0].args[0]));
    let asks_values = measures.len() < questions.len();
    let scale = match () {
        _ if convention.is_scoring => Scale::Scores,
        _ if measures.contains(&Measure::Remoteness) && asks_values => {
            return Err(unsupported("both values and remoteness are asked for"));
        }
        _ if measures.contains(&Measure::Remoteness) => Scale::Remoteness,
        _ if rules.impartial().is_some() && (has_sums || reading.wants_values || asks_values) => Scale::Values,
        _ => Scale::Outcomes,
    };
    let mut kinds =
        Vec::from_iter(output.walk().filter_map(|term| if let Op::Part(kind) = term.op { Some(kind) } else { None }));
    kinds.sort_unstable();
    kinds.dedup();
    let columns = kinds.first().map_or(Vec::new(), |&kind| layout.places(kind).to_vec());
    if has_sums && scale != Scale::Values {
        layout.hold_sums(&mut lowering.vars);
    }

    let mut game =
        Game { lowering, layout, scale, is_safe_play: reading.theorem == Some(Theorem::SafePlay), sorted: Vec::new() };
    game.find_sorted(&moves);
    let moves = game.each_part(moves, |game, leaf| game.step(leaf))?;
    let (output, exists, stuck) = (game.answered(output)?, game.exists()?, game.stuck()?);
    let Lowering { vars, globals, functions, .. } = game.lowering;
    let (fields, has_mover, is_loopy, lines) =
        (game.layout.fields(), convention.has_players, convention.is_loopy, Vec::new());
    let (traits, alphabet) = (game.layout.traits(rules), problem.format.items().map(alphabet).max().unwrap_or(0));
    let mut model = Model {
        vars,
        globals,
        functions,
        cases,
        case,
        totals,
        scale,
        fields,
        traits,
        alphabet,
        has_mover,
        is_loopy,
        exists,
        moves,
        stuck,
        lines,
        windows: Vec::new(),
        output,
        law: None,
    };
    model.simplify(false);
    let holds_positions = |term: &Term| {
        matches!(term.op, Op::Part(_) | Op::Ending(_)) || term.ty != Ty::Stream && term.ty.holds(&Ty::Stream)
    };
    let is_misused = |term: &Term| matches!(term.op, Op::Compare(_)) && term.args[0].ty == Ty::Stream;
    if model.terms_mut().0.iter().flat_map(|term| term.walk()).any(|term| holds_positions(term) || is_misused(term)) {
        return Err(unsupported("positions are compared, or taken from a list by anything but a loop"));
    }
    Ok((model, Asked { measures, kinds, has_sums, asks_of_sums, asks_values, columns }))
}

impl<'p> Lowering<'p> {
    /// The term with each part as the sum of its pieces, which in a game of heaps are lengths.
    fn in_pieces(&mut self, mut term: Term, free: &str) -> Term {
        term.args = std::mem::take(&mut term.args).into_iter().map(|arg| self.in_pieces(arg, free)).collect();
        let Op::Part(_) = term.op else { return term };
        let (is_heap, pieces) = (self.rules.kinds()[0].is_numeric(), pieces(&mut self.vars, term.args.remove(1), free));
        self.vars.for_each("piece", pieces, |_, piece| {
            term.args.push(if is_heap { piece.length() } else { piece });
            term
        })
    }

    fn rule(&mut self, rule: &'p Rule, layout: &Layout, counts: bool) -> Result<Term> {
        let frame = &mut Frame::new(&rule.slots, layout.fields_of(rule.kind, &self.vars));
        let mover = layout.mover.map_or(Term::int(0), |mover| self.vars.term(mover));
        rule.mover.into_iter().for_each(|slot| frame.set(slot, mover.clone()));
        let moves = self.rule_clauses(rule, 0, counts, frame)?;
        let is_own = rule.player.map_or(Term::truth(true), |player| mover.compare(CompareOp::Eq, Term::int(player)));
        Ok(layout.is_of_kind(rule.kind, &self.vars).and(is_own).guarding(moves))
    }

    /// Unless moves are counted, one that repeats another may be kept or dropped, whichever is quicker.
    fn rule_clauses(&mut self, rule: &'p Rule, index: usize, counts: bool, frame: &mut Frame<'_>) -> Result<Term> {
        let Some(clause) = rule.clauses.get(index) else {
            let slot = |slot: Option<usize>| slot.and_then(|slot| frame.values[slot].clone());
            let (gain, again) =
                (slot(rule.gain).unwrap_or(Term::int(0)), slot(rule.again).unwrap_or(Term::truth(false)));
            return Ok(Term::tuple(vec![self.term(&rule.result, frame)?, gain, again]).yielded());
        };
        let rest = &mut |this: &mut Self, frame: &mut Frame<'_>| this.rule_clauses(rule, index + 1, counts, frame);
        let (Clause::For(slot, list), false) = (clause, counts) else { return self.clause(clause, frame, rest) };
        let is_bag =
            |field: usize| self.rules.kinds()[rule.kind].fields.get(field).is_some_and(|it| it.1.bags() & 1 == 1);
        let is_new = |bag: Term, at: Term| {
            let before = bag.clone().at(at.clone().minus(Term::int(1)));
            at.clone().compare(CompareOp::Eq, Term::int(0)).or(bag.at(at).compare(CompareOp::Ne, before))
        };
        if let Some(pattern) = rule.patterns.iter().find(|it| it.clauses.contains(&index) && is_bag(it.field)) {
            // Each place is one of what the earlier places have left of the bag.
            let named = |clause: &Clause| if let Clause::Let(slot, _) = clause { Some(*slot) } else { None };
            let left = rule.clauses[pattern.clauses.start..index].iter().rev().find_map(named).unwrap_or(pattern.field);
            return self.clause(clause, frame, &mut |this, frame| {
                let [bag, at] = [left, *slot].map(|slot| frame.values[slot].clone().expect("both have values by now"));
                Ok(is_new(bag, at).guarding(rest(this, frame)?))
            });
        }
        let Node::ListOp(ListOp::Distinct, operands) = &list.node else { return self.clause(clause, frame, rest) };
        let is_sorted = matches!(operands[0].node, Node::Local(field) if is_bag(field));
        let list = self.looped(&operands[0], frame)?;
        if !is_sorted {
            return self.for_each(*slot, list, frame, rest);
        }
        let (var, at) = self.vars.add("", Ty::Int);
        let round = self.bind(*slot, list.clone().at(at.clone()), frame, rest)?;
        Ok(Term::int(0).up_to(list.clone().length()).for_each(var, is_new(list, at).guarding(round)))
    }
}

fn is_odd(count: Term) -> Term {
    count.arith(ArithOp::Mod, Term::int(2)).compare(CompareOp::Eq, Term::int(1))
}

fn positive(number: Term) -> Term {
    number.compare(CompareOp::Gt, Term::int(0))
}

fn count_of(vars: &mut Vars, list: Term, is_wanted: impl FnOnce(Term) -> Term) -> Term {
    vars.for_each("result", list, |_, item| is_wanted(item).guarding(Term::int(1).yielded())).combined(ArithOp::Add)
}

impl Game<'_> {
    /// What one move yields, if its parts exist.
    fn step(&mut self, mut leaf: Term) -> Result<Term> {
        let [result, gain, again] = <[Term; 3]>::try_from(leaf.args.remove(0).args).expect("a rule yields three");
        branches(self, result, &mut |game, position| {
            if let Op::Ending(sign) = position.op {
                return Ok(Term::int(game.scale.result(sign, 1)).yielded());
            }
            game.if_parts_exist(position, |game, position| {
                if game.scale == Scale::Values {
                    return game.total(position).map(Term::yielded);
                }
                let mover = game.layout.mover.map_or(Term::int(0), |mover| game.lowering.vars.term(mover));
                let next = again.clone().choose(mover.clone(), Term::int(1).minus(mover));
                let result = game.result_of(position, next, true, Op::Lookup)?;
                Ok(Term::new(Op::Worth, [gain.clone(), again.clone(), result], Ty::Int).yielded())
            })
        })
    }

    /// The xor of the values of a position's parts.
    fn total(&mut self, position: Term) -> Result<Term> {
        let values = parts_of(self, position, &mut |game, copies, kind, fields| {
            let value = Term::new(Op::Lookup, game.layout.columns(kind, fields), Ty::Int);
            Ok(is_odd(copies).choose(value, Term::int(0)).yielded())
        })?;
        Ok(values.combined(ArithOp::BitXor))
    }

    /// The result of a position, or those of its moves.
    fn result_of(&mut self, position: Term, mover: Term, is_a_move: bool, op: Op) -> Result<Term> {
        let ty = if op == Op::Lookup { Ty::Int } else { Ty::Int.list() };
        Ok(match self.state(position, is_a_move)? {
            Some(fields) => {
                Term::new(op, Vec::from_iter(fields.into_iter().chain(self.layout.mover.map(|_| mover))), ty)
            }
            None if op == Op::Lookup => self.stuck_without_payoff(),
            None => Term::filler(&ty),
        })
    }

    fn stuck_without_payoff(&self) -> Term {
        let sign = if self.lowering.rules.convention().stuck_mover_wins() { 1 } else { -1 };
        Term::int(if self.scale == Scale::Scores { Int::ZERO } else { self.scale.result(sign, 0) })
    }

    fn stuck(&mut self) -> Result<Term> {
        let (Scale::Scores, Some(mover)) = (self.scale, self.layout.mover) else {
            return Ok(self.stuck_without_payoff());
        };
        let mut payoffs = Vec::new();
        for (id, kind) in self.lowering.rules.kinds().iter().enumerate() {
            let Some(payoff) = &kind.payoff else { continue };
            let frame = &mut Frame::new(&[], self.layout.fields_of(id, &self.lowering.vars));
            let payoff = self.lowering.term(payoff, frame)?.yielded();
            payoffs.push(self.layout.is_of_kind(id, &self.lowering.vars).guarding(payoff));
        }
        let total = self.each_part(Term::each(payoffs), |_, leaf| Ok(leaf))?.combined(ArithOp::Add);
        let is_first = self.lowering.vars.term(mover).compare(CompareOp::Eq, Term::int(0));
        let signed = |_: &mut Vars, payoff: Term| is_first.choose(payoff.clone(), Term::int(0).minus(payoff));
        Ok(self.lowering.vars.with_named("payoff", total, signed))
    }

    /// The output with each question answered, the innermost first.
    fn answered(&mut self, mut term: Term) -> Result<Term> {
        term.args = std::mem::take(&mut term.args).into_iter().map(|arg| self.answered(arg)).collect::<Result<_>>()?;
        let (Op::Ask(_) | Op::AskValue) = term.op else { return Ok(term) };
        let (position, mover) = (term.args.remove(0), term.args.remove(0));
        let position = self.with_bags_sorted(position);
        let Op::Ask(measure) = term.op else { return self.total(position) };
        if !self.is_safe_play {
            return self.measure(measure, position, mover);
        }
        let is_hot = parts_of(self, position.clone(), &mut |game, copies, kind, fields| {
            Ok(positive(copies).and(game.meets_condition(kind, fields)?.negated()).yielded())
        })?;
        let wins = is_hot.any().or(self.measure(Measure::Wins, position, mover)?);
        Ok(match measure {
            Measure::Wins => wins,
            Measure::Loses => wins.negated(),
            _ => Term::truth(false),
        })
    }

    fn measure(&mut self, measure: Measure, position: Term, mover: Term) -> Result<Term> {
        if self.scale == Scale::Values {
            return self.measure_by_values(measure, position);
        }
        branches(self, position, &mut |game, position| {
            let result = game.result_of(position.clone(), mover.clone(), false, Op::Lookup)?;
            let moves = game.result_of(position, mover.clone(), false, Op::MoveResults)?;
            let (vars, is_exact) = (&mut game.lowering.vars, game.scale == Scale::Scores);
            let sign = |result: Term| result.arith(ArithOp::Min, Term::int(1)).arith(ArithOp::Max, Term::int(-1));
            let level = |result: Term| if is_exact { result } else { sign(result) };
            Ok(match measure {
                Measure::Wins => positive(result),
                Measure::Loses => result.compare(CompareOp::Lt, Term::int(0)),
                Measure::Draws => result.compare(CompareOp::Eq, Term::int(0)),
                Measure::Result => result,
                Measure::WinningMoves => count_of(vars, moves, positive),
                Measure::BestMoves => vars.with_named("best", level(result), |vars, best| {
                    count_of(vars, moves, |result| level(result).compare(CompareOp::Eq, best))
                }),
                Measure::Remoteness => vars.with_named("result", result, |_, result| {
                    let moves = Term::int(FAR).minus(result.clone().changed(Builtin::Abs, []));
                    result.compare(CompareOp::Eq, Term::int(0)).choose(Term::int(-1), moves)
                }),
            })
        })
    }

    fn measure_by_values(&mut self, measure: Measure, position: Term) -> Result<Term> {
        let total = self.total(position.clone())?;
        match measure {
            Measure::Wins => return Ok(total.compare(CompareOp::Ne, Term::int(0))),
            Measure::Loses => return Ok(total.compare(CompareOp::Eq, Term::int(0))),
            Measure::Draws => return Ok(Term::truth(false)),
            _ => {}
        }
        let (var, named) = self.lowering.vars.add("total", Ty::Int);
        // In a lost position every move is as good as any other.
        let is_lost =
            named.clone().compare(CompareOp::Eq, Term::int(0)).and(Term::truth(measure == Measure::BestMoves));
        let counts = parts_of(self, position, &mut |game, copies, kind, fields| {
            let fields = game.layout.columns(kind, fields);
            let wanted = named.clone().arith(ArithOp::BitXor, Term::new(Op::Lookup, fields.clone(), Ty::Int));
            let count = game.lowering.vars.with_named("wanted", wanted, |vars, wanted| {
                let values = Term::new(Op::MoveResults, fields, Ty::Int.list());
                count_of(vars, values, |value| is_lost.clone().or(value.compare(CompareOp::Eq, wanted)))
            });
            Ok(copies.arith(ArithOp::Mul, count).yielded())
        })?;
        Ok(total.named(var, counts.combined(ArithOp::Add)))
    }
}
