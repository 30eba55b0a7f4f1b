use std::convert::Infallible;

/// The type of a capability that a puzzle does not offer. It has no values, so code that uses it compiles to nothing.
pub(crate) struct Absent(pub(super) Infallible);
