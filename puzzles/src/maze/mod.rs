//! Drawn mazes: with posts and walls, or with `#` blocks.
//!
//! ```
//! use puzzle_search::{engines::Bfs, plugin::Input, solve};
//! use puzzle_solve::maze::Maze;
//!
//! let drawing = Input::from_bytes("maze", "#####\nS   #\n### #\n#E  #\n#####")?;
//! let maze = Maze::default().read(&drawing)?.remove(0);
//! assert_eq!(solve(&maze, Bfs::default())?.cost, Some(7));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod blocks;
mod labyrinth;
mod markers;
mod notation;
mod posts;

pub use labyrinth::Labyrinth;
use puzzle_search::plugin::{Block, Failure, Host, Input, Plugin};
use serde::{Deserialize, Serialize};

/// The `Maze` plugin and its options.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Maze {
    /// The row and column of the cell to start in, from 0. It overrides a marker.
    pub start: Option<(usize, usize)>,
    /// The row and column of the cell to reach, from 0. It overrides the markers.
    pub goal: Option<(usize, usize)>,
}

impl Maze {
    /// Reads every maze in the input.
    pub fn read(&self, input: &Input) -> Result<Vec<Labyrinth>, Failure> {
        let read = |block: &Block<'_>| {
            let (rooms, markers) =
                if blocks::has_walls(block.text()) { blocks::read(block) } else { posts::read(block) }?;
            markers.place(self, rooms, block)
        };
        // A heading's underline, or a word that is only markers, is no maze.
        let has_walls =
            |block: &&Block<'_>| block.text().contains(|mark| "+|o".contains(mark) || blocks::WALLS.contains(&mark));
        let blocks = input.blocks(is_row, |text| text.contains(['I', 'S']));
        let mazes = blocks.iter().filter(has_walls).map(read).collect::<Result<Vec<_>, _>>()?;
        if mazes.is_empty() {
            Err(input.nothing_found("a maze drawn with `+--+` and `|`, or with `#`"))
        } else {
            Ok(mazes)
        }
    }
}

/// Whether a line is drawing and not prose. The first 200 characters are enough to tell.
fn is_row(text: &str) -> bool {
    let (mut walls, mut markers, mut others, mut last) = (0, 0, 0, ' ');
    for mark in text.chars().take(200) {
        match mark {
            '+' | '|' | '#' | '█' => walls += 1,
            '-' if last != '-' && last != ' ' => walls += 1,
            ' ' | '-' | '.' | 'o' => {}
            'I' | 'S' | 'U' | 'G' | 'E' => markers += 1,
            _ => others += 1,
        }
        last = mark;
    }
    let is_rule = walls == 0 && markers == 0 && !text.starts_with('o');
    let is_word = text.len() > 1 && !text.starts_with('o') && text.bytes().all(|mark| mark.is_ascii_alphabetic());
    if others == 0 { !is_rule && !is_word } else { walls > 4 * others.max(1) }
}

impl Plugin for Maze {
    const NAME: &'static str = "Maze";
    const ABOUT: &'static str = "The shortest way through a drawn maze, from `I` or `S` to `U`, `G` or `E`. `start` and \
        `goal` are (row, column) cells from 0, for a maze without markers.";
    const SAMPLE: Option<&'static str> = Some("###\nS E\n###");

    fn load(&self, host: &mut impl Host) -> Result<(), Failure> {
        let mazes = self.read(&host.input()?)?;
        mazes.iter().try_for_each(|maze| host.instance(maze))
    }
}
