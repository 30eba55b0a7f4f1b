//! Stands in for `cluster` without that feature.

use super::store::Store;
use super::team::Team;
use crate::engine::{Context, Halt};

pub(super) fn join(
    _: &Context,
    _: &dyn Fn(usize, usize, usize) -> Store,
    _: &mut dyn FnMut(&Store, Team<'_>) -> Result<(), Halt>,
) -> Option<Result<(), Halt>> {
    None
}
