//! Routes as arrows, and as a picture.

use puzzle_search::plugin::{Frame, Ink, Notation};

use super::Labyrinth;
use super::labyrinth::SOLID;
use crate::Way;

impl Labyrinth {
    /// Where a cell is in the picture. With thin walls, a marker outside is drawn in its gap.
    fn drawn(&self, cell: u32) -> (usize, usize) {
        let (rooms, (row, col)) = (&self.rooms, self.rooms.place(cell));
        let along = |at: u32, cells: usize| match rooms.has_thin_walls {
            true => (2 * at as usize).saturating_sub(1).min(2 * cells),
            false => at as usize - 1,
        };
        (along(row, rooms.rows), along(col, rooms.cols))
    }

    fn walls(&self) -> Frame {
        let rooms = &self.rooms;
        let cell = |row: usize, col: usize| (row * rooms.stride() + col) as u32;
        let places = |rows: usize, cols: usize| (0..rows).flat_map(move |row| (0..cols).map(move |col| (row, col)));
        if !rooms.has_thin_walls {
            let mut frame = Frame::new(rooms.rows, rooms.cols);
            let is_solid = |&(row, col): &(usize, usize)| rooms.cells[cell(row + 1, col + 1) as usize] & SOLID != 0;
            places(rooms.rows, rooms.cols).filter(is_solid).for_each(|place| frame.paint(place, Ink::Wall, '#'));
            return frame;
        }
        let mut frame = Frame::new(2 * rooms.rows + 1, 2 * rooms.cols + 1).with_thin_walls();
        for (row, col) in places(rooms.rows + 1, rooms.cols + 1) {
            frame.paint((2 * row, 2 * col), Ink::Wall, '+');
            if !rooms.is_open(cell(row + 1, col + 1), Way::Up) {
                frame.paint((2 * row, 2 * col + 1), Ink::Wall, '-');
            }
            if !rooms.is_open(cell(row + 1, col + 1), Way::Left) {
                frame.paint((2 * row + 1, 2 * col), Ink::Wall, '|');
            }
        }
        frame
    }
}

impl Notation for Labyrinth {
    fn describe(&self) -> Option<String> {
        let goals = match &self.goals[..] {
            [goal] => self.write_state(goal),
            goals => format!("any of {} goals", goals.len()),
        };
        Some(format!("{}x{} maze, {} to {goals}", self.rooms.rows, self.rooms.cols, self.write_state(&self.start)))
    }

    fn name_move(&self, way: &Way) -> String {
        ["^", "<", ">", "v"][*way as usize].to_owned()
    }

    fn write_answer(&self, names: &[String], _: &u32) -> String {
        names.concat()
    }

    fn write_state(&self, &cell: &u32) -> String {
        let (row, col) = self.rooms.place(cell);
        format!("({}, {})", i64::from(row) - 1, i64::from(col) - 1)
    }

    fn draw(&self, states: &[u32], _: &[Way]) -> Vec<Frame> {
        let mut frame = self.walls();
        frame.trail(states.iter().map(|&cell| self.drawn(cell)));
        self.goals.iter().for_each(|&goal| frame.label(self.drawn(goal), Ink::Goal, "G"));
        frame.label(self.drawn(states[0]), Ink::Hero, "S");
        vec![frame]
    }
}
