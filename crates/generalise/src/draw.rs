//! Random values of fields, of a given size, with many repeats and coincidences.

use fastrand::Rng;
use grundy_core::Int;
use grundy_rules::{FieldType, Type, Value};

/// About how long lists and texts are, and how large numbers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Size {
    pub length: usize,
    pub top: i64,
}

impl Size {
    pub fn is_within(self, other: Size) -> bool {
        self.length <= other.length && self.top <= other.top
    }
}

pub(crate) struct Drawer {
    pub rng: Rng,
    pub fields: Vec<FieldType>,
    /// How many of the last are params, which are mostly smaller than what play uses up.
    pub params: usize,
    pub letters: Vec<char>,
    /// Numbers that the rules have.
    pub constants: Vec<i64>,
}

/// Whether a field is a number, a list of numbers or a text.
pub(crate) fn can_draw(field: FieldType) -> bool {
    matches!(field.ty(), Type::INT | Type::INT_LIST | Type::TEXT)
}

impl Drawer {
    pub fn has_lists(&self) -> bool {
        self.fields.iter().any(|field| field.ty() != Type::INT)
    }

    pub fn draw(&mut self, Size { length, top }: Size) -> Vec<Value> {
        let (mut all, mut numbers) = (Vec::new(), Vec::new());
        for (at, field) in self.fields.clone().into_iter().enumerate() {
            let own = if at == 0 || self.rng.bool() { length } else { self.rng.usize(..=length) };
            let sign = |rng: &mut Rng| if field.is_signed() && rng.u8(..3) == 0 { -1 } else { 1 };
            all.push(match field.ty() {
                Type::INT => {
                    let number = self.number(length, top, at + self.params >= self.fields.len(), &numbers);
                    numbers.push(number);
                    Value::Int((number * sign(&mut self.rng)).into())
                }
                Type::TEXT => {
                    let mut letters = self.letters.clone();
                    self.rng.shuffle(&mut letters);
                    letters.truncate(usize::try_from(top).unwrap_or(usize::MAX).saturating_add(1));
                    Value::text(
                        self.sequence(own, 0, letters.len() as i64 - 1)
                            .into_iter()
                            .map(|at| letters[at as usize % letters.len()]),
                    )
                }
                _ => {
                    let least = i64::from(self.rng.u8(..5) < 3);
                    let mut items = self.sequence(own, least, top + least);
                    numbers.extend(&items);
                    items.iter_mut().for_each(|item| *item *= sign(&mut self.rng));
                    if field.bags() != 0 {
                        items.sort_unstable();
                    }
                    Value::list(items.into_iter().map(|item| Value::Int(item.into())))
                }
            });
        }
        all
    }

    /// A number up to `top`, of any order of size alike.
    fn of_any_order(&mut self, top: i64) -> i64 {
        let bits = self.rng.u32(1..=top.max(1).ilog2() + 1);
        self.rng.i64(0..=top.min((1 << bits.min(61)) + 1))
    }

    fn number(&mut self, length: usize, top: i64, is_a_param: bool, earlier: &[i64]) -> i64 {
        let (has_lists, near) = (self.has_lists(), self.rng.i64(-2..=2));
        let constant = self.rng.choice(&self.constants).filter(|&&constant| constant <= 2 * top);
        match self.rng.u8(..10) {
            0 if let Some(other) = self.rng.choice(earlier) => (other + near).max(0),
            1 if let Some(constant) = constant => (constant + near).max(0),
            2..=5 if has_lists => self.rng.i64(0..=length as i64 + 1),
            2..=8 if is_a_param => self.rng.i64(0..=2 * top.isqrt()),
            2..=4 => self.of_any_order(top),
            _ => self.rng.i64(0..=top + 1),
        }
    }

    fn sequence(&mut self, length: usize, least: i64, most: i64) -> Vec<i64> {
        let mut items = Vec::from_iter((0..length).map(|_| self.rng.i64(least..=most)));
        match self.rng.u8(..16) {
            // Runs, or a few values.
            0..=2 => (1..length).for_each(|at| items[at] = items[at - usize::from(self.rng.u8(..3) > 0)]),
            3 => (2..length).for_each(|at| items[at] = items[self.rng.usize(..2)]),
            4 => {
                (0..length / 2).for_each(|at| items[length - 1 - at] = items[at]);
                if self.rng.bool() {
                    self.rng.shuffle(&mut items);
                }
            }
            5 => items.iter_mut().for_each(|item| *item = least.max(self.of_any_order(most))),
            6 => items.sort_unstable(),
            // Different items, in order or not.
            7..=9 => {
                items.sort_unstable();
                items.iter_mut().zip(0..).for_each(|(item, place)| *item += place);
                if self.rng.bool() {
                    self.rng.shuffle(&mut items);
                }
            }
            10 | 12 => {
                let most = most.max(2 * length as i64);
                let factor = self.rng.i64(2..=(most / 2).clamp(4, 64));
                items.iter_mut().for_each(|item| *item = self.rng.i64(least..=most.max(6 * factor)));
                items.iter_mut().for_each(|item| *item = (*item / factor + least) * factor);
            }
            11 if let Some(&constant) =
                self.rng.choice(&self.constants).filter(|&&it| it <= 2 * most && length > 0) =>
            {
                items[self.rng.usize(..length)] = (constant + self.rng.i64(-1..=1)).max(least);
            }
            _ => {}
        }
        items
    }
}

/// How large some values are: their lengths, and their largest number.
pub(crate) fn size_of_values(values: &[Value]) -> Size {
    let magnitude = |number: &Int| i64::try_from(number).map_or(i64::MAX, i64::saturating_abs);
    let top = values.iter().flat_map(Value::numbers).map(magnitude).max().unwrap_or(0);
    Size { length: values.iter().filter_map(Value::length).max().unwrap_or(0), top }
}

/// Values that are one step smaller than these.
pub(crate) fn smaller(values: &[Value], fields: &[FieldType]) -> Vec<Vec<Value>> {
    let lower = |number: &Int| {
        let all = [number / 2, number - number.signum(), number - 2 * number.signum()];
        Vec::from_iter(all.into_iter().filter(|it| it * it < number * number).map(Value::Int))
    };
    let mut all = Vec::new();
    for (at, (value, field)) in values.iter().zip(fields).enumerate() {
        let length = value.length().unwrap_or(0);
        let cuts = [length / 2, 2, 1]
            .into_iter()
            .filter(|&width| width > 0)
            .flat_map(|width| (0..length).step_by(width).map(move |first| first..length.min(first + width)));
        let mut own = match value {
            Value::Text(letters) => {
                Vec::from_iter(cuts.map(|cut| Value::text([&letters[..cut.start], &letters[cut.end..]].concat())))
            }
            Value::List(items) => {
                Vec::from_iter(cuts.map(|cut| Value::list([&items[..cut.start], &items[cut.end..]].concat())))
            }
            _ => value.as_int().map_or(Vec::new(), lower),
        };
        for (place, item) in value.as_list().unwrap_or_default().iter().enumerate() {
            for new in item.as_int().map_or(Vec::new(), lower) {
                let mut items = value.as_list().unwrap_or_default().to_vec();
                items[place] = new;
                if field.bags() != 0 {
                    items.sort_unstable();
                }
                own.push(Value::list(items));
            }
        }
        all.extend(own.into_iter().map(|new| [&values[..at], &[new], &values[at + 1..]].concat()));
    }
    all
}
