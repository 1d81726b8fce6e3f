//! Values as the words of a line of output.

use grundy_core::{Meter, Result, decimal_time};
use grundy_rules::Value;

/// Appends a line that holds a value, or the items of a list, with spaces between them.
pub fn push_line(value: &Value, text: &mut String, meter: &mut Meter) -> Result<()> {
    push_words(value, text.len(), text, meter)?;
    text.push('\n');
    Ok(())
}

/// [`push_line`] for a number that fits in a word.
#[doc(hidden)]
pub fn push_number_line(number: u64, text: &mut String) {
    *text += itoa::Buffer::new().format(number);
    text.push('\n');
}

/// It recurses as deep as the type nests, which the checker bounds.
fn push_words(value: &Value, line_start: usize, text: &mut String, meter: &mut Meter) -> Result<()> {
    meter.tick()?;
    if let Some(items) = value.as_list() {
        return items.iter().try_for_each(|item| push_words(item, line_start, text, meter));
    }
    if text.len() > line_start && value.as_text() != Some(&[]) {
        text.push(' ');
    }
    match value {
        Value::Int(number) if let Ok(word) = i64::try_from(number) => *text += itoa::Buffer::new().format(word),
        Value::Int(number) => {
            meter.budget().reserve_time(decimal_time(number), "writing the answer")?;
            *text += &number.to_string();
        }
        Value::Bool(truth) => *text += if *truth { "true" } else { "false" },
        Value::Text(letters) => {
            meter.add(letters.len() as u64 / 8)?;
            text.extend(letters.iter());
        }
        _ => unreachable!("an output holds no position, and its ranges are written out"),
    }
    Ok(())
}
