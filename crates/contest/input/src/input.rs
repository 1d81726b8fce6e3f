//! A whole input, as its cases.

use std::io::Read;
use std::ops::RangeInclusive;

use grundy_core::{Budget, Result, with_deep_stack};
use grundy_rules::format::{Cases, Format};
use grundy_rules::ir::Expr;
use grundy_rules::{Problem, Value};

use crate::Reader;
use crate::items::Items;
use crate::summary::summary;

/// The cases of one input. Each is a value for every name of the format, those that are read once included.
#[derive(Debug)]
pub struct Input {
    names: usize,
    values: Vec<Value>,
    /// The line on which each case starts.
    lines: Vec<usize>,
}

impl Input {
    /// Reads to the end. The layout, words and letters are checked, but no range, shape or `require` is. Where
    /// `numbers` is given, every number of a case has to lie in it.
    ///
    /// ```
    /// let budget = Default::default();
    /// let rules = grundy_rules::Rules::from_text("h(n) -> h(n - 1); cases until end; input n in 0..9; output n")?;
    /// let input = grundy_input::Input::read(&rules.problem(&budget)?, &mut "3\n\n12".as_bytes(), None, &budget)?;
    /// assert_eq!((input.count(), input.line_of(1)), (2, 3));
    /// # Ok::<(), grundy_core::Error>(())
    /// ```
    pub fn read(
        problem: &Problem,
        text: &mut dyn Read,
        numbers: Option<RangeInclusive<u64>>,
        budget: &Budget,
    ) -> Result<Input> {
        let (format, summary) = (&problem.format, summary(problem));
        let mut items = Items::new(problem, Reader::new(text, &summary, budget), numbers, budget);
        let mut input = Input { names: format.names.len(), values: Vec::new(), lines: Vec::new() };
        with_deep_stack(|| input.read_cases(format, &mut items))?;
        items.reader.finish().map(|()| input)
    }

    /// How many cases there are.
    #[inline]
    pub fn count(&self) -> usize {
        self.lines.len()
    }

    /// The case at an index.
    #[inline]
    pub fn case(&self, index: usize) -> &[Value] {
        &self.values[index * self.names..][..self.names]
    }

    /// The line on which it starts.
    pub fn line_of(&self, index: usize) -> usize {
        self.lines[index]
    }

    fn read_cases(&mut self, format: &Format, items: &mut Items<'_>) -> Result<()> {
        format.shared.iter().flatten().try_for_each(|item| items.read(item))?;
        let (count, last) = match &format.cases {
            Cases::One => (Some(1), None),
            Cases::Counted(..) => (Some(items.count("the number of cases")?), None),
            Cases::UntilEnd => (None, None),
            Cases::Until(last) => (None, Some(last)),
        };
        let telling = last.iter().flat_map(|last| last.free_slots()).max();
        let telling = telling.map_or(0, |slot| (slot + 1).saturating_sub(format.shared_names()));
        let case_bytes = size_of::<usize>() + self.names * size_of::<Value>();
        while count.is_none_or(|count| self.count() < count) {
            let (has_more, mark) = (items.reader.has_more()?, items.reader.mark());
            // The last line may be missing, but an empty input is more likely a mistake.
            if !has_more && count.is_none() && (last.is_none() || self.count() > 0) {
                break;
            }
            let line = if has_more { items.reader.next_line() } else { items.reader.line() };
            items.case = (!matches!(format.cases, Cases::One)).then_some(self.count() + 1);
            if let Some(last) = last
                && is_the_end(format, last, telling, items)?
            {
                break;
            }
            format.lines.iter().flatten().skip(telling).try_for_each(|item| items.read(item))?;
            if items.reader.mark() == mark {
                // Cases that read nothing never come to what is left.
                let Some(count) = count else { break };
                items.reserve_unread(count - self.count(), case_bytes)?;
            }
            items.make_room(&mut self.values, self.names)?;
            self.values.extend_from_slice(&items.frame[..self.names]);
            self.lines.push(line);
        }
        Ok(())
    }
}

/// Reads the first items of a case, which tell whether it is the line that ends the input. If so, the rest of that line
/// may be there or not.
fn is_the_end(format: &Format, last: &Expr, telling: usize, items: &mut Items<'_>) -> Result<bool> {
    let (first, rest) = format.lines[0].split_at(telling);
    // The last line may have a word such as `END`, which no case could.
    let wrong_word = items.read_any_words(first)?;
    match items.evaluate(last) {
        Ok(Value::Bool(true)) => {}
        other => return wrong_word.map_or(other, Err).map(|_| false),
    }
    let (line, reader, mut skipped) = (items.reader.line(), &mut items.reader, 0);
    let has_lists = rest.iter().any(|item| !item.sizes.is_empty());
    while reader.has_more()? && (skipped < rest.len() || has_lists && reader.next_line() == line) {
        reader.word("the rest of the last line", Reader::LONGEST_TOKEN)?;
        skipped += 1;
    }
    Ok(true)
}
