//! The plugin's options.

use std::fmt;
use std::path::PathBuf;

use serde::de::{Deserializer, Error, Visitor};
use serde::{Deserialize, Serialize};

/// The `Graph` plugin and its options.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Graph {
    /// The node to start at.
    pub start: Option<Node>,
    /// The node to reach.
    pub goal: Option<Node>,
    /// A file of starts and goals, in place of those two.
    pub queries: Option<PathBuf>,
    /// Whether an edge leads only from its first node to its second. A list needs this unless it settles that by itself.
    pub directed: Option<bool>,
    /// The headings of the columns with an edge's two nodes.
    pub ends: Option<(String, String)>,
    /// The heading of the column with its cost, or `""` if each edge costs 1.
    pub cost: Option<String>,
    /// The decimal mark in the costs, `'.'` or `','`.
    pub decimal: Option<char>,
    /// Says that names such as `Ayr` and `ayr`, or `7` and `007`, are different nodes. Otherwise such a pair is an error.
    pub exact_names: bool,
}

/// A node's name. In a config it is a string or a whole number.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct Node(pub String);

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NodeVisitor)
    }
}

struct NodeVisitor;

impl Visitor<'_> for NodeVisitor {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a node's name in double quotes, or its number")
    }
    fn visit_str<E: Error>(self, name: &str) -> Result<Node, E> {
        Ok(Node(name.to_owned()))
    }
    fn visit_u64<E: Error>(self, number: u64) -> Result<Node, E> {
        Ok(Node(number.to_string()))
    }
    fn visit_i64<E: Error>(self, number: i64) -> Result<Node, E> {
        Ok(Node(number.to_string()))
    }
}
