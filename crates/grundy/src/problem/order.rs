//! The order in which the cases of an input are answered.

use grundy_core::{Budget, Result};
use grundy_input::Input;
use grundy_rules::Value;
use grundy_rules::format::Format;
use rustc_hash::FxHashMap;

/// The indices of the cases, in groups that set the params alike.
///
/// A group starts with the cases in which each name is greatest, as their tables and laws serve the others.
pub(super) fn groups(format: &Format, input: &Input, budget: &Budget) -> Result<Vec<Vec<usize>>> {
    let (params, others): (Vec<usize>, Vec<usize>) =
        (format.shared_names()..format.names.len()).partition(|&name| format.names[name].param.is_some());
    if params.is_empty() || input.count() == 1 {
        let all = Vec::from_iter(0..input.count());
        return Ok(Vec::from_iter((!all.is_empty()).then(|| greatest_first(all, &others, input))));
    }
    let (mut places, mut groups, mut meter) = (FxHashMap::default(), Vec::new(), budget.meter());
    for index in 0..input.count() {
        meter.add(20)?;
        let setting = Vec::from_iter(params.iter().map(|&name| &input.case(index)[name]));
        let place = *places.entry(setting).or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), Vec::new);
        groups[place].push(index);
    }
    Ok(groups.into_iter().map(|group| greatest_first(group, &others, input)).collect())
}

fn greatest_first(mut group: Vec<usize>, names: &[usize], input: &Input) -> Vec<usize> {
    let length = |value: &Value| value.as_list().map_or(value.as_text().map_or(0, <[char]>::len), <[Value]>::len);
    let mut front = 0;
    // Sizes come before what they count, and a great number costs more than a long list of small ones.
    for &name in names.iter().rev().filter(|_| input.count() > 1) {
        let size = |index: usize| match &input.case(index)[name] {
            Value::Int(number) => (Some(number), 0),
            value => (value.numbers().max(), length(value)),
        };
        let (mut place, mut greatest) = (0, size(group[0]));
        for (later, &index) in group.iter().enumerate() {
            if size(index) > greatest {
                (place, greatest) = (later, size(index));
            }
        }
        if place >= front {
            group[front..=place].rotate_right(1);
            front += 1;
        }
    }
    group
}
