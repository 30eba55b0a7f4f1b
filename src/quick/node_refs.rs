use std::hash::Hash;
use std::iter::{Chain, Copied};
use std::{option, slice, vec};

use crate::machine::HashSet;

/// The starts or the ends of a breadth-first search: a reference to one state, or references collected from an iterator.
///
/// ```
/// use puzzle_search::quick::{NodeRefs, bfs};
///
/// assert_eq!(bfs(NodeRefs::from_iter(&[1, 7]), |&n| [n + 1], |&n| n == 9), Some(vec![7, 8, 9]));
/// ```
#[derive(Clone, Debug)]
pub struct NodeRefs<'a, N> {
    /// Apart from the rest, so that one state needs no allocation.
    first: Option<&'a N>,
    rest: Vec<&'a N>,
}

impl<'a, N: Eq + Hash> NodeRefs<'a, N> {
    /// The states, each once, in the order in which they were given.
    #[inline]
    pub fn iter(&self) -> <&Self as IntoIterator>::IntoIter {
        self.into_iter()
    }

    /// Whether `node` is one of them.
    pub fn contains(&self, node: &N) -> bool {
        self.first == Some(node) || self.rest.contains(&node)
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        usize::from(self.first.is_some()) + self.rest.len()
    }

    /// Whether there is none.
    pub fn is_empty(&self) -> bool {
        self.first.is_none()
    }
}

impl<'a, N> From<&'a N> for NodeRefs<'a, N> {
    #[inline]
    fn from(node: &'a N) -> Self {
        Self { first: Some(node), rest: Vec::new() }
    }
}

impl<'a, N: Eq + Hash> FromIterator<&'a N> for NodeRefs<'a, N> {
    fn from_iter<I: IntoIterator<Item = &'a N>>(nodes: I) -> Self {
        let mut seen = HashSet::default();
        let mut nodes = nodes.into_iter().filter(|&node| seen.insert(node)).fuse();
        Self { first: nodes.next(), rest: nodes.collect() }
    }
}

impl<'a, N> IntoIterator for NodeRefs<'a, N> {
    type Item = &'a N;
    type IntoIter = Chain<option::IntoIter<&'a N>, vec::IntoIter<&'a N>>;

    fn into_iter(self) -> Self::IntoIter {
        self.first.into_iter().chain(self.rest)
    }
}

impl<'s, 'a, N> IntoIterator for &'s NodeRefs<'a, N> {
    type Item = &'a N;
    type IntoIter = Chain<option::IntoIter<&'a N>, Copied<slice::Iter<'s, &'a N>>>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.first.into_iter().chain(self.rest.iter().copied())
    }
}

impl<N: Eq + Hash> PartialEq for NodeRefs<'_, N> {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len() && self.iter().all(|node| other.contains(node))
    }
}

impl<N: Eq + Hash> Eq for NodeRefs<'_, N> {}
