//! The model of a problem: what its states are, and what their moves yield.

use grundy_core::Result;
use grundy_rules::ir::{ArithOp, CompareOp, KindId, Measure};
use grundy_rules::{Problem, Rules};

use super::input::alphabet;
use super::library::pieces;
use super::parts::Game;
use super::states::{Layout, branches, is_single};
use super::{Frame, Lowering};
use crate::model::{Model, Scale, Vars, unsupported};
use crate::simplify::simplified;
use crate::term::{Op, Term, Ty};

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

/// The model and what it asks.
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
        return Err(super::position_as_value());
    }
    Ok((model, Asked { measures, kinds, has_sums, asks_of_sums, asks_values, columns }))
}

impl<'p> Lowering<'p> {
    /// The term with each part as the sum of its pieces, which in a game of heaps are lengths.
    fn in_pieces(&mut self, mut term: Term, free: &str) -> Term {
        term.args = std::mem::take(&mut term.args).into_iter().map(|arg| self.in_pieces(arg, free)).collect();
        let Op::Part(_) = term.op else { return term };
        let (whole, are_items) = (term.args.remove(1), self.problem.own.kinds()[0].fields[0].1.is_of_naturals());
        let is_heap = self.rules.kinds()[0].is_numeric() && !are_items;
        let pieces = if are_items { whole } else { pieces(&mut self.vars, whole, free) };
        self.vars.for_each("piece", pieces, |_, piece| {
            term.args.push(if is_heap { piece.length() } else { piece });
            term
        })
    }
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
}
