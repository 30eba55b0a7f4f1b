//! Stands in for `cluster` without that feature.

use std::sync::Arc;

use super::expansion::Expansion;
use super::team::Dataflow;
use crate::engine::{Alarm, Cluster, Context, Halt};

pub(super) fn join(
    cluster: &Cluster,
    _: &Expansion<'_>,
    _: (&Context, &Arc<Alarm>),
    _: &mut dyn FnMut(&dyn Dataflow) -> Result<(), Halt>,
) -> Result<(), Halt> {
    match *cluster {}
}
