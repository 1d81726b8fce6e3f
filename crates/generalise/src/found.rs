//! A general law with how sure it is.

use grundy_core::Status;
use grundy_kernel::{Argument, GeneralLaw, Proved};

/// A law that has been found.
#[derive(Clone, Debug)]
pub enum Found {
    /// With the hints that a certificate needs.
    Proved(Proved<GeneralLaw>, Argument),
    /// With how it was tested, and why it is not proved.
    Conjectured(GeneralLaw, String, String),
}

impl Found {
    /// The statement.
    pub fn law(&self) -> &GeneralLaw {
        match self {
            Found::Proved(proved, _) => proved,
            Found::Conjectured(law, ..) => law,
        }
    }

    /// `Proved` or `Conjectured`.
    pub fn status(&self) -> Status {
        match self {
            Found::Proved(proved, _) => proved.status(),
            Found::Conjectured(..) => Status::Conjectured,
        }
    }
}
