//! The moves of a whole position, with the cells that they change.

use grundy_core::{Budget, Result, cell_name};
use grundy_rules::ir::Clause;
use grundy_rules::{FieldType, Grid, Interpreter, Part, Ply, RuleMove, Rules, State, Type, Value};

/// A move of the part at index `term` of a position.
#[derive(Clone, Debug)]
pub(crate) struct LegalMove {
    pub term: usize,
    pub ply: Ply,
    /// The index of the part's first grid field, and that grid as the move leaves it.
    grid: Option<(usize, Value)>,
}

/// A cell that a move changes, and its new letter.
pub(crate) struct Change {
    pub cell: (u32, u32),
    pub letter: char,
}

/// Visits the moves of one copy of each part until `visit` returns true. If it never will, `is_whole` lets a hopeless
/// loop be refused.
pub(crate) fn each_move(
    rules: &Rules,
    state: &State,
    is_whole: bool,
    budget: &Budget,
    mut visit: impl FnMut(LegalMove) -> Result<bool>,
) -> Result<()> {
    let mut interpreter = Interpreter::new(rules, budget);
    for (term, (part, _)) in state.position.terms.iter().enumerate() {
        let visit = |ply, slots: &[Value]| visit(LegalMove::new(rules, (term, part), ply, slots));
        if interpreter.plies_with_slots(part, state.mover, is_whole, visit)? {
            break;
        }
    }
    Ok(())
}

/// The index of a part's first grid field.
pub(crate) fn grid_field(rules: &Rules, part: &Part) -> Option<usize> {
    rules.kinds()[part.kind].fields.iter().position(|(_, holds)| *holds == FieldType::Grid)
}

/// A move under normal or misère play, as one under any convention.
pub(crate) fn plain_ply(RuleMove { rule, result }: RuleMove) -> Ply {
    Ply { rule, result, ending: None, gain: 0.into(), again: false }
}

impl LegalMove {
    /// Where a move ends the game or splits the board, its grid is the last that the rule names, if `slots` are given.
    pub fn new(rules: &Rules, (term, part): (usize, &Part), ply: Ply, slots: &[Value]) -> LegalMove {
        let grid = grid_field(rules, part).and_then(|field| {
            let left = ply.result.terms.iter().filter(|(left, _)| left.kind == part.kind).map(|it| &it.0.fields[field]);
            let named = rules.rules()[ply.rule].clauses.iter().rev().filter_map(|clause| match clause {
                Clause::For(slot, items) if items.ty.item() == Some(Type::GRID) => slots.get(*slot),
                Clause::Let(slot, value) if value.ty == Type::GRID => slots.get(*slot),
                _ => None,
            });
            let grid = left.chain(named).find(|grid| shape(grid) == shape(&part.fields[field]))?;
            Some((field, grid.clone()))
        });
        LegalMove { term, ply, grid }
    }

    /// The part that moves, with its grid as the move leaves it.
    pub fn redrawn(&self, part: &Part) -> Option<Part> {
        let ((field, grid), mut part) = (self.grid.clone()?, part.clone());
        part.fields[field] = grid;
        Some(part)
    }

    /// The cells of the part that change, by rows.
    pub fn changes(&self, part: &Part) -> Vec<Change> {
        let Some((field, after)) = &self.grid else { return Vec::new() };
        let (before, after) = (Grid::of(&part.fields[*field]), Grid::of(after));
        let cell = |at: usize| ((at / after.width) as u32, (at % after.width) as u32);
        let changed = (0..after.cells.len()).filter(|&at| before.cells[at] != after.cells[at]);
        changed.map(|at| Change { cell: cell(at), letter: after.cells[at] }).collect()
    }
}

impl std::fmt::Display for Change {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}={}", cell_name(self.cell.0, self.cell.1), self.letter)
    }
}

fn shape(grid: &Value) -> Option<(usize, usize)> {
    let rows = grid.as_list()?;
    Some((rows.len(), rows.first()?.as_text()?.len()))
}
