//! Rows of values for the names of a question.

use grundy_core::{Budget, Int, Result, Source, Span};

use super::layout::Expected;
use super::records::{self, Expressions, Record};

/// A value for each name, and the line that gives them.
pub(crate) struct Row {
    pub values: Vec<Int>,
    pub span: Span,
}

/// One value for each of `names` on every line, or in every pair of brackets.
pub(crate) fn rows(source: &Source, names: &[String], budget: &Budget) -> Result<Vec<Row>> {
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    let (expected, mut all) = (Expected { names: &names, is_any_length: false, header: None }, Vec::new());
    records::read(source, expected, Expressions::None, budget, &mut |record, span| {
        let Record::Numbers(values) = record else { return Ok(()) };
        if values.len() == names.len() {
            all.push(Row { values, span });
        } else if names.len() == 1 && all.is_empty() && source.slice(span).contains(['[', ']']) {
            all.extend(values.into_iter().map(|value| Row { values: vec![value], span }));
        } else {
            let wanted = if names.len() == 1 { "1 number".to_owned() } else { format!("{} numbers", names.len()) };
            let error = source.error(span, format!("expected {wanted} on this line, but it has {}", values.len()));
            return Err(error.hint(format!("each line gives `{}`, with no count above and no index", names.join(" "))));
        }
        Ok(())
    })?;
    Ok(all)
}
