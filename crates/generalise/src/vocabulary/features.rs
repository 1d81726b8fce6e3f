//! All the features of some samples.

use grundy_core::{Meter, Result};
use grundy_rules::{Type, Value};

use super::aggregates::Aggregates;
use super::view::View;
use super::{Feature, Locals, Samples, is_provable, maps, views, word};
use crate::text::Text;

impl Samples<'_> {
    /// The features up to a cost.
    pub fn features(&self, most: u32, meter: &mut Meter) -> Result<Vec<Feature>> {
        let [item, index, list, number] = ["x", "i", "s", "m"].map(|it| self.spare(it));
        let (locals, mut all) = (Locals { item, index, list, number }, Vec::new());
        for (column, (name, ty)) in self.names.iter().enumerate() {
            let (own, values) = (Text::atom(name), || self.rows.iter().map(|row| &row[column]));
            match *ty {
                Type::INT => {
                    all.push(Feature { text: own, cost: 1, values: values().map(word).collect(), is_basic: true })
                }
                Type::GRID => {
                    let width =
                        |grid: &Value| grid.as_list().and_then(|rows| rows.first()?.length()).unwrap_or(0) as i64;
                    all.push(Feature {
                        text: Text::call("width", &[&own]),
                        cost: 1,
                        values: values().map(width).collect(),
                        is_basic: true,
                    });
                }
                _ => {}
            }
            if let Some(values) = values().map(|value| Some(value.length()? as i64)).collect() {
                all.push(Feature { text: Text::atom(name).length(), cost: 1, values, is_basic: true });
            }
        }
        let scalars = Vec::from_iter(all.iter().filter(|it| it.text.is_a_name()).cloned());
        for (a, b) in
            scalars.iter().enumerate().flat_map(|(at, a)| scalars[at + 1..].iter().map(move |b| (a, b))).take(1)
        {
            for (name, of) in [("min", i64::min as fn(_, _) -> _), ("max", i64::max)] {
                let values = a.values.iter().zip(&b.values).map(|(&a, &b)| of(a, b)).collect();
                all.push(Feature { text: Text::call(name, &[&a.text, &b.text]), cost: 2, values, is_basic: true });
            }
        }
        let views = views::all(self, &locals, &scalars, most.saturating_sub(2), meter)?;
        all.extend(mismatches(&views, &locals, self.spare("t")));
        let mut aggregates =
            Aggregates { locals: &locals, scalars: &scalars, hints: self.hints, most, is_basic: false, all };
        for view in &views {
            meter.add(aggregates.add(view, &maps::all(view, &views, self.hints, &locals, &scalars)))?;
        }
        aggregates.all.retain(|feature| !self.hints.wants_a_proof || is_provable(&feature.text.to_string()));
        Ok(aggregates.all)
    }
}

/// At how many places a field differs from another that is as long, or from one in another order.
fn mismatches(views: &[View], locals: &Locals, spare: String) -> Vec<Feature> {
    let (mut all, i, locals) = (Vec::new(), &locals.index, Locals { list: spare, ..locals.clone() });
    for (at, own) in views.iter().enumerate().filter(|it| it.1.text.is_a_name()) {
        let is_alike = |other: &&View| {
            let is_as_long = own.rows.iter().zip(&other.rows).all(|(a, b)| a.len() == b.len());
            (other.text.is_a_name() || other.is_reordered && other.cost == 1)
                && other.is_text == own.is_text
                && is_as_long
        };
        for other in views[at + 1..].iter().filter(is_alike) {
            let ((naming, t), s) = (other.named(&locals), &own.text);
            let text = Text::atom(format!("count({naming}for {i} in 0..<len({s}) if {s}[{i}] != {t}[{i}])"));
            let differing = |(a, b): (&Vec<i64>, &Vec<i64>)| a.iter().zip(b).filter(|it| it.0 != it.1).count() as i64;
            let values = own.rows.iter().zip(&other.rows).map(differing).collect();
            all.push(Feature { text, cost: 3 + other.cost, values, is_basic: false });
        }
    }
    all
}
