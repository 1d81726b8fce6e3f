//! Parts packed into a few bytes, as keys for a search.

use grundy_core::Int;
use grundy_rules::ir::KindId;
use grundy_rules::{Part, Rules, Type, Value};
use grundy_tables::SmallPart;
use smallvec::SmallVec;

/// The kind and then each field, with a list's length before its items. Two parts are equal exactly when their keys are.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Key(SmallVec<[u8; 16]>);

/// Stands in for a number that is negative, as large or larger, whose length and bytes follow.
const LARGE: u64 = u64::MAX;

impl Key {
    /// The key of a part that exists.
    pub fn of(part: &Part) -> Key {
        let mut key = Key(SmallVec::new());
        key.push_word(part.kind as u64);
        part.fields.iter().for_each(|field| key.push_field(field));
        key
    }

    pub fn kind(&self) -> KindId {
        take_word(&mut &self.0[..]) as KindId
    }

    pub fn part(&self, rules: &Rules) -> Part {
        let bytes = &mut &self.0[..];
        let kind = take_word(bytes) as usize;
        let fields = rules.kinds()[kind].fields.iter().map(|(_, field)| take_value(bytes, field.ty()));
        Part { kind, fields: fields.collect() }
    }

    /// The part in words, unless a number in it is too large.
    pub fn small(&self) -> Option<SmallPart> {
        let bytes = &mut &self.0[..];
        let mut part = SmallPart { kind: take_word(bytes) as usize, fields: SmallVec::new() };
        while !bytes.is_empty() {
            part.fields.push(Some(take_word(bytes)).filter(|&word| i64::try_from(word).is_ok())?);
        }
        Some(part)
    }

    /// Every sort of value is named, so that a new sort of field cannot be left out of the key.
    fn push_field(&mut self, field: &Value) {
        match field {
            Value::Int(number) => self.push_number(number),
            Value::List(items) => {
                self.push_word(items.len() as u64);
                items.iter().for_each(|item| self.push_field(item));
            }
            Value::Text(letters) => {
                self.push_word(letters.len() as u64);
                letters.iter().for_each(|&letter| self.push_word(letter.into()));
            }
            Value::Bool(_) | Value::Range(_) | Value::Position(_) | Value::Ending(_) | Value::Form(_) => {
                unreachable!("no field holds {field:?}")
            }
        }
    }

    /// Seven bits a byte, with the top bit set on all bytes but the last.
    fn push_word(&mut self, mut word: u64) {
        while word >= 0x80 {
            self.0.push(word as u8 | 0x80);
            word >>= 7;
        }
        self.0.push(word as u8);
    }

    fn push_number(&mut self, number: &Int) {
        let word = u64::try_from(number).unwrap_or(LARGE);
        self.push_word(word);
        if word == LARGE {
            let bytes = number.to_le_bytes();
            self.push_word(bytes.len() as u64);
            self.0.extend_from_slice(&bytes);
        }
    }
}

impl From<&SmallPart> for Key {
    fn from(part: &SmallPart) -> Key {
        let mut key = Key(SmallVec::with_capacity(1 + part.fields.len()));
        key.push_word(part.kind as u64);
        part.fields.iter().for_each(|&word| key.push_word(word));
        key
    }
}

fn take_word(bytes: &mut &[u8]) -> u64 {
    let (word, rest) = bytes.split_at(1 + bytes.iter().take_while(|&&byte| byte >= 0x80).count());
    *bytes = rest;
    word.iter().rev().fold(0, |value, &byte| value << 7 | u64::from(byte & 0x7F))
}

fn take_value(bytes: &mut &[u8], ty: Type) -> Value {
    let letter = |word: u64| char::from_u32(word as u32).expect("the key was made from a letter");
    match ty.item() {
        None => take_number(bytes),
        Some(_) if ty == Type::TEXT => Value::text((0..take_word(bytes)).map(|_| letter(take_word(bytes)))),
        Some(item) => Value::list((0..take_word(bytes)).map(|_| take_value(bytes, item))),
    }
}

fn take_number(bytes: &mut &[u8]) -> Value {
    let word = take_word(bytes);
    if word != LARGE {
        return Value::Int(word.into());
    }
    let length = take_word(bytes) as usize;
    let (number, rest) = bytes.split_at(length);
    *bytes = rest;
    Value::Int(Int::from_le_bytes(number))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_gives_its_part_back() {
        let rules = Rules::from_text("position a(); position b(x, xs: list, y)").unwrap();
        let near_edges = (0..200).flat_map(|bits| [-1, 0].map(|step| Value::Int((Int::ONE << bits) + Int::from(step))));
        let numbers: Vec<Value> = near_edges.collect();
        for (index, number) in numbers.iter().enumerate() {
            let list = Value::list(numbers[..index].iter().cloned());
            let part = Part { kind: 1, fields: vec![number.clone(), list, number.clone()] };
            let (key, small) = (Key::of(&part), SmallPart::of(&part));
            assert_eq!((key.part(&rules), key.small()), (part, small.clone()));
            assert!(small.is_none_or(|small| Key::from(&small) == key));
        }
    }
}
