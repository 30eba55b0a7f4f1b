//! The moves, and the Manhattan distance.

use puzzle_search::plugin::{Failure, Frame, Ink, Notation};
use puzzle_search::puzzle::{Features, Reverse, for_each_move};
use puzzle_search::{Moves, Puzzle};

use super::conflicts::Conflicts;
use super::patterns::Patterns;
use super::read::has_parity_of_goal;
use super::{Board, Goal, Heuristic, Places};
use crate::Way;

/// The size of a board and where its tiles belong.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shape {
    pub rows: usize,
    pub cols: usize,
    pub goal: Goal,
}

impl Shape {
    #[inline]
    pub fn squares(self) -> usize {
        self.rows * self.cols
    }

    pub fn home(self, tile: usize) -> usize {
        self.goal.home(tile, self.squares())
    }

    pub fn beside(self, square: usize, way: Way) -> Option<usize> {
        let row = (square / self.cols).checked_add_signed(way.step().0).filter(|&row| row < self.rows)?;
        let col = (square % self.cols).checked_add_signed(way.step().1).filter(|&col| col < self.cols)?;
        Some(row * self.cols + col)
    }

    /// How far a tile on a square is from home. 0 for the blank, and for what the board does not have.
    pub fn distance(self, tile: usize, square: usize) -> usize {
        if tile == 0 || tile.max(square) >= self.squares() {
            return 0;
        }
        let home = self.home(tile);
        (square / self.cols).abs_diff(home / self.cols) + (square % self.cols).abs_diff(home % self.cols)
    }
}

#[derive(Debug)]
enum Estimate {
    Manhattan,
    Conflicts(Conflicts),
    Patterns(Patterns),
}

/// What all boards of one size and goal share: the tables of the moves and of the heuristic.
#[derive(Debug)]
pub struct Rules<P> {
    shape: Shape,
    goal: P,
    /// For each square of the blank and each way, the square beside it, or `NOWHERE`.
    neighbours: [[u8; 4]; 32],
    /// The Manhattan distance of two tiles at a time.
    distances: Box<[[u8; 1024]; 13]>,
    estimate: Estimate,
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
        let shape = Shape { rows, cols, goal };
        if rows.min(cols) < 2 || rows.max(cols) > 5 || shape.squares() > P::MOST {
            return Err(Failure::new(format!(
                "a board has sides from 2 to 5, and this state holds {} squares",
                P::MOST
            )));
        }
        let homes: Vec<_> = (0..shape.squares()).map(|tile| shape.home(tile) as u8).collect();
        let of_pair = |pair: usize, fields: usize| {
            (shape.distance(2 * pair, fields % (1 << P::BITS)) + shape.distance(2 * pair + 1, fields >> P::BITS)) as u8
        };
        Ok(Self {
            shape,
            goal: P::pack(&homes),
            neighbours: std::array::from_fn(|square| {
                Way::ALL.map(|way| shape.beside(square, way).map_or(NOWHERE, |to| to as u8))
            }),
            distances: Box::new(std::array::from_fn(|pair| std::array::from_fn(|fields| of_pair(pair, fields)))),
            estimate: match heuristic {
                Heuristic::Manhattan => Estimate::Manhattan,
                Heuristic::LinearConflict => Estimate::Conflicts(Conflicts::new(shape)),
                Heuristic::Patterns => Estimate::Patterns(Patterns::load(shape, progress)?),
            },
        })
    }

    /// The puzzle of solving `board`, which must have these rules' size.
    pub fn puzzle(&self, board: &Board) -> Result<Scramble<'_, P>, Failure> {
        if board.size() != (self.shape.rows, self.shape.cols) {
            return Err(Failure::new("the board and the rules differ in size"));
        }
        let mut squares = vec![0; board.tiles.len()];
        board.tiles.iter().enumerate().for_each(|(square, &tile)| squares[usize::from(tile)] = square as u8);
        Ok(Scramble { rules: self, start: P::pack(&squares) })
    }
}

/// The puzzle of solving one board. A move is the way that the blank goes.
#[derive(Clone, Copy, Debug)]
pub struct Scramble<'a, P> {
    rules: &'a Rules<P>,
    start: P,
}

impl<P: Places> Scramble<'_, P> {
    /// The tile on each square.
    fn tiles(&self, places: P) -> Vec<u8> {
        let mut tiles = vec![0; self.rules.shape.squares()];
        (0..tiles.len()).for_each(|tile| tiles[places.square(tile)] = tile as u8);
        tiles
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
        for (way, square) in Way::ALL.into_iter().zip(self.rules.neighbours[places.square(0)]) {
            if square != NOWHERE {
                out.add(way, places.slide(square.into()));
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

    fn is_unsolvable(&self, &places: &P) -> bool {
        !has_parity_of_goal(&self.tiles(places), self.rules.shape.cols, self.rules.shape.goal)
    }

    fn reverse(&self) -> Option<&impl Reverse<P, Way>> {
        Some(self)
    }

    fn features(&self) -> Option<&impl Features<P>> {
        Some(self)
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
            &self.tiles(places).iter().map(u8::to_string).collect::<Vec<_>>(),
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
