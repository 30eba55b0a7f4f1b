//! Holds mazes to what the lines around them say.

use puzzle_search::plugin::{Block, Failure, Input, Line, Size};

use super::Labyrinth;
use crate::notes::skip_notes;

const FIX: &str = "mark the start and the goal in the drawing, or set `Maze(start: (row, col), goal: (row, col))`, and begin a \
    note with `//`";

/// The rows and columns, as people count them: in cells, and with the walls between those.
fn sizes(maze: &Labyrinth, block: &Block<'_>) -> Vec<(usize, usize)> {
    let (rows, cols) = (maze.rooms.rows, maze.rooms.cols);
    if maze.rooms.has_thin_walls {
        let drawn = block.lines().fold((0, 0), |(high, wide), line| (high + 1, line.text.chars().count().max(wide)));
        return vec![(rows, cols), (2 * rows + 1, 2 * cols + 1), drawn];
    }
    let between_walls = (rows % 2 == 1 && cols % 2 == 1).then_some((rows / 2, cols / 2));
    [(rows, cols)].into_iter().chain(between_walls).collect()
}

/// A lone number may count the mazes or number this one, so only two are a size.
pub(super) fn check_size(size: Option<Size<'_>>, maze: &Labyrinth, block: &Block<'_>) -> Result<(), Failure> {
    let Some((size, second)) = size.and_then(|size| Some((size, size.second?))) else { return Ok(()) };
    if sizes(maze, block).iter().any(|&sides| sides == (size.first, second) || sides == (second, size.first)) {
        return Ok(());
    }
    Err(size.line.error(format!(
        "this size is not that of the maze, which has {} rows of {}; correct it, or draw any lost squares, with `.` for a free one",
        maze.rooms.rows, maze.rooms.cols
    )))
}

/// Whether a note only repeats where the start and a goal are, as rows and columns or as x and y, from 0 or from 1.
fn repeats_markers(note: &Line<'_>, maze: &Labyrinth) -> bool {
    let (text, numbers) = (note.text.to_lowercase(), note.numbers().take(5).collect::<Vec<_>>());
    let is_at = |cell: u32, said: &[usize]| {
        let (row, col) = maze.rooms.place(cell);
        let (row, col) = (row as usize, col as usize);
        [0, 1].iter().any(|more| {
            [[row, col], [col, row]].contains(&[said[0].saturating_add(*more), said[1].saturating_add(*more)])
        })
    };
    let is_goal = |said: &[usize]| maze.goals.iter().any(|&goal| is_at(goal, said));
    match numbers.len() {
        2 if ["start", "entr", "begin", "from", "source"].iter().any(|word| text.contains(word)) => {
            is_at(maze.start, &numbers)
        }
        2 if text.contains(char::is_alphabetic) => is_goal(&numbers),
        4 => is_at(maze.start, &numbers[..2]) && is_goal(&numbers[2..]),
        _ => false,
    }
}

/// `is_marked` says whether a maze's start and goals were given, and not guessed from its gaps.
pub(super) fn skip(
    input: &Input,
    blocks: &[Block<'_>],
    mazes: &[Labyrinth],
    is_marked: impl Fn(&Block<'_>) -> bool,
) -> Result<(), Failure> {
    let last_line = blocks.last().map_or(0, |block| block.first_line().number);
    let notes = input.notes_around(blocks).filter(|note| {
        let below = blocks.partition_point(|block| block.first_line().number < note.number);
        let mut beside = below.saturating_sub(1)..blocks.len().min(below + 1);
        // Contests end their input so.
        let is_end = note.number > last_line && note.text.split_whitespace().all(|word| word == "0");
        !is_end && !beside.any(|place| repeats_markers(note, &mazes[place]) && is_marked(&blocks[place]))
    });
    let sides = mazes.iter().zip(blocks).flat_map(|(maze, block)| sizes(maze, block));
    skip_notes(input, notes, sides.flat_map(|(rows, cols)| [rows, cols]), FIX)
}
