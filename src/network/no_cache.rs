//! Stands in for `cache` without that feature.

use super::graph::Graph;
use super::guide::{Guide, Method};
use crate::engine::{Context, Halt};

pub(super) fn load_or_build(graph: &Graph, method: Method, context: &Context) -> Result<Guide, Halt> {
    Guide::build(graph, method, context)
}
