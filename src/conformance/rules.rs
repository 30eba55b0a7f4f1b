//! A puzzle as numbered nodes, and which of its capabilities an engine is told of.

use crate::puzzle::Dice;

/// A move between numbered nodes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub from: u64,
    pub to: u64,
    pub cost: f64,
    /// Which kind of move it is, for a pruning.
    pub kind: usize,
}

impl PartialEq for Edge {
    fn eq(&self, other: &Self) -> bool {
        (self.from, self.to, self.cost.to_bits(), self.kind) == (other.from, other.to, other.cost.to_bits(), other.kind)
    }
}

impl Eq for Edge {}

pub(super) trait Rules: Sync {
    fn start(&self) -> u64;
    fn goals(&self) -> &[u64];
    fn edges_from(&self, node: u64) -> Vec<Edge>;
    fn edges_into(&self, node: u64) -> Vec<Edge>;
    fn estimate(&self, node: u64) -> f64;

    fn other_starts(&self) -> &[u64] {
        &[]
    }

    fn canonical(&self, node: u64) -> u64 {
        node
    }

    /// The dense index.
    fn index(&self, node: u64) -> usize {
        node as usize
    }

    /// Whether a label is one that the moves look for.
    fn is_special(&self, _label: u8) -> bool {
        false
    }

    fn project(&self, _pattern: usize, node: u64) -> u64 {
        node
    }

    /// Whether a pattern pays for a move, if each is paid for by one of them.
    fn pays(&self, _pattern: usize, _edge: &Edge) -> bool {
        false
    }

    /// Whether no route needs a move of this `kind` straight after one of the `last`.
    fn is_needless_after(&self, _last: usize, _kind: usize) -> bool {
        false
    }
}

/// The capabilities that a model offers.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Offers {
    pub dense_count: Option<usize>,
    pub packing: bool,
    pub lending: bool,
    pub symmetry: bool,
    pub lacks_reverse: bool,
    pub lacks_features: bool,
    pub is_reversible: bool,
    pub dearest_move: Option<f64>,
    /// How many of a node's bytes are its labels.
    pub labels: Option<usize>,
    pub patterns: bool,
    pub shares: bool,
    pub pruning: bool,
}

impl Offers {
    /// A random mix of these offers, which the rules can all make, and of those that any rules can.
    pub fn some(self, dice: &mut Dice) -> Self {
        let mut coin = || dice.below(2) == 0;
        Self {
            dense_count: self.dense_count.filter(|_| coin()),
            packing: coin(),
            lending: coin(),
            symmetry: self.symmetry && coin(),
            lacks_reverse: coin() && coin(),
            lacks_features: coin() && coin(),
            is_reversible: self.is_reversible && coin(),
            dearest_move: self.dearest_move.filter(|_| coin()),
            labels: self.labels.filter(|_| coin() || coin()),
            patterns: self.patterns && coin() && coin(),
            shares: self.shares && coin(),
            pruning: self.pruning && coin(),
        }
    }
}

/// The least cost and the fewest moves of a route. Infinite if there is none.
#[derive(Clone, Copy, Debug)]
pub(super) struct Truth {
    pub cost: f64,
    pub moves: f64,
}

/// Rules that are small enough for the truth about them to be known.
pub(super) trait Solved: Rules + std::fmt::Debug {
    fn truth(&self) -> Truth;
    /// All that these rules can offer.
    fn offers(&self) -> Offers;
}
