//! The position that is solved or played, in a game with rules or a built-in one.

use grundy::graph::Header;
use grundy::{Budget, Field, Part, Playable, Setup, Solution};
use pyo3::prelude::*;

use crate::calling::{Limits, Wanted};
use crate::input::{Input, read_if_given};
use crate::numbers::Number;
use crate::results::{Object, result_of};
use crate::rules_game::RulesGame;

#[derive(FromPyObject)]
#[expect(clippy::large_enum_variant, reason = "a call makes only one")]
pub enum Start {
    /// The sum of some parts of the first kind and some texts.
    Parts(Py<RulesGame>, Vec<Vec<PythonField>>, Vec<String>),
    /// The sum of some texts and the parts in a file, which may be said to have a header.
    File(Py<RulesGame>, Vec<String>, Input, Option<bool>),
    Builtin(String, Vec<String>, BuiltinOptions),
}

#[derive(FromPyObject)]
pub enum PythonField {
    Int(Number),
    List(Vec<Number>),
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct BuiltinOptions {
    graph: Option<Input>,
    graph_format: Option<String>,
    sets: Option<Input>,
    file: Option<Input>,
    header: Option<bool>,
    root: Option<String>,
    ground: Option<String>,
    misere: bool,
    first: Option<String>,
}

impl From<PythonField> for Field {
    fn from(field: PythonField) -> Field {
        match field {
            PythonField::Int(Number(number)) => Field::Int(number),
            PythonField::List(items) => Field::List(items.into_iter().map(|Number(item)| item).collect()),
        }
    }
}

fn header(is_present: Option<bool>) -> Header {
    is_present.map_or(Header::Unstated, |is| if is { Header::Present } else { Header::Absent })
}

impl BuiltinOptions {
    fn setup(self, positions: &[String], budget: &Budget) -> grundy::Result<Setup> {
        let mut setup = Setup::of(positions);
        setup.graph = read_if_given(self.graph, budget)?;
        setup.graph_format = self.graph_format.as_deref().map(str::parse).transpose()?;
        (setup.sets, setup.from) = (read_if_given(self.sets, budget)?, read_if_given(self.file, budget)?);
        (setup.header, setup.misere, setup.first) = (header(self.header), self.misere, self.first);
        (setup.root, setup.ground) = (self.root, self.ground);
        Ok(setup)
    }
}

impl Start {
    pub fn position(self, budget: &Budget) -> grundy::Result<Box<dyn Playable>> {
        match self {
            Start::Parts(game, parts, texts) => {
                let game = &game.get().0;
                let kind = game.first_kind().0;
                game.at_mixed(&parts.into_iter().map(|it| Part::new(kind, it)).collect(), &texts, budget)
            }
            Start::File(game, texts, file, is_headed) => {
                game.get().0.position_under_header(&texts, Some(&file.read(budget)?), header(is_headed), budget)
            }
            Start::Builtin(game, positions, options) => options.setup(&positions, budget)?.position(&game, budget),
        }
    }
}

/// Solves a position.
#[pyfunction]
pub fn solve<'py>(py: Python<'py>, start: Start, wanted: Wanted, limits: Limits) -> PyResult<Object<'py>> {
    result_of(py, &limits, |budget| {
        Solution::or_unknown(start.position(budget).and_then(|position| position.solve(&wanted.options(), budget)))
    })
}
