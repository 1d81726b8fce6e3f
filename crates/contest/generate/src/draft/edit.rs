//! Changes to a case: of its numbers and letters, and of its lengths with the names that give them.

use grundy_core::{Int, Result};
use grundy_rules::Value;
use grundy_rules::format::Size;

use super::form::Domain;
use super::{Draft, impossible};
use crate::interval::{Interval, bits, saturated};
use crate::layout::{columns, content_exprs};

/// How many numbers and letters a value has.
pub(crate) fn weight(value: &Value) -> usize {
    value.as_list().map_or_else(|| value.length().unwrap_or(1), |items| items.iter().map(weight).sum())
}

/// The numbers of a value and the codes of its letters, in order.
pub(crate) struct Leaves {
    pub all: Vec<Int>,
    /// Where each item of the outermost list or word starts, and where the last ends.
    starts: Vec<usize>,
}

impl Leaves {
    pub fn of(value: &Value) -> Leaves {
        fn collect(value: &Value, all: &mut Vec<Int>) {
            match value {
                Value::Int(number) => all.push(number.clone()),
                Value::Text(letters) => all.extend(letters.iter().map(|&letter| Int::from(u32::from(letter)))),
                _ => value.as_list().unwrap_or_default().iter().for_each(|item| collect(item, all)),
            }
        }
        let (mut all, mut starts) = (Vec::new(), vec![0]);
        for item in value.as_list().unwrap_or(std::slice::from_ref(value)) {
            collect(item, &mut all);
            starts.push(all.len());
        }
        Leaves { starts: if value.as_text().is_some() { (0..=all.len()).collect() } else { starts }, all }
    }

    /// The leaves of an item of the outermost list.
    pub fn of_item(&self, index: usize) -> std::ops::Range<usize> {
        self.starts.get(index..index + 2).map_or(0..0, |ends| ends[0]..ends[1])
    }

    /// A value like the one that they came from.
    fn into_value(self, like: &Value) -> Value {
        fn build(like: &Value, leaves: &mut impl Iterator<Item = Int>) -> Value {
            let letter = |code: Int| u32::try_from(saturated(&code)).ok().and_then(char::from_u32).unwrap_or(char::MAX);
            match like {
                Value::Int(_) => Value::Int(leaves.next().unwrap_or_default()),
                Value::Text(letters) => Value::text(leaves.take(letters.len()).map(letter)),
                _ => Value::list(like.as_list().unwrap_or_default().iter().map(|item| build(item, leaves))),
            }
        }
        build(like, &mut self.all.into_iter())
    }
}

impl Draft<'_> {
    /// Changes the leaves of a name, which has to have some.
    pub fn edit(&mut self, name: usize, change: impl FnOnce(&mut Self, &mut Leaves) -> Result<()>) -> Result<()> {
        self.pay(weight(&self.frame[name]))?;
        let mut leaves = Leaves::of(&self.frame[name]);
        if leaves.all.is_empty() {
            return Err(impossible("an empty list has nothing to change"));
        }
        change(self, &mut leaves)?;
        self.frame[name] = leaves.into_value(&self.frame[name]);
        Ok(())
    }

    /// What a leaf may be at this scale, or for words the codes of their letters, and a random one of those.
    pub fn choices(&mut self, name: usize, leaves: &Leaves, leaf: usize) -> Result<(Interval, Int)> {
        let mut item = self.layout.items[name];
        let index = leaves.starts.partition_point(|&start| start <= leaf) - 1;
        if let (false, Some(rows)) = (columns(item).is_empty(), self.frame[name].as_list()) {
            let (row, mut offset) = (rows[index].clone(), leaf - leaves.starts[index]);
            for (column, value) in columns(item).iter().zip(row.as_list().unwrap_or_default()) {
                (item, self.frame[column.slot]) = (column, value.clone());
                let Some(further) = offset.checked_sub(weight(value)) else { break };
                offset = further;
            }
        }
        self.meter.add(40)?;
        let domain = self.form(item)?.domain;
        let window = self.window(item, &domain, leaves.all.len())?;
        let code = |point: Int| Leaves::of(&domain.at(point)).all.swap_remove(0);
        let point = if matches!(domain, Domain::Numbers(_)) { Interval::varied } else { Interval::uniform };
        let random = code(point(&window, &mut self.rng));
        Ok((Interval::new(code(window.least), code(window.most)), random))
    }

    /// A name that may change, and is seldom a size.
    pub fn some_name(&mut self) -> Result<usize> {
        let takes_sizes = self.rng.u8(..6) == 0;
        let names = Vec::from_iter(self.free_names().filter(|&name| takes_sizes || !self.layout.is_size[name]));
        self.rng.choice(names).or(self.free_names().next()).ok_or_else(|| impossible("a case has nothing to change"))
    }

    /// A leaf that is likelier than others to decide the game.
    pub fn some_leaf(&mut self, leaves: &Leaves) -> usize {
        let places = 0..leaves.all.len();
        let notable = match self.rng.u8(..8) {
            0 => Some(0),
            1 | 2 => places.clone().next_back(),
            3 => places.clone().max_by_key(|&leaf| &leaves.all[leaf]),
            4 => places.clone().min_by_key(|&leaf| &leaves.all[leaf]),
            _ => None,
        };
        notable.unwrap_or_else(|| self.rng.usize(places))
    }

    /// Changes one leaf or a few.
    pub fn nudge(&mut self, name: usize) -> Result<()> {
        let is_size = self.layout.is_size[name];
        self.edit(name, |draft, leaves| {
            for _ in 0..[1, 1, 1, 2, 3][draft.rng.usize(..5)].min(leaves.all.len()) {
                let (leaf, other) = (draft.some_leaf(leaves), draft.some_leaf(leaves));
                let ((window, random), step) = (draft.choices(name, leaves, leaf)?, [-1, 1][draft.rng.usize(..2)]);
                let new = match draft.rng.u8(..if is_size { 2 } else { 9 }) {
                    0 | 1 => &leaves.all[leaf] + step,
                    2 => &leaves.all[other] + draft.rng.i8(-1..=1),
                    3 => leaves.all.iter().fold(leaves.all[leaf].clone(), |all, number| all ^ number),
                    // A high bit is what a narrow type drops.
                    4 | 5 => {
                        let width = bits(&window.most).max(1);
                        &leaves.all[leaf] ^ (Int::ONE << draft.rng.usize(width * 3 / 4..width))
                    }
                    _ => random.clone(),
                };
                let new = window.nearest(new);
                leaves.all[leaf] = if new != leaves.all[leaf] || is_size { new } else { random };
            }
            Ok(())
        })
    }

    /// Sets the name that gives a size so that the size is `length`, if that is linear in it.
    pub(super) fn resize(&mut self, size: &Size, length: usize) -> Result<()> {
        let Size::Exact(size) = size else { return Ok(()) };
        let names = size.free_slots().into_iter().filter(|name| self.free_names().contains(name));
        let names = Vec::from_iter(names.filter_map(|name| Some((name, self.frame[name].as_int()?.clone()))));
        let Some((name, old)) = self.rng.choice(names) else { return Ok(()) };
        let now = self.int(size)?;
        self.frame[name] = Value::Int(&old + Int::ONE);
        let slope = self.int(size)? - &now;
        self.frame[name] = Value::Int(old + (Int::from(length) - now) / if slope.is_zero() { Int::ONE } else { slope });
        Ok(())
    }

    /// Takes items out of a list or word, or at `depth` 1 out of each of its lines. All lists whose size has the same
    /// name lose the same places.
    pub fn cut(&mut self, name: usize, depth: usize, places: std::ops::Range<usize>) -> Result<()> {
        let (layout, mut exact) = (self.layout, Vec::new());
        let Some(size @ Size::Exact(_)) = layout.items[name].sizes.get(depth) else {
            self.frame[name] = without(&self.frame[name], depth, places.start, places.len());
            return Ok(());
        };
        for other in self.free_names() {
            for (depth, size) in
                layout.items[other].sizes.iter().enumerate().filter(|it| matches!(it.1, Size::Exact(_)))
            {
                exact.push((other, depth, size, self.lengths(size)?.0));
            }
        }
        let length = self.lengths(size)?.0.saturating_sub(places.len());
        self.resize(size, length)?;
        for (other, depth, size, old) in exact {
            let fewer = old.saturating_sub(self.lengths(size)?.0);
            self.frame[other] = without(&self.frame[other], depth, places.start, fewer);
        }
        Ok(())
    }

    /// The names whose numbers this one bounds, as `n` does the ends of edges.
    pub fn bounded_by(&self, name: usize) -> Vec<usize> {
        let is_bounded = |&other: &usize| content_exprs(self.layout.items[other]).iter().any(|expr| expr.uses(name));
        (name + 1..self.layout.items.len()).filter(is_bounded).filter(|&other| !self.layout.is_size[other]).collect()
    }

    /// Lowers the number of vertices in `name` by merging one vertex into a neighbour. Their edge goes.
    pub fn contract(&mut self, name: usize, vertex: usize) -> Result<()> {
        let (layout, count) = (self.layout, self.frame[name].as_int().cloned().unwrap_or_default());
        let (bounded, gone) = (self.bounded_by(name), Int::from(vertex));
        let mut heir = &gone - Int::ONE;
        for &other in &bounded {
            let neighbour = |(index, row): (usize, &Value)| match row.as_list()? {
                [Value::Int(a), Value::Int(b), ..] if a != b && (*a == gone || *b == gone) => {
                    Some((index, a + b - &gone))
                }
                _ => None,
            };
            let Some((index, end)) =
                self.frame[other].as_list().and_then(|it| it.iter().enumerate().find_map(neighbour))
            else {
                continue;
            };
            heir = end;
            let counts_vertices = matches!(&layout.items[other].sizes[0], Size::Exact(size) if size.uses(name));
            match counts_vertices {
                true => self.frame[other] = without(&self.frame[other], 0, index, 1),
                false => self.cut(other, 0, index..index + 1)?,
            }
            break;
        }
        let rename = |value: &Value| match value.as_int().map(|number| if *number == gone { &heir } else { number }) {
            Some(number) => Value::Int(number - u8::from(*number > gone)),
            None => value.clone(),
        };
        for other in bounded {
            let item = layout.items[other];
            let is_vertex = |index: usize| columns(item).get(index).is_none_or(|it| it.sizes.is_empty() && index < 2);
            let rename_all = |row: &Value| match row.as_list() {
                Some(row) => Value::list(
                    row.iter().enumerate().map(|(at, it)| if is_vertex(at) { rename(it) } else { it.clone() }),
                ),
                None => rename(row),
            };
            let old = &self.frame[other];
            self.frame[other] = old.as_list().map_or_else(|| rename(old), |it| Value::list(it.iter().map(rename_all)));
        }
        self.frame[name] = Value::Int(count - Int::ONE);
        for other in name + 1..layout.items.len() {
            if let Some(size @ Size::Exact(_)) = layout.items[other].sizes.first()
                && self.frame[other].length() == Some(self.lengths(size)?.0.saturating_add(1))
            {
                self.frame[other] = without(&self.frame[other], 0, vertex.saturating_sub(1), 1);
            }
        }
        Ok(())
    }
}

/// A list or word without `count` items from about `start` on, or at `depth` 1 the same for each of its lines.
fn without(value: &Value, depth: usize, start: usize, count: usize) -> Value {
    fn rest<T: Clone>(all: &[T], start: usize, count: usize) -> impl Iterator<Item = T> {
        let start = start.min(all.len().saturating_sub(count));
        all[..start].iter().chain(all.get(start + count..).unwrap_or_default()).cloned()
    }
    match value {
        _ if count == 0 => value.clone(),
        Value::List(lines) if depth > 0 => Value::list(lines.iter().map(|line| without(line, 0, start, count))),
        Value::List(items) => Value::list(rest(items, start, count)),
        Value::Text(letters) => Value::text(rest(letters, start, count)),
        _ => value.clone(),
    }
}
