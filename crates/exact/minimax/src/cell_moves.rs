//! The moves of one board as tests of single cells, with constant letters to write.
//!
//! The condition of each nest is put in disjunctive normal form, and split further until what it writes is constant.

use grundy_core::{Budget, Meter, Result};
use grundy_rules::{FieldType, Part, Position, Rules};
use rustc_hash::FxHashMap;

use crate::nest::{Nest, Step};
use crate::shape::{Bags, Domain, Shape, code_of, letter_of};
use crate::specialise::{Halt, Results, Tables, specialise};
use crate::terms::{Id, ONE, Substitution, Table, Term, Terms, ZERO};

/// The most letters that one cell may have.
pub const MOST_LETTERS: usize = 32;

/// The most cases for one nest, and for all. Rules that read a whole board at once have more.
const MOST_CASES_OF_NEST: usize = 2048;
const MOST_CASES: usize = 100_000;

/// What a move asks of one cell, and does to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CellTest {
    /// Its index, by rows.
    pub cell: usize,
    /// A bit for each of the cell's own letters that passes.
    pub accepts: u32,
    /// The letter that it gets.
    pub writes: Option<char>,
}

/// A move that is legal wherever all its tests pass.
#[derive(Clone, Debug)]
pub struct CellMove {
    /// Who may make it.
    pub mover: usize,
    /// At most one for a cell.
    pub tests: Vec<CellTest>,
    /// Whether it is no such move: there the rules have an error, or change more than letters.
    pub is_fault: bool,
}

/// The index of the field that is a text or a grid, if a part has just one.
pub fn board_field(rules: &Rules, part: &Part) -> Option<usize> {
    let fields = rules.kinds()[part.kind].fields.iter().enumerate();
    let mut boards = fields.filter(|(_, (_, declared))| matches!(declared, FieldType::Text | FieldType::Grid));
    boards.next().filter(|_| boards.next().is_none()).map(|(index, _)| index)
}

/// The moves of every existing part that is like `part`, with one of `letters[i]` in cell `i` of its [`board_field`], or
/// the reason why they cannot be listed. The letters of a cell are ascending. The game must have normal play.
pub fn cell_moves(
    rules: &Rules,
    part: &Part,
    letters: &[Vec<char>],
    budget: &Budget,
) -> Result<Result<Vec<CellMove>, &'static str>> {
    match grundy_core::with_deep_stack(|| list(rules, part, letters, budget)) {
        Ok(moves) => Ok(Ok(moves)),
        Err(Halt::Unsupported(reason)) => Ok(Err(reason)),
        Err(Halt::Fails) => Ok(Err("the rules always fail")),
        Err(Halt::Stop(stop)) => Err(stop),
    }
}

fn list(rules: &Rules, part: &Part, letters: &[Vec<char>], budget: &Budget) -> Result<Vec<CellMove>, Halt> {
    let shape = Shape::of(rules, &Position::from(part.clone()), Bags::Sorted).zip(board_field(rules, part));
    let (mut shape, field) = shape.ok_or(Halt::Unsupported("the board is too large"))?;
    let (domains, mut before) = (&mut shape.0[0].1, Vec::new());
    domains[..field].iter().for_each(|domain| domain.ranges(&mut before));
    let rows = match &mut domains[field] {
        Domain::List(rows) => &mut rows[..],
        text => std::slice::from_mut(text),
    };
    let mut codes = letters.iter().map(|own| Vec::from_iter(own.iter().map(|&letter| code_of(letter))));
    for row in rows {
        if let Domain::Text(places) = row {
            places.iter_mut().zip(&mut codes).for_each(|(place, own)| *place = own);
        }
    }
    let kept = (Bags::Sorted, Results::Letters);
    let program = specialise(rules, (&[shape], 0), kept, (&mut Tables::default(), &mut Vec::new()), budget)?;
    let (mut terms, first_field) = (program.terms, before.len());
    let code = |(cell, own): (usize, &Vec<char>)| {
        let index = terms.field(first_field + cell);
        terms.item(&Table::new(own.iter().map(|&letter| code_of(letter))), index)
    };
    let unchanged = letters.iter().enumerate().map(code).collect();
    let (values, moves, meter) = (FxHashMap::default(), Vec::new(), budget.meter());
    let mut lister = Lister { terms, letters, first_field, unchanged, values, moves, meter };
    for (mover, nests) in program.nests.iter().enumerate() {
        nests.iter().try_for_each(|nest| lister.list(mover, nest))?;
    }
    if lister.terms.is_spoilt { Err(TOO_MANY_CASES) } else { Ok(lister.moves) }
}

const TOO_MANY_CASES: Halt = Halt::Unsupported("a move depends on the cells in too many ways");

struct Lister<'a> {
    terms: Terms,
    letters: &'a [Vec<char>],
    /// The field of the state that is cell 0.
    first_field: usize,
    /// The code of the letter in each cell.
    unchanged: Vec<Id>,
    /// What terms become, given a cell and the index of its letter.
    values: FxHashMap<(usize, usize), Substitution>,
    moves: Vec<CellMove>,
    meter: Meter,
}

/// A move in the making.
#[derive(Clone, Default)]
struct Case {
    tests: Vec<CellTest>,
    conditions: Vec<Id>,
    /// Conditions that are no conjunction. They wait until all else is known, which often settles them.
    choices: Vec<Id>,
    /// Cells with the codes of their new letters.
    writes: Vec<(usize, Id)>,
}

impl Lister<'_> {
    fn list(&mut self, mover: usize, nest: &Nest) -> Result<(), Halt> {
        let mut first = Case::default();
        for step in &nest.steps {
            let &Step::If(condition) = step else { return Err(TOO_MANY_CASES) };
            first.conditions.push(condition);
        }
        let codes = nest.as_move().into_iter().flat_map(|made| made.fields.iter().copied().enumerate());
        first.writes.extend(codes.filter(|&(cell, code)| code != self.unchanged[cell]));
        let mut cases = vec![first];
        for _ in 0..MOST_CASES_OF_NEST {
            let Some(case) = cases.pop() else { return Ok(()) };
            self.meter.add(30)?;
            let Some(tests) = self.settle(case, &mut cases) else { continue };
            self.moves.push(CellMove { mover, tests, is_fault: nest.as_move().is_none() });
            if self.moves.len() > MOST_CASES {
                break;
            }
        }
        Err(TOO_MANY_CASES)
    }

    /// The tests of a case, unless it is impossible or has been split into `cases`.
    fn settle(&mut self, mut case: Case, cases: &mut Vec<Case>) -> Option<Vec<CellTest>> {
        while let Some(condition) = case.conditions.pop() {
            match self.terms.term(condition) {
                _ if condition <= ONE => (condition == ONE).then_some(())?,
                Term::All(all) => case.conditions.extend(all),
                Term::Has(tests) => {
                    for &(field, value) in tests {
                        self.restrict(&mut case, field - self.first_field, 1 << value)?;
                    }
                }
                &Term::Not(denied)
                    if let Term::Has(tests) = self.terms.term(denied)
                        && let [(field, value)] = tests[..] =>
                {
                    self.restrict(&mut case, field - self.first_field, !(1 << value))?;
                }
                _ => case.choices.push(condition),
            }
        }
        while let Some(choice) = case.choices.pop() {
            let choice = self.given(&case, choice);
            let ways = match *self.terms.term(choice) {
                _ if choice == ONE => continue,
                _ if choice == ZERO => return None,
                Term::Not(denied) if let Term::All(all) = self.terms.term(denied).clone() => {
                    all.into_iter().map(|own| (None, self.terms.not(own))).collect()
                }
                Term::Not(denied) if let Term::Has(tests) = self.terms.term(denied) => {
                    tests.iter().map(|&(field, value)| (Some((field - self.first_field, !(1 << value))), ONE)).collect()
                }
                Term::All(_) | Term::Has(_) => vec![(None, choice)],
                _ => self.by_one_cell(&case, choice),
            };
            self.split(&case, ways, cases, |case, condition| case.conditions.push(condition));
            return None;
        }
        while let Some((cell, code)) = case.writes.pop() {
            let code = if self.terms.as_const(code).is_some() { code } else { self.given(&case, code) };
            match self.terms.as_const(code) {
                Some(code) => self.restrict(&mut case, cell, !0)?.writes = Some(letter_of(code)),
                None if code == self.unchanged[cell] => {}
                None => {
                    let ways = self.by_one_cell(&case, code);
                    self.split(&case, ways, cases, |case, code| case.writes.push((cell, code)));
                    return None;
                }
            }
        }
        Some(case.tests)
    }

    fn split(&self, case: &Case, ways: Ways, cases: &mut Vec<Case>, go_on: impl Fn(&mut Case, Id)) {
        for (test, term) in ways {
            let mut own = case.clone();
            if test.is_none_or(|(cell, accepts)| self.restrict(&mut own, cell, accepts).is_some()) {
                go_on(&mut own, term);
                cases.push(own);
            }
        }
    }

    /// The test of a cell, now that it accepts no more than these, unless it accepts nothing.
    fn restrict<'c>(&self, case: &'c mut Case, cell: usize, accepts: u32) -> Option<&'c mut CellTest> {
        let at = case.tests.iter().position(|test| test.cell == cell).unwrap_or_else(|| {
            case.tests.push(CellTest { cell, accepts: u32::MAX >> (32 - self.letters[cell].len()), writes: None });
            case.tests.len() - 1
        });
        case.tests[at].accepts &= accepts;
        Some(&mut case.tests[at]).filter(|test| test.accepts != 0)
    }

    fn with_letter(&mut self, id: Id, cell: usize, letter: usize) -> Id {
        let (terms, field) = (&mut self.terms, self.first_field + cell);
        let first = || Substitution::from_iter([(terms.field(field), terms.int(letter as i64))]);
        let substitution = self.values.entry((cell, letter)).or_insert_with(first);
        terms.substituted(id, substitution)
    }

    fn cells_read(&self, id: Id) -> Vec<usize> {
        let cell = |input| if let Term::Field(field) = input { Some(field - self.first_field) } else { None };
        self.terms.inputs(id).into_iter().filter_map(cell).collect()
    }

    /// A term, with the letters that a case has fixed.
    fn given(&mut self, case: &Case, id: Id) -> Id {
        let read = self.cells_read(id);
        let fixed = case.tests.iter().filter(|test| test.accepts.is_power_of_two() && read.contains(&test.cell));
        fixed.fold(id, |id, test| self.with_letter(id, test.cell, test.accepts.trailing_zeros() as usize))
    }

    /// What a term becomes for the letters of the first cell that it reads.
    fn by_one_cell(&mut self, case: &Case, id: Id) -> Ways {
        let Some(cell) = self.cells_read(id).into_iter().min() else {
            self.terms.is_spoilt = true;
            return Vec::new();
        };
        let accepts = case.tests.iter().find(|test| test.cell == cell).map_or(!0, |test| test.accepts);
        let mut found = Vec::<(u32, Id)>::new();
        for letter in (0..self.letters[cell].len()).filter(|letter| accepts >> letter & 1 == 1) {
            let own = self.with_letter(id, cell, letter);
            match found.iter_mut().find(|way| way.1 == own) {
                Some(way) => way.0 |= 1 << letter,
                None => found.push((1 << letter, own)),
            }
        }
        found.into_iter().map(|(accepts, own)| (Some((cell, accepts)), own)).collect()
    }
}

/// The ways in which a case goes on: each may restrict a cell, and has a term that is left.
type Ways = Vec<(Option<(usize, u32)>, Id)>;
