//! A text or grid that is only rewritten locally is the sum of its runs or regions.
//!
//! Let a kind have one text or grid and no condition, under normal or misère play, and let its moves be all the ways to
//! apply some [`Rewrite`]s. Call a letter *free* if some rewrite reads it, and a *wall* otherwise. A *piece* is a run,
//! or a side-connected region, of free letters.
//!
//! **Theorem.** A part has the game tree of the sum of its pieces. If a symmetry maps the set of rewrites to itself, a
//! piece has the game tree of its image.
//!
//! *Proof.* A rewrite reads a rectangle of free letters, which is connected, and so lies in one piece. It writes only
//! there. So no wall ever changes, pieces never join, and each move of the part is a move of just one piece that leaves
//! the others as they are. Cropping a piece, or putting one wall for another, changes no place where a rewrite fits. The
//! symmetry takes each place of a rewrite to a place of its image, which is a rewrite too.
//!
//! In a text with one free letter a piece is known by its length, so the game is one of heaps.

use std::collections::BTreeSet;

use grundy_core::{Budget, Result, Span};
use grundy_rules::ir::{Clause, Comprehension, Expr, FoldOp, KindId, LibraryOp, Node};
use grundy_rules::{FieldType, Interpreter, Part, Position, Rule, Rules, Symmetry, Type, Value};

use super::rewrites::{Rewrite, rewrites_of};
use crate::Proved;

/// The one symmetry of a text.
const REVERSAL: Symmetry = Symmetry(2);

/// The statement that each part of a kind has the game tree of a sum in another game, whose moves leave pieces.
#[derive(Clone, Debug)]
pub struct Pieces {
    /// That game.
    pub game: Rules,
    /// The letters that pieces are made of.
    pub free: String,
    kind: KindId,
    cut: Cut,
}

#[derive(Clone, Debug)]
enum Cut {
    /// Into the lengths of the runs of this letter.
    Heaps(char),
    /// By [`LibraryOp::Pieces`], with these further arguments.
    Shapes(Vec<Expr>),
    /// Into the items of a list, by a theorem of its own.
    Items,
}

impl Proved<Pieces> {
    /// The game of the pieces of a kind, if the theorem applies to it.
    pub fn pieces(rules: &Rules, kind: KindId) -> Option<Self> {
        if let Some(game) = super::items::game_of_items(rules) {
            let pieces = Pieces { game, free: String::new(), kind, cut: Cut::Items };
            return Some(Proved::new(rules, pieces, "the theorem of independent items".to_owned(), Vec::new()));
        }
        let whole = Some(&rules.kinds()[kind]).filter(|it| it.condition.is_none() && rules.convention().is_plain())?;
        let [(_, field @ (FieldType::Text | FieldType::Grid))] = whole.fields[..] else { return None };
        let is_text = field == FieldType::Text;
        let all = rules.rules_of(kind).map(rewrites_of).collect::<Option<Vec<_>>>()?;
        let all: BTreeSet<Rewrite> = all.into_iter().flatten().filter(|it| !is_text || it[0].height == 1).collect();
        let free: BTreeSet<char> = all.iter().flat_map(|[from, _]| from.cells.iter().copied()).collect();
        let (game, cut) = match free.first() {
            Some(&letter) if is_text && free.len() == 1 => (game_of_heaps(rules, &all, letter)?, Cut::Heaps(letter)),
            _ => {
                let arguments = cutting_arguments(&all, &free, is_text)?;
                let split = |rule: &mut Rule| split_result(rule, &arguments);
                let game = rules.edited(|_, all| all.iter_mut().filter(|rule| rule.kind == kind).for_each(split));
                (game, Cut::Shapes(arguments))
            }
        };
        let method = format!("the theorem of independent {}", if is_text { "runs" } else { "regions" });
        Some(Proved::new(rules, Pieces { game, free: free.into_iter().collect(), kind, cut }, method, Vec::new()))
    }
}

impl Pieces {
    /// Whether the pieces are the items of a list.
    pub fn are_items(&self) -> bool {
        matches!(self.cut, Cut::Items)
    }

    /// The normalised sum in [`Pieces::game`] that a position equals. All its parts are of the kind.
    pub fn of(&self, position: &Position, budget: &Budget) -> Result<Position> {
        let mut sum = Position::default();
        for (part, copies) in &position.terms {
            assert_eq!(part.kind, self.kind, "the theorem is about this kind");
            let pieces: Vec<Part> = match &self.cut {
                Cut::Heaps(letter) => {
                    let text = part.fields[0].as_text().unwrap_or_default();
                    budget.spend(text.len() as u64 / 8)?;
                    runs(text, *letter).filter(|&run| run > 0).map(|run| Part::of_ints(0, [run])).collect()
                }
                Cut::Items => {
                    budget.spend(10 * part.numbers().count() as u64)?;
                    part.numbers().map(|item| Part::of_ints(0, [item.clone()])).collect()
                }
                Cut::Shapes(arguments) => {
                    let whole = Expr::local(0, self.game.kinds()[self.kind].fields[0].1.ty(), Span::default());
                    let (pieces, frame) = (pieces_of(whole, arguments), &mut part.fields.clone());
                    let pieces = Interpreter::new(&self.game, budget).evaluate_in_rules(&pieces, frame)?;
                    let part = |piece: &Value| Part { kind: self.kind, fields: vec![piece.clone()] };
                    pieces.as_list().unwrap_or_default().iter().map(part).collect()
                }
            };
            sum.terms.extend(pieces.into_iter().map(|piece| (piece, copies.clone())));
        }
        Ok(sum.normalised())
    }
}

/// The lengths of the stretches between walls, empty ones included.
fn runs(text: &[char], free: char) -> impl Iterator<Item = usize> {
    text.split(move |&letter| letter != free).map(<[char]>::len)
}

/// A rewrite's first and last runs join what stands before and after its place.
fn game_of_heaps(rules: &Rules, all: &BTreeSet<Rewrite>, free: char) -> Option<Rules> {
    let rule = |[from, to]: &Rewrite| {
        let (read, left) = (from.width, Vec::from_iter(runs(&to.cells, free)));
        let [first, middle @ .., last] = &left[..] else {
            return format!("run(n) -> run(n - {read} + {}) if n >= {read}\n", to.width);
        };
        let middle = String::from_iter(middle.iter().filter(|&&run| run > 0).map(|run| format!(" + run({run})")));
        format!("run(n) -> run(a + {first}){middle} + run(n - {read} - a + {last}) for a in 0..n - {read}\n")
    };
    let convention = if rules.convention().is_misere { "misere\n" } else { "" };
    Rules::from_text(&(convention.to_owned() + &String::from_iter(all.iter().map(rule)))).ok()
}

/// The free letters, a wall, and the symmetries of the rewrites.
fn cutting_arguments(all: &BTreeSet<Rewrite>, free: &BTreeSet<char>, is_text: bool) -> Option<Vec<Expr>> {
    let wall = ('#'..=char::MAX).find(|letter| !free.contains(letter))?;
    let keeps_all = |&symmetry: &Symmetry| {
        (!is_text || symmetry == REVERSAL)
            && all.iter().all(|rewrite| all.contains(&rewrite.each_ref().map(|grid| grid.image(symmetry))))
    };
    let symmetries = Value::list(Symmetry::all().filter(keeps_all).map(|Symmetry(bits)| Value::Int(bits.into())));
    let (free, wall) = (Value::text(free.iter().copied()), Value::text([wall]));
    let arguments = [(free, Type::TEXT), (wall, Type::TEXT), (symmetries, Type::INT_LIST)];
    Some(arguments.map(|(value, ty)| Expr::new(Node::Const(value), ty, Span::default())).into())
}

fn pieces_of(whole: Expr, arguments: &[Expr]) -> Expr {
    let (ty, span) = (if whole.ty == Type::TEXT { Type::TEXT_LIST } else { Type::GRID_LIST }, whole.span);
    Expr::new(Node::Library(LibraryOp::Pieces, [&[whole], arguments].concat()), ty, span)
}

/// `k(x)` becomes `sum(k(piece) for piece in pieces(x))`.
fn split_result(rule: &mut Rule, arguments: &[Expr]) {
    let (whole, slot, span) = (rule.result.children()[0].clone(), rule.slots.len(), rule.result.span);
    let item = Expr::new(Node::Part(rule.kind, vec![Expr::local(slot, whole.ty, span)]), Type::POSITION, span);
    let inner = Comprehension { clauses: vec![Clause::For(slot, pieces_of(whole, arguments))], item };
    rule.slots.push("piece".to_owned());
    rule.result = Expr::new(Node::Fold(FoldOp::Gather, Box::new(inner)), Type::POSITION, span);
}
