//! Guessing why play ends.

use grundy_core::{Budget, Result};
use grundy_kernel::Family;
use grundy_rules::{Interpreter, Part, Type, Value, quoted};

use crate::domain::unless_faulty;
use crate::text::{Level, Text};

/// Numbers that are never negative, the plainest first.
fn candidates(family: &Family, letters: &[char]) -> Vec<Text> {
    let (x, i, mut plain, mut others) = (family.spare_name("x"), family.spare_name("i"), Vec::new(), Vec::new());
    for (name, field) in family.fields() {
        let (own, places) = (Text::atom(name), format!("for {i} in 0..<len({name})"));
        let size = if field.ty() == Type::INT { own.clone() } else { own.length() };
        plain.push(if field.is_signed() && field.ty() == Type::INT {
            Text::call("abs", &[&own])
        } else {
            size.clone()
        });
        let items = match field.ty() {
            Type::INT => Vec::new(),
            Type::TEXT => letters.iter().take(4).map(|it| format!("($ == {})", quoted(&it.to_string()))).collect(),
            _ => vec![if field.is_signed() { "abs($)" } else { "$" }.to_owned()],
        };
        for item in items {
            plain.push(Text::atom(if item == "$" {
                format!("sum({name})")
            } else {
                format!("sum({} for {x} in {name})", item.replace('$', &x))
            }));
            for weight in [i.clone(), format!("(len({name}) - {i})")].into_iter().filter(|_| field.bags() == 0) {
                others.push(Text::atom(format!(
                    "sum({weight} * {} {places})",
                    item.replace('$', &format!("{name}[{i}]"))
                )));
            }
        }
        others
            .extend((field.ty() == Type::INT_LIST).then(|| Text::atom(format!("count(for {x} in {name} if {x} > 0)"))));
        // A number may rise towards a bound.
        let bounds = family
            .fields()
            .map(|(name, field)| if field.ty() == Type::INT { Text::atom(name) } else { Text::atom(name).length() });
        let constants = family.rules().mentions().sizes.iter().rev().take(2).chain(&[1]).map(|&it| Text::int(it));
        for bound in bounds.chain(constants).filter(|bound| field.ty() == Type::INT && *bound != size) {
            others.push(Text::call("max", &[&bound.plus(1).infix("-", &size), &Text::int(0)]));
        }
    }
    let whole = plain.iter().cloned().reduce(|all, one| all.infix("+", &one));
    plain.into_iter().chain(whole).chain(others).collect()
}

/// A measure that falls with each of some moves, which are given as the part before and a part after.
pub(super) fn measure(
    family: &Family,
    letters: &[char],
    moves: &[(Part, Part)],
    budget: &Budget,
) -> Result<Option<Vec<String>>> {
    const LONGEST: usize = 4;
    let (interpreter, mut all) = (&mut Interpreter::new(family.rules(), budget), Vec::new());
    for text in candidates(family, letters) {
        let Some(formula) = unless_faulty(family.formula(&text.to_string(), Type::INT, budget))? else { continue };
        let mut at = |part: &Part| {
            Ok(unless_faulty(interpreter.formula(&formula, &part.fields))?
                .as_ref()
                .and_then(Value::as_int)
                .cloned()
                .unwrap_or_default())
        };
        let falls = moves.iter().map(|(before, after)| {
            Ok(i64::try_from(at(before)? - at(after)?).map_or(0, |fall| fall.clamp(-(1 << 40), 1 << 40)))
        });
        all.push((text, falls.collect::<Result<Vec<_>>>()?));
    }
    let (singles, mut open, mut measure) = (all.len(), Vec::from_iter(0..moves.len()), Vec::new());
    for (a, b, weight) in
        [1, 2].into_iter().flat_map(|weight| (0..singles).flat_map(move |a| (0..singles).map(move |b| (a, b, weight))))
    {
        if a < b || a > b && weight > 1 {
            let falls = all[a].1.iter().zip(&all[b].1).map(|(a, b)| weight * a + b).collect();
            all.push((all[a].0.times(weight).infix("+", &all[b].0), falls));
        }
    }
    budget.spend((all.len() * moves.len()) as u64 / 2)?;
    while !open.is_empty() && measure.len() < LONGEST {
        let lowered = |falls: &[i64]| {
            open.iter().try_fold(0, |count, &at| (falls[at] >= 0).then_some(count + usize::from(falls[at] > 0)))
        };
        let best =
            all.iter().enumerate().filter_map(|(index, it)| Some((lowered(&it.1).filter(|&count| count > 0)?, index)));
        // A plain number that never rises is soonest proved, even if another has to follow it.
        let Some((_, best)) = best.min_by_key(|&(count, index)| (index >= singles, open.len() - count, index)) else {
            break;
        };
        open.retain(|&at| all[best].1[at] == 0);
        measure.push(all[best].0.at(Level::If));
    }
    Ok(open.is_empty().then(|| if measure.is_empty() { vec!["0".to_owned()] } else { measure }))
}
