//! Games in which every list is a stretch of the one that play starts with, as games of the two ends of that stretch.

use grundy_core::{Span, with_deep_stack};
use rustc_hash::FxHashMap;

use crate::factor::{renumber, renumber_clauses};
use crate::ir::{ArithOp, Clause, CompareOp, Expr, KindId, ListOp, Node, Slot};
use crate::lookups::{choose, compare, item};
use crate::{FieldType, Function, Kind, Rule, Rules, Type, Value};

impl Kind {
    /// Its first field that is a text, or a list of numbers in order.
    pub fn ordered_field(&self) -> Option<usize> {
        let is_ordered = |field: FieldType| field.bags() == 0 && matches!(field.ty(), Type::INT_LIST | Type::TEXT);
        self.fields.iter().position(|(_, field)| is_ordered(*field))
    }
}

impl Rules {
    /// The game of the parts whose [ordered field](Kind::ordered_field) is a stretch of the constant `whole`, if every
    /// move leaves only such parts. That field holds the index at which the stretch starts, and a new last one the
    /// index after its end. The game fails wherever this one does, but in other words.
    ///
    /// ```
    /// use grundy_rules::ir::{Expr, Node};
    /// use grundy_rules::{Rules, Type, Value};
    ///
    /// let rules = Rules::from_text("position p(s: text); p([x] + rest) -> p(rest) if x != 'a'")?;
    /// let whole = Expr::new(Node::Const(Value::text("banana".chars())), Type::TEXT, Default::default());
    /// assert!(rules.in_stretches_of(&whole).unwrap().kinds()[0].is_numeric());
    /// # Ok::<(), grundy_core::Error>(())
    /// ```
    pub fn in_stretches_of(&self, whole: &Expr) -> Option<Rules> {
        self.in_stretches_with(whole, self.0.functions.clone())
    }

    /// Gives each part of a question the ends of a whole list in place of that list, which has to be a name that `note`
    /// accepts.
    pub(crate) fn start_from_whole_lists(
        &self,
        expr: &mut Expr,
        note: &mut dyn FnMut(Slot) -> Option<()>,
    ) -> Option<()> {
        expr.children_mut().into_iter().try_for_each(|child| self.start_from_whole_lists(child, note))?;
        match &mut expr.node {
            Node::Part(kind, fields) if let Some(field) = self.kinds()[*kind].ordered_field() => {
                let list = std::mem::replace(&mut fields[field], Expr::int(0, expr.span));
                let Node::Local(slot) = list.node else { return None };
                fields.push(Expr::new(Node::ListOp(ListOp::Len, vec![list]), Type::INT, expr.span));
                note(slot)
            }
            _ => (!needs_the_lists(expr)).then_some(()),
        }
    }

    /// [`Rules::in_stretches_of`], where `whole` may call one of `functions`.
    pub(crate) fn in_stretches_with(&self, whole: &Expr, functions: boxcar::Vec<Function>) -> Option<Rules> {
        let fields = Vec::from_iter(self.kinds().iter().map(Kind::ordered_field));
        let types = self.kinds().iter().zip(&fields).filter_map(|(kind, field)| Some(kind.fields[(*field)?].1));
        let types = Vec::from_iter(types);
        if types.iter().any(|own| *own != types[0] || own.ty() != whole.ty) {
            return None;
        }
        let rewriter = |kind: KindId| {
            let local = |slot: Slot| Expr::local(slot, Type::INT, Span::default());
            let own = fields[kind].map(|field| (field, [field, self.kinds()[kind].fields.len()].map(local)));
            Rewriter { whole, fields: &fields, stretches: own.into_iter().collect(), is_in_a_pattern: false }
        };
        let (kinds, rules) = with_deep_stack(|| {
            let kinds = self.kinds().iter().enumerate().map(|(id, kind)| rewriter(id).kind(kind));
            let rules = self.rules().iter().map(|rule| rewriter(rule.kind).rule(rule, &self.kinds()[rule.kind]));
            kinds.collect::<Option<Vec<_>>>().zip(rules.collect::<Option<Vec<_>>>())
        })?;
        Some(self.with_functions(functions, |own_kinds, own_rules| {
            own_kinds.clone_from_slice(&kinds);
            own_rules.clone_from_slice(&rules);
        }))
    }
}

struct Rewriter<'r> {
    whole: &'r Expr,
    /// The ordered field of each kind.
    fields: &'r [Option<usize>],
    /// The ends of what each of these slots held.
    stretches: FxHashMap<Slot, [Expr; 2]>,
    /// A pattern has tested the length, so that its indices need no check.
    is_in_a_pattern: bool,
}

/// What becomes of each slot once a kind has its new field.
fn after_the_new_field(kind: &Kind) -> impl Fn(Slot) -> Slot {
    let first_moved = kind.ordered_field().map_or(usize::MAX, |_| kind.fields.len());
    move |slot| slot + usize::from(slot >= first_moved)
}

/// Whether a node makes parts in a function, whose body stays as it is, or compares parts, whose equal lists may have
/// other ends.
fn needs_the_lists(expr: &Expr) -> bool {
    match &expr.node {
        Node::Call(..) | Node::ListOp(ListOp::Distinct | ListOp::Sorted, _) => expr.ty.holds_positions(),
        Node::Same(..) | Node::In(..) | Node::Library(..) => expr.children().iter().any(|it| it.ty.holds_positions()),
        _ => false,
    }
}

/// An index or an end is written out several times.
fn is_small(expr: &Expr) -> bool {
    expr.walk().nth(200).is_none()
}

fn arith(op: ArithOp, left: Expr, right: Expr) -> Expr {
    let span = left.span;
    match right.as_int() {
        Some(number) if number.is_zero() => left,
        _ => Expr::new(Node::Arith(op, Box::new(left), Box::new(right)), Type::INT, span),
    }
}

fn is_ascending(numbers: &[&Expr]) -> Expr {
    let each = numbers.windows(2).map(|pair| compare(CompareOp::Le, pair[0].clone(), pair[1].clone()));
    let both = |left: Expr, right: Expr| Expr::new(Node::And(left.into(), right.into()), Type::BOOL, numbers[0].span);
    each.reduce(both).expect("there are two numbers")
}

impl Rewriter<'_> {
    fn kind(&mut self, kind: &Kind) -> Option<Kind> {
        let mut changed = kind.clone();
        for expr in changed.condition.iter_mut().chain(&mut changed.payoff) {
            renumber(expr, &after_the_new_field(kind));
            *expr = self.expr(expr)?;
        }
        if let Some(field) = kind.ordered_field() {
            let name = &kind.fields[field].0;
            changed.fields[field] = (format!("{name}_start"), FieldType::Int);
            changed.fields.push((format!("{name}_end"), FieldType::Int));
            changed.condition_slots = kind.condition_slots.max(kind.fields.len()) + 1;
        }
        Some(changed)
    }

    fn rule(&mut self, rule: &Rule, kind: &Kind) -> Option<Rule> {
        let (mut changed, new_slot) = (Rule { patterns: Vec::new(), ..rule.clone() }, after_the_new_field(kind));
        renumber_clauses(&mut changed.clauses, &new_slot);
        renumber(&mut changed.result, &new_slot);
        [changed.mover, changed.gain, changed.again] = [rule.mover, rule.gain, rule.again].map(|it| it.map(&new_slot));
        if let Some(field) = kind.ordered_field() {
            changed.slots[field] = format!("{}_start", kind.fields[field].0);
            changed.slots.insert(kind.fields.len(), format!("{}_end", kind.fields[field].0));
        }
        for (index, clause) in std::mem::take(&mut changed.clauses).into_iter().enumerate() {
            self.is_in_a_pattern = rule.patterns.iter().any(|pattern| pattern.clauses.contains(&index));
            match clause {
                Clause::Let(slot, value) if let Some(ends) = self.ends(&value) => {
                    let (slots, name) = ([slot, changed.slots.len()], changed.slots[slot].clone());
                    changed.slots[slot] = format!("{name}_start");
                    changed.slots.push(format!("{name}_end"));
                    changed.clauses.extend(slots.into_iter().zip(ends).map(|(slot, end)| Clause::Let(slot, end)));
                    self.stretches.insert(slot, slots.map(|slot| Expr::local(slot, Type::INT, value.span)));
                }
                mut clause => {
                    *clause.expr_mut() = self.expr(clause.expr())?;
                    changed.clauses.push(clause);
                }
            }
        }
        self.is_in_a_pattern = false;
        Some(Rule { result: self.expr(&changed.result)?, ..changed })
    }

    /// A number whose evaluation fails.
    fn fault(&self) -> Expr {
        let outside = item(self.whole.clone(), Expr::int(-1, self.whole.span), self.whole.span);
        match outside.ty {
            Type::INT => outside,
            _ => Expr::new(Node::ListOp(ListOp::Len, vec![outside]), Type::INT, self.whole.span),
        }
    }

    /// An index, rewritten, if it is small enough to be written out several times.
    fn index(&self, index: &Expr) -> Option<Expr> {
        self.expr(index).filter(is_small)
    }

    /// Where a list starts and ends in the whole, if it is a stretch of that by its form.
    fn ends(&self, list: &Expr) -> Option<[Expr; 2]> {
        let (operands, int) = (list.children(), |number: u8| Expr::int(number, list.span));
        let (from, to) = match &list.node {
            Node::Local(slot) => return self.stretches.get(slot).cloned(),
            Node::ListOp(ListOp::Select, _) if let Node::Range(first, last) = &operands[1].node => {
                let end = match &last.node {
                    Node::Arith(ArithOp::Sub, end, one) if one.as_int().is_some_and(|it| it.is_one()) => {
                        self.index(end)?
                    }
                    _ => arith(ArithOp::Add, self.index(last)?, int(1)),
                };
                (self.index(first)?, end)
            }
            _ => return None,
        };
        let [start, end] = self.ends(operands[0]).filter(|ends| ends.iter().all(is_small))?;
        let inside = [&from, &to].map(|offset| arith(ArithOp::Add, start.clone(), offset.clone()));
        if self.is_in_a_pattern {
            return Some(inside);
        }
        // A range with no index in it is never outside the list.
        let outside = choose(is_ascending(&[&to, &from]), start.clone(), self.fault());
        let is_inside = is_ascending(&[&int(0), &from, &to, &arith(ArithOp::Sub, end, start)]);
        Some(inside.map(|end| choose(is_inside.clone(), end, outside.clone())))
    }

    fn expr(&self, expr: &Expr) -> Option<Expr> {
        let (span, int) = (expr.span, |number: u8| Expr::int(number, expr.span));
        let node = match &expr.node {
            Node::ListOp(ListOp::Len, list) if let Some([start, end]) = self.ends(&list[0]) => {
                return Some(arith(ArithOp::Sub, end, start));
            }
            Node::ListOp(ListOp::Index, operands)
                if let Some([start, end]) = self.ends(&operands[0])
                    && let Some(index) = self.index(&operands[1]) =>
            {
                let last = arith(ArithOp::Sub, arith(ArithOp::Sub, end, start.clone()), int(1));
                let (is_inside, place) = (is_ascending(&[&int(0), &index, &last]), arith(ArithOp::Add, start, index));
                let place = if self.is_in_a_pattern { place } else { choose(is_inside, place, Expr::int(-1, span)) };
                return Some(item(self.whole.clone(), place, span));
            }
            Node::Local(_) | Node::ListOp(ListOp::Select, _) if let Some([start, end]) = self.ends(expr) => {
                let places = Node::Range(start.into(), arith(ArithOp::Sub, end, int(1)).into());
                Node::ListOp(ListOp::Select, vec![self.whole.clone(), Expr::new(places, Type::INT_LIST, span)])
            }
            Node::Part(kind, fields) if let Some(ordered) = self.fields[*kind] => {
                let is_empty = |list: &Value| list.as_list() == Some(&[]) || list.as_text() == Some(&[]);
                let [start, end] = match &fields[ordered].node {
                    Node::Const(list) if is_empty(list) => [int(0), int(0)],
                    _ => self.ends(&fields[ordered])?,
                };
                let field = |(at, field)| if at == ordered { Some(start.clone()) } else { self.expr(field) };
                Node::Part(*kind, fields.iter().enumerate().map(field).chain([Some(end)]).collect::<Option<_>>()?)
            }
            _ if needs_the_lists(expr) => return None,
            _ => {
                let mut changed = expr.clone();
                for child in changed.children_mut() {
                    *child = self.expr(child)?;
                }
                changed.node
            }
        };
        Some(Expr::new(node, expr.ty, span))
    }
}
