//! Which pieces and orientations a table knows, how large it is, and its coordinates.

use super::coordinate::{Colouring, Coordinate};
use super::kinds::Kinds;
use super::space::{MOST_COLUMNS, Space};
use crate::engine::{Context, Reason};
use crate::group::{Permutation, Pieces};

/// The most values of one coordinate.
pub(super) const MOST_VALUES: f64 = (1 << 20) as f64;

/// What a pattern knows of one orbit.
#[derive(Clone, Default)]
pub(super) struct Part {
    /// It knows the orientation in every slot.
    pub has_twists: bool,
    /// Otherwise, whether it knows those of its groups.
    pub is_oriented: bool,
    /// It knows which slots hold each of these sets of kinds.
    pub groups: Vec<Vec<usize>>,
}

#[derive(Clone)]
pub(super) struct Pattern<'a> {
    pub pieces: &'a Pieces,
    pub kinds: &'a Kinds,
    /// One for each orbit.
    pub parts: Vec<Part>,
    /// Groups share a coordinate while it has at most this many values.
    most_shared: f64,
}

/// One coordinate: an orbit, some of its groups or with none its twists, and about how many values it has.
struct Factor<'a>(usize, &'a [Vec<usize>], f64);

impl<'a> Pattern<'a> {
    /// One that knows nothing yet, and will have about this many entries.
    pub fn new(pieces: &'a Pieces, kinds: &'a Kinds, entries: f64) -> Self {
        let most_shared = (entries / 32.0).clamp(512.0, MOST_COLUMNS as f64);
        Self { pieces, kinds, parts: vec![Part::default(); pieces.orbits.len()], most_shared }
    }

    /// The one that knows everything.
    pub fn whole(pieces: &'a Pieces, kinds: &'a Kinds) -> Self {
        let mut pattern = Self::new(pieces, kinds, f64::INFINITY);
        for (number, kind) in kinds.all.iter().enumerate() {
            let part = &mut pattern.parts[kind.orbit];
            part.has_twists |= kind.labels.len() > 1;
            part.groups.push(vec![number]);
        }
        // The slots of the commonest kind are those that are left.
        for Part { groups, .. } in &mut pattern.parts {
            groups.sort_by_key(|group| kinds.all[group[0]].copies);
            groups.pop();
        }
        pattern
    }

    pub fn knows(&self, kind: usize) -> bool {
        self.parts[self.kinds.all[kind].orbit].groups.iter().any(|group| group.contains(&kind))
    }

    /// The ways to lay out these groups of an orbit.
    fn placings(&self, orbit: usize, groups: &[Vec<usize>]) -> f64 {
        let (part, mut free, mut ways) = (&self.parts[orbit], self.pieces.orbits[orbit].slots(), 1.0);
        for group in groups {
            let kinds = group.iter().map(|&kind| &self.kinds.all[kind]);
            for (placed, kind) in kinds.flat_map(|kind| std::iter::repeat_n(kind, kind.copies)).enumerate() {
                let orientations = if part.is_oriented && !part.has_twists { kind.labels.len() } else { 1 };
                ways *= (free * orientations) as f64 / (placed + 1) as f64;
                free -= 1;
            }
        }
        ways
    }

    /// The ways to orient an orbit, if the orientations have a fixed sum, as they usually do.
    fn twistings(&self, orbit: usize) -> f64 {
        let (kinds, own) = (self.kinds.all.iter().filter(|kind| kind.orbit == orbit), &self.pieces.orbits[orbit]);
        let (mut ways, mut oriented) = (1.0, 0);
        for kind in kinds.filter(|kind| kind.labels.len() > 1).flat_map(|kind| std::iter::repeat_n(kind, kind.copies)) {
            ways *= (kind.labels.len() * (own.slots() - oriented)) as f64 / (oriented + 1) as f64;
            oriented += 1;
        }
        if oriented == own.slots() && oriented > 1 { ways / own.twists as f64 } else { ways }
    }

    fn factors(&self) -> Vec<Factor<'_>> {
        let mut factors = Vec::new();
        for (orbit, part) in self.parts.iter().enumerate() {
            factors.extend(part.has_twists.then(|| Factor(orbit, &[], self.twistings(orbit))));
            let mut rest = &part.groups[..];
            while !rest.is_empty() {
                let fits = |&count: &usize| self.placings(orbit, &rest[..count]) <= self.most_shared;
                let groups =
                    rest.split_off(..(2..=rest.len()).take_while(fits).last().unwrap_or(1)).unwrap_or_default();
                factors.push(Factor(orbit, groups, self.placings(orbit, groups)));
            }
        }
        factors
    }

    /// About how many entries its table has. It is infinite if a coordinate would be too large.
    pub fn entries(&self) -> f64 {
        self.factors().iter().map(|factor| if factor.2 <= MOST_VALUES { factor.2 } else { f64::INFINITY }).product()
    }

    /// About how many values its largest coordinate has.
    pub fn largest_coordinate(&self) -> f64 {
        self.factors().iter().map(|factor| factor.2).fold(1.0, f64::max)
    }

    /// The most ways to lay out one of its groups.
    pub fn largest_group(&self) -> f64 {
        let of_part = |(orbit, part): (usize, &Part)| {
            part.groups.chunks(1).map(|group| self.placings(orbit, group)).fold(1.0, f64::max)
        };
        self.parts.iter().enumerate().map(of_part).fold(1.0, f64::max)
    }

    /// About how many of those are states. The rest put two pieces in one slot.
    pub fn states(&self) -> f64 {
        let of_part = |(orbit, part): (usize, &Part)| {
            self.placings(orbit, &part.groups) * if part.has_twists { self.twistings(orbit) } else { 1.0 }
        };
        self.parts.iter().enumerate().map(of_part).product()
    }

    /// The colouring of an orbit's twists if there are no groups, or else of those.
    pub fn colouring(&self, orbit: usize, groups: &[Vec<usize>]) -> Colouring {
        let (part, own) = (&self.parts[orbit], &self.pieces.orbits[orbit]);
        let (first, mut colours) = (own.squares.start, vec![0; own.squares.len()]);
        let is_oriented = groups.is_empty() || (part.is_oriented && !part.has_twists);
        let twisted =
            self.kinds.all.iter().filter(|kind| groups.is_empty() && kind.orbit == orbit && kind.labels.len() > 1);
        let grouped = groups.iter().zip(1..).flat_map(|(group, colour)| group.iter().map(move |&kind| (kind, colour)));
        let grouped = grouped.map(|(kind, colour)| (&self.kinds.all[kind], colour));
        for (kind, colour) in twisted.map(|kind| (kind, 1)).chain(grouped) {
            let labels = if is_oriented { std::slice::from_ref(&kind.reference) } else { &kind.labels };
            labels.iter().for_each(|&label| colours[usize::from(label) - first] = colour);
        }
        Colouring { first, stride: if is_oriented { 1 } else { own.twists }, colours }
    }

    pub fn colourings(&self) -> Vec<Colouring> {
        self.factors().iter().map(|&Factor(orbit, groups, _)| self.colouring(orbit, groups)).collect()
    }
}

/// The space of a pattern with these colourings. `None` if it and its table would need over `most_bytes`.
pub(super) fn space_of(
    colourings: &[Colouring],
    (pieces, moves): (&Pieces, &[Permutation]),
    most_bytes: u64,
    context: &Context,
) -> Result<Option<Space>, Reason> {
    let (mut coordinates, mut bytes_left) = (Vec::new(), most_bytes);
    for colouring in colourings {
        // Its vectors may be half empty.
        let most =
            (bytes_left / (2 * colouring.colours.len() + 8 * moves.len() + 32) as u64).min(4 * MOST_VALUES as u64);
        let Some(coordinate) = Coordinate::new(colouring.clone(), (pieces, moves), most as usize, context)? else {
            return Ok(None);
        };
        bytes_left = bytes_left.saturating_sub(coordinate.bytes() as u64);
        coordinates.push(coordinate);
    }
    Ok(Space::product(coordinates, moves.len(), bytes_left))
}
