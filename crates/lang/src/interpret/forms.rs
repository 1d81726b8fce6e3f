//! The functions of canonical forms.

use grundy_core::{Error, Meter, Source, Span};
use grundy_values::{CanonicalForm, Dyadic, Form, Forms, NumberUpStar, Side};

use super::fault::{Fault, Outcome, clipped};
use super::lists::items;
use super::texts::letters;
use crate::Value;
use crate::ir::{CompareOp, FormOp};
use crate::limits::MAX_BITS;

/// A table of more forms than this is begun afresh, since a long loop may need none of them again.
const MOST_FORMS: usize = 1 << 21;

/// The table is made when a value first needs one. Numbers, ups and nimbers mostly do not.
pub(super) fn apply(
    op: FormOp,
    arguments: &[Value],
    table: &mut Option<Box<Forms>>,
    span: Span,
    meter: &mut Meter,
) -> Outcome<Value> {
    meter.add(10)?;
    let value = match without_a_table(op, arguments, span, meter)? {
        Some(value) => value,
        None => {
            table.take_if(|forms| forms.count() > MOST_FORMS);
            with_a_table(op, arguments, table.get_or_insert_default(), span, meter)?
        }
    };
    let closed = value.as_form().and_then(CanonicalForm::as_closed);
    if closed.is_some_and(|closed| closed.bits() > MAX_BITS) {
        let message = format!("this value is too large: the limit is {MAX_BITS} bits");
        return Err(Fault::new(span, message, "use smaller numbers"));
    }
    Ok(value)
}

fn form(value: &Value) -> &CanonicalForm {
    value.as_form().expect("the checker lets only forms reach here")
}

fn without_a_table(op: FormOp, arguments: &[Value], span: Span, meter: &mut Meter) -> Outcome<Option<Value>> {
    let (first, last) = (&arguments[0], &arguments[arguments.len() - 1]);
    let int = || first.as_int().expect("the checker lets only numbers reach here");
    let closed = last.as_form().and_then(CanonicalForm::as_closed);
    meter.add(closed.map_or(0, |closed| closed.bits() / 64) as u64)?;
    Ok(Some(match (op, closed) {
        (FormOp::OfInt, _) => Value::Form(Dyadic::from(int().clone()).into()),
        (FormOp::ToInt, _) => Value::Int(form(first).as_int().cloned().ok_or_else(|| {
            let message = format!("the value {} is not an integer", clipped(&form(first).to_string()));
            Fault::new(span, message, "a fraction can be multiplied by its denominator first")
        })?),
        (FormOp::Write, _) => {
            let text = form(first).written()?;
            meter.add(text.len() as u64)?;
            Value::text(text.chars())
        }
        (FormOp::IsNumber, _) => Value::Bool(closed.is_some_and(NumberUpStar::is_number)),
        (FormOp::IsNimber, _) => Value::Bool(closed.is_some_and(|it| it.number.sign().is_eq() && it.ups.is_zero())),
        (FormOp::Negate, Some(closed)) => Value::Form((-closed).into()),
        (FormOp::Multiply, Some(closed)) => Value::Form((closed * int()).into()),
        (FormOp::Sum, _) if items(first).iter().all(|item| form(item).as_closed().is_some()) => {
            let mut total = NumberUpStar::default();
            for closed in items(first).iter().filter_map(|item| form(item).as_closed()) {
                total = &total + closed;
                meter.add(6 + total.bits() as u64 / 64)?;
            }
            Value::Form(total.into())
        }
        _ => return Ok(None),
    }))
}

fn with_a_table(op: FormOp, arguments: &[Value], forms: &mut Forms, span: Span, meter: &mut Meter) -> Outcome<Value> {
    let first = &arguments[0];
    let given = first.as_list().unwrap_or(arguments).iter().filter_map(Value::as_form);
    let given = given.map(|value| forms.import(value, meter)).collect::<Result<Vec<Form>, Error>>()?;
    let result = match op {
        FormOp::Read => {
            forms.read(&Source::new("value", String::from_iter(letters(first))), meter).map_err(|error| {
                let Error::Input(_) = error else { return error.into() };
                let at = error.place().map(|place| format!(" at letter {}", place.column)).unwrap_or_default();
                let message = format!("cannot read this value{at}: {}", error.message());
                Fault::new(span, message, "`grundy eval` takes the same notation")
            })?
        }
        FormOp::Sum => forms.total(given, meter)?,
        FormOp::Negate => forms.negate(given[0], meter)?,
        FormOp::Multiply => forms.multiply(given[0], first.as_int().expect("a factor is a number"), meter)?,
        FormOp::Compare(op) => {
            let (low, high) = if matches!(op, CompareOp::Lt | CompareOp::Le) { (0, 1) } else { (1, 0) };
            let may_be_equal = matches!(op, CompareOp::Le | CompareOp::Ge);
            let holds = forms.at_most(given[low], given[high], meter)? && (may_be_equal || given[0] != given[1]);
            return Ok(Value::Bool(holds));
        }
        FormOp::Best(side) => best(side, &given, forms, meter)?.ok_or_else(|| {
            let extreme = ["greatest", "least"][side as usize];
            Fault::new(span, format!("none of these values is the {extreme}"), "two values may be incomparable")
        })?,
        FormOp::IsInfinitesimal => {
            return Ok(Value::Bool(Side::BOTH.iter().all(|&side| forms.stop(given[0], side).sign().is_eq())));
        }
        FormOp::Stop(side) => forms.number(forms.stop(given[0], side).clone()),
        FormOp::Options(side) => {
            let options = forms.options(given[0])?[side as usize].iter();
            let mut options = options.map(|&it| forms.export(it, meter)).collect::<Result<Vec<_>, Error>>()?;
            options.sort_unstable();
            return Ok(Value::list(options.into_iter().map(Value::Form)));
        }
        FormOp::Mean => return Ok(Value::Form(forms.mean(given[0], meter)?.into())),
        FormOp::Temperature => return Ok(Value::Form(forms.temperature(given[0], meter)?.into())),
        FormOp::AtomicWeight => forms.atomic_weight(given[0], meter)?.ok_or_else(|| {
            let message = format!("{} is not all small, so it has no atomic weight", clipped(&form(first).to_string()));
            Fault::new(span, message, "in an all-small game, wherever one side can move so can the other")
        })?,
        FormOp::Cool => {
            let tax = form(&arguments[1]).as_number().filter(|tax| tax.sign().is_ge());
            let tax = tax.ok_or_else(|| Fault::new(span, "cannot cool by this", "give a number from 0 up"))?;
            forms.cool(given[0], tax, meter)?
        }
        FormOp::Birthday => return Ok(Value::Int(forms.birthday(given[0], meter)?)),
        FormOp::OfInt | FormOp::ToInt | FormOp::Write | FormOp::IsNumber | FormOp::IsNimber => {
            unreachable!("they need no table")
        }
    };
    Ok(Value::Form(forms.export(result, meter)?))
}

/// The value that is at least as good for this side as every other.
fn best(side: Side, values: &[Form], forms: &mut Forms, meter: &mut Meter) -> Outcome<Option<Form>> {
    let mut is_no_better = |value, other| {
        let [low, high] = side.ordered(value, other);
        meter.tick().and_then(|()| forms.at_most(low, high, meter))
    };
    let Some(mut best) = values.first().copied() else { return Ok(None) };
    for &value in values {
        best = if is_no_better(best, value)? { value } else { best };
    }
    for &value in values {
        if !is_no_better(value, best)? {
            return Ok(None);
        }
    }
    Ok(Some(best))
}
