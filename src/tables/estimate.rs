//! Derived tables, and how their entries make one estimate.

use std::any::Any;
use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};

use super::placements::{Placements, Places};
use super::signatures::Signatures;
use crate::contracts::Projection;
use crate::machine::hash_of;
use crate::puzzle::{Labels, if_offered};
use crate::{Cost, Puzzle};

/// A heuristic that was derived from a puzzle's capabilities. It serves any start, and `Display` says what it holds.
///
/// ```
/// use puzzle_search::puzzle::{from_fn, with_predecessors};
/// use puzzle_search::{Limits, heuristics::Tables};
///
/// let line = with_predecessors(from_fn(&0i64, |&n| [n + 1], |&n| n == 5000), [5000], |&n| [n - 1]);
/// let tables = Tables::build(&line, 1000, Limits::default())?;
/// assert_eq!(tables.estimate(&line, &4900), 100);
/// assert!((1000..1010).contains(&tables.estimate(&line, &0)));
/// # Ok::<(), puzzle_search::Error>(())
/// ```
#[derive(PartialEq)]
pub struct Tables(pub(crate) Kind);

#[derive(PartialEq)]
pub(crate) enum Kind {
    Hashed(Vec<Database>),
    Placed(Placements),
    Aimed(Aimed),
}

/// Landmarks that are aimed at the goals. They know states by their values, so only a later layer can make them.
pub(crate) struct Aimed {
    /// Of a state of the puzzle's own type.
    pub estimate: Box<dyn Fn(&dyn Any) -> f64 + Send + Sync + RefUnwindSafe + UnwindSafe>,
    pub bytes: usize,
    pub about: String,
}

impl PartialEq for Aimed {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

#[derive(PartialEq)]
pub(crate) struct Database {
    pub projection: Projection,
    pub distances: Signatures,
    /// Whether it paid only its share of each move.
    pub is_additive: bool,
}

impl Tables {
    /// Never more than the cost from `state` to a goal, and [`Cost::INFINITE`] if none can be reached. `puzzle` must have
    /// the rules that the tables were built from. Its own heuristic is not asked.
    pub fn estimate<P: Puzzle>(&self, puzzle: &P, state: &P::State) -> P::Cost {
        let databases = match &self.0 {
            Kind::Placed(_) => return self.estimate_at(self.places(puzzle, state)),
            Kind::Aimed(aimed) => return as_cost((aimed.estimate)(state)),
            Kind::Hashed(databases) => databases,
        };
        let (mut sum, mut most) = (0.0, 0.0f64);
        for Database { projection, distances, is_additive } in databases {
            let distance = distances.get(hash_of(&projection.apply(puzzle, state)));
            sum += if *is_additive { distance } else { 0.0 };
            most = most.max(distance);
        }
        as_cost(most.max(sum))
    }

    /// The memory that they take.
    pub fn bytes(&self) -> usize {
        match &self.0 {
            Kind::Hashed(databases) => {
                databases.iter().map(|database| size_of_val(&database.distances.slots[..])).sum()
            }
            Kind::Placed(placements) => placements.tables.iter().map(Vec::len).sum(),
            Kind::Aimed(aimed) => aimed.bytes,
        }
    }

    /// Whether an estimate can be split into [`places`](Tables::places) and [`estimate_at`](Tables::estimate_at), so that
    /// the waits for memory of several overlap.
    #[inline]
    pub(crate) fn has_places(&self) -> bool {
        matches!(self.0, Kind::Placed(_))
    }

    /// Finds the state's entries, and starts to load them.
    #[inline(always)]
    pub(crate) fn places<P: Puzzle>(&self, puzzle: &P, state: &P::State) -> Places {
        let Kind::Placed(placements) = &self.0 else { return Places::default() };
        let places = if_offered(puzzle.labels(), |labels| placements.places(labels.labels(state))).unwrap_or_default();
        placements.prefetch(places);
        places
    }

    #[inline(always)]
    pub(crate) fn estimate_at<C: Cost>(&self, places: Places) -> C {
        let Kind::Placed(placements) = &self.0 else { return C::ZERO };
        match placements.get(places) {
            Some(moves) if C::IS_INTEGER => C::from_key(u64::from(moves).min(C::INFINITE.key() / 2)),
            Some(moves) => C::from_f64(moves.into()),
            None => C::INFINITE,
        }
    }

    /// Whether larger tables would say no more.
    pub(crate) fn is_whole(&self) -> bool {
        let is_final = |database: &Database| {
            database.distances.radius.is_infinite() && !matches!(database.projection, Projection::Merge(_))
        };
        matches!(&self.0, Kind::Hashed(databases) if databases.iter().all(is_final))
    }
}

/// A finite distance is cut to half of what a narrow type holds, which leaves room to add the cost so far.
#[inline]
pub(crate) fn as_cost<C: Cost>(distance: f64) -> C {
    let most = if C::IS_INTEGER { (C::INFINITE.key() / 2) as f64 } else { f64::from(f32::MAX / 2.0) };
    if distance.is_finite() { C::from_f64(distance.min(most)) } else { C::INFINITE }
}

impl fmt::Display for Tables {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counted = |count: usize| format!("{count} pattern database{}", if count == 1 { "" } else { "s" });
        let databases = match &self.0 {
            Kind::Placed(Placements { scheme, .. }) => {
                let labels = scheme.groups.first().map_or(0, |(digits, _)| digits.len());
                return write!(f, "{} of {labels} labels", counted(scheme.groups.len()));
            }
            Kind::Aimed(aimed) => return f.write_str(&aimed.about),
            Kind::Hashed(databases) => databases,
        };
        let states: u64 = databases.iter().map(|database| database.distances.len).sum();
        match &databases[..] {
            [Database { projection: Projection::Whole, .. }] => {
                write!(f, "a table of the {states} states nearest the goals")
            }
            [_, _, ..] if databases.iter().all(|database| database.is_additive) => {
                write!(f, "the sum of {}, of {states} states", counted(databases.len()))
            }
            _ => write!(f, "{}, of {states} states", counted(databases.len())),
        }
    }
}

impl fmt::Debug for Tables {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Tables({self})")
    }
}
