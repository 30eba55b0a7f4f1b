//! Stands in for `cache` without that feature.

use super::table::Table;
use crate::engine::{Context, Halt};
use crate::puzzle::Fingerprint;

pub(super) fn finish(table: &mut Table, _: &dyn Fn() -> Fingerprint, context: &Context) -> Result<(), Halt> {
    table.finish(context)
}
