//! What tells one search from another, for a folder and for the processes of a cluster.

use std::collections::BTreeSet;
use std::io::Read;
use std::sync::LazyLock;

use crc32fast::Hasher;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use super::packed::Packed;
use super::rules::{Children, Method, Rules};
use crate::engine::{Context, Error, Halt, guarded};
use crate::puzzle::Fingerprint;

/// The sample of the moves ends after this many states, or once their children take this many bytes.
const SAMPLED_STATES: usize = 1000;
const SAMPLED_BYTES: usize = 1 << 18;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Outline {
    method: Method,
    processes: usize,
    width: Option<usize>,
    is_reversible: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Identity {
    outline: Outline,
    /// Hashes of the puzzle's fingerprint, or else of what a command read it from.
    fingerprint: Option<u128>,
    source: Option<u128>,
    /// Of the program's file, unless the fingerprint holds in any build, or there is no work folder.
    program: Option<u128>,
    starts: u128,
    /// A checksum of the moves near the starts, in case the fingerprint has forgotten something.
    sample: u32,
}

/// As format 1 has it: in checksums of 32 bits, with any derived tables in the sample, and without the program.
#[derive(Deserialize)]
pub(super) struct FirstIdentity {
    outline: Outline,
    fingerprint: Option<u32>,
    source: Option<u32>,
    starts: u32,
    sample: u32,
}

/// Whose search a manifest holds.
pub(super) enum Owner {
    First(FirstIdentity),
    Current(Identity),
}

impl Owner {
    /// How many processes shared the checkpoint.
    pub fn processes(&self) -> usize {
        match self {
            Self::First(FirstIdentity { outline, .. }) | Self::Current(Identity { outline, .. }) => outline.processes,
        }
    }
}

/// Fails if there is nothing by which a work folder could know the puzzle.
pub(crate) fn must_be_identifiable(fingerprint: Option<&Fingerprint>, context: &Context) -> Result<(), Error> {
    if fingerprint.is_some() || context.site().is_some_and(|site| site.source.is_some()) {
        return Ok(());
    }
    let fix = "return one from `Puzzle::fingerprint`, or wrap the puzzle in `with_fingerprint`";
    Err(Error::BadOption(format!("a work folder needs a fingerprint, to tell this puzzle from others; {fix}")))
}

/// A hash of the running program's file.
fn this_program() -> Result<u128, Error> {
    static HASH: LazyLock<std::io::Result<u128>> = LazyLock::new(|| {
        // On Linux this names the file that is running, even if another has replaced it.
        let mut file =
            std::fs::File::open("/proc/self/exe").or_else(|_| std::fs::File::open(std::env::current_exe()?))?;
        let (mut hash, mut chunk) = (Xxh3::new(), vec![0; 1 << 16]);
        while let length @ 1.. = file.read(&mut chunk)? {
            hash.update(&chunk[..length]);
        }
        Ok(hash.digest128())
    });
    let unreadable =
        |error| Error::Storage(format!("a work folder must know this program, whose file cannot be read: {error}"));
    HASH.as_ref().copied().map_err(unreadable)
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
    /// Nothing in it depends on the order of the moves or of the starts, nor on the limits.
    pub fn of(rules: &dyn Rules, processes: usize, has_folder: bool, context: &Context) -> Result<Self, Halt> {
        let rules = rules.without_tables();
        let (traits, starts, fingerprint) = (rules.traits(), rules.starts()?, rules.fingerprint());
        if has_folder {
            must_be_identifiable(fingerprint.as_ref(), context)?;
        }
        let suits_any_build = fingerprint.as_ref().is_some_and(|fingerprint| fingerprint.suits_any_build);
        Ok(Self {
            outline: Outline {
                method: traits.method,
                processes,
                width: traits.width,
                is_reversible: traits.is_reversible,
            },
            source: context
                .site()
                .and_then(|site| site.source)
                .filter(|_| fingerprint.is_none())
                .map(|source| source.hash),
            fingerprint: fingerprint.map(|fingerprint| xxh3_128(&fingerprint.bytes)),
            program: (has_folder && !suits_any_build).then(this_program).transpose()?,
            starts: starts.states.iter().map(xxh3_128).fold(0, u128::wrapping_add),
            sample: sample(&*rules, &starts.states, &context.without_limit_on_nodes())?,
        })
    }

    /// How `other` differs, in words that follow "a search". Its program may be another, as on another kind of machine.
    pub fn difference(&self, other: &Self) -> Option<String> {
        let differs = Differs {
            fingerprint: self.fingerprint != other.fingerprint,
            starts: self.starts != other.starts,
            sample: self.sample != other.sample,
            source: self.source != other.source,
        };
        self.explain(other.outline, differs)
    }

    /// The same for the owner of a folder, whose program counts too.
    pub fn difference_from(&self, owner: &Owner, rules: &dyn Rules, context: &Context) -> Result<Option<String>, Halt> {
        let first = match owner {
            Owner::First(first) => first,
            Owner::Current(other) => {
                let is_rebuilt = self.program.zip(other.program).is_some_and(|(own, theirs)| own != theirs);
                let way_on = match self.fingerprint {
                    Some(_) => "go on with that build, or if the rules are the same say `Fingerprint::in_any_build`",
                    None => "go on with that build",
                };
                let rebuilt = || format!("by another build of this program, whose rules may differ; {way_on}");
                return Ok(self.difference(other).or_else(|| is_rebuilt.then(rebuilt)));
            }
        };
        let starts = rules.starts()?.states;
        let fingerprint = rules.fingerprint().map(|fingerprint| crc32fast::hash(&fingerprint.bytes));
        let source = context.site().and_then(|site| site.source);
        let differs = Differs {
            // A program that had none must give one now.
            fingerprint: first.fingerprint.is_some() && first.fingerprint != fingerprint,
            starts: first.starts != starts.iter().map(crc32fast::hash).fold(0, u32::wrapping_add),
            sample: first.sample != sample(rules, &starts, &context.without_limit_on_nodes())?,
            source: first.source.zip(source).is_some_and(|(theirs, own)| theirs != own.checksum),
        };
        Ok(self.explain(first.outline, differs))
    }

    fn explain(&self, other: Outline, differs: Differs) -> Option<String> {
        let name = |method| match method {
            Method::Count => "a count",
            Method::Bfs => "DiskBfs",
            Method::AStar => "DiskAStar",
        };
        let own = self.outline;
        Some(match () {
            () if own.method != other.method => {
                format!("by another engine ({}, and this is {})", name(other.method), name(own.method))
            }
            () if differs.fingerprint || (own.width, own.is_reversible) != (other.width, other.is_reversible) => {
                "of another puzzle".to_owned()
            }
            () if differs.starts && self.fingerprint.is_some() => "from another start".to_owned(),
            () if differs.starts => "from another start, or of another puzzle".to_owned(),
            () if differs.sample => "of another puzzle, whose moves, goal or heuristic differ".to_owned(),
            () if differs.source => "of another puzzle, whose input or options differ".to_owned(),
            () => return None,
        })
    }
}

/// The parts in which two identities differ.
struct Differs {
    fingerprint: bool,
    starts: bool,
    sample: bool,
    source: bool,
}
