//! graph6, sparse6 and digraph6, the formats of Brendan McKay's nauty: a graph as one word, six bits a character.

use std::ops::RangeInclusive;

use grundy_core::{Budget, Meter, Result, Source};

use super::builder::Edges;
use super::line::error_at;
use super::size::Size;
use crate::{Graph, Names};

/// The characters that stand for 0 to 63.
const DIGITS: RangeInclusive<u8> = b'?'..=b'~';
const BANNERS: [&str; 3] = [">>graph6<<", ">>sparse6<<", ">>digraph6<<"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// The upper triangle of the adjacency matrix, by columns.
    Dense,
    /// A list of edges.
    Sparse,
    /// The whole matrix, by rows.
    Directed,
}

/// A word, split into its parts.
struct Word<'a> {
    kind: Kind,
    vertices: u64,
    digits: &'a [u8],
}

pub(super) fn read(source: &Source, budget: &Budget) -> Result<Graph> {
    let mut meter = budget.meter();
    let text = only_line(source, &mut meter)?;
    source.check_decoded(text)?;
    let word = Word::split(text).ok_or_else(|| {
        error_at(source, text, "this is not graph6 or sparse6, which is one word of the characters `?` to `~`")
            .hint("name the file's format with --graph-format")
    })?;
    let span = source.span_of(text);
    let count = Size { vertices: word.vertices, edges: None, span }.vertex_count(source)?;
    if let Some(needed) = word.matrix_bits().map(|bits| bits.div_ceil(6)).filter(|&n| n != word.digits.len() as u128) {
        let found = word.digits.len();
        let message =
            format!("graph6 takes {needed} characters for the edges of {count} vertices, and this has {found}");
        return Err(source.error(span, message).hint("copy the whole word, or name the format with --graph-format"));
    }
    let mut edges = Edges::new(source, budget);
    let push = |from, to| edges.push(from, to, span.start);
    match word.kind {
        Kind::Dense => word.read_matrix((1..count).flat_map(|to| (0..to).map(move |from| (from, to))), push, meter),
        Kind::Directed => {
            word.read_matrix((0..count).flat_map(|from| (0..count).map(move |to| (from, to))), push, meter)
        }
        Kind::Sparse => word.read_list(push, meter),
    }?;
    if word.kind != Kind::Directed {
        edges.set_undirected();
    }
    Ok(edges.into_graph(Names::numbered_from(0, count)))
}

pub(super) fn has_banner(line: &str) -> bool {
    BANNERS.iter().any(|banner| line.starts_with(banner))
}

/// Whether the line is a graph as nauty would write it, with its padding.
pub(super) fn is_graph(line: &str) -> bool {
    Word::split(line).is_some_and(|word| match word.matrix_bits() {
        Some(bits) => {
            bits.div_ceil(6) == word.digits.len() as u128
                && !(bits as usize..word.bit_count()).any(|index| word.bit(index))
        }
        None => true,
    })
}

/// The one line that is not blank, a comment or a code fence.
fn only_line<'a>(source: &'a Source, meter: &mut Meter) -> Result<&'a str> {
    let mut found = None;
    for line in source.text().lines() {
        meter.add(2)?;
        let line = line.split('#').next().unwrap_or_default().trim_ascii();
        let line = BANNERS.iter().find_map(|banner| line.strip_prefix(banner)).unwrap_or(line).trim_ascii();
        // Backticks are digits, so a graph can start like a fence.
        if line.is_empty() || line.starts_with("```") && !is_graph(line) {
            continue;
        }
        match found.replace(line) {
            Some(first) if Word::split(first).is_none() => return Ok(first),
            Some(_) => {
                let error = error_at(source, line, "a second graph starts here, and a game is played on one");
                return Err(error.hint("keep one graph a file, on one line"));
            }
            None => {}
        }
    }
    found.ok_or_else(|| error_at(source, source.text(), "there is no graph in this file"))
}

impl<'a> Word<'a> {
    fn split(text: &'a str) -> Option<Word<'a>> {
        let (kind, rest) = match text.as_bytes() {
            [b':', rest @ ..] => (Kind::Sparse, rest),
            [b'&', rest @ ..] => (Kind::Directed, rest),
            rest => (Kind::Dense, rest),
        };
        if !rest.iter().all(|byte| DIGITS.contains(byte)) {
            return None;
        }
        let (size, digits) = match rest {
            [b'~', b'~', rest @ ..] => rest.split_at_checked(6),
            [b'~', rest @ ..] => rest.split_at_checked(3),
            _ => rest.split_at_checked(1),
        }?;
        let vertices = size.iter().fold(0, |number, digit| number << 6 | u64::from(digit - DIGITS.start()));
        Some(Word { kind, vertices, digits })
    }

    fn matrix_bits(&self) -> Option<u128> {
        let side = u128::from(self.vertices);
        match self.kind {
            Kind::Dense => Some(side * side.saturating_sub(1) / 2),
            Kind::Directed => Some(side * side),
            Kind::Sparse => None,
        }
    }

    fn bit(&self, index: usize) -> bool {
        (self.digits[index / 6] - DIGITS.start()) >> (5 - index % 6) & 1 == 1
    }

    fn bit_count(&self) -> usize {
        6 * self.digits.len()
    }

    fn read_matrix(
        &self,
        pairs: impl Iterator<Item = (u32, u32)>,
        mut push: impl FnMut(u32, u32) -> Result<()>,
        mut meter: Meter,
    ) -> Result<()> {
        pairs
            .enumerate()
            .try_for_each(|(index, (from, to))| if self.bit(index) { push(from, to) } else { meter.tick() })
    }

    /// Each item is a bit that advances the current vertex, and a number: a later vertex to jump to, or a neighbour.
    fn read_list(&self, mut push: impl FnMut(u32, u32) -> Result<()>, mut meter: Meter) -> Result<()> {
        let width = self.vertices.next_power_of_two().ilog2() as usize;
        let mut current = 0;
        for start in (0..self.bit_count().saturating_sub(width)).step_by(width + 1) {
            meter.add(4)?;
            current += u64::from(self.bit(start));
            let number = (1..=width).fold(0, |number, offset| number << 1 | u64::from(self.bit(start + offset)));
            // What is left is padding.
            if current.max(number) >= self.vertices {
                break;
            }
            if number > current {
                current = number;
            } else {
                push(number as u32, current as u32)?;
            }
        }
        Ok(())
    }
}
