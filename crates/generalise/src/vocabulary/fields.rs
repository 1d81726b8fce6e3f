//! The first views: the fields themselves, the lines of a table, and two lists as one.

use grundy_rules::{Type, Value, quoted};

use super::view::{View, codes};
use super::{Locals, Samples};
use crate::text::Text;

type Operation = fn(i64, i64) -> i64;
type Rows = Vec<Vec<i64>>;

/// The totals of the rows of a table, and of its columns if it has any. Those of letters count each of a few.
fn totals(name: &str, tables: &[Rows], letters: Option<Vec<char>>, locals: &Locals) -> Vec<(String, Rows)> {
    const FEW_LETTERS: usize = 3;
    let (mut all, Locals { index: i, list: s, item: x, .. }) = (Vec::new(), locals);
    let has_columns = tables.iter().all(|rows| !rows.is_empty() && rows.iter().all(|row| row.len() == rows[0].len()));
    let counted =
        letters.map_or(vec![None], |all| all.iter().map(|&it| Some(it)).filter(|_| all.len() <= FEW_LETTERS).collect());
    for letter in counted {
        let worth = |&code: &i64| letter.map_or(code, |letter| (code == i64::from(u32::from(letter))).into());
        let total = |cell: &str, clause: String| match letter {
            Some(letter) => format!("count({clause} if {cell} == {})", quoted(&letter.to_string())),
            None => format!("sum({cell} {clause})"),
        };
        let of_a_row = if letter.is_some() { total(x, format!("for {x} in {s}")) } else { format!("sum({s})") };
        let rows = |rows: &Rows| rows.iter().map(|row| row.iter().map(worth).sum()).collect();
        all.push((format!("[{of_a_row} for {s} in {name}]"), tables.iter().map(rows).collect()));
        if has_columns {
            let of_a_column = total(&format!("{s}[{i}]"), format!("for {s} in {name}"));
            let columns =
                |rows: &Rows| (0..rows[0].len()).map(|at| rows.iter().map(|row| worth(&row[at])).sum()).collect();
            all.push((format!("[{of_a_column} for {i} in 0..<len({name}[0])]"), tables.iter().map(columns).collect()));
        }
    }
    all
}

pub(super) fn first_views(samples: &Samples<'_>, locals: &Locals) -> Vec<View> {
    let (mut all, Locals { item: x, index: i, list: s, .. }) = (Vec::<View>::new(), locals);
    for (column, (name, ty)) in samples.names.iter().enumerate() {
        let values = || samples.rows.iter().map(|row| &row[column]);
        let view = |text: String, cost: u32, rows: Vec<Vec<i64>>| {
            let (is_text, has_order) =
                (!matches!(*ty, Type::INT_LIST | Type::INT_ROWS), !rows.iter().all(|it| it.is_sorted()));
            View {
                length: Text::atom(&text).length(),
                text: Text::atom(text),
                cost,
                rows,
                is_text,
                is_reordered: false,
                has_order,
                is_of_steps: false,
            }
        };
        let each_row = |of: &dyn Fn(&[i64]) -> i64| {
            values()
                .map(|rows| rows.as_list().unwrap_or_default().iter().map(|row| of(&codes(row))).collect())
                .collect()
        };
        match *ty {
            Type::INT_LIST | Type::TEXT => all.push(view(name.clone(), 0, values().map(codes).collect())),
            Type::GRID | Type::TEXT_LIST | Type::INT_ROWS => {
                let cells = view(format!("[{x} for {s} in {name} for {x} in {s}]"), 1, values().map(codes).collect());
                let letters = cells.is_text.then(|| cells.letters());
                all.push(cells);
                all.push(
                    view(format!("[len({x}) for {x} in {name}]"), 1, each_row(&|row| row.len() as i64)).of_numbers(),
                );
                let width =
                    values().flat_map(|rows| rows.as_list().unwrap_or_default()).filter_map(Value::length).min();
                let columns = if *ty == Type::INT_ROWS { width.unwrap_or(0).min(3) } else { 0 };
                for at in 0..columns {
                    all.push(view(format!("[{x}[{at}] for {x} in {name}]"), 0, each_row(&|row| row[at])));
                }
                let tables = values().map(|rows| rows.as_list().unwrap_or_default().iter().map(codes).collect());
                for (text, rows) in totals(name, &Vec::from_iter(tables), letters, locals) {
                    all.push(view(text, 1, rows).of_numbers());
                }
            }
            _ => {}
        }
    }
    let lists = Vec::from_iter(all.iter().filter(|it| it.cost == 0).take(3).cloned());
    for (a, b) in lists.iter().enumerate().flat_map(|(at, a)| lists[at + 1..].iter().map(move |b| (a, b))) {
        if a.is_text != b.is_text {
            continue;
        }
        let both = a.by_sample(1, a.text.infix("+", &b.text), |sample, row| [row, &b.rows[sample]].concat());
        all.push(View { has_order: a.has_order && b.has_order, ..both });
        if a.rows.iter().zip(&b.rows).any(|(a, b)| a.len() != b.len()) {
            continue;
        }
        let ((let_a, of_a), other) = (a.named(locals), Locals { list: samples.spare("t"), ..locals.clone() });
        let ((let_b, of_b), at) = (b.named(&other), Text::atom(i));
        let (first, second) = (of_a.item(&at), of_b.item(&at));
        let ways: [(Text, Operation); 4] = [
            (first.infix("+", &second), |a, b| a + b),
            (first.infix("-", &second), |a, b| a - b),
            (Text::call("max", &[&first, &second]), i64::max),
            (Text::call("min", &[&first, &second]), i64::min),
        ];
        let of_letters = (
            first.infix("!=", &second).choose(&Text::int(1), &Text::int(0)),
            (|a, b| (a != b).into()) as fn(_, _) -> _,
        );
        for (item, combine) in if a.is_text { vec![of_letters] } else { ways.to_vec() } {
            let text = Text::atom(format!("[{item} {let_a}{let_b}for {i} in 0..<len({of_a})]"));
            let zipped =
                |sample: usize, row: &[i64]| row.iter().zip(&b.rows[sample]).map(|(&a, &b)| combine(a, b)).collect();
            all.push(View { length: a.length.clone(), ..a.by_sample(1, text, zipped).of_numbers() });
        }
    }
    all
}
