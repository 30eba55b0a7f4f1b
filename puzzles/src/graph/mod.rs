//! Graphs from files: DIMACS road networks and CSV lists of edges, with their queries.
//!
//! ```
//! use puzzle_search::{plugin::Input, prepare};
//! use puzzle_solve::graph::{AnyDigraph, Graph};
//!
//! let input = Input::from_bytes("roads", "from,to,km,oneway\nAyr,Bo,5,no\nBo,Cy,2,no\nAyr,Cy,9,yes")?;
//! let AnyDigraph::Whole(roads) = Graph::default().read(&input)? else { panic!("the costs are whole") };
//! let [ayr, cy] = ["Ayr", "Cy"].map(|name| roads.node(name).unwrap());
//! assert_eq!(prepare(&roads.trip(ayr, cy))?.cost(&cy, &ayr)?, Some(7));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod columns;
mod costs;
mod digraph;
mod dimacs;
mod edge_list;
mod names;
mod options;
mod queries;
mod trip;

use std::fmt::Display;

pub use digraph::{AnyDigraph, Digraph};
pub use options::{Graph, Node};
use puzzle_search::Cost;
use puzzle_search::plugin::{Failure, Host, Input, Plugin};
pub use trip::Trip;

impl Graph {
    /// Reads a DIMACS file or a list of edges.
    pub fn read(&self, input: &Input) -> Result<AnyDigraph, Failure> {
        self.validate().map_err(Failure::new)?;
        if dimacs::is_dimacs(input) { dimacs::read(self, input) } else { edge_list::read(self, input) }
    }

    fn answer<C: Cost>(
        &self,
        (graph, name): (&Digraph<C>, &str),
        queries: Option<&Input>,
        host: &mut impl Host,
    ) -> Result<(), Failure> {
        let Some(queries) = queries else {
            let blame = |why: &dyn Display| Failure::new(format!("{name}: {why}"));
            // A graph of one node leaves no choice.
            let only = Some(0).filter(|_| graph.node_count() == 1);
            let node = |name: &Option<Node>| {
                name.as_ref().map(|name| graph.node(&name.0)).transpose().map_err(|why| blame(&why))
            };
            let (Some(start), Some(goal)) = (node(&self.start)?.or(only), node(&self.goal)?.or(only)) else {
                return Err(blame(
                    &"a graph needs queries; write `Graph(start: \"A\", goal: \"B\")`, or `Graph(queries: \"pairs.csv\")`",
                ));
            };
            return host.instance(&graph.trip(start, goal));
        };
        let pairs = queries::read(queries, graph)?;
        host.expect_instances(pairs.len());
        pairs.into_iter().try_for_each(|pair| match pair {
            Ok([start, goal]) => host.instance(&graph.trip(start, goal)),
            Err(failure) => host.bad_instance(failure),
        })
    }
}

impl Plugin for Graph {
    const NAME: &'static str = "Graph";
    const ABOUT: &'static str = "The cheapest route in a DIMACS road file or a CSV list of edges, from `start` to `goal`, or for \
        each pair in the file `queries`. `directed` says whether a row of a list is one-way. `ends` and `cost` name its columns, \
        and `decimal` is the mark in its costs. `exact_names` allows names that differ only in case or spacing.";
    const SAMPLE: Option<&'static str> = Some("p sp 1 0");

    fn validate(&self) -> Result<(), String> {
        match () {
            () if self.queries.is_some() && (self.start.is_some() || self.goal.is_some()) => {
                Err("the file of `queries` gives the starts and the goals; leave out `start` and `goal`".to_owned())
            }
            () if self.decimal.is_some_and(|mark| !".,".contains(mark)) => {
                Err("`decimal` must be '.' or ','".to_owned())
            }
            () => Ok(()),
        }
    }

    fn load(&self, host: &mut impl Host) -> Result<(), Failure> {
        let queries = self.queries.as_ref().map(|name| Input::open(&host.path(name))).transpose()?;
        let input = host.input()?;
        let (graph, name) = (self.read(&input)?, input.name().to_owned());
        drop(input);
        match &graph {
            AnyDigraph::Whole(graph) => self.answer((graph, &name), queries.as_ref(), host),
            AnyDigraph::Real(graph) => self.answer((graph, &name), queries.as_ref(), host),
        }
    }
}
