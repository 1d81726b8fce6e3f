//! Which method gives the value of a part.

use grundy_core::{Budget, Error, Result};
use grundy_minimax::PartPacker;
use grundy_rules::{Part, Rules};
use grundy_values::{Form, Forms};
use rustc_hash::FxHashMap;

use crate::cells::{Board, Changes, Outline};
use crate::compiled::{Compiled, Found};
use crate::interpreted::Interpreted;
use crate::part_search::PartSearch;

/// The interpreter gets this many steps before the rules are compiled for the cells of a small board. A large one takes
/// longer to compile, and waits longer.
const STEPS_BEFORE_CELLS: u64 = 10_000;

/// And this many more before they are compiled to native code.
const STEPS_BEFORE_PACKING: u64 = 200_000;

/// How often play may leave a packing, and go on in a wider one.
const MOST_WIDENINGS: usize = 48;

/// Boards of one outline are compiled together up to this many times, and then each alone.
const MOST_JOINED: usize = 4;

/// The values of the parts of one game, which has `players` and normal play.
///
/// What it has found is kept across calls and stops. Every call must be given the same rules, a [`Forms`] on the same
/// table, and a part that exists. Run it under [`grundy_core::with_deep_stack`].
///
/// ```
/// use grundy_core::Budget;
/// use grundy_partizan::PartValues;
/// use grundy_rules::{Part, Rules};
/// use grundy_values::{Form, Forms};
///
/// let rules = Rules::from_text("players a, b\na: heap(n) -> heap(n - 1)\nb: heap(n) -> heap(n - 1)")?;
/// let value = PartValues::new().value(&rules, &Part::of_ints(0, [1000]), &mut Forms::new(), &Budget::unlimited())?;
/// assert_eq!(value, Form::ZERO);
/// # Ok::<(), grundy_core::Error>(())
/// ```
#[derive(Default)]
pub struct PartValues {
    interpreted: PartSearch<Part>,
    boards: FxHashMap<Outline, Vec<Board>>,
    changes: Changes,
    /// Whether play on some compiled board has gone round in a loop, which only the other methods can name.
    has_loop: bool,
    packer: PartPacker,
    compiled: Option<Compiled>,
    /// Parts without a key that play from the last part has reached.
    outside: Vec<Part>,
    widenings: usize,
    /// The steps that the interpreter has had, and how many it must have had before each way to compile is tried again.
    interpreted_steps: u64,
    due: [u64; 2],
    /// Those of searches that have been dropped.
    earlier_positions: u64,
}

/// The ways to compile, in the order in which they are preferred.
#[derive(Clone, Copy, PartialEq)]
enum Way {
    Cells,
    Packing,
}

impl PartValues {
    /// It knows nothing yet, and costs next to nothing.
    pub fn new() -> PartValues {
        PartValues::default()
    }

    /// How many positions have been given a value.
    pub fn positions(&self) -> u64 {
        let boards = self.boards.values().flatten().map(Board::positions);
        let others = self.compiled.iter().map(Compiled::positions);
        self.earlier_positions + self.interpreted.positions + boards.chain(others).sum::<u64>()
    }

    /// The value of a part.
    pub fn value(&mut self, rules: &Rules, part: &Part, forms: &mut Forms, budget: &Budget) -> Result<Form> {
        let (components, meter) = (self.components(rules, part, forms, budget)?, &mut budget.meter());
        components.into_iter().try_fold(Form::ZERO, |sum, value| forms.add(sum, value, meter))
    }

    /// Values whose sum is that of a part: one for each of its regions, where it is shown to have several.
    pub fn components(&mut self, rules: &Rules, part: &Part, forms: &mut Forms, budget: &Budget) -> Result<Vec<Form>> {
        let found = self.find(rules, part, forms, budget);
        found.map_err(|error| error.reached(|| format!("{} positions have their values", self.positions())))
    }

    fn find(&mut self, rules: &Rules, part: &Part, forms: &mut Forms, budget: &Budget) -> Result<Vec<Form>> {
        if let Some(value) = self.interpreted.known(part) {
            return Ok(vec![value]);
        }
        let board = Outline::of(rules, part);
        loop {
            if let Some(values) = board.as_ref().map_or(Ok(None), |board| self.by_cells(board, forms, budget))? {
                return Ok(values);
            }
            if let Some(value) = self.by_packing(rules, part, forms, budget)? {
                return Ok(vec![value]);
            }
            let has_cells = board.is_some() && !self.has_loop;
            let for_size = board.as_ref().map_or(0, |(_, cells)| (cells.len() as u64).pow(3) / 8);
            let due = [self.due[0] + STEPS_BEFORE_CELLS + for_size, self.due[1] + STEPS_BEFORE_PACKING + for_size];
            let way = if has_cells && due[0] <= due[1] { Way::Cells } else { Way::Packing };
            if let Some(value) = self.by_interpreter(rules, part, due[way as usize], forms, budget)? {
                return Ok(vec![value]);
            }
            // Compiling cannot be resumed, so it is paid for afterwards.
            let apart = budget.uncharged();
            let is_compiled = match board.as_ref().filter(|_| way == Way::Cells) {
                Some((outline, cells)) => self.compile_cells(rules, (part, outline, cells), &apart)?,
                None => self.pack(rules, part, &apart)?,
            };
            let wait = apart.steps_spent() + if is_compiled { 0 } else { self.interpreted_steps };
            self.due[way as usize] = self.interpreted_steps + wait;
            if is_compiled && way == Way::Cells {
                self.due[1] = self.due[1].max(self.due[0]);
            }
            budget.pay(apart.steps_spent())?;
        }
    }

    /// `None` once the interpreter has had `due` steps in all.
    fn by_interpreter(
        &mut self,
        rules: &Rules,
        part: &Part,
        due: u64,
        forms: &mut Forms,
        budget: &Budget,
    ) -> Result<Option<Form>> {
        let Some(steps @ 1..) = due.checked_sub(self.interpreted_steps) else { return Ok(None) };
        let attempt = budget.attempt().with_steps(steps);
        let found = self.interpreted.value(&mut Interpreted::new(rules, &attempt), part, forms, &attempt);
        self.interpreted_steps += attempt.steps_spent();
        match found {
            Err(stop) if stop.wants_steps() && attempt.steps_spent() > steps => Ok(None),
            found => found.map(Some),
        }
    }

    fn by_cells(
        &mut self,
        (outline, cells): &(Outline, Vec<char>),
        forms: &mut Forms,
        budget: &Budget,
    ) -> Result<Option<Vec<Form>>, Error> {
        let mut boards = self.boards.get_mut(outline).into_iter().flatten();
        let Some((letters, board)) = boards.find_map(|board| Some((board.letters(cells)?, board))) else {
            return Ok(None);
        };
        let values = board.components(&letters, forms, budget)?;
        if values.is_none() {
            self.earlier_positions += self.boards.drain().flat_map(|it| it.1).map(|it| it.positions()).sum::<u64>();
            self.has_loop = true;
        }
        Ok(values)
    }

    fn compile_cells(&mut self, rules: &Rules, board: (&Part, &Outline, &[char]), budget: &Budget) -> Result<bool> {
        let earlier = self.boards.entry(board.1.clone()).or_default();
        let mut found = Err("");
        if (1..MOST_JOINED).contains(&earlier.len()) {
            found = Board::new(rules, board, (earlier, &mut self.changes), budget)?;
        }
        if found.is_err() {
            found = Board::new(rules, board, (&[], &mut self.changes), budget)?;
        }
        let found = found.inspect_err(|reason| budget.note(|| format!("the board is not split or folded: {reason}")));
        Ok(found.map(|board| earlier.push(board)).is_ok())
    }

    fn by_packing(&mut self, rules: &Rules, part: &Part, forms: &mut Forms, budget: &Budget) -> Result<Option<Form>> {
        match self.compiled.as_mut().map_or(Ok(None), |compiled| compiled.value(rules, part, forms, budget))? {
            Some(Found::Value(value)) => return Ok(Some(value)),
            Some(Found::Outside(outside)) => {
                self.widenings += if outside.is_empty() { MOST_WIDENINGS } else { 1 };
                self.outside = outside;
                self.drop_packing();
            }
            None => {}
        }
        Ok(None)
    }

    fn pack(&mut self, rules: &Rules, part: &Part, budget: &Budget) -> Result<bool> {
        let parts = Vec::from_iter([part.clone()].into_iter().chain(self.outside.drain(..)));
        let may_pack = self.widenings < MOST_WIDENINGS;
        let compiled = if may_pack { Compiled::new(rules, &mut self.packer, &parts, budget)? } else { None };
        Ok(compiled.map(|compiled| (self.drop_packing(), self.compiled = Some(compiled))).is_some())
    }

    fn drop_packing(&mut self) {
        self.earlier_positions += self.compiled.take().map_or(0, |compiled| compiled.positions());
    }
}
