//! What tells one search from another, for a folder and for the processes of a cluster.

use std::collections::BTreeSet;

use crc32fast::Hasher;
use serde::{Deserialize, Serialize};

use super::packed::Packed;
use super::rules::{Children, Method, Rules};
use super::team::guarded;
use crate::engine::{Context, Halt};

/// The sample of the moves ends after this many states, or once their children take this many bytes.
const SAMPLED_STATES: usize = 1000;
const SAMPLED_BYTES: usize = 1 << 18;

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
    /// Of the moves near the starts. It notices most changes to a puzzle's code, and to data that no fingerprint covers.
    sample: u32,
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

/// Goes breadth-first, and not past a goal, so that it seldom asks about a state that the search would not. If the puzzle
/// fails on one, that is left for the search to find.
fn sample(rules: &dyn Rules, starts: &Packed, context: &Context) -> Result<u32, Halt> {
    let mut queue: BTreeSet<_> = starts.iter().map(|start| (0, start.to_vec())).collect();
    let (mut expanded, mut bytes, mut checksum) = (BTreeSet::new(), 0, 0u32);
    let (mut expander, mut parent, mut children) = (rules.expander(context), Packed::default(), Children::default());
    while expanded.len() < SAMPLED_STATES && bytes < SAMPLED_BYTES && children.goals.is_empty() {
        let Some((depth, state)) = queue.pop_first() else { break };
        parent.clear();
        parent.push(&state);
        if !expanded.insert(state) {
            continue;
        }
        match guarded(|| expander.expand(&parent, (0, 1), 0, &mut children)) {
            Err(Halt::Fault(_)) => break,
            ended => ended?,
        };
        checksum = crc32fast::hash(&checksums(&children).fold(checksum, u32::wrapping_add).to_le_bytes());
        queue.extend(children.states.iter().map(|child| (depth + 1, child.to_vec())));
        bytes += children.states.size() + 32 * children.states.len();
    }
    Ok(checksum)
}

impl Identity {
    /// Nothing in it depends on the order of the moves or of the starts.
    pub fn of(rules: &dyn Rules, processes: usize, context: &Context) -> Result<Self, Halt> {
        let (traits, starts) = (rules.traits(), rules.starts()?);
        let fingerprint = rules.fingerprint().map(|fingerprint| crc32fast::hash(&fingerprint.bytes));
        Ok(Self {
            method: traits.method,
            processes,
            width: traits.width,
            is_reversible: traits.is_reversible,
            fingerprint,
            source: context.site().and_then(|site| site.source).filter(|_| fingerprint.is_none()),
            starts: starts.states.iter().map(crc32fast::hash).fold(0, u32::wrapping_add),
            sample: sample(rules, &starts.states, &context.without_limit_on_nodes())?,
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
            () if self.sample != other.sample => "of another puzzle, whose moves, goal or heuristic differ".to_owned(),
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
