//! A map's squares, and the moves between them.

use std::sync::OnceLock;

use puzzle_search::puzzle::Fingerprint;

use super::Heading;
use super::runs::Runs;

/// A grid of land, water and blocked squares.
#[derive(Clone, Debug)]
pub struct Map {
    pub(super) width: usize,
    pub(super) height: usize,
    /// Row by row: a bit for each [`Heading`] that may be taken from the square.
    pub(super) exits: Vec<u8>,
    pub(super) squares: Vec<Terrain>,
    water_squares: usize,
    /// What each heading adds to a square's number.
    pub(super) offsets: [u32; 8],
    /// These are made when they are first needed.
    jump_runs: OnceLock<Runs>,
    link_runs: OnceLock<Runs>,
    identity: OnceLock<Fingerprint>,
}

/// What a square is. A move may touch only terrain that is no greater than that which it starts on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Terrain {
    /// It can be crossed.
    Land,
    /// It can be crossed and left, but not entered from land.
    Water,
    /// No move touches it.
    Blocked,
}

/// Whether a move may start `from` one terrain and touch these others.
#[inline(always)]
fn allows(from: Terrain, [beside, ahead, to]: [Terrain; 3]) -> bool {
    (from != Terrain::Blocked) & (beside <= from) & (ahead <= from) & (to <= from)
}

impl Map {
    /// The map of this width and height, with the terrain that `terrain_at` gives each `(x, y)`.
    ///
    /// # Panics
    ///
    /// Unless it has from 1 to 2³¹ squares.
    pub fn from_fn((width, height): (usize, usize), terrain_at: impl FnMut((usize, usize)) -> Terrain) -> Self {
        assert!((1..=1 << 31).contains(&width.saturating_mul(height)), "a map has from 1 to 2^31 squares");
        Self::new(width, height, (0..height).flat_map(|y| (0..width).map(move |x| (x, y))).map(terrain_at).collect())
    }

    pub(super) fn new(width: usize, height: usize, squares: Vec<Terrain>) -> Self {
        let mut exits = vec![0; squares.len()];
        // Three rows, each between two blocked squares, so that the edges need no test.
        let padded = |y: usize| {
            let row = (y < height).then(|| &squares[y * width..][..width]).into_iter().flatten().copied();
            std::iter::once(Terrain::Blocked).chain(row).chain(std::iter::repeat(Terrain::Blocked)).take(width + 2)
        };
        let mut rows: [Vec<Terrain>; 3] = [usize::MAX, usize::MAX, 0].map(|y| padded(y).collect());
        for (y, exits) in exits.chunks_mut(width).enumerate() {
            rows.rotate_left(1);
            rows[2].clear();
            rows[2].extend(padded(y + 1));
            for heading in Heading::ALL {
                let (across, down) = heading.step();
                let (here, there, shift) = (&rows[1][..], &rows[(1 + down) as usize][..], (1 + across) as usize);
                let corners = here[1..].iter().zip(&here[shift..]).zip(there[1..].iter().zip(&there[shift..]));
                for (exits, ((&from, &beside), (&ahead, &to))) in exits.iter_mut().zip(corners) {
                    *exits |= u8::from(allows(from, [beside, ahead, to])) << heading as u8;
                }
            }
        }
        Self {
            width,
            height,
            exits,
            water_squares: squares.iter().filter(|&&terrain| terrain == Terrain::Water).count(),
            squares,
            offsets: Heading::ALL.map(Heading::step).map(|(across, down)| (down * width as isize + across) as u32),
            jump_runs: OnceLock::new(),
            link_runs: OnceLock::new(),
            identity: OnceLock::new(),
        }
    }

    /// The width and the height.
    pub fn size(&self) -> (usize, usize) {
        (self.width, self.height)
    }

    /// What is at `(x, y)`. All beyond the map is blocked.
    pub fn terrain(&self, (x, y): (usize, usize)) -> Terrain {
        if x < self.width && y < self.height { self.squares[y * self.width + x] } else { Terrain::Blocked }
    }

    /// Changes a square, in a time that does not grow with the map. Nothing that was prepared for the old map is used for the new.
    ///
    /// # Panics
    ///
    /// If `(x, y)` is off the map.
    pub fn set(&mut self, (x, y): (usize, usize), terrain: Terrain) {
        assert!(x < self.width && y < self.height, "({x}, {y}) is off the map");
        let old = std::mem::replace(&mut self.squares[y * self.width + x], terrain);
        self.water_squares =
            self.water_squares + usize::from(terrain == Terrain::Water) - usize::from(old == Terrain::Water);
        let mut runs = self.jump_runs.take();
        for y in y.saturating_sub(1)..self.height.min(y + 2) {
            for x in x.saturating_sub(1)..self.width.min(x + 2) {
                let at = |across, down| self.terrain((x.wrapping_add_signed(across), y.wrapping_add_signed(down)));
                let exit = |heading: Heading| {
                    let (across, down) = heading.step();
                    u8::from(allows(at(0, 0), [at(across, 0), at(0, down), at(across, down)])) << heading as u8
                };
                let exits = Heading::ALL.into_iter().map(exit).sum();
                self.exits[y * self.width + x] = exits;
                runs.iter_mut().for_each(|runs| runs.set((x, y), jump_stops(exits)));
            }
        }
        self.jump_runs = runs.map_or_else(OnceLock::new, OnceLock::from);
        (self.link_runs, self.identity) = Default::default();
    }

    pub(super) fn has_water(&self) -> bool {
        self.water_squares > 0
    }

    #[inline(always)]
    pub(super) fn is_water(&self, square: u32) -> bool {
        self.has_water() && self.squares[square as usize] == Terrain::Water
    }

    #[inline(always)]
    pub(super) fn place(&self, square: u32) -> (u32, u32) {
        (square % self.width as u32, square / self.width as u32)
    }

    #[inline(always)]
    pub(super) fn can_leave(&self, square: u32, heading: Heading) -> bool {
        heading.is_among(self.exits[square as usize])
    }

    /// Whether cheapest routes may have to turn on this square. It is beside a corner of what cannot be entered, or water is near.
    #[inline(always)]
    pub(super) fn is_subgoal(&self, square: u32) -> bool {
        let exits = self.exits[square as usize];
        let is_by_water = || {
            let (x, y) = self.place(square);
            let around =
                (0..9).map(|way| ((x as usize + way % 3).wrapping_sub(1), (y as usize + way / 3).wrapping_sub(1)));
            self.squares[square as usize] != Terrain::Blocked && { around }
                .any(|place| self.terrain(place) == Terrain::Water)
        };
        exits.rotate_left(1) & exits.rotate_right(1) & !exits & DIAGONALS != 0 || (self.has_water() && is_by_water())
    }

    /// The runs that stop where they cannot go on, and at jump points.
    #[inline(always)]
    pub(super) fn jump_runs(&self) -> &Runs {
        self.jump_runs.get_or_init(|| Runs::new(self.size(), self.exits.iter().copied().map(jump_stops).collect()))
    }

    /// The runs that stop where they cannot go on, and at subgoals.
    #[inline(always)]
    pub(super) fn link_runs(&self) -> &Runs {
        let stops = |square: usize| if self.is_subgoal(square as u32) { u8::MAX } else { !self.exits[square] };
        self.link_runs.get_or_init(|| Runs::new(self.size(), (0..self.exits.len()).map(stops).collect()))
    }

    pub(super) fn identity(&self) -> Fingerprint {
        self.identity.get_or_init(|| Fingerprint::of(("Grid", self.width, &self.exits))).clone()
    }
}

/// The bits of those headings.
pub(super) const DIAGONALS: u8 = 0b1010_1010;

/// A bit for each straight heading along which a square with these exits is a *jump point*. A side is open there that was closed
/// a step before, so no other cheapest route leads round that corner.
#[inline(always)]
pub(super) fn jump_points(exits: u8) -> u8 {
    (exits.rotate_right(2) & !exits.rotate_right(3)) | (exits.rotate_left(2) & !exits.rotate_left(3))
}

#[inline(always)]
fn jump_stops(exits: u8) -> u8 {
    !exits | jump_points(exits)
}
