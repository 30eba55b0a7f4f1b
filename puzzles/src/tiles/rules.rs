//! The moves, and the Manhattan distance.

use puzzle_search::plugin::{Failure, Frame, Ink, Notation};
use puzzle_search::puzzle::{Features, Fingerprint, Packing, Reverse, for_each_move};
use puzzle_search::{Moves, Puzzle};

use super::arrangement::SIDES;
use super::conflicts::Conflicts;
use super::goal::Target;
use super::patterns::Patterns;
use super::shape::Shape;
use super::{Arrangement, Board, Goal, Heuristic, Places};
use crate::Way;

#[derive(Debug)]
enum Estimate {
    Manhattan,
    Conflicts(Conflicts),
    Patterns(Patterns),
}

/// What all boards of one size and goal share: the tables of the moves and of the heuristic.
#[derive(Debug)]
pub struct Rules<P> {
    pub(super) shape: Shape,
    goal: P,
    /// For each square of the blank and each way, the square beside it, or `NOWHERE`.
    neighbours: [[u8; 4]; 32],
    /// The Manhattan distance of two tiles at a time.
    distances: Box<[[u8; 1024]; 13]>,
    /// That of each tile on each square.
    tile_distances: [[u8; 32]; 32],
    estimate: Estimate,
    /// Pattern tables were wanted, but a limit stopped their building.
    pub(super) lacks_patterns: bool,
}

const NOWHERE: u8 = u8::MAX;

impl<P: Places> Rules<P> {
    /// The rules for boards of `rows` by `cols`. If pattern tables must be built, `progress` hears the fraction done.
    pub fn new(
        (rows, cols): (usize, usize),
        goal: Goal,
        heuristic: Heuristic,
        progress: impl FnMut(f64) -> Result<(), Failure>,
    ) -> Result<Self, Failure> {
        if !SIDES.contains(&rows) || !SIDES.contains(&cols) {
            return Err(Failure::new("a board has sides from 2 to 5"));
        }
        Self::for_goal(goal.board((rows, cols)), heuristic, progress)
    }

    /// As [`new`](Rules::new), with any board as the goal.
    pub fn for_goal(
        goal: Arrangement,
        heuristic: Heuristic,
        progress: impl FnMut(f64) -> Result<(), Failure>,
    ) -> Result<Self, Failure> {
        let shape = Shape::new(goal);
        if shape.squares() > P::MOST {
            return Err(Failure::new(format!("this state holds {} squares, not {}", P::MOST, shape.squares())));
        }
        let of_pair = |pair: usize, fields: usize| {
            (shape.distance(2 * pair, fields % (1 << P::BITS)) + shape.distance(2 * pair + 1, fields >> P::BITS)) as u8
        };
        Ok(Self {
            shape,
            lacks_patterns: false,
            goal: pack(&shape.goal),
            neighbours: std::array::from_fn(|square| {
                Way::ALL.map(|way| shape.beside(square, way).map_or(NOWHERE, |to| to as u8))
            }),
            distances: Box::new(std::array::from_fn(|pair| std::array::from_fn(|fields| of_pair(pair, fields)))),
            tile_distances: std::array::from_fn(|tile| {
                std::array::from_fn(|square| shape.distance(tile, square) as u8)
            }),
            estimate: match heuristic {
                Heuristic::Manhattan => Estimate::Manhattan,
                Heuristic::LinearConflict => Estimate::Conflicts(Conflicts::new(shape)),
                Heuristic::Patterns => Estimate::Patterns(Patterns::load(shape, progress)?),
            },
        })
    }

    /// The puzzle of solving `board`, which must have these rules' size, and their goal if it has one.
    pub fn puzzle(&self, board: &Board) -> Result<Scramble<'_, P>, Failure> {
        if board.size() != (self.shape.rows, self.shape.cols) {
            return Err(Failure::new("the board and the rules differ in size"));
        }
        if let Some(goal) = board.goal().filter(|&goal| goal != self.shape.goal) {
            return Err(Failure::new(format!(
                "the board's input gives it the goal {goal}, and the rules have another"
            )));
        }
        Ok(Scramble { rules: self, start: pack(&board.start) })
    }
}

fn pack<P: Places>(board: &Arrangement) -> P {
    P::pack(&board.squares()[..board.tiles().len()])
}

/// The puzzle of solving one board. A move is the way that the blank goes.
#[derive(Clone, Copy, Debug)]
pub struct Scramble<'a, P> {
    rules: &'a Rules<P>,
    start: P,
}

impl<P: Places> Scramble<'_, P> {
    fn arrangement(&self, places: P) -> Arrangement {
        let shape = self.rules.shape;
        let tile_on = |square| (0..shape.squares()).position(|tile| places.square(tile) == square).unwrap_or(0);
        Arrangement::from_fn((shape.rows, shape.cols), tile_on)
    }
}

impl<P: Places> Puzzle for Scramble<'_, P> {
    type State = P;
    type Move = Way;
    type Cost = u32;

    fn start(&self) -> P {
        self.start
    }

    #[inline(always)]
    fn moves(&self, &places: &P, out: &mut impl Moves<Way, P>) {
        let neighbours = &self.rules.neighbours[places.square(0)];
        for way in Way::ALL {
            if neighbours[way as usize] != NOWHERE {
                out.add(way, places.slide(neighbours[way as usize].into()));
            }
        }
    }

    #[inline(always)]
    fn is_goal(&self, places: &P) -> bool {
        *places == self.rules.goal
    }

    #[inline(always)]
    fn heuristic(&self, &places: &P) -> u32 {
        let distances = &*self.rules.distances;
        let manhattan = || (0..P::MOST.div_ceil(2)).map(|pair| u32::from(distances[pair][places.pair(pair)])).sum();
        match &self.rules.estimate {
            Estimate::Manhattan => manhattan(),
            Estimate::Conflicts(conflicts) => manhattan() + conflicts.extra_moves(places),
            Estimate::Patterns(patterns) => patterns.estimate(places),
        }
    }

    #[inline(always)]
    fn heuristic_after(&self, from: &P, estimate: u32, _: &Way, to: &P) -> u32 {
        if !matches!(self.rules.estimate, Estimate::Manhattan) {
            return self.heuristic(to);
        }
        // The tile and the blank swap squares.
        let distances = &self.rules.tile_distances[from.slid_tile(*to) % 32];
        estimate + u32::from(distances[from.square(0)]) - u32::from(distances[to.square(0)])
    }

    fn is_unsolvable(&self, &places: &P) -> bool {
        !self.arrangement(places).can_reach(&self.rules.shape.goal)
    }

    fn is_reversible(&self) -> bool {
        true
    }

    fn dearest_move(&self) -> Option<u32> {
        Some(1)
    }

    fn packing(&self) -> Option<&impl Packing<P>> {
        Some(self)
    }

    fn reverse(&self) -> Option<&impl Reverse<P, Way>> {
        Some(self)
    }

    fn features(&self) -> Option<&impl Features<P>> {
        Some(self)
    }

    fn fingerprint(&self) -> Option<Fingerprint> {
        let Shape { rows, cols, .. } = self.rules.shape;
        // Add a version to this data if the rules or the packing ever change.
        Some(Fingerprint::of(("Tiles", rows, cols, self.rules.goal)).in_any_build())
    }
}

impl<P: Places> Packing<P> for Scramble<'_, P> {
    const IN_MEMORY: bool = false;

    #[inline(always)]
    fn pack(&self, places: &P, out: &mut Vec<u8>) {
        places.write(self.rules.shape.squares(), out);
    }

    #[inline(always)]
    fn unpack(&self, bytes: &[u8]) -> P {
        P::read(bytes, self.rules.shape.squares(), self.rules.goal)
    }

    fn width(&self) -> Option<usize> {
        Some(P::width(self.rules.shape.squares()))
    }
}

impl<P: Places> Reverse<P, Way> for Scramble<'_, P> {
    fn goals(&self) -> Vec<P> {
        vec![self.rules.goal]
    }

    #[inline]
    fn predecessors(&self, places: &P, out: &mut impl Moves<Way, P>) {
        for_each_move(self, places, |way, other| out.add(way.opposite(), other));
    }
}

/// A fact is that a tile is on a square.
impl<P: Places> Features<P> for Scramble<'_, P> {
    fn fact_count(&self) -> usize {
        self.rules.shape.squares().pow(2)
    }

    fn facts(&self, places: &P, out: &mut Vec<u32>) {
        let squares = self.rules.shape.squares();
        out.extend((0..squares).map(|tile| (tile * squares + places.square(tile)) as u32));
    }
}

impl<P: Places> Notation for Scramble<'_, P> {
    fn describe(&self) -> Option<String> {
        let Shape { rows, cols, goal, .. } = self.rules.shape;
        let lack = if self.rules.lacks_patterns {
            ", without pattern tables, which could not be built within the limits"
        } else {
            ""
        };
        Some(format!("{rows}x{cols} board, goal {}{lack}", Target::of(goal)))
    }

    fn explain_unsolvable(&self) -> Option<String> {
        let (start, goal) = (self.arrangement(self.start), Target::of(self.rules.shape.goal));
        let is_in_reach = |named: &&Goal| start.can_reach(&named.board(start.size()));
        let others: Vec<_> =
            Goal::ALL.iter().filter(is_in_reach).map(|named| format!("`Tiles(goal: {named:?})`")).collect();
        let advice =
            if others.is_empty() { String::new() } else { format!("; it can be solved for {}", others.join(" or ")) };
        Some(format!("this board has the wrong parity for the goal {goal}{advice}"))
    }

    fn default_engine(&self) -> &str {
        "IdaStar"
    }

    fn name_move(&self, way: &Way) -> String {
        way.letter().to_string()
    }

    fn write_answer(&self, names: &[String], _: &P) -> String {
        names.concat()
    }

    fn write_state(&self, &places: &P) -> String {
        crate::numbers::write_rows(
            &self.arrangement(places).tiles().iter().map(u8::to_string).collect::<Vec<_>>(),
            self.rules.shape.cols,
        )
    }

    fn draw_state(&self, places: &P) -> Frame {
        let shape = self.rules.shape;
        let mut frame = Frame::new(shape.rows, shape.cols);
        for (tile, square) in (0..shape.squares()).map(|tile| (tile, places.square(tile))) {
            let place = (square / shape.cols, square % shape.cols);
            match tile {
                0 => frame.paint(place, Ink::Floor, '.'),
                _ => frame.label(
                    place,
                    if square == shape.home(tile) { Ink::Goal } else { Ink::Piece },
                    tile.to_string(),
                ),
            }
        }
        frame
    }
}
