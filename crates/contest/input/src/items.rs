//! Reading the items of `input` statements.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;

use grundy_core::{Budget, Error, Int, Meter, Result, Source};
use grundy_rules::format::{Content, Item, Size};
use grundy_rules::ir::{Expr, Node};
use grundy_rules::{Interpreter, Problem, Type, Value};

use crate::Reader;

/// A hint lists no more letters or words than this.
const MOST_LISTED: usize = 64;

/// Reads items into the frame of a format.
pub(crate) struct Items<'a> {
    pub reader: Reader<'a>,
    pub frame: Vec<Value>,
    /// The number of the case, if the input may have several.
    pub case: Option<usize>,
    names: &'a [String],
    numbers: Option<RangeInclusive<u64>>,
    interpreter: Interpreter<'a>,
    meter: Meter,
    /// While wrong words are let pass, the first of them.
    wrong_word: Option<Option<Error>>,
    /// Whether a word has been read whose size lets it be empty. A later one could then not be told from it.
    has_optional_word: bool,
    /// The last letters that words were to be made of, with a bit for each that is ASCII.
    alphabet: (Value, u128),
}

/// What an error calls a part of the input, such as `a[3] of case 2`.
#[derive(Clone, Copy)]
struct Name<'n> {
    name: &'n str,
    indices: [Option<usize>; 2],
    /// The line of items that it is one of.
    row: Option<&'n Name<'n>>,
    case: Option<usize>,
}

impl Name<'_> {
    fn at(mut self, index: usize) -> Self {
        self.indices[usize::from(self.indices[0].is_some())] = Some(index);
        self
    }
}

impl Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)?;
        self.indices.iter().flatten().try_for_each(|index| write!(f, "[{index}]"))?;
        self.row.iter().try_for_each(|row| write!(f, " of {row}"))?;
        self.case.iter().try_for_each(|case| write!(f, " of case {case}"))
    }
}

/// What stands innermost in an item, with its expression worked out.
enum Innermost<'i> {
    Number,
    OneOf(Value),
    /// A word of the alphabet, of this length.
    Word(usize),
    AnyWord {
        may_be_empty: bool,
    },
    Record(&'i [Item]),
}

impl<'a> Items<'a> {
    pub fn new(
        problem: &'a Problem,
        reader: Reader<'a>,
        numbers: Option<RangeInclusive<u64>>,
        budget: &Budget,
    ) -> Items<'a> {
        let names = &problem.format.slots;
        Items {
            reader,
            frame: vec![Value::Bool(false); names.len()],
            case: None,
            names,
            numbers,
            interpreter: Interpreter::new(&problem.general.rules, budget),
            meter: budget.meter(),
            wrong_word: None,
            has_optional_word: false,
            alphabet: (Value::text([]), 0),
        }
    }

    pub fn read(&mut self, item: &Item) -> Result<()> {
        let (names, case) = (self.names, self.case);
        let name = || Name { name: &names[item.slot], indices: [None; 2], row: None, case };
        // Most items of an input with many cases are lone numbers.
        if item.sizes.is_empty() && matches!(item.content, Content::Numbers(..)) {
            self.frame[item.slot] = self.number(fmt::from_fn(|f| name().fmt(f)))?;
            return Ok(());
        }
        self.read_named(item, name())
    }

    /// Reads items whatever their words are, and gives the fault in the first word that is wrong.
    pub fn read_any_words(&mut self, items: &[Item]) -> Result<Option<Error>> {
        self.wrong_word = Some(None);
        items.iter().try_for_each(|item| self.read(item))?;
        Ok(self.wrong_word.take().flatten())
    }

    /// A number that says how many things follow. One beyond the machine's words is sure to outlast the input.
    pub fn count(&mut self, what: impl Display) -> Result<usize> {
        Ok(usize::try_from(self.reader.number(what, 0..=u64::MAX)?).unwrap_or(usize::MAX))
    }

    pub fn evaluate(&mut self, expr: &Expr) -> Result<Value> {
        match &expr.node {
            Node::Const(value) => Ok(value.clone()),
            Node::Local(slot) => Ok(self.frame[*slot].clone()),
            _ => self.interpreter.evaluate_in_rules(expr, &mut self.frame).map_err(|mut error| {
                if let Error::Input(fault) = &mut error {
                    fault.message = format!("after line {} of the input, {}", self.reader.line(), fault.message);
                }
                error
            }),
        }
    }

    /// Lists grow as their items come, so a size that the input does not bear out costs nothing.
    pub fn make_room<T>(&mut self, list: &mut Vec<T>, more: usize) -> Result<()> {
        if list.capacity() - list.len() < more {
            self.meter.budget().reserve(list.len() * size_of::<T>())?;
        }
        self.meter.tick()
    }

    /// Things that take no token are not bounded by the length of the input.
    pub fn reserve_unread(&self, count: usize, bytes: usize) -> Result<()> {
        // The memory is looked at only now and then, as that takes a system call.
        let is_due = count.is_multiple_of(1 << 10);
        self.meter.budget().reserve(if is_due { count.saturating_mul(bytes) } else { 0 })
    }

    fn read_named(&mut self, item: &Item, name: Name<'_>) -> Result<()> {
        let (innermost, sizes) = match &item.content {
            Content::Numbers(..) => (Innermost::Number, &item.sizes[..]),
            Content::Among(all) if all.ty == Type::INT_LIST => (Innermost::Number, &item.sizes[..]),
            Content::Among(words) => (Innermost::OneOf(self.evaluate(words)?), &item.sizes[..]),
            Content::Record(columns) => (Innermost::Record(columns), &item.sizes[..]),
            Content::Letters(letters) => {
                self.choose_alphabet(letters)?;
                let word = match item.sizes.last() {
                    None => Innermost::Word(1),
                    Some(Size::Exact(length)) => Innermost::Word(self.size(length, name)?),
                    Some(Size::Between(least, _)) => {
                        Innermost::AnyWord { may_be_empty: self.evaluate(least)? <= Value::Int(Int::ZERO) }
                    }
                };
                (word, &item.sizes[..item.sizes.len().saturating_sub(1)])
            }
        };
        self.frame[item.slot] = self.value(&innermost, sizes, name)?;
        Ok(())
    }

    fn choose_alphabet(&mut self, letters: &Expr) -> Result<()> {
        let letters = self.evaluate(letters)?;
        if letters != self.alphabet.0 {
            let ascii = letters.as_text().into_iter().flatten().filter(|letter| letter.is_ascii());
            self.alphabet = (letters.clone(), ascii.fold(0, |bits, &letter| bits | 1 << u32::from(letter)));
        }
        Ok(())
    }

    fn size(&mut self, size: &Expr, name: Name<'_>) -> Result<usize> {
        let Value::Int(size) = self.evaluate(size)? else { unreachable!("a size is a number") };
        if size < Int::ZERO {
            let shown = i64::try_from(&size).map_or("negative".to_owned(), |size| size.to_string());
            return Err(self.reader.error(format!("the size of {name} is {shown}")).hint("a size must be 0 or more"));
        }
        Ok(usize::try_from(&size).unwrap_or(usize::MAX))
    }

    /// It recurses once for each size, of which there are at most two.
    fn value(&mut self, innermost: &Innermost<'_>, sizes: &[Size], name: Name<'_>) -> Result<Value> {
        let Some((size, inner)) = sizes.split_first() else { return self.innermost(innermost, name) };
        let length = match size {
            Size::Exact(size) => self.size(size, name)?,
            Size::Between(..) => self.count(format_args!("the length of {name}"))?,
        };
        let mut list = Vec::with_capacity(length.min(1 << 12));
        for index in 0..length {
            self.make_room(&mut list, 1)?;
            if inner.is_empty() && matches!(innermost, Innermost::Number) {
                list.push(self.number(fmt::from_fn(|f| name.at(index).fmt(f)))?);
                continue;
            }
            let mark = self.reader.mark();
            list.push(self.value(innermost, inner, name.at(index))?);
            if self.reader.mark() == mark {
                self.reserve_unread(length - index, 2 * size_of::<Value>())?;
            }
        }
        Ok(Value::List(list.into()))
    }

    #[inline(always)]
    fn number(&mut self, name: impl Display) -> Result<Value> {
        Ok(Value::Int(match self.numbers.clone() {
            Some(range) => self.reader.number(name, range)?.into(),
            None => self.reader.integer(name)?,
        }))
    }

    fn innermost(&mut self, innermost: &Innermost<'_>, name: Name<'_>) -> Result<Value> {
        match innermost {
            Innermost::Number => self.number(name),
            Innermost::OneOf(words) => self.one_of(words.as_list().unwrap_or_default(), name),
            Innermost::Word(0) => Ok(Value::text([])),
            Innermost::Word(length) => self.word(Some(*length), name),
            Innermost::AnyWord { may_be_empty } => {
                let is_optional = *may_be_empty && !std::mem::replace(&mut self.has_optional_word, true);
                if is_optional && !self.reader.has_more()? { Ok(Value::text([])) } else { self.word(None, name) }
            }
            Innermost::Record(columns) => {
                for column in *columns {
                    let own = &self.names[column.slot];
                    self.read_named(column, Name { name: own, indices: [None; 2], row: Some(&name), case: None })?;
                }
                Ok(Value::list(columns.iter().map(|column| self.frame[column.slot].clone())))
            }
        }
    }

    fn token(&mut self, name: Name<'_>) -> Result<Value> {
        let bytes = self.reader.word(name, Source::MAX_BYTES)?;
        if bytes.len() > Source::MAX_BYTES {
            return Err(self.reader.error(format!("{name} is too long: the limit is {} bytes", Source::MAX_BYTES)));
        }
        self.meter.budget().reserve(bytes.len() * size_of::<char>())?;
        Ok(match bytes.is_ascii() {
            true => Value::Text(bytes.iter().map(|&byte| char::from(byte)).collect()),
            false => Value::text(String::from_utf8_lossy(bytes).chars()),
        })
    }

    fn one_of(&mut self, words: &[Value], name: Name<'_>) -> Result<Value> {
        let word = self.token(name)?;
        self.meter.add(words.len() as u64)?;
        if words.contains(&word) {
            return Ok(word);
        }
        let listed = words.iter().take(MOST_LISTED).filter_map(Value::as_text).map(String::from_iter);
        let error = self.reader.error(format!("expected {name}, but found `{}`", self.reader.shown_token()));
        let more = if words.len() > MOST_LISTED { ", …" } else { "" };
        self.refuse(error.hint(format!("it is one of `{}`{more}", Vec::from_iter(listed).join("`, `"))), word)
    }

    fn word(&mut self, length: Option<usize>, name: Name<'_>) -> Result<Value> {
        let word = self.token(name)?;
        let (letters, allowed) = (word.as_text().unwrap_or_default(), self.alphabet.0.as_text().unwrap_or_default());
        let is_wrong = |letter: &char| match self.alphabet.1.checked_shr((*letter).into()) {
            Some(bits) => bits & 1 == 0,
            None => !allowed.contains(letter),
        };
        let error = match (letters.iter().position(is_wrong), length) {
            (Some(index), _) => {
                let listed = String::from_iter(allowed.iter().take(MOST_LISTED));
                let more = if allowed.len() > MOST_LISTED { "…" } else { "" };
                self.reader
                    .error(format!("letter {} of {name} is `{}`", index + 1, letters[index].escape_debug()))
                    .hint(format!("its letters are among `{listed}{more}`"))
            }
            (_, Some(length)) if length != letters.len() => {
                let (found, shown) = (letters.len(), self.reader.shown_token());
                let wanted = if length == usize::MAX { "far more".to_owned() } else { length.to_string() };
                self.reader
                    .error(format!("the length of {name}, `{shown}`, is {found} and should be {wanted}"))
                    .hint("write it as one word, with no spaces")
            }
            _ => return Ok(word),
        };
        self.refuse(error, word)
    }

    fn refuse(&mut self, error: Error, word: Value) -> Result<Value> {
        let Some(first) = &mut self.wrong_word else { return Err(error) };
        first.get_or_insert(error);
        Ok(word)
    }
}
