//! What tells one search from another, for a folder and for the processes of a cluster.

use crc32fast::Hasher;
use serde::{Deserialize, Serialize};

use super::packed::Packed;
use super::rules::{Children, Method, Rules};
use crate::engine::{Context, Halt};

/// The length of the walk that samples the moves.
const WALK: usize = 500;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Identity {
    method: Method,
    processes: usize,
    width: Option<usize>,
    is_reversible: bool,
    /// The rest are checksums.
    fingerprint: Option<u32>,
    source: Option<u32>,
    starts: u32,
    /// Of the moves along a walk. It notices most changes to a puzzle's code, and to data that no fingerprint covers.
    walk: u32,
}

/// A checksum of each child, with all that the search knows of it.
fn checksums(children: &Children) -> impl Iterator<Item = u32> {
    children.states.iter().enumerate().map(|(place, state)| {
        let bucket = children.buckets.get(place).copied().unwrap_or_default();
        let mut checksum = Hasher::new();
        checksum.update(state);
        for number in [bucket.total, bucket.cost, children.goals.binary_search(&place).is_ok().into()] {
            checksum.update(&number.to_le_bytes());
        }
        checksum.finalize()
    })
}

impl Identity {
    /// Nothing in it depends on the order of the moves or of the starts.
    pub fn of(rules: &dyn Rules, processes: usize, context: &Context) -> Result<Self, Halt> {
        let unlimited = context.without_limit_on_nodes();
        let (traits, starts, mut expander) = (rules.traits(), rules.starts()?, rules.expander(&unlimited));
        let (mut walk, mut parent, mut children) = (0u32, Packed::default(), Children::default());
        for _ in 0..WALK {
            let choices = if children.states.len() > 0 { &children.states } else { &starts.states };
            let rank = |state: &&[u8]| (crc32fast::hash(state) ^ walk).wrapping_mul(0x9e37_79b9);
            let Some(next) = choices.iter().min_by_key(rank) else { break };
            parent.clear();
            parent.push(next);
            expander.expand(&parent, (0, 1), 0, &mut children)?;
            walk = crc32fast::hash(&checksums(&children).fold(walk, u32::wrapping_add).to_le_bytes());
        }
        let fingerprint = rules.fingerprint().map(|fingerprint| crc32fast::hash(&fingerprint.bytes));
        Ok(Self {
            method: traits.method,
            processes,
            width: traits.width,
            is_reversible: traits.is_reversible,
            fingerprint,
            source: context.site().and_then(|site| site.source).filter(|_| fingerprint.is_none()),
            starts: starts.states.iter().map(crc32fast::hash).fold(0, u32::wrapping_add),
            walk,
        })
    }

    /// How `other` differs, in words that follow "a search".
    pub fn difference(&self, other: &Self) -> Option<String> {
        let name = |method| match method {
            Method::Count => "a count",
            Method::Bfs => "DiskBfs",
            Method::AStar => "DiskAStar",
        };
        let puzzle = |identity: &Self| (identity.width, identity.is_reversible, identity.fingerprint);
        Some(match () {
            () if self.method != other.method => {
                format!("by another engine ({}, and this is {})", name(other.method), name(self.method))
            }
            () if puzzle(self) != puzzle(other) => "of another puzzle".to_owned(),
            () if self.starts != other.starts && self.fingerprint.is_some() => "from another start".to_owned(),
            () if self.starts != other.starts => "from another start, or of another puzzle".to_owned(),
            () if self.walk != other.walk => "of another puzzle, whose moves, goal or heuristic differ".to_owned(),
            () if self.source.zip(other.source).is_some_and(|(own, theirs)| own != theirs) => {
                "of another puzzle, whose input or options differ".to_owned()
            }
            () if self.processes != other.processes => {
                format!("by another number of processes ({}, and this has {})", other.processes, self.processes)
            }
            () => return None,
        })
    }
}
