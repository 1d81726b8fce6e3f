//! Cases as the text of an input.

use std::fmt::Write;

use grundy_core::{Budget, Result};
use grundy_rules::Value;
use grundy_rules::format::{Cases, Content, Item, Size};

use crate::layout::columns;
use crate::{Case, Layout};

/// Words and lines, of which empty ones are left out.
#[derive(Default)]
struct Text(String);

impl Text {
    fn is_mid_line(&self) -> bool {
        !self.0.is_empty() && !self.0.ends_with('\n')
    }

    fn word(&mut self, word: impl std::fmt::Display) {
        self.0.extend(self.is_mid_line().then_some(' '));
        write!(self.0, "{word}").expect("a string takes any text");
    }

    fn end_line(&mut self) {
        self.0.extend(self.is_mid_line().then_some('\n'));
    }

    fn lines(&mut self, lines: &[Vec<Item>], case: &[Value]) {
        for line in lines {
            line.iter().for_each(|item| self.item(item, &item.sizes, &case[item.slot]));
            self.end_line();
        }
    }

    fn item(&mut self, item: &Item, sizes: &[Size], value: &Value) {
        match (value, sizes) {
            (Value::Int(number), _) => self.word(number),
            (Value::Text(letters), _) if !letters.is_empty() => self.word(String::from_iter(letters.iter())),
            (Value::List(row), []) => {
                columns(item).iter().zip(row.iter()).for_each(|(it, own)| self.item(it, &it.sizes, own))
            }
            (Value::List(items), [size, inner @ ..]) => {
                let (counts_itself, has_lines) = (
                    matches!(size, Size::Between(..)),
                    !inner.is_empty() || matches!(item.content, Content::Record(_)),
                );
                if counts_itself {
                    self.word(items.len());
                }
                for (index, own) in items.iter().enumerate() {
                    if has_lines && (index > 0 || counts_itself) {
                        self.end_line();
                    }
                    self.item(item, inner, own);
                }
            }
            _ => {}
        }
    }
}

impl Layout<'_> {
    /// The input that has these cases, of which there is at least one.
    pub fn write(&self, cases: &[Case], budget: &Budget) -> Result<String> {
        let (format, mut text) = (self.format, Text::default());
        text.lines(&format.shared, &cases[0]);
        if matches!(format.cases, Cases::Counted(..)) {
            text.word(cases.len());
            text.end_line();
        }
        cases.iter().for_each(|case| text.lines(&format.lines, case));
        if let Cases::Until(last) = &format.cases {
            text.lines(&format.lines[..1], &self.closing_case(last, &cases[0][..format.shared_names()], budget)?);
        }
        Ok(text.0)
    }
}
