//! Drawn mazes: with thin walls between the cells, or with blocks.
//!
//! ```
//! use puzzle_search::{engines::Bfs, plugin::Input, solve};
//! use puzzle_solve::maze::Maze;
//!
//! let drawing = Input::from_bytes("maze", "#####\nS   #\n### #\n#E  #\n#####")?;
//! let maze = Maze::default().read(&drawing)?.remove(0);
//! assert_eq!(solve(&maze, Bfs::default())?.route()?.cost, 7);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod blocks;
mod labyrinth;
mod legend;
mod legs;
mod markers;
mod notation;
mod notes;
mod options;
mod posts;
mod refusals;
mod stripes;
mod widths;
mod yard;

pub use labyrinth::Labyrinth;
use legend::Legend;
pub use options::Maze;
use puzzle_search::plugin::{Block, Failure, Host, Input, Plugin};

impl Maze {
    /// Reads every maze in the input.
    pub fn read(&self, input: &Input) -> Result<Vec<Labyrinth>, Failure> {
        self.validate().map_err(Failure::new)?;
        let input = input.without_comments(&legend::comment_marks(self, input));
        let legend = Legend::new(self, &input);
        let read = |block: &Block<'_>| {
            let is_framed = stripes::is_framed(block);
            let maze = if is_framed || legend.has_blocks(block.text()) || !stripes::has_thin_walls(block.text()) {
                blocks::read(self, &legend, block, is_framed)
            } else {
                posts::read(self, block)
            }?;
            notes::check_size(block.size(), &maze, block).map(|()| maze)
        };
        let drawings = legend.drawings(&input);
        let mazes = drawings.iter().map(read).collect::<Result<Vec<_>, _>>()?;
        if !mazes.is_empty() {
            let is_marked = |block: &Block<'_>| self.start.is_some() || block.text().contains(legend::is_marker);
            return notes::skip(&input, &drawings, &mazes, is_marked).map(|()| mazes);
        }
        Err(match legend::matrix_line(&input).filter(|_| self.wall.is_none()) {
            Some(line) => line.error("either digit may be the wall; set `Maze(wall: '1')` or `Maze(wall: '0')`"),
            None => {
                input.nothing_found("a maze drawn with `+--+` and `|`, with `#`, or with what `Maze(wall: ..)` names")
            }
        })
    }
}

impl Plugin for Maze {
    const NAME: &'static str = "Maze";
    const ABOUT: &'static str = "The shortest way through a drawn maze, from `I` or `S` to `U`, `G` or `E`. `start` and \
        `goal` are (row, column) cells from 0, for a maze without markers. `wall` is the character of a block, as in '1'.";
    const SAMPLE: Option<&'static str> = Some("###\nS E\n###");

    fn validate(&self) -> Result<(), String> {
        match self.wall {
            Some(wall) if wall.is_whitespace() || ",;|".contains(wall) => {
                Err(format!("`wall` cannot be {wall:?}, which separates squares"))
            }
            _ => Ok(()),
        }
    }

    fn load(&self, host: &mut impl Host) -> Result<(), Failure> {
        let mazes = self.read(&host.input()?)?;
        mazes.chunk_by(|one, next| one.rooms.has_walls_of(&next.rooms)).try_for_each(|batch| {
            host.expect_instances(batch.len());
            batch.iter().try_for_each(|maze| host.instance(maze))
        })
    }
}
