//! Chooses the patterns of one size, and the symmetries under which each is looked up.
//!
//! It draws patterns of orientations, sets and neighbouring pieces, and keeps the one whose states seem to lie deepest. The
//! next must know something that no lookup so far does, since patterns that overlap are wrong together.

use std::cmp::Reverse;

use super::coordinate::Colouring;
use super::kinds::Kinds;
use super::pattern::Pattern;
use crate::group::{Conjugation, MoveSet, Pieces, symmetries};
use crate::machine::{HashSet, hash_bytes};
use crate::puzzle::Dice;

/// With this many lookups, another table gains less than it costs.
const ENOUGH_LOOKUPS: usize = 3;
const MOST_IMAGES: usize = 4;
/// A lookup is worth its time if this share of what it knows is new.
const LEAST_NEW: f64 = 0.25;

/// A pattern that was chosen.
pub(super) struct Choice {
    pub colourings: Vec<Colouring>,
    pub images: Vec<Conjugation>,
    pub states: f64,
}

/// Something that a pattern knows, in terms that a symmetry can be applied to.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Feature {
    /// The size of its orbit, and how many kinds it places.
    shape: (usize, usize),
    /// The moves that change it in the goal.
    moves: MoveSet,
}

pub(super) struct Selector {
    kinds: Kinds,
    symmetries: Vec<Conjugation>,
}

impl Selector {
    pub fn new(pieces: &Pieces) -> Self {
        Self { kinds: Kinds::new(pieces), symmetries: symmetries(pieces) }
    }

    /// Patterns of at most `entries` each and `in_all` together, and whether the first knows everything.
    pub fn choose(&self, pieces: &Pieces, entries: f64, mut in_all: f64) -> (Vec<Choice>, bool) {
        let whole = Pattern::whole(pieces, &self.kinds);
        if whole.entries() <= entries {
            let images = self.symmetries[..1].to_vec();
            return (vec![Choice { colourings: whole.colourings(), images, states: whole.states() }], true);
        }
        // The sample takes a small part of the work of one table.
        let (draws, sampled) =
            ((entries.cbrt() / 4.0).min(100.0) as usize + 4, (entries / 200.0).clamp(1e3, 5e4) as usize);
        let (mut dice, mut known, mut choices) = (Dice::new(1), HashSet::default(), Vec::new());
        let mut lookups = 0;
        while lookups < ENOUGH_LOOKUPS && in_all >= entries / 8.0 {
            let mut tried = HashSet::default();
            let drawn = (0..draws).map(|_| self.draw(pieces, entries.min(in_all), &known, &mut dice));
            let rated = drawn.filter(|pattern| tried.insert(pattern.colourings())).filter_map(|pattern| {
                let new = new_share(&features(&pattern), &known);
                (new >= LEAST_NEW).then(|| (mean_depth(&pattern, sampled) * (1.0 + new / 10.0), pattern))
            });
            let Some((_, pattern)) = rated.max_by(|a, b| a.0.total_cmp(&b.0)) else { break };
            let images = self.images(&pattern, MOST_IMAGES, &mut known);
            in_all -= pattern.entries();
            lookups += images.len();
            choices.push(Choice { colourings: pattern.colourings(), images, states: pattern.states() });
        }
        (choices, false)
    }

    /// Some orientations and sets, and then as many neighbouring pieces as fit.
    fn draw<'a>(&'a self, pieces: &'a Pieces, entries: f64, known: &HashSet<Feature>, dice: &mut Dice) -> Pattern<'a> {
        let (kinds, mut pattern) = (&self.kinds, Pattern::new(pieces, &self.kinds, entries));
        // Numbering a value takes some fifty times as long as finding an entry's distance.
        let most_values = (entries / 48.0).max(12_000.0);
        let try_change = |pattern: &mut Pattern<'a>, change: &dyn Fn(&mut Pattern<'a>)| {
            let mut changed = pattern.clone();
            change(&mut changed);
            let fits = changed.entries() <= entries
                && changed.largest_coordinate() <= most_values
                && changed.states() > pattern.states();
            if fits {
                *pattern = changed;
            }
            fits
        };
        let mut orbits = Vec::from_iter(0..pieces.orbits.len());
        dice.shuffle(&mut orbits);
        let odds_of_twists = dice.below(4);
        for &orbit in &orbits {
            pattern.parts[orbit].is_oriented = dice.below(3) > 0;
            if dice.below(3) < odds_of_twists {
                try_change(&mut pattern, &|pattern| pattern.parts[orbit].has_twists = true);
            }
        }
        for _ in 0..dice.below(3) {
            if let Some(set) = kinds.sets.get(dice.below(kinds.sets.len()))
                && !set.iter().any(|&kind| pattern.knows(kind))
            {
                try_change(&mut pattern, &|pattern| pattern.parts[kinds.all[set[0]].orbit].groups.push(set.clone()));
            }
        }

        let (favourite, mut used) =
            (orbits.first().filter(|_| dice.below(3) > 0), MoveSet::new(pieces.moves.len(), |_| false));
        let is_known = |&kind: &usize| known.contains(&piece_feature(&pattern, kind));
        let rest = (0..kinds.all.len()).filter(|&kind| !pattern.knows(kind)).map(|kind| (kind, is_known(&kind)));
        let mut rest = Vec::from_iter(rest);
        dice.shuffle(&mut rest);
        let distance = |&(kind, is_known): &(usize, bool), used: &MoveSet, is_first: bool| {
            let own = &kinds.all[kind];
            let nearness = (!is_first).then(|| (own.moves.beyond(used), Reverse(own.moves.shared(used))));
            (favourite.is_some_and(|&orbit| orbit != own.orbit), is_known, nearness)
        };
        let mut is_first = true;
        while let Some(place) = (0..rest.len()).min_by_key(|&place| distance(&rest[place], &used, is_first)) {
            let (number, _) = rest.remove(place);
            let kind = &kinds.all[number];
            if try_change(&mut pattern, &|pattern| pattern.parts[kind.orbit].groups.push(vec![number])) {
                used.add(&kind.moves);
                is_first = false;
            } else {
                rest.retain(|&(other, _)| {
                    (kinds.all[other].orbit, kinds.all[other].copies) != (kind.orbit, kind.copies)
                });
            }
        }
        pattern
    }

    /// The symmetries under which the pattern knows the most that is new.
    fn images(&self, pattern: &Pattern<'_>, most: usize, known: &mut HashSet<Feature>) -> Vec<Conjugation> {
        let own = features(pattern);
        let seen_through = |symmetry: &Conjugation| {
            let image = |(feature, weight): &(Feature, f64)| {
                let moves = MoveSet::new(symmetry.moves.len(), |mv| feature.moves.contains(symmetry.moves[mv].into()));
                (Feature { moves, shape: feature.shape }, *weight)
            };
            own.iter().map(image).collect::<Vec<_>>()
        };
        let (views, mut images) = (Vec::from_iter(self.symmetries.iter().map(seen_through)), Vec::new());
        while images.len() < most {
            let rated = views.iter().map(|view| new_share(view, known)).enumerate().rev();
            let Some((best, _)) = rated.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|best| best.1 >= LEAST_NEW) else {
                break;
            };
            known.extend(views[best].iter().map(|(feature, _)| feature.clone()));
            images.push(self.symmetries[best].clone());
        }
        images
    }
}

fn piece_feature(pattern: &Pattern<'_>, kind: usize) -> Feature {
    let kind = &pattern.kinds.all[kind];
    Feature { shape: (pattern.pieces.orbits[kind.orbit].squares.len(), 1), moves: kind.moves.clone() }
}

/// What a pattern knows, each with the logarithm of its number of values.
fn features(pattern: &Pattern<'_>) -> Vec<(Feature, f64)> {
    let (pieces, mut features) = (pattern.pieces, Vec::new());
    for (orbit, part) in pattern.parts.iter().enumerate() {
        let groups = part.groups.iter().map(std::slice::from_ref);
        for groups in groups.chain(part.has_twists.then_some(&[][..])) {
            let mut alone = Pattern::new(pieces, pattern.kinds, 1.0);
            alone.parts[orbit].groups = groups.to_vec();
            alone.parts[orbit].has_twists = groups.is_empty();
            let colouring = pattern.colouring(orbit, groups);
            let goal: Vec<_> = colouring.cells(&pieces.goal).collect();
            let changes =
                |mv: usize| colouring.sources(&pieces.moves[mv]).zip(&goal).any(|(from, &own)| goal[from] != own);
            let feature = match groups.first().map_or(&[][..], |group| group) {
                &[kind] => piece_feature(pattern, kind),
                set => Feature {
                    shape: (pieces.orbits[orbit].squares.len(), set.len()),
                    moves: MoveSet::new(pieces.moves.len(), changes),
                },
            };
            features.push((feature, alone.states().ln()));
        }
    }
    features
}

/// NaN for a pattern that knows nothing.
fn new_share(features: &[(Feature, f64)], known: &HashSet<Feature>) -> f64 {
    let new = features.iter().filter(|(feature, _)| !known.contains(feature)).map(|(_, weight)| weight).sum::<f64>();
    new / features.iter().map(|(_, weight)| weight).sum::<f64>()
}

/// Lists the pattern's first layers, with about `most` moves, and supposes that the others grow as the last did.
fn mean_depth(pattern: &Pattern<'_>, most: usize) -> f64 {
    let (mut layer, mut moves) = (Vec::new(), vec![Vec::new(); pattern.pieces.moves.len()]);
    for colouring in pattern.colourings() {
        for (own, sources) in moves.iter_mut().zip(&pattern.pieces.moves) {
            own.extend(colouring.sources(sources).map(|source| layer.len() + source));
        }
        layer.extend(colouring.cells(&pattern.pieces.goal));
    }
    let (width, mut seen) = (layer.len(), HashSet::from_iter([hash_bytes(&layer)]));
    let (mut depth, mut growth, mut made) = (0.0, moves.len() as f64, 0);
    while made + layer.len() / width * moves.len() <= most.max(moves.len()) {
        let mut next = Vec::new();
        for (cells, sources) in layer.chunks(width).flat_map(|cells| moves.iter().map(move |sources| (cells, sources)))
        {
            let end = next.len();
            next.extend(sources.iter().map(|&source| cells[source]));
            if !seen.insert(hash_bytes(&next[end..])) {
                next.truncate(end);
            }
            made += 1;
        }
        if next.len() < layer.len() {
            return depth;
        }
        (depth, growth) = (depth + 1.0, (seen.len() as f64 / (seen.len() - next.len() / width) as f64).max(1.2));
        layer = next;
    }
    depth + (pattern.states() / seen.len() as f64).ln().max(0.0) / growth.max(1.2).ln()
}
