//! Hierarchies and landmarks as files in the cache. `docs/many-queries.md` has the format.
//!
//! A file is known by a hash of the whole graph, which has been listed anyway. So no change to a map or to its rules can meet a stale one.

use std::io::{self, Read, Write};
use std::time::Duration;

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use xxhash_rust::xxh3::Xxh3;

use super::graph::{FAR, Graph};
use super::guide::{Guide, Method};
use super::hierarchy::{Hierarchy, Shortcuts};
use super::landmarks::LandmarkTable;
use crate::engine::{Cache, Context, Halt, Memory, Stopwatch};
use crate::envelope::{Body, Format};
use crate::machine::prefer_huge_pages;

const FORMAT: Format = Format { magic: b"PSROUTE", latest_version: 1 };
/// What takes less than this to build is not worth its room on the disk.
const SLOW: Duration = Duration::from_millis(200);

pub(super) fn load_or_build(graph: &Graph, method: Method, context: &Context) -> Result<Guide, Halt> {
    let Some(cache) = context.shared_tables().and_then(|shared| shared.cache.as_ref()).map(Cache::new) else {
        return Guide::build(graph, method, context);
    };
    let subject = subject(graph, method);
    let name = format!("{subject:032x}.derived");
    let read = |body: &mut Body| Reader { body, memory: context.memory(), bytes: 0 }.guide(graph, method, subject);
    if let Some(guide) = cache.open(&name).and_then(|file| FORMAT.read(file, read)) {
        return Ok(guide);
    }
    let stopwatch = Stopwatch::start();
    let guide = Guide::build(graph, method, context)?;
    if stopwatch.elapsed() >= SLOW {
        cache.save(&name, |file| FORMAT.write(1, file, |body| save(body, &guide, subject)));
    }
    Ok(guide)
}

/// Numbers are hashed as the machine holds them, so one of another byte order finds no file.
fn subject(graph: &Graph, method: Method) -> u128 {
    let landmarks = if let Method::Landmarks(count) = method { count } else { 0 };
    let sizes = [landmarks, graph.sums.is_integer.into(), graph.len(), graph.heads.len()].map(|size| size as u64);
    let mut hash = Xxh3::new();
    for part in [
        FORMAT.magic,
        cast_slice(&sizes),
        cast_slice(&graph.firsts),
        cast_slice(&graph.heads),
        cast_slice(&graph.costs),
    ] {
        hash.update(part);
    }
    hash.digest128()
}

fn save(body: &mut dyn Write, guide: &Guide, subject: u128) -> io::Result<()> {
    fn put<T: Pod>(body: &mut dyn Write, items: &[T]) -> io::Result<()> {
        body.write_all(&(items.len() as u64).to_ne_bytes())?;
        body.write_all(cast_slice(items))
    }
    put(body, &[subject])?;
    match guide {
        Guide::Hierarchy(Hierarchy { core, ranks, firsts, heads, costs, edges, shortcuts, .. }) => {
            [&[*core][..], ranks, firsts, heads].into_iter().try_for_each(|words| put(body, words))?;
            put(body, costs)?;
            put(body, edges)?;
            put(body, &shortcuts.halves)
        }
        Guide::Landmarks(LandmarkTable { unit, lanes, .. }) => put(body, &[*unit]).and_then(|()| put(body, lanes)),
    }
}

struct Reader<'a> {
    body: &'a mut Body,
    memory: Memory,
    bytes: usize,
}

impl Reader<'_> {
    fn array<T: Pod>(&mut self) -> Option<Vec<T>> {
        let mut count = [0; 8];
        self.body.read_exact(&mut count).ok()?;
        let count = usize::try_from(u64::from_ne_bytes(count)).ok()?;
        // So that a damaged length allocates nothing.
        self.bytes += count.checked_mul(size_of::<T>()).filter(|&bytes| bytes as u64 <= self.body.limit())?;
        self.memory.set(self.bytes).ok()?;
        let mut items = bytemuck::zeroed_vec(count);
        prefer_huge_pages(&items);
        self.body.read_exact(cast_slice_mut(&mut items)).ok()?;
        Some(items)
    }

    fn one<T: Pod>(&mut self) -> Option<T> {
        <[T; 1]>::try_from(self.array()?).ok().map(|[only]| only)
    }

    fn guide(&mut self, graph: &Graph, method: Method, subject: u128) -> Option<Guide> {
        let sums = graph.sums;
        (self.one::<u128>()? == subject).then_some(())?;
        if let Method::Landmarks(_) = method {
            let (unit, lanes) = (self.one()?, self.array()?);
            let table = LandmarkTable { sums, width: lanes.len() / graph.len().max(1), lanes, unit };
            return table.is_in_range().then_some(Guide::Landmarks(table));
        }
        let (core, ranks, firsts, heads) = (self.one()?, self.array()?, self.array()?, self.array()?);
        let (costs, edges) = (self.array()?, self.array()?);
        let shortcuts = Shortcuts { first: graph.heads.len() as u32, halves: self.array()? };
        let may_loop = graph.has_free_edges();
        let hierarchy = Hierarchy { sums, ranks, core, firsts, heads, costs, edges, shortcuts, may_loop };
        is_in_range(&hierarchy, graph.len()).then_some(Guide::Hierarchy(hierarchy))
    }
}

/// Whether no index in it could make a query panic.
fn is_in_range(
    Hierarchy { ranks, core, firsts, heads, costs, edges, shortcuts, .. }: &Hierarchy,
    nodes: usize,
) -> bool {
    let is_made_of_earlier = |(&[first, second, first_length, second_length], own): (&[u32; 4], u32)| {
        first.max(second) < own && [first_length, second_length] == [first, second].map(|half| shortcuts.length(half))
    };
    let mut ways = costs.as_flattened().iter().zip(edges.as_flattened());
    [ranks.len(), firsts.len(), costs.len(), edges.len()] == [nodes, nodes + 1, heads.len(), heads.len()]
        && *core as usize <= nodes
        && firsts.is_sorted()
        && firsts[nodes] as usize == heads.len()
        && ranks.iter().chain(heads).all(|&rank| (rank as usize) < nodes)
        && ways.all(|(&cost, &edge)| cost == FAR || (edge as usize) < shortcuts.end())
        && shortcuts.halves.iter().zip(shortcuts.first..).all(is_made_of_earlier)
}
