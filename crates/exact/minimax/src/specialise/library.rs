//! The functions of texts and grids. A rewrite becomes a test of some cells, and new letters in them.

use grundy_rules::ir::{CompareOp, LibraryOp};
use grundy_rules::{Grid, Symmetry, Type, Value};

use super::evaluator::{Evaluator, Results};
use super::symbolic::{Halt, LONGEST, NO_LETTER, Run, Symbolic, TOO_LONG};
use crate::nest::Step;
use crate::shape::{code_of, letter_of};
use crate::terms::{Id, ONE, Table, ZERO};

const UNKNOWN_FUNCTION: Halt = Halt::Unsupported("a function of the library depends on the state");

impl Evaluator<'_> {
    pub fn library(&mut self, op: LibraryOp, operands: &[Symbolic]) -> Run<Symbolic> {
        let first = &operands[0];
        Ok(match op {
            LibraryOp::Letters => Symbolic::List(first.items(&mut self.terms)?),
            LibraryOp::Join => Symbolic::joined(&first.fixed_items(&mut self.terms)?, &mut self.terms)?,
            LibraryOp::Ord => match *first.letters(&mut self.terms)? {
                [code] => Symbolic::Word(code),
                _ => self.fail()?,
            },
            LibraryOp::OfLength => {
                let length = self.length(first)?;
                let is_right = self.terms.compare(CompareOp::Eq, length, operands[1].word()?);
                self.require(is_right).map(|()| first.clone())?
            }
            LibraryOp::Number if first.is_text() => Symbolic::Word(self.number(first, &operands[1])?),
            LibraryOp::Text => self.digit(first.word()?, &operands[1])?,
            LibraryOp::Order => Symbolic::Word(self.order(first, &operands[1])?),
            LibraryOp::Occurs => Symbolic::Word(self.occurs(first, &operands[1])?),
            LibraryOp::Grid if operands.len() == 1 && !first.is_text() => self.grid(first).map(|_| first.clone())?,
            LibraryOp::Width => self.grid(first).map(|grid| Symbolic::Word(self.terms.int(grid.width as i64)))?,
            LibraryOp::Transposed => rows_of(&self.grid(first)?.image(Symmetry::TRANSPOSE)),
            LibraryOp::Cell => self.cell(first, operands[1].word()?, operands[2].word()?)?,
            LibraryOp::Cells => {
                let (grid, mut all) = (self.grid(first)?, Vec::new());
                for (at, &code) in grid.cells.iter().enumerate() {
                    let place = [at / grid.width, at % grid.width].map(|number| Value::Int(number.into()));
                    all.push((
                        self.occurs(&Symbolic::Text([code].into()), &operands[1])?,
                        Symbolic::Known(Value::list(place)),
                    ));
                }
                Symbolic::List(all.into_iter().filter(|(is_wanted, _)| *is_wanted != ZERO).collect())
            }
            LibraryOp::Rewrites => self.rewrites(operands, false, false)?,
            LibraryOp::RotatedRewrites => self.rewrites(operands, true, true)?,
            LibraryOp::Subsets => self.subsets(first, operands.get(1))?,
            _ => return Err(UNKNOWN_FUNCTION),
        })
    }

    fn radix(&self, base: &Symbolic) -> Run<u32> {
        let radix = self.terms.as_const(base.word()?).filter(|radix| (2..=36).contains(radix));
        radix.map(|radix| radix as u32).ok_or(UNKNOWN_FUNCTION)
    }

    /// The number that a text spells, if each of its letters can only be a digit.
    fn number(&mut self, text: &Symbolic, base: &Symbolic) -> Run<Id> {
        let (radix, letters) = (self.radix(base)?, text.letters(&mut self.terms)?);
        let digit = |code: i64| letter_of(code).to_digit(radix);
        let is_digit = |&code: &Id| {
            self.terms.choices(code).is_some_and(|all| all.into_iter().all(|it| it >= 0 && digit(it).is_some()))
        };
        if letters.is_empty() || !letters.iter().all(is_digit) {
            return Err(UNKNOWN_FUNCTION);
        }
        Ok(letters.iter().fold(ZERO, |number, &code| {
            let own = self.terms.map_choices(code, &|code| digit(code).map_or(0, i64::from));
            self.terms.add_times(own, radix.into(), number)
        }))
    }

    /// The text of a number that can only have one digit.
    fn digit(&mut self, number: Id, base: &Symbolic) -> Run<Symbolic> {
        let (radix, (low, high)) = (self.radix(base)?, self.facts.bounds(&self.terms, number));
        if !(0 <= low && low <= high && high < radix.into()) {
            return Err(UNKNOWN_FUNCTION);
        }
        let codes = Table::new((0..=high as u32).filter_map(|digit| char::from_digit(digit, radix)).map(code_of));
        Ok(Symbolic::Text([self.terms.item(&codes, number)].into()))
    }

    /// -1, 0 or 1, by dictionary order.
    fn order(&mut self, first: &Symbolic, second: &Symbolic) -> Run<Id> {
        let mut words = |list: &Symbolic| match list.is_text() {
            true => list.letters(&mut self.terms).map(|codes| codes.to_vec()),
            false => list.fixed_items(&mut self.terms)?.iter().map(Symbolic::word).collect(),
        };
        let (first, second) = (words(first)?, words(second)?);
        let [by_length, before, after] = [first.len().cmp(&second.len()) as i64, -1, 1].map(|it| self.terms.int(it));
        Ok(first.iter().zip(&second).rev().fold(by_length, |by_the_rest, (&a, &b)| {
            let [is_before, is_after] = [CompareOp::Lt, CompareOp::Gt].map(|op| self.terms.compare(op, a, b));
            let unless_before = self.terms.select(is_after, after, by_the_rest);
            self.terms.select(is_before, before, unless_before)
        }))
    }

    /// The cells of a grid, or of a text as one row.
    fn grid(&mut self, value: &Symbolic) -> Run<Grid<Id>> {
        let rows = if value.is_text() { vec![value.clone()] } else { value.fixed_items(&mut self.terms)? };
        let rows = rows.iter().map(|row| row.letters(&mut self.terms)).collect::<Run<Vec<_>>>()?;
        let width = rows.first().map_or(0, |row| row.len());
        self.charge((rows.len() * width / 4) as u64)?;
        if rows.iter().any(|row| row.len() != width) {
            return self.fail();
        }
        Ok(Grid { height: rows.len(), width, cells: rows.concat() })
    }

    fn occurs(&mut self, stretch: &Symbolic, within: &Symbolic) -> Run<Id> {
        let (grid, mut matches) = (self.grid(within)?, Vec::new());
        let stretch = match stretch {
            Symbolic::Letter(code) if grid.height > 0 => {
                let none = self.terms.int(NO_LETTER);
                matches.push(self.terms.compare(CompareOp::Eq, *code, none));
                [*code].into()
            }
            _ => stretch.letters(&mut self.terms)?,
        };
        self.charge(40 * (grid.cells.len() * stretch.len()) as u64)?;
        for row in grid.rows() {
            for start in 0..(grid.width + 1).saturating_sub(stretch.len()) {
                let tests = Vec::from_iter(
                    stretch.iter().zip(&row[start..]).map(|(&a, &b)| self.terms.compare(CompareOp::Eq, a, b)),
                );
                matches.push(self.terms.all(tests));
            }
        }
        Ok(self.terms.any(matches))
    }

    fn cell(&mut self, grid: &Symbolic, row: Id, column: Id) -> Run<Symbolic> {
        let none = self.terms.int(NO_LETTER);
        if let (Symbolic::List(rows), Some(row), Some(column)) =
            (grid, self.terms.as_const(row), self.terms.as_const(column))
            && rows.iter().all(|(copies, _)| *copies == ONE)
        {
            match rows.get(row as usize) {
                None => return Ok(Symbolic::Letter(none)),
                Some((_, Symbolic::Text(codes))) => {
                    return Ok(Symbolic::Letter(*codes.get(column as usize).unwrap_or(&none)));
                }
                Some(_) => {}
            }
        }
        let within = |this: &mut Self, list: &Symbolic, index: Id| {
            let last = this.length(list).map(|length| this.terms.offset(length, -1))?;
            let is_inside = this.terms.is_between(ZERO, index, last);
            Ok::<_, Halt>(this.simplified(is_inside))
        };
        let has_row = within(self, grid, row)?;
        let code = self.inside(Step::If(has_row), |this| {
            let letters = this.item_at(grid, row)?;
            let has_cell = within(this, &letters, column)?;
            let code =
                this.inside(Step::If(has_cell), |this| this.item_at(&letters, column)?.short_text(&mut this.terms))?;
            Ok(this.terms.select(has_cell, code.unwrap_or(none), none))
        })?;
        Ok(Symbolic::Letter(self.terms.select(has_row, code.unwrap_or(none), none)))
    }

    pub fn rewrites(&mut self, operands: &[Symbolic], is_rotated: bool, is_distinct: bool) -> Run<Symbolic> {
        let pattern = |index: usize| operands[index].to_value(Type::GRID, &self.terms).map(|value| Grid::of(&value));
        let (from, to) = pattern(1).zip(pattern(2)).ok_or(UNKNOWN_FUNCTION)?;
        if (from.height, from.width) != (to.height, to.width) {
            return self.fail();
        }
        let (grid, mut found) = (self.grid(&operands[0])?, Vec::<(Id, Grid<Id>)>::new());
        for [from, to] in Grid::turns_of([from, to], is_rotated) {
            for places in grid.placements(&from) {
                self.charge(
                    20 + (grid.cells.len() + if self.results == Results::Letters { 0 } else { found.len() }) as u64,
                )?;
                let (mut tests, mut changed) = (Vec::new(), grid.clone());
                for ((at, &old), &new) in places.zip(&from.cells).zip(&to.cells) {
                    let [old_code, new_code] = [old, new].map(|letter| self.terms.int(code_of(letter)));
                    tests.extend(
                        (old != Grid::ANY).then(|| self.terms.compare(CompareOp::Eq, grid.cells[at], old_code)),
                    );
                    changed.cells[at] = if new == Grid::ANY { grid.cells[at] } else { new_code };
                }
                let fits = self.terms.all(tests);
                found.extend((fits != ZERO).then_some((fits, changed)));
            }
        }
        let as_given = |changed: &Grid<Id>| {
            if operands[0].is_text() { Symbolic::Text(changed.cells[..].into()) } else { rows_of(changed) }
        };
        if is_distinct {
            self.drop_repeats(&mut found, &grid);
        }
        Ok(Symbolic::List(found.iter().map(|(fits, changed)| (*fits, as_given(changed))).collect()))
    }

    /// Leaves each rewritten grid only where no earlier one equals it.
    fn drop_repeats(&mut self, found: &mut Vec<(Id, Grid<Id>)>, grid: &Grid<Id>) {
        let changes =
            |own: &Grid<Id>| Vec::from_iter((0..grid.cells.len()).filter(|&at| own.cells[at] != grid.cells[at]));
        let (changes, fits) =
            (Vec::from_iter(found.iter().map(|it| changes(&it.1))), Vec::from_iter(found.iter().map(|it| it.0)));
        for later in 0..found.len() {
            let mut facts = self.facts.clone();
            facts.assume(&mut self.terms, fits[later]);
            for earlier in 0..later {
                let pair = |at: usize| (found[earlier].1.cells[at], found[later].1.cells[at]);
                let places = changes[later].iter().chain(&changes[earlier]);
                let tests = Vec::from_iter(places.map(|&at| self.terms.compare(CompareOp::Eq, pair(at).0, pair(at).1)));
                let is_same = self.terms.all(tests.into_iter().chain([fits[earlier]]));
                let is_same = facts.simplified(&mut self.terms, is_same);
                let tests = [found[later].0, self.terms.not(is_same)];
                found[later].0 = self.terms.all(tests);
            }
        }
        found.retain(|(fits, _)| *fits != ZERO);
    }

    /// Where some items may be absent, so may each subset that has one of them.
    fn subsets(&mut self, whole: &Symbolic, size: Option<&Symbolic>) -> Run<Symbolic> {
        let items = whole.items(&mut self.terms)?;
        if items.len() > LONGEST.ilog2() as usize || items.iter().any(|(copies, _)| !self.terms.is_boolean(*copies)) {
            return Err(TOO_LONG);
        }
        let size = size.map(Symbolic::word).transpose()?;
        size.map_or(Ok(()), |size| {
            let is_natural = self.terms.is_natural(size);
            self.require(is_natural)
        })?;
        let places = |set: usize| Vec::from_iter((0..items.len()).filter(|at| set >> at & 1 == 1));
        let mut sets = Vec::from_iter((0..1 << items.len()).map(places));
        sets.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        let mut all = Vec::new();
        for set in sets {
            let length = self.terms.int(set.len() as i64);
            let has_size = size.map(|size| self.terms.compare(CompareOp::Eq, size, length));
            let is_present = self.terms.all(set.iter().map(|&at| items[at].0).chain(has_size));
            all.push((is_present, whole.like(set.iter().map(|&at| items[at].1.clone()).collect(), &mut self.terms)?));
        }
        Ok(Symbolic::List(all.into()))
    }
}

fn rows_of(grid: &Grid<Id>) -> Symbolic {
    Symbolic::list(grid.rows().map(|row| Symbolic::Text(row.into())))
}
