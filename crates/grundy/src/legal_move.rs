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

/// A grid, text or list of a part as a move leaves it, if it keeps its shape. Where the move ends the game or splits
/// the part, that is the last of its type and shape that the rule names, if `slots` are given.
pub(crate) fn changed_field<'v>(
    rules: &Rules,
    part: &Part,
    field: usize,
    ply: &'v Ply,
    slots: &'v [Value],
) -> Option<&'v Value> {
    let (rule, ty) = (&rules.rules()[ply.rule], rules.kinds()[part.kind].fields[field].1.ty());
    let left = ply.result.terms.iter().filter(|(left, _)| left.kind == part.kind).map(|it| &it.0.fields[field]);
    // A text or list that a rule names is often a mere piece, or the sizes to choose from.
    let reads_names = ty == Type::GRID || ply.ending.is_some() && rule.patterns.is_empty();
    let named = rule.clauses.iter().rev().filter(|_| reads_names).filter_map(|clause| match clause {
        Clause::For(slot, items) if items.ty.item() == Some(ty) => slots.get(*slot),
        Clause::Let(slot, value) if value.ty == ty => slots.get(*slot),
        _ => None,
    });
    left.chain(named).find(|after| shape(after) == shape(&part.fields[field]))
}

/// A move under normal or misère play, as one under any convention.
pub(crate) fn plain_ply(RuleMove { rule, result }: RuleMove) -> Ply {
    Ply { rule, result, ending: None, gain: 0.into(), again: false }
}

impl LegalMove {
    pub fn new(rules: &Rules, (term, part): (usize, &Part), ply: Ply, slots: &[Value]) -> LegalMove {
        let after = |field| Some((field, changed_field(rules, part, field, &ply, slots)?.clone()));
        LegalMove { term, grid: grid_field(rules, part).and_then(after), ply }
    }

    /// The part that moves, with its grid as the move leaves it.
    pub fn redrawn(&self, part: &Part) -> Option<Part> {
        let ((field, grid), mut part) = (self.grid.clone()?, part.clone());
        part.fields[field] = grid;
        Some(part)
    }

    /// Whether it ends the game, or leaves just the part with another grid.
    pub fn changes_only_cells(&self, part: &Part) -> bool {
        self.ply.ending.is_some() || self.redrawn(part).is_some_and(|part| self.ply.result == part.into())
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

/// The length, and that of the first row if there are rows.
fn shape(value: &Value) -> [Option<usize>; 2] {
    [value.length(), value.as_list().and_then(|rows| rows.first()?.length())]
}
