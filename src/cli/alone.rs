//! Stands in for `cluster` without that feature, when the options of a cluster have been refused already.

use super::catalog::Catalog;
use super::console::Console;
use super::run::Run;
use super::spread::Task;
use crate::plugin::{Exit, Failure};

pub(super) fn enter(_: &dyn Catalog, _: &mut Run<'_>, _: Task) -> Result<(), Failure> {
    Ok(())
}

pub(super) fn be_peer(_: &dyn Catalog, _: &Console) -> Result<Exit, Failure> {
    Err(Failure::new("this program has no cluster"))
}
