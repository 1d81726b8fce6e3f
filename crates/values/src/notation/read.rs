//! Text to a value.
//!
//! Terms that stand side by side add up, and a sign covers one term: `-1^` is -1 + ^. Between braces the longest run of
//! bars splits first.

use grundy_core::{Error, Meter, Result, Source, Span};

use super::limits::{MAX_NESTING, MAX_NOTATION_BYTES};
use super::tokens::{Bracket, Sign, Token, Tokens};
use crate::forms::{Form, Forms};
use crate::number_up_star::NumberUpStar;

/// What has been read inside one pair of brackets, or outside all.
#[derive(Default)]
struct Level {
    opened: Option<(Bracket, Span)>,
    /// The left sides that wait for their right sides, each with the length of its run of bars. The longest is first.
    waiting: Vec<(Vec<Form>, usize)>,
    /// The options since the last bar.
    options: Vec<Form>,
    /// The terms since the last bar or comma.
    sum: Option<Form>,
    /// The signs since the last term.
    signs: Vec<Sign>,
}

struct Reader<'r> {
    forms: &'r mut Forms,
    source: &'r Source,
    meter: &'r mut Meter,
    level: Level,
    outer: Vec<Level>,
}

impl Forms {
    /// Reads a value, or a sum of values, such as `{2|-1} + *2`.
    pub fn read(&mut self, source: &Source, meter: &mut Meter) -> Result<Form> {
        if source.text().len() > MAX_NOTATION_BYTES {
            return Err(Error::input(format!("this value is too long: the limit is {MAX_NOTATION_BYTES} bytes")));
        }
        let mut reader = Reader { forms: self, source, meter, level: Level::default(), outer: Vec::new() };
        let (mut tokens, mut last) = (Tokens::new(source), Span::default());
        loop {
            let (token, span) = tokens.next()?;
            reader.meter.add(10 + u64::from(span.end - span.start))?;
            let is_end = token == Token::End;
            let read = reader.check_spacing(&token, last, span).and_then(|()| reader.take(token, span));
            read.map_err(|error| error.at(source.place(span)))?;
            if let (true, Some(&value)) = (is_end, reader.level.options.first()) {
                return Ok(value);
            }
            last = span;
        }
    }
}

impl Reader<'_> {
    /// Refuses the terms side by side that were more likely meant as a product or a list.
    fn check_spacing(&self, token: &Token, last: Span, span: Span) -> Result<()> {
        let starts_a_term =
            matches!(token, Token::Number(_) | Token::Infinitesimal(_) | Token::PowerOfUp { .. } | Token::Open(_));
        if !starts_a_term || self.level.sum.is_none() || !self.level.signs.is_empty() || last.end == span.start {
            return Ok(());
        }
        if self.source.slice(last) == "*" {
            return Err(Error::input("`*` is the value star, and does not multiply")
                .hint("write `+` for a sum; a question takes a multiple, as in `3 * game(\"^\")`"));
        }
        if matches!(self.level.opened, Some((Bracket::Curly, _))) {
            return Err(Error::input("expected `,` between two options, or `+` between two terms"));
        }
        Ok(())
    }

    fn take(&mut self, token: Token, span: Span) -> Result<()> {
        let bracket = self.level.opened.map(|(bracket, _)| bracket);
        match token {
            Token::Number(number) => self.add_term(self.forms.number(number)),
            Token::Infinitesimal(value) => self.add_term(self.forms.closed(&value)),
            Token::PowerOfUp { n, is_sum, is_down } => {
                let power = self.power_of_up(n, is_sum)?;
                self.level.signs.extend(is_down.then_some(Sign::Minus));
                self.add_term(power)
            }
            Token::Sign(sign) => {
                self.level.signs.push(sign);
                Ok(())
            }
            Token::Open(_) if self.outer.len() == MAX_NESTING => {
                Err(Error::input(format!("brackets are nested too deeply: the limit is {MAX_NESTING} levels")))
            }
            Token::Open(bracket) => {
                let inner = Level { opened: Some((bracket, span)), ..Level::default() };
                self.outer.push(std::mem::replace(&mut self.level, inner));
                Ok(())
            }
            Token::Comma | Token::Bars(_) if bracket != Some(Bracket::Curly) => {
                Err(Error::input("options stand between braces, as in `{1,*|0}`"))
            }
            Token::Comma => self.end_option(false),
            Token::Bars(length) => {
                self.end_side(length)?;
                self.level.waiting.push((std::mem::take(&mut self.level.options), length));
                Ok(())
            }
            Token::Close(mark) if bracket.map(closing) == Some(mark) => self.close(),
            Token::End if bracket.is_none() => self.end_option(false),
            Token::Close(_) | Token::End => Err(match self.level.opened {
                Some((bracket, opened)) => {
                    let error = Error::input(format!("this bracket lacks its `{}`", closing(bracket)));
                    error.at(self.source.place(opened))
                }
                None => Error::input("this bracket was never opened"),
            }),
        }
    }

    fn add_term(&mut self, mut term: Form) -> Result<()> {
        while let Some(sign) = self.level.signs.pop() {
            term = match sign {
                Sign::Plus => term,
                Sign::Minus => self.forms.negate(term, self.meter)?,
                Sign::PlusOrMinus => self.plus_or_minus(&[term])?,
            };
        }
        self.level.sum = Some(self.forms.add(self.level.sum.unwrap_or(Form::ZERO), term, self.meter)?);
        Ok(())
    }

    fn plus_or_minus(&mut self, left: &[Form]) -> Result<Form> {
        let right = left.iter().map(|&option| self.forms.negate(option, self.meter)).collect::<Result<Vec<_>>>()?;
        self.forms.make(left, &right, self.meter)
    }

    fn end_option(&mut self, may_be_missing: bool) -> Result<()> {
        if !self.level.signs.is_empty() || (self.level.sum.is_none() && !may_be_missing) {
            return Err(Error::input("expected a value"));
        }
        self.level.options.extend(self.level.sum.take());
        Ok(())
    }

    /// Ends a side at a run of bars, and with it each game whose own run is shorter.
    fn end_side(&mut self, length: usize) -> Result<()> {
        self.end_option(self.level.options.is_empty())?;
        while let Some((left, own)) = self.level.waiting.pop_if(|(_, own)| *own <= length) {
            if own == length {
                return Err(Error::input("two runs of bars are equally long, so it is unclear which splits first")
                    .hint("write `{2||1|0}` or `{2|{1|0}}`"));
            }
            self.level.options = vec![self.forms.make(&left, &self.level.options, self.meter)?];
        }
        Ok(())
    }

    fn close(&mut self) -> Result<()> {
        let (bracket, _) = self.level.opened.expect("a bracket is open");
        let is_list = bracket == Bracket::Curly && self.level.waiting.is_empty();
        if bracket == Bracket::Curly { self.end_side(usize::MAX) } else { self.end_option(false) }?;
        let inside = std::mem::replace(&mut self.level, self.outer.pop().expect("a bracket is open")).options;
        let term = match bracket {
            _ if is_list => match self.level.signs.pop() {
                Some(Sign::PlusOrMinus) => self.plus_or_minus(&inside)?,
                _ => return Err(Error::input("expected `|` between Left's options and Right's")),
            },
            Bracket::Round | Bracket::Curly => inside[0],
            Bracket::Tiny | Bracket::Miny => {
                self.level.signs.extend((bracket == Bracket::Miny).then_some(Sign::Minus));
                let threat = self.forms.negate(inside[0], self.meter)?;
                let reply = self.forms.make(&[Form::ZERO], &[threat], self.meter)?;
                self.forms.make(&[Form::ZERO], &[reply], self.meter)?
            }
        };
        self.add_term(term)
    }

    /// `^[n]` is `{^[n - 1] | *}`, and `^<n>` is `^[n] - ^[n - 1]`.
    fn power_of_up(&mut self, n: u64, is_sum: bool) -> Result<Form> {
        if n > MAX_NESTING as u64 {
            return Err(Error::input(format!("this power of up is too high: the limit is {MAX_NESTING}")));
        }
        let star = self.forms.closed(&NumberUpStar { nimber: 1, ..Default::default() });
        let (mut before, mut sum) = (Form::ZERO, Form::ZERO);
        for _ in 0..n {
            (before, sum) = (sum, self.forms.make(&[sum], &[star], self.meter)?);
        }
        if is_sum { Ok(sum) } else { self.forms.subtract(sum, before, self.meter) }
    }
}

fn closing(bracket: Bracket) -> char {
    if bracket == Bracket::Curly { '}' } else { ')' }
}
