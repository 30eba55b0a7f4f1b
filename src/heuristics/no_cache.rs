//! Stands in for `cache` without that feature.

use std::path::Path;

use super::build::{Built, Plan};
use crate::engine::{Context, Halt};
use crate::puzzle::Fingerprint;
use crate::tables::Tables;

pub(super) fn load_or_build(
    _: &Path,
    _: (&Fingerprint, &Plan),
    _: u64,
    _: &Context,
    build: &dyn Fn() -> Result<Built, Halt>,
) -> Result<Tables, Halt> {
    Ok(build()?.0)
}
