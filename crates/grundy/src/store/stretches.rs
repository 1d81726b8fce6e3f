//! The list or text whose stretches positions were last read as.

use grundy_rules::ir::{Expr, Node};
use grundy_rules::{Part, Rules, Type, Value};

#[derive(Default)]
pub(crate) struct Stretches {
    pub whole: Option<Value>,
    /// Some move leaves a list that is no stretch.
    is_refused: bool,
}

fn lists<'p>(rules: &Rules, parts: &[&'p Part]) -> impl Iterator<Item = &'p Value> {
    parts.iter().filter_map(|part| Some(&part.fields[rules.kinds()[part.kind].ordered_field()?]))
}

/// The first index at which a stretch occurs. It gives up after as many comparisons as a few copies would take.
fn find<T: PartialEq>(whole: &[T], stretch: &[T]) -> Option<usize> {
    let mut left = 16 * whole.len();
    (0..=whole.len().checked_sub(stretch.len())?).find_map(|start| {
        let equal = whole[start..].iter().zip(stretch).take_while(|(a, b)| a == b).count();
        left = left.saturating_sub(equal);
        (equal == stretch.len() || left == 0).then_some(Some(start).filter(|_| equal == stretch.len()))
    })?
}

impl Stretches {
    fn start_of(&self, list: &Value) -> Option<usize> {
        let whole = self.whole.as_ref()?;
        match whole.as_text().zip(list.as_text()) {
            Some((whole, text)) => find(whole, text),
            None => find(whole.as_list()?, list.as_list()?),
        }
    }

    /// Whether these parts need another whole; `None` if they are not worth one, or the rules allow none.
    pub fn would_be_new(&self, rules: &Rules, parts: &[&Part], shortest: usize) -> Option<bool> {
        let is_long = !self.is_refused && lists(rules, parts).any(|list| list.length() >= Some(shortest));
        is_long.then(|| self.starts(rules, parts).is_none())
    }

    /// Where the list of each part that has one starts in the present whole.
    pub fn starts(&self, rules: &Rules, parts: &[&Part]) -> Option<Vec<usize>> {
        lists(rules, parts).map(|list| self.start_of(list)).collect()
    }

    /// Makes the lists of these parts, end to end, the whole. It gives the game of that, and where each starts.
    pub fn renew(&mut self, rules: &Rules, parts: &[&Part]) -> Option<(Rules, Vec<usize>)> {
        let all = Vec::from_iter(lists(rules, parts));
        let (whole, ty) = match all.first()?.as_text() {
            Some(_) => (Value::text(all.iter().filter_map(|it| it.as_text()).flatten().copied()), Type::TEXT),
            None => (Value::list(all.iter().filter_map(|it| it.as_list()).flatten().cloned()), Type::INT_LIST),
        };
        let game = rules.in_stretches_of(&Expr::new(Node::Const(whole.clone()), ty, Default::default()));
        (self.whole, self.is_refused) = (game.as_ref().map(|_| whole), game.is_none());
        let starts = all.iter().scan(0, |next, list| Some(std::mem::replace(next, *next + list.length()?)));
        Some((game?, starts.collect()))
    }
}

/// The parts in the game of the ends, given the start of each list.
pub(super) fn as_ends(rules: &Rules, parts: &[&Part], starts: Vec<usize>) -> Vec<Part> {
    let mut starts = starts.into_iter();
    let changed = |part: &&Part| {
        let mut part = (*part).clone();
        if let Some(field) = rules.kinds()[part.kind].ordered_field() {
            let start = starts.next().expect("each list has a start");
            let list = std::mem::replace(&mut part.fields[field], Value::Int(start.into()));
            part.fields.push(Value::Int((start + list.length().expect("the field is a list or a text")).into()));
        }
        part
    };
    parts.iter().map(changed).collect()
}
