//! The two ways to prepare a graph, behind one interface.

use super::contraction::contract;
use super::graph::Graph;
use super::hierarchy::Hierarchy;
use super::landmarks::LandmarkTable;
use super::workspace::{Found, Pace, Workspace};
use crate::Reason;
use crate::engine::{Context, Halt};
use crate::puzzle::Key;

/// How a graph is to be prepared.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Method {
    Contraction,
    /// So many.
    Landmarks(usize),
}

/// What that has made.
pub(super) enum Guide {
    Hierarchy(Hierarchy),
    Landmarks(LandmarkTable),
}

impl Guide {
    pub fn build(graph: &Graph, method: Method, context: &Context) -> Result<Self, Halt> {
        match method {
            Method::Contraction => contract(graph, context).map(Self::Hierarchy),
            Method::Landmarks(count) => LandmarkTable::build(graph, count, context).map(Self::Landmarks),
        }
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::Hierarchy(hierarchy) => hierarchy.bytes(),
            Self::Landmarks(table) => table.bytes(),
        }
    }

    /// The cheapest route between the workspace's ends, if it costs less than `ceiling`.
    pub fn route(
        &self,
        graph: &Graph,
        work: &mut Workspace,
        ceiling: Key,
        pace: &mut Pace<'_>,
    ) -> Result<Option<Found>, Reason> {
        match self {
            Self::Hierarchy(hierarchy) => {
                Ok(hierarchy.meet(work, ceiling, pace)?.map(|met| hierarchy.trace(graph, work, met)))
            }
            Self::Landmarks(table) => table.search(graph, work, ceiling, pace),
        }
    }
}
