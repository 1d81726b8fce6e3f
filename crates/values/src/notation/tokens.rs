//! The words of the notation.

use dashu_int::ops::PowerOfTwo;
use grundy_core::{Error, Int, Result, Source, Span};

use crate::dyadic::Dyadic;
use crate::number_up_star::NumberUpStar;

/// The most zeros that an exponent, as in `1e18`, may stand for.
const MAX_EXPONENT: u32 = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bracket {
    Round,
    Curly,
    Tiny,
    Miny,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sign {
    Plus,
    Minus,
    PlusOrMinus,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Token {
    Number(Dyadic),
    /// Ups, downs or a nimber.
    Infinitesimal(NumberUpStar),
    /// `^<n>`, or with `is_sum` `^[n]`, which is the sum of the powers up to that.
    PowerOfUp {
        n: u64,
        is_sum: bool,
        is_down: bool,
    },
    Sign(Sign),
    Open(Bracket),
    Close(char),
    Comma,
    Bars(usize),
    End,
}

pub(super) struct Tokens<'s> {
    source: &'s Source,
    rest: &'s str,
}

impl<'s> Tokens<'s> {
    pub fn new(source: &'s Source) -> Tokens<'s> {
        Tokens { source, rest: source.text() }
    }

    /// The next token with its span.
    pub fn next(&mut self) -> Result<(Token, Span)> {
        self.rest = self.rest.trim_start();
        let start = self.rest;
        let token = self.token();
        let span = self.source.span_of(&start[..start.len() - self.rest.len()]);
        token.map(|token| (token, span)).map_err(|error| error.at(self.source.place(span)))
    }

    fn token(&mut self) -> Result<Token> {
        let Some(first) = self.rest.chars().next() else { return Ok(Token::End) };
        if first.is_ascii_digit() {
            return self.number().map(Token::Number);
        }
        for (name, bracket) in [("tiny(", Bracket::Tiny), ("miny(", Bracket::Miny)] {
            if self.rest.get(..name.len()).is_some_and(|word| word.eq_ignore_ascii_case(name)) {
                self.rest = &self.rest[name.len()..];
                return Ok(Token::Open(bracket));
            }
        }
        self.rest = &self.rest[first.len_utf8()..];
        Ok(match first {
            '+' if self.skip('-') => Token::Sign(Sign::PlusOrMinus),
            '±' => Token::Sign(Sign::PlusOrMinus),
            '+' => Token::Sign(Sign::Plus),
            '-' | '−' => Token::Sign(Sign::Minus),
            '(' => Token::Open(Bracket::Round),
            '{' => Token::Open(Bracket::Curly),
            ')' | '}' => Token::Close(first),
            ',' => Token::Comma,
            '|' => Token::Bars(1 + self.take_while(|letter| letter == '|').len()),
            '*' | '∗' => {
                let too_large = || Error::input("this nimber is too large: the limit is 2^64 - 1");
                let nimber = u64::try_from(self.integer()?.unwrap_or(Int::ONE)).map_err(|_| too_large())?;
                Token::Infinitesimal(NumberUpStar { nimber, ..Default::default() })
            }
            '^' | '↑' => self.arrows(1)?,
            'v' | '↓' => self.arrows(-1)?,
            '⇑' => self.arrows(2)?,
            '⇓' => self.arrows(-2)?,
            _ => {
                return Err(Error::input(format!("`{}` has no meaning in a value", first.escape_debug()))
                    .hint("values are written as -3/4, *2, ^, v*, +-1, {2|-1/2} or Tiny(2)"));
            }
        })
    }

    fn arrows(&mut self, ups: i8) -> Result<Token> {
        for (open, close) in [('<', '>'), ('[', ']')] {
            if ups.abs() == 1 && self.skip(open) {
                let n = self.integer()?.and_then(|n| u64::try_from(n).ok()).filter(|&n| n > 0 && self.skip(close));
                let n = n.ok_or_else(|| Error::input(format!("expected a count from 1 and then `{close}`")))?;
                return Ok(Token::PowerOfUp { n, is_sum: open == '[', is_down: ups < 0 });
            }
        }
        let ups = self.integer()?.unwrap_or(Int::ONE) * ups;
        Ok(Token::Infinitesimal(NumberUpStar { ups, ..Default::default() }))
    }

    /// `3`, `3/4` or `0.75`.
    fn number(&mut self) -> Result<Dyadic> {
        let mut numerator = self.integer()?.expect("a digit comes next");
        let mut denominator = Int::ONE;
        if self.rest.trim_start().starts_with('/') {
            self.rest = self.rest.trim_start()[1..].trim_start();
            denominator = self.integer()?.ok_or_else(|| Error::input("expected a denominator after `/`"))?;
        } else if self.skip('.') {
            let places = self.take_while(|digit| digit.is_ascii_digit());
            denominator = Int::from(10).pow(places.len());
            let fraction: Int = places.parse().map_err(|_| Error::input("expected a digit after `.`"))?;
            numerator = numerator * &denominator + fraction;
        }
        let exponent = denominator.trailing_zeros().ok_or_else(|| Error::input("a denominator cannot be 0"))?;
        let (_, odd_factor) = (denominator >> exponent).into_parts();
        if !odd_factor.is_power_of_two() && !(&numerator % &odd_factor).is_zero() {
            return Err(Error::input("this number is not dyadic, and so is not the value of a game that ends")
                .hint("a denominator must be a power of 2"));
        }
        Ok(Dyadic::new(numerator / odd_factor, exponent))
    }

    /// `12` or `1e18`, if a digit comes next.
    fn integer(&mut self) -> Result<Option<Int>> {
        let Ok(digits) = self.take_while(|digit| digit.is_ascii_digit()).parse::<Int>() else { return Ok(None) };
        if !self.skip('e') {
            return Ok(Some(digits));
        }
        let zeros = self.take_while(|digit| digit.is_ascii_digit()).parse().ok().filter(|&zeros| zeros <= MAX_EXPONENT);
        let zeros: u32 =
            zeros.ok_or_else(|| Error::input(format!("expected an exponent of at most {MAX_EXPONENT}")))?;
        Ok(Some(digits * Int::from(10).pow(zeros as usize)))
    }

    fn skip(&mut self, mark: char) -> bool {
        self.rest.strip_prefix(mark).inspect(|rest| self.rest = rest).is_some()
    }

    fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'s str {
        let taken;
        (taken, self.rest) = self.rest.split_at(self.rest.find(|letter| !belongs(letter)).unwrap_or(self.rest.len()));
        taken
    }
}
