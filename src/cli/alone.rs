//! Stands in for `cluster` without that feature, when the options of a cluster have been refused already.

use super::catalog::Catalog;
use super::run::Run;
use super::spread::Task;
use crate::plugin::Failure;

pub(super) fn enter(_: &dyn Catalog, _: &mut Run<'_>, _: Task) -> Result<(), Failure> {
    Ok(())
}
