//! The value of an expression in one case. What reads no stretch is left to the interpreter.

use grundy_core::{Int, Result};
use grundy_rules::Value;
use grundy_rules::ir::{ArithOp, Clause, Comprehension, Expr, FoldOp, KindId, LibraryOp, ListOp, Node, Slot};

use super::case::Case;
use super::refusal::refused;
use super::word::Word;

/// It bounds the recursion, whatever the rules are.
const DEEPEST: usize = 100;

/// The greatest number or length that a stretch is tested against.
const SMALL: usize = 64;

#[derive(Clone)]
pub(super) enum Symbol {
    Known(Value),
    /// A text that has a stretch.
    Text(Word),
    /// The length of a word, plus a number. A count of some letters is the length of a word that keeps only those.
    Length(Word, Int),
    /// One part with one text.
    Part(KindId, Word),
}

pub(super) struct Frame {
    known: Vec<Value>,
    /// What the slots hold that are not known.
    open: Vec<Option<Symbol>>,
}

impl Symbol {
    pub fn text(word: Word) -> Symbol {
        word.known().map_or(Symbol::Text(word), |letters| Symbol::Known(Value::text(letters)))
    }

    pub fn word(self) -> Result<Word> {
        match self {
            Symbol::Known(Value::Text(letters)) => Word::of(&letters),
            Symbol::Text(word) => Ok(word),
            _ => not_followed(),
        }
    }

    fn size(&self) -> usize {
        match self {
            Symbol::Known(_) => 0,
            Symbol::Text(word) | Symbol::Length(word, _) | Symbol::Part(_, word) => word.size(),
        }
    }
}

impl Frame {
    pub fn new(slots: usize) -> Frame {
        Frame { known: vec![Value::Bool(false); slots], open: vec![None; slots] }
    }

    pub fn set(&mut self, slot: Slot, symbol: Symbol) {
        match symbol {
            Symbol::Known(value) => (self.known[slot], self.open[slot]) = (value, None),
            open => self.open[slot] = Some(open),
        }
    }

    pub fn holds(&self, slot: Slot) -> bool {
        self.known[slot] == Value::Bool(true)
    }

    fn knows(&self, expr: &Expr) -> bool {
        expr.free_slots().into_iter().all(|slot| self.open[slot].is_none())
    }
}

fn not_followed<T>() -> Result<T> {
    refused("this use of a stretch")
}

fn small(number: &Int) -> Result<usize> {
    usize::try_from(number).ok().filter(|&it| it <= SMALL).map_or_else(|| refused("so large a test of a stretch"), Ok)
}

impl Case<'_> {
    pub fn holds(&mut self, condition: &Expr, frame: &mut Frame) -> Result<bool> {
        match self.value(condition, frame)? {
            Symbol::Known(Value::Bool(holds)) => Ok(holds),
            _ => not_followed(),
        }
    }

    pub fn value(&mut self, expr: &Expr, frame: &mut Frame) -> Result<Symbol> {
        self.meter.add(4 * expr.walk().count() as u64)?;
        if frame.knows(expr) {
            return self.interpreter.evaluate_in_rules(expr, &mut frame.known).map(Symbol::Known);
        }
        if self.depth == DEEPEST {
            return refused("so deep an expression");
        }
        self.depth += 1;
        let symbol = self.open_value(expr, frame);
        self.depth -= 1;
        symbol.and_then(|symbol| self.meter.add(symbol.size() as u64).map(|()| symbol))
    }

    fn open_value(&mut self, expr: &Expr, frame: &mut Frame) -> Result<Symbol> {
        let truth = |holds: bool| Symbol::Known(Value::Bool(holds));
        Ok(match &expr.node {
            Node::Local(slot) => frame.open[*slot].clone().map_or_else(not_followed, Ok)?,
            Node::Let { slot, value, body } => {
                let value = self.value(value, frame)?;
                frame.set(*slot, value);
                self.value(body, frame)?
            }
            Node::If(condition, then, otherwise) => {
                let branch = if self.holds(condition, frame)? { then } else { otherwise };
                self.value(branch, frame)?
            }
            Node::And(left, right) => truth(self.holds(left, frame)? && self.holds(right, frame)?),
            Node::Or(left, right) => truth(self.holds(left, frame)? || self.holds(right, frame)?),
            Node::Part(kind, fields) if fields.len() == 1 => {
                Symbol::Part(*kind, self.value(&fields[0], frame)?.word()?)
            }
            Node::Part(..) | Node::Plus(..) | Node::Copies(..) | Node::Fold(FoldOp::Gather, _) => {
                return refused("a move to several parts, or to another kind");
            }
            Node::Call(id, arguments) => {
                let function = self.rules.function(*id);
                self.meter.add(function.slots as u64)?;
                let mut inner = Frame::new(function.slots);
                for (slot, argument) in arguments.iter().enumerate() {
                    inner.set(slot, self.value(argument, frame)?);
                }
                // A function that recurses on a stretch comes to the limit on depth.
                self.value(&function.body, &mut inner)?
            }
            Node::Library(LibraryOp::Join, list) if let Node::Collect(inner) = &list[0].node => {
                let joined = |inner| {
                    Node::Library(LibraryOp::Join, vec![Expr::new(Node::Collect(inner), list[0].ty, expr.span)])
                };
                let letters = |text: Value| text.as_text().map_or_else(not_followed, |letters| Ok(letters.to_vec()));
                Symbol::text(self.letter_by_letter(expr, inner, joined, letters, frame)?)
            }
            Node::Fold(op @ (FoldOp::Count | FoldOp::Sum | FoldOp::Any | FoldOp::All), inner) => {
                // A mark stands for each unit of a number, and for each letter that decides `any` or `all`.
                let decider = *op == FoldOp::Any;
                let marks = |value: Value| match value {
                    Value::Int(number) => Ok(vec!['|'; small(&number)?]),
                    holds => Ok(vec!['|'; usize::from(holds == Value::Bool(decider))]),
                };
                let marks = self.letter_by_letter(expr, inner, |inner| Node::Fold(*op, inner), marks, frame)?;
                match op {
                    FoldOp::Any | FoldOp::All => truth((self.length_up_to(&marks, 1)? == 1) == decider),
                    _ => Symbol::Length(marks, Int::ZERO),
                }
            }
            Node::AsInt(_)
            | Node::Unary(..)
            | Node::Arith(..)
            | Node::Compare(..)
            | Node::Same(..)
            | Node::In(..)
            | Node::Not(_)
            | Node::Range(..)
            | Node::List(_)
            | Node::ListOp(..)
            | Node::Library(..) => {
                let operands = expr.children().into_iter().map(|child| self.value(child, frame));
                let operands = operands.collect::<Result<_>>()?;
                self.operation(expr, operands)?
            }
            _ => return not_followed(),
        })
    }

    /// A loop over the letters of a word, as that word with an image for each letter. `around` puts the loop of one
    /// letter in the place of `inner`, and `image` reads the value of that.
    fn letter_by_letter(
        &mut self,
        whole: &Expr,
        inner: &Comprehension,
        around: impl Fn(Box<Comprehension>) -> Node,
        image: impl Fn(Value) -> Result<Vec<char>>,
        frame: &mut Frame,
    ) -> Result<Word> {
        let Some((Clause::For(slot, list), rest)) = inner.clauses.split_first() else { return not_followed() };
        let Node::Library(LibraryOp::Letters, text) = &list.node else { return not_followed() };
        let rest = Comprehension { clauses: rest.to_vec(), item: inner.item.clone() };
        let of_one = Expr::new(around(rest.into()), whole.ty, whole.span);
        self.value(&text[0], frame)?.word()?.mapped(|letter| {
            frame.set(*slot, Symbol::Known(Value::text([letter])));
            self.meter.add(4 * of_one.walk().count() as u64)?;
            if !frame.knows(&of_one) {
                return not_followed();
            }
            image(self.interpreter.evaluate_in_rules(&of_one, &mut frame.known)?)
        })
    }

    /// A node that evaluates all its operands.
    fn operation(&mut self, expr: &Expr, mut operands: Vec<Symbol>) -> Result<Symbol> {
        use Symbol::{Known, Length, Text};
        // A length that is only compared or reduced gives way to a number that does the same.
        let stand_in = |length: usize, more: &Int| Known(Value::Int(Int::from(length) + more));
        match (&expr.node, &mut operands[..]) {
            (Node::ListOp(ListOp::Join, _), [left @ Text(_), right] | [left, right @ Text(_)]) => {
                return Ok(Text(left.clone().word()?.joined(right.clone().word()?)?));
            }
            (Node::ListOp(ListOp::Len, _), [Text(word)]) => return Ok(Length(word.clone(), Int::ZERO)),
            (Node::Same(..), [Text(word), Known(Value::Text(text))] | [Known(Value::Text(text)), Text(word)]) => {
                small(&text.len().into())?;
                return Ok(Known(Value::Bool(self.equals(word, text)?)));
            }
            (Node::Library(LibraryOp::Occurs, _), [Known(Value::Text(text)), Text(word)]) => {
                small(&text.len().into())?;
                return Ok(Known(Value::Bool(self.contains(word, text)?)));
            }
            (Node::Arith(ArithOp::Add, ..), [Length(left, one), Length(right, other)]) => {
                return Ok(Length(left.clone().joined(right.clone())?, &*one + &*other));
            }
            (
                Node::Arith(ArithOp::Add, ..),
                [Length(word, more), Known(Value::Int(number))] | [Known(Value::Int(number)), Length(word, more)],
            ) => return Ok(Length(word.clone(), &*more + &*number)),
            (Node::Arith(ArithOp::Sub, ..), [Length(word, more), Known(Value::Int(number))]) => {
                return Ok(Length(word.clone(), &*more - &*number));
            }
            (Node::Arith(ArithOp::Mod, ..), [Length(word, more), Known(Value::Int(modulus))]) => {
                let modulus = small(modulus)?.max(1);
                operands[0] = stand_in(self.run(word, |length, _| (length + 1) % modulus)?, more);
            }
            (
                Node::Compare(..),
                [Length(word, more), Known(Value::Int(bound))] | [Known(Value::Int(bound)), Length(word, more)],
            ) => {
                let least_above = if bound < more { 0 } else { small(&(&*bound - &*more))? + 1 };
                let number = stand_in(self.length_up_to(word, least_above)?, more);
                let side = usize::from(matches!(operands[0], Known(_)));
                operands[side] = number;
            }
            _ => {}
        }
        let mut closed = expr.clone();
        for (slot, child) in closed.children_mut().into_iter().enumerate() {
            child.node = Node::Local(slot);
        }
        let values = operands.into_iter().map(|it| if let Known(value) = it { Ok(value) } else { not_followed() });
        self.interpreter.evaluate_in_rules(&closed, &mut values.collect::<Result<Vec<_>>>()?).map(Known)
    }
}
