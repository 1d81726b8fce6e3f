//! Reading numbers and words from a stream, and knowing where they stood.

use std::fmt::Display;
use std::io::Read;
use std::ops::RangeInclusive;

use grundy_core::{Budget, Error, Int, Place, Result, Source, TextStream};
use grundy_rules::limits::MAX_BITS;

use crate::block;

const CAPACITY: usize = TextStream::<()>::LONGEST_PIECE;
/// The fast path looks this far past the start of a number.
const LOOKAHEAD: usize = 32;
/// Follows the text in the buffer. It is neither a digit nor a space, so the fast path stops at it.
const SENTINEL: u8 = 0xFF;

/// Tokens separated by white space.
pub struct Reader<'a> {
    text: TextStream<&'a mut dyn Read>,
    budget: &'a Budget,
    /// The problem's input format, for hints.
    format: &'a str,
    buffer: Box<[u8; CAPACITY + LOOKAHEAD]>,
    at: usize,
    end: usize,
    has_ended: bool,
    /// The bytes before the buffer's first.
    passed: usize,
    /// The line that `at` is on.
    next_line: usize,
    /// Where in the stream the current line starts.
    line_start: usize,
    /// Where the last token is. The column is 0 before the first.
    line: usize,
    column: usize,
    token: Vec<u8>,
}

/// White space, and the Ctrl-Z with which old Windows tools end a file.
#[inline]
fn is_space(byte: u8) -> bool {
    static SPACES: [bool; 256] = {
        let (mut table, mut spaces) = ([false; 256], b" \n\r\t\x0B\x0C\x1A".as_slice());
        while let [space, rest @ ..] = spaces {
            (table[*space as usize], spaces) = (true, rest);
        }
        table
    };
    SPACES[usize::from(byte)]
}

fn are_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The number that the leading digits of eight bytes spell, and how many digits there are.
#[inline(always)]
fn leading_digits(bytes: [u8; 8]) -> (u64, usize) {
    const EACH: u64 = u64::from_le_bytes([1; 8]);
    let digits = u64::from_le_bytes(bytes) ^ (EACH * 0x30);
    let over_nine = (digits.wrapping_add(EACH * 0x76) | digits) & (EACH * 0x80);
    let count = over_nine.trailing_zeros() / 8;
    // Push out what follows the digits, then join neighbouring digits, pairs and fours.
    let digits = digits.unbounded_shl(64 - 8 * count);
    let pairs = digits.wrapping_mul(10 << 8 | 1) >> 8 & 0x00FF_00FF_00FF_00FF;
    let fours = pairs.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_FFFF_0000_FFFF;
    (fours.wrapping_mul(10_000 << 32 | 1) >> 32, count as usize)
}

impl<'a> Reader<'a> {
    /// A number is not read past this many bytes.
    pub const LONGEST_TOKEN: usize = 40;

    /// `format` says in a line what the input holds, for hints.
    pub fn new(input: &'a mut dyn Read, format: &'a str, budget: &'a Budget) -> Reader<'a> {
        let mut buffer: Box<[u8; CAPACITY + LOOKAHEAD]> =
            vec![0; CAPACITY + LOOKAHEAD].try_into().expect("the lengths are the same");
        buffer[0] = SENTINEL;
        Reader {
            text: TextStream::new(input),
            budget,
            format,
            buffer,
            at: 0,
            end: 0,
            has_ended: false,
            passed: 0,
            next_line: 1,
            line_start: 0,
            line: 1,
            column: 0,
            token: Vec::new(),
        }
    }

    /// The next token as a number in `range`. Errors call it `what`, such as "the number of cases".
    #[inline(always)]
    pub fn number(&mut self, what: impl Display, range: RangeInclusive<u64>) -> Result<u64> {
        let number = match self.buffered_number::<false>() {
            Some((number, _)) => number,
            None => self.any_number(&what)?,
        };
        if range.contains(&number) { Ok(number) } else { Err(self.out_of_range(&what, number, range)) }
    }

    /// Hands `take` each of the next `count` numbers with its line, sooner than [`Reader::number`] would. If `take`
    /// refuses one by returning false, that is the last token, and is returned.
    #[doc(hidden)]
    #[inline(always)]
    pub fn each_number(
        &mut self,
        count: u64,
        what: &str,
        range: RangeInclusive<u64>,
        mut take: impl FnMut(u64, usize) -> bool,
    ) -> Result<Option<u64>> {
        let (mut left, mut refused) = (count, None);
        while left > 0 && refused.is_none() {
            let before = left;
            self.numbers_of_a_block(|number, line| {
                left -= 1;
                if !(range.contains(&number) && take(number, line)) {
                    refused = Some(number);
                    return false;
                }
                left > 0
            });
            if left == before {
                let number = self.lone_number(what, 0..=u64::MAX)?;
                refused = (!(range.contains(&number) && take(number, self.line))).then_some(number);
                left -= 1;
            }
        }
        match refused {
            Some(number) if !range.contains(&number) => Err(self.out_of_range(&what, number, range)),
            _ => Ok(refused),
        }
    }

    /// Hands `take` each of the next `count` pairs of numbers with the line on which it ends, sooner still.
    #[doc(hidden)]
    #[inline(always)]
    pub fn each_pair(
        &mut self,
        mut count: u64,
        what: &str,
        range: RangeInclusive<u32>,
        mut take: impl FnMut([u32; 2], usize),
    ) -> Result<()> {
        while count > 0 {
            let before = count;
            self.pairs_of_a_block(&mut count, &range, &mut take);
            if count == before {
                let wide = u64::from(*range.start())..=u64::from(*range.end());
                let pair = [self.lone_number(what, wide.clone())? as u32, self.lone_number(what, wide)? as u32];
                take(pair, self.line);
                count -= 1;
            }
        }
        Ok(())
    }

    /// The next token as an integer of either sign and any size that the rules allow.
    #[inline(always)]
    pub fn integer(&mut self, what: impl Display) -> Result<Int> {
        match self.buffered_number::<true>() {
            Some((size, false)) => Ok(size.into()),
            Some((size, true)) => Ok(-Int::from(size)),
            None => self.any_integer(&what),
        }
    }

    /// Whether a token is left.
    pub fn has_more(&mut self) -> Result<bool> {
        loop {
            (self.at, self.next_line, self.line_start) = self.after_buffered_spaces();
            if self.at < self.end {
                return Ok(true);
            }
            if !self.refill()? {
                return Ok(false);
            }
        }
    }

    /// The next token. At most `longest + 1` bytes of it are read.
    pub fn word(&mut self, what: impl Display, longest: usize) -> Result<&[u8]> {
        if !self.read_token(longest)? {
            let error = self.error(format!("the input ends where {what} should be"));
            return Err(error.hint(format!("the input is {}", self.format)));
        }
        Ok(&self.token)
    }

    /// The line of the last token.
    #[inline]
    pub fn line(&self) -> usize {
        self.line
    }

    /// The line of the next token, once [`Reader::has_more`] has found one.
    pub fn next_line(&self) -> usize {
        self.next_line
    }

    /// What changes with each token.
    pub(crate) fn mark(&self) -> (usize, usize) {
        (self.line, self.column)
    }

    /// Bad input at the last token.
    #[cold]
    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::input(message).at(self.place())
    }

    /// The place of the last token.
    pub fn place(&self) -> Place {
        Reader::place_at(self.line, self.column.max(1))
    }

    /// A place in the input.
    pub fn place_at(line: usize, column: usize) -> Place {
        Place::in_stream("input", line, column)
    }

    /// Reads no further, as at the end of a dialogue whose other side keeps the stream open.
    pub fn hang_up(&mut self) {
        (self.at, self.has_ended) = (self.end, true);
    }

    /// Refuses any token that is left.
    pub fn finish(&mut self) -> Result<()> {
        if !self.read_token(Self::LONGEST_TOKEN)? {
            return Ok(());
        }
        let error = self.error(format!("`{}` is left over after the last expected item", self.shown_token()));
        Err(error.hint(format!("check the counts; the input is {}", self.format)))
    }

    /// What `at`, `next_line` and `line_start` become past the spaces that come next in the buffer.
    #[inline(always)]
    fn after_buffered_spaces(&self) -> (usize, usize, usize) {
        let (mut at, mut line, mut line_start) = (self.at, self.next_line, self.line_start);
        while is_space(self.buffer[at]) {
            if self.buffer[at] == b'\n' {
                (line, line_start) = (line + 1, self.passed + at + 1);
            }
            at += 1;
        }
        (at, line, line_start)
    }

    /// The fast path: a number of up to 19 digits that lies in the buffer, with the space after it. It gives the size,
    /// and whether there was a minus sign.
    #[inline(always)]
    fn buffered_number<const IS_SIGNED: bool>(&mut self) -> Option<(u64, bool)> {
        const POWERS: [u64; 9] = [1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];
        let (start, line, line_start) = self.after_buffered_spaces();
        let is_negative = IS_SIGNED && self.buffer[start] == b'-';
        let at = start + usize::from(is_negative);
        let text: &[u8; LOOKAHEAD] = self.buffer[at..].first_chunk()?;
        let (words, _) = text.as_chunks();
        let (mut number, mut length) = leading_digits(words[0]);
        for (word, digits_before) in [(words[1], 8), (words[2], 16)] {
            if length < digits_before {
                break;
            }
            let (more, count) = leading_digits(word);
            (number, length) = (number.wrapping_mul(POWERS[count]).wrapping_add(more), length + count);
        }
        if length > 19 || !is_space(text[length]) || is_negative && length == 0 {
            return None;
        }
        (self.at, self.next_line, self.line_start) = (at + length, line, line_start);
        (self.line, self.column) = (line, self.passed + start - line_start + 1);
        Some((number, is_negative))
    }

    /// Reads the plain numbers at the start of the next block, until `take` returns false. There may be none.
    #[inline(always)]
    fn numbers_of_a_block(&mut self, mut take: impl FnMut(u64, usize) -> bool) {
        let Some(window) = self.window() else { return };
        let block::Tokens { mut starts, mut ends, new_lines } = block::tokens(window);
        let (mut line, mut last, mut goes_on) = (self.next_line, None, true);
        while ends != 0 && goes_on {
            let (start, end) = (starts.trailing_zeros() as usize, ends.trailing_zeros() as usize);
            if end.wrapping_sub(start) > block::DIGITS {
                break;
            }
            line += (new_lines >> start & 1) as usize;
            goes_on = take(block::number(window, end, end - start), line);
            (starts, ends, last) = (starts & (starts - 1), ends & (ends - 1), Some((start, end)));
        }
        if let Some(last) = last {
            self.pass_token(last, line, new_lines);
        }
    }

    /// Reads up to `count` pairs of short numbers at the start of the next block, if each is in range and on one line.
    #[inline(always)]
    fn pairs_of_a_block(
        &mut self,
        count: &mut u64,
        range: &RangeInclusive<u32>,
        mut take: impl FnMut([u32; 2], usize),
    ) {
        let Some(window) = self.window() else { return };
        let block::Tokens { mut starts, mut ends, new_lines } = block::tokens(window);
        let (mut line, mut last, (least, most)) = (self.next_line, None, (*range.start(), *range.end()));
        let lowest = |bits: u64| bits.trailing_zeros() as usize % block::WIDTH;
        while *count > 0 && ends & ends.wrapping_sub(1) != 0 {
            let (later_starts, later_ends) = (starts & (starts - 1), ends & (ends - 1));
            let (firsts, lasts) = ([lowest(starts), lowest(later_starts)], [lowest(ends), lowest(later_ends)]);
            let lengths = [lasts[0].wrapping_sub(firsts[0]), lasts[1].wrapping_sub(firsts[1])];
            if lengths[0].max(lengths[1]) > block::PAIR_DIGITS || new_lines >> firsts[1] & 1 == 1 {
                break;
            }
            let pair = block::pair(window, lasts, lengths);
            if pair.iter().any(|&number| number < least || number > most) {
                break;
            }
            line += (new_lines >> firsts[0] & 1) as usize;
            take(pair, line);
            (starts, ends) = (later_starts & (later_starts - 1), later_ends & (later_ends - 1));
            (last, *count) = (Some((firsts[1], lasts[1])), *count - 1);
        }
        if let Some(last) = last {
            self.pass_token(last, line, new_lines);
        }
    }

    /// The next block, unless it is too near an end of the buffer.
    #[inline(always)]
    fn window(&self) -> Option<&block::Window> {
        self.buffer[self.at.checked_sub(block::DIGITS)?..].first_chunk()
    }

    /// Makes a token of the next block the last one.
    #[inline(always)]
    fn pass_token(&mut self, (start, end): (usize, usize), line: usize, new_lines: u64) {
        let offset = self.passed + self.at;
        if let Some(first) = (new_lines & !(u64::MAX << end)).checked_ilog2() {
            self.line_start = offset + first as usize;
        }
        (self.at, self.next_line, self.line) = (self.at + end, line, line);
        self.column = offset + start - self.line_start + 1;
    }

    #[inline(never)]
    fn lone_number(&mut self, what: &str, range: RangeInclusive<u64>) -> Result<u64> {
        self.number(what, range)
    }

    #[cold]
    fn any_number(&mut self, what: &dyn Display) -> Result<u64> {
        self.word(what, Self::LONGEST_TOKEN)?;
        self.token_as_number(what)
    }

    #[cold]
    fn any_integer(&mut self, what: &dyn Display) -> Result<Int> {
        // A decimal digit takes less than ten thirds of a bit.
        const MOST_DIGITS: usize = MAX_BITS * 3 / 10;
        self.word(what, MOST_DIGITS)?;
        let text = String::from_utf8_lossy(&self.token);
        if text.len() > MOST_DIGITS || !are_digits(text.strip_prefix(['-', '+']).unwrap_or(&text)) {
            return Err(self.not_a_number(what));
        }
        self.budget.spend(text.len() as u64)?;
        text.parse().map_err(|_| self.not_a_number(what))
    }

    /// The last [`Reader::word`] as a number.
    pub fn token_as_number(&self, what: impl Display) -> Result<u64> {
        let text = String::from_utf8_lossy(&self.token);
        match text.parse() {
            Ok(number) if text.len() <= Self::LONGEST_TOKEN => Ok(number),
            _ if text.strip_prefix('-').is_some_and(are_digits) => {
                Err(self.error(format!("{what} cannot be negative, but it is {}", self.shown_token())))
            }
            _ => Err(self.not_a_number(&what)),
        }
    }

    fn not_a_number(&self, what: &dyn Display) -> Error {
        let (text, shown) = (String::from_utf8_lossy(&self.token), self.shown_token());
        if text.contains(char::REPLACEMENT_CHARACTER) {
            let error = self.error(format!("expected {what}, but this is not a whole number in UTF-8 or UTF-16"));
            return error.hint("save the input as UTF-8");
        }
        if are_digits(text.strip_prefix('-').unwrap_or(&text)) {
            return self.error(format!("`{shown}` is too large for {what}"));
        }
        self.error(format!("expected {what}, but `{shown}` is not a whole number"))
            .hint(format!("write plain digits with white space between numbers; the input is {}", self.format))
    }

    #[cold]
    fn out_of_range(&self, what: &dyn Display, number: u64, range: RangeInclusive<u64>) -> Error {
        let (side, bound) = if number < *range.start() { ("least", range.start()) } else { ("most", range.end()) };
        self.error(format!("{what} is {number}, but it must be at {side} {bound}"))
    }

    /// The last [`Reader::word`], cut short for a message.
    pub(crate) fn shown_token(&self) -> String {
        let text = String::from_utf8_lossy(&self.token[..self.token.len().min(Self::LONGEST_TOKEN)]);
        format!("{}{}", text.escape_debug(), if self.token.len() > Self::LONGEST_TOKEN { "…" } else { "" })
    }

    /// Returns whether there was a token.
    fn read_token(&mut self, longest: usize) -> Result<bool> {
        self.token.clear();
        if !self.has_more()? {
            return Ok(false);
        }
        (self.line, self.column) = (self.next_line, self.passed + self.at - self.line_start + 1);
        loop {
            let rest = &self.buffer[self.at..self.end];
            let length = rest.iter().take(longest + 1 - self.token.len()).take_while(|&&byte| !is_space(byte)).count();
            self.token.extend_from_slice(&rest[..length]);
            self.at += length;
            if self.at < self.end || !self.refill()? {
                return Ok(true);
            }
        }
    }

    /// Replaces the used-up buffer, and returns whether there was more text.
    fn refill(&mut self) -> Result<bool> {
        self.budget.spend(self.end as u64 / 8)?;
        self.passed += self.end;
        (self.at, self.end) = (0, 0);
        while self.end == 0 && !self.has_ended {
            let piece =
                self.text.next_piece().map_err(|error| Error::input(format!("cannot read the input: {error}")))?;
            self.has_ended = piece.is_none();
            let piece = piece.unwrap_or("");
            // A carriage return would count as a line of its own if its line feed were still to come.
            let cleaned = (!piece.is_ascii()).then(|| Source::new("", piece.replace('\r', " ")));
            let bytes = cleaned.as_ref().map_or(piece, Source::text).as_bytes();
            self.buffer[..bytes.len()].copy_from_slice(bytes);
            self.end = bytes.len();
        }
        self.buffer[self.end] = SENTINEL;
        Ok(self.end > 0)
    }
}

#[cfg(test)]
mod tests;
