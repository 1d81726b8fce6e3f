//! Values whose outline is known, with terms in place of the numbers and letters that depend on the state.

use std::rc::Rc;

use grundy_core::Error;
use grundy_rules::ir::KindId;
use grundy_rules::{Type, Value};

use crate::shape::{code_of, letter_of};
use crate::terms::{Id, LARGEST, ONE, Table, Terms, ZERO};

/// The most items of a list that is written out.
pub const LONGEST: usize = 4096;

/// The code that [`Symbolic::Letter`] has for the empty text.
pub const NO_LETTER: i64 = -1;

#[derive(Clone, Debug)]
pub enum Symbolic {
    /// A constant that is no small number.
    Known(Value),
    /// A number or a boolean.
    Word(Id),
    /// The code of each letter.
    Text(Rc<[Id]>),
    /// A text of one letter or none.
    Letter(Id),
    /// Items, each with its number of copies. Where one may have several, the order of the list is not kept.
    List(Rc<[(Id, Symbolic)]>),
    /// The integers from the first to the second.
    Range(Id, Id),
    /// The numbers, or the letters, of a table from the first index to the second.
    Slice(Table, Id, Id, Type),
    Parts(Vec<(KindId, Vec<Symbolic>)>),
}

/// Why an expression has no symbolic value.
pub enum Halt {
    /// It is beyond what can be packed, for this reason.
    Unsupported(&'static str),
    /// It is always an error here, and that has been recorded.
    Fails,
    Stop(Error),
}

pub type Run<T> = Result<T, Halt>;

impl From<Error> for Halt {
    fn from(error: Error) -> Halt {
        Halt::Stop(error)
    }
}

pub const UNEVEN_LENGTH: &str = "the length of a list or text depends on the state";
pub const UNEVEN: Halt = Halt::Unsupported(UNEVEN_LENGTH);
pub const TOO_LARGE_FOR_A_WORD: &str = "a number is too large for a word";
pub const TOO_LARGE: Halt = Halt::Unsupported(TOO_LARGE_FOR_A_WORD);
pub const TOO_LONG: Halt = Halt::Unsupported("a list is too long to write out");

pub fn word_of(value: &Value) -> Option<i64> {
    match value {
        Value::Bool(truth) => Some((*truth).into()),
        _ => i64::try_from(value.as_int()?).ok().filter(|word| (-LARGEST..=LARGEST).contains(word)),
    }
}

impl Symbolic {
    pub fn of(value: Value, terms: &mut Terms) -> Symbolic {
        match &value {
            _ if let Some(word) = word_of(&value) => Symbolic::Word(terms.int(word)),
            Value::Range(ends)
                if let [Some(low), Some(high)] = [&ends.0, &ends.1].map(|end| word_of(&end.clone().into())) =>
            {
                Symbolic::Range(terms.int(low), terms.int(high))
            }
            _ => Symbolic::Known(value),
        }
    }

    /// A list that has each item once.
    pub fn list(items: impl IntoIterator<Item = Symbolic>) -> Symbolic {
        Symbolic::List(items.into_iter().map(|item| (ONE, item)).collect())
    }

    /// False for most values that depend on the state. It allocates nothing.
    pub fn may_be_constant(&self, terms: &Terms) -> bool {
        match self {
            Symbolic::Word(id) | Symbolic::Letter(id) => terms.as_const(*id).is_some(),
            Symbolic::Text(codes) => codes.iter().all(|&code| terms.as_const(code).is_some()),
            Symbolic::List(items) => items.iter().all(|(copies, item)| *copies == ONE && item.may_be_constant(terms)),
            _ => true,
        }
    }

    /// The value, if it does not depend on the state.
    pub fn to_value(&self, ty: Type, terms: &Terms) -> Option<Value> {
        match self {
            Symbolic::Known(value) => Some(value.clone()),
            Symbolic::Word(id) if ty == Type::BOOL => terms.as_const(*id).map(|truth| Value::Bool(truth != 0)),
            Symbolic::Word(id) => Some(Value::Int(terms.as_const(*id)?.into())),
            Symbolic::Text(codes) => {
                codes.iter().map(|&code| terms.as_const(code).map(letter_of)).collect::<Option<_>>().map(Value::Text)
            }
            Symbolic::Letter(code) => {
                terms.as_const(*code).map(|code| Value::text((code != NO_LETTER).then(|| letter_of(code))))
            }
            Symbolic::List(items) => {
                // The members of a tuple are never booleans.
                let own = |(copies, item): &(Id, Symbolic)| {
                    (*copies == ONE).then(|| item.to_value(ty.item().unwrap_or(Type::INT), terms))?
                };
                items.iter().map(own).collect::<Option<Vec<_>>>().map(Value::list)
            }
            Symbolic::Range(low, high) => {
                Some(Value::Range((terms.as_const(*low)?.into(), terms.as_const(*high)?.into()).into()))
            }
            Symbolic::Slice(..) | Symbolic::Parts(_) => None,
        }
    }

    pub fn word(&self) -> Run<Id> {
        if let Symbolic::Word(id) = self { Ok(*id) } else { Err(TOO_LARGE) }
    }

    pub fn is_text(&self) -> bool {
        matches!(
            self,
            Symbolic::Text(_) | Symbolic::Letter(_) | Symbolic::Known(Value::Text(_)) | Symbolic::Slice(.., Type::TEXT)
        )
    }

    pub fn letters(&self, terms: &mut Terms) -> Run<Rc<[Id]>> {
        match self {
            Symbolic::Text(codes) => Ok(codes.clone()),
            Symbolic::Known(Value::Text(letters)) if letters.len() > LONGEST => Err(TOO_LONG),
            Symbolic::Known(Value::Text(letters)) => {
                Ok(letters.iter().map(|&letter| terms.int(code_of(letter))).collect())
            }
            Symbolic::Letter(code) if !terms.range(*code).contains(NO_LETTER) => Ok([*code].into()),
            _ => Err(UNEVEN),
        }
    }

    /// The items of a list or text, each with its copies.
    pub fn items(&self, terms: &mut Terms) -> Run<Rc<[(Id, Symbolic)]>> {
        match self {
            Symbolic::List(items) => Ok(items.clone()),
            Symbolic::Known(Value::List(items)) if items.len() <= LONGEST => {
                Ok(items.iter().map(|item| (ONE, Symbolic::of(item.clone(), terms))).collect())
            }
            &(Symbolic::Range(first, last) | Symbolic::Slice(_, first, last, _)) => {
                let span = terms.sub(last, first);
                let most = Some(terms.range(span).high).filter(|&most| most < LONGEST as i128).ok_or(TOO_LONG)?;
                let item = |offset: i64| {
                    let (at, left) = (terms.offset(first, offset), terms.offset(span, -offset));
                    (terms.is_natural(left), self.at_place(at, terms))
                };
                Ok((0..=most as i64).map(item).collect())
            }
            _ if self.is_text() => {
                Ok(self.letters(terms)?.iter().map(|&code| (ONE, Symbolic::Text([code].into()))).collect())
            }
            _ => Err(TOO_LONG),
        }
    }

    /// The item of a range or slice that has this number or index in its table.
    pub fn at_place(&self, at: Id, terms: &mut Terms) -> Symbolic {
        match self {
            Symbolic::Slice(table, .., Type::TEXT) => Symbolic::Text([terms.item(table, at)].into()),
            Symbolic::Slice(table, ..) => Symbolic::Word(terms.item(table, at)),
            _ => Symbolic::Word(at),
        }
    }

    /// The items of a list or text whose length is known.
    pub fn fixed_items(&self, terms: &mut Terms) -> Run<Vec<Symbolic>> {
        let items = self.items(terms)?;
        let present = items.iter().filter(|(copies, _)| *copies != ZERO);
        present.map(|(copies, item)| if *copies == ONE { Ok(item.clone()) } else { Err(UNEVEN) }).collect()
    }

    /// A text of these items if this is a text, and else a list.
    pub fn like(&self, items: Vec<Symbolic>, terms: &mut Terms) -> Run<Symbolic> {
        if self.is_text() { Symbolic::joined(&items, terms) } else { Ok(Symbolic::list(items)) }
    }

    pub fn joined(texts: &[Symbolic], terms: &mut Terms) -> Run<Symbolic> {
        let codes = texts.iter().map(|text| text.letters(terms)).collect::<Run<Vec<_>>>()?.concat();
        if codes.len() > LONGEST { Err(TOO_LONG) } else { Ok(Symbolic::Text(codes.into())) }
    }

    /// `if condition then self else other`.
    pub fn or_else(&self, condition: Id, other: &Symbolic, terms: &mut Terms) -> Run<Symbolic> {
        let merged = |own: &[Symbolic], other: &[Symbolic], terms: &mut Terms| {
            own.iter().zip(other).map(|(a, b)| a.or_else(condition, b, terms)).collect::<Run<Vec<_>>>()
        };
        Ok(match (self, other) {
            _ if condition <= ONE => [other, self][condition as usize].clone(),
            (Symbolic::Word(a), Symbolic::Word(b)) => Symbolic::Word(terms.select(condition, *a, *b)),
            (Symbolic::Range(a, b), Symbolic::Range(c, d)) => {
                Symbolic::Range(terms.select(condition, *a, *c), terms.select(condition, *b, *d))
            }
            _ if self.is_text() => match [self, other].map(|text| text.letters(terms)) {
                [Ok(a), Ok(b)] if a.len() == b.len() => {
                    Symbolic::Text(a.iter().zip(&*b).map(|(&a, &b)| terms.select(condition, a, b)).collect())
                }
                _ => {
                    let (a, b) = (self.short_text(terms)?, other.short_text(terms)?);
                    Symbolic::Letter(terms.select(condition, a, b))
                }
            },
            (Symbolic::Parts(a), Symbolic::Parts(b)) if a.iter().map(|part| part.0).eq(b.iter().map(|part| part.0)) => {
                Symbolic::Parts(
                    a.iter().zip(b).map(|(a, b)| Ok((a.0, merged(&a.1, &b.1, terms)?))).collect::<Run<_>>()?,
                )
            }
            _ => match [self, other].map(|list| list.fixed_items(terms)) {
                [Ok(a), Ok(b)]
                    if a.len() == b.len()
                        && let Ok(items) = merged(&a, &b, terms) =>
                {
                    Symbolic::list(items)
                }
                _ => {
                    let mut all = Vec::new();
                    for (list, holds) in [(self, condition), (other, terms.not(condition))] {
                        let items = list.items(terms)?;
                        all.extend(
                            items.iter().map(|(copies, item)| (terms.select(holds, *copies, ZERO), item.clone())),
                        );
                    }
                    Symbolic::List(all.into())
                }
            },
        })
    }

    /// The code of a text that has at most one letter.
    pub fn short_text(&self, terms: &mut Terms) -> Run<Id> {
        match self {
            Symbolic::Letter(code) => Ok(*code),
            Symbolic::Known(Value::Text(letters)) if let [letter] = letters[..] => Ok(terms.int(code_of(letter))),
            _ => match *self.letters(terms)? {
                [] => Ok(terms.int(NO_LETTER)),
                [code] => Ok(code),
                _ => Err(UNEVEN),
            },
        }
    }

    /// Whether two values of one type are equal.
    pub fn equals(&self, other: &Symbolic, terms: &mut Terms) -> Run<Id> {
        use grundy_rules::ir::CompareOp::Eq;
        let tests = match (self, other) {
            (Symbolic::Word(a), Symbolic::Word(b)) => vec![terms.compare(Eq, *a, *b)],
            (Symbolic::Letter(_), _) | (_, Symbolic::Letter(_)) => {
                let (a, b) = (self.short_text(terms)?, other.short_text(terms)?);
                return Ok(terms.compare(Eq, a, b));
            }
            _ if self.is_text() => match (self.letters(terms)?, other.letters(terms)?) {
                (a, b) if a.len() == b.len() => a.iter().zip(&*b).map(|(&a, &b)| terms.compare(Eq, a, b)).collect(),
                _ => vec![ZERO],
            },
            _ => match (self.fixed_items(terms)?, other.fixed_items(terms)?) {
                (a, b) if a.len() == b.len() => {
                    a.iter().zip(&b).map(|(a, b)| a.equals(b, terms)).collect::<Run<_>>()?
                }
                _ => vec![ZERO],
            },
        };
        Ok(terms.all(tests))
    }
}
