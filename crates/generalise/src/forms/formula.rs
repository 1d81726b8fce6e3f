//! A formula for values that are a number plus ups plus a nimber, by one for each of the three.

use grundy_core::{Int, Meter, Result};
use grundy_rules::{Type, Value};
use grundy_values::NumberUpStar;

use crate::fit::{Effort, fit};
use crate::hints::Hints;
use crate::text::{Level, Text};
use crate::vocabulary::{Feature, Samples};

/// Numbers with at most so many binary places are counted in one unit. With more, the denominator has a formula too.
const MOST_FIXED_PLACES: usize = 3;

/// The text of a formula in these names that gives each sample its value.
pub(super) fn fit_values(
    names: &[(String, Type)],
    known: &[(Vec<Value>, &NumberUpStar)],
    hints: &Hints,
    effort: Effort,
    meter: &mut Meter,
) -> Result<Option<String>> {
    let samples = Samples { names, rows: known.iter().map(|(fields, _)| &fields[..]).collect(), hints };
    let scales = scales(&samples);
    let mut formula_for = |measure: &dyn Fn(&NumberUpStar) -> Int| {
        let small =
            |(_, value): &(_, &NumberUpStar)| i32::try_from(measure(value)).ok().filter(|it| it.abs() < 1 << 28);
        match known.iter().map(small).collect::<Option<Vec<i32>>>() {
            Some(targets) => Ok(fit(&samples, &scales, &targets, false, effort, meter)?.map(|(text, _)| text)),
            None => Result::Ok(None),
        }
    };
    let (quoted, written) = (|text: &str| Text::atom(format!("\"{text}\"")), |it: &Text| Text::call("text", &[it]));
    let game = |text: &Text| Text::call("game", &[text]);
    let places = known.iter().map(|(_, value)| value.number.exponent()).max().unwrap_or(0);
    let number = match places {
        0 => formula_for(&|value| value.number.scaled(0))?,
        1..=MOST_FIXED_PLACES => formula_for(&|value| value.number.scaled(places))?
            .map(|units| units.infix("*", &game(&quoted(&format!("1/{}", 1 << places))))),
        _ => match formula_for(&|value| value.number.exponent().into())? {
            Some(exponent) => formula_for(&|value| value.number.numerator().clone())?.map(|numerator| {
                let denominator = Text::new(Level::Product, format!("2 ** {}", exponent.at(Level::Atom)));
                game(&written(&numerator).infix("+", &quoted("/")).infix("+", &written(&denominator)))
            }),
            None => None,
        },
    };
    let Some(number) = number else { return Ok(None) };
    let Some(ups) = formula_for(&|value| value.ups.clone())? else { return Ok(None) };
    let Some(nimber) = formula_for(&|value| value.nimber.into())? else { return Ok(None) };
    let terms = [
        (number.clone(), number),
        (ups.infix("*", &game(&quoted("^"))), ups),
        (game(&quoted("*").infix("+", &written(&nimber))), nimber),
    ];
    let terms = terms.into_iter().filter(|(_, amount)| *amount != Text::int(0)).map(|(term, _)| term);
    Ok(Some(terms.reduce(|sum, term| sum.infix("+", &term)).unwrap_or(Text::int(0)).at(Level::Bits)))
}

/// For two numbers, each in units of the largest power of a base that the smaller holds. Where a move cuts one of them
/// into pieces, that is about how many more cuts it has left than the other.
fn scales(samples: &Samples<'_>) -> Vec<Feature> {
    let numbers = Vec::from_iter((0..samples.names.len()).filter(|&column| samples.names[column].1 == Type::INT));
    let &[first, second] = &numbers[..] else { return Vec::new() };
    let at_least_one = |text: &Text| Text::call("max", &[text, &Text::int(1)]);
    let [a, b] = [first, second].map(|column| Text::atom(&samples.names[column].0));
    let smaller = at_least_one(&Text::call("min", &[&a, &b]));
    let value =
        |row: &[Value], column: usize| row[column].as_int().and_then(|it| i64::try_from(it).ok()).unwrap_or(0).max(1);
    let bases = [2].into_iter().chain(samples.hints.moduli.iter().copied().filter(|&base| base > 2));
    let feature = |(base, (column, name)): (i64, (usize, &Text))| {
        let digits =
            if base == 2 { format!("bit_length({smaller})") } else { format!("len(digits({smaller}, {base}))") };
        let unit = |row: &[Value]| base.pow(value(row, first).min(value(row, second)).ilog(base));
        Feature {
            text: Text::new(Level::Product, format!("{} / {base} ** ({digits} - 1)", at_least_one(name))),
            cost: 3,
            values: samples.rows.iter().map(|row| value(row, column) / unit(row)).collect(),
            is_basic: true,
        }
    };
    bases.flat_map(|base| [(first, &a), (second, &b)].map(|field| (base, field))).map(feature).collect()
}
