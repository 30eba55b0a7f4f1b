//! Reads boards.

use puzzle_search::plugin::{Failure, Input, Line};

use super::Goal;
use crate::numbers::{number_rows, words};

const SIDES: std::ops::RangeInclusive<usize> = 2..=5;

/// A board as it was read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    rows: usize,
    cols: usize,
    /// Row by row, with 0 for the blank.
    pub(super) tiles: Vec<u8>,
}

impl Goal {
    /// The square on which a tile belongs.
    pub(super) fn home(self, tile: usize, squares: usize) -> usize {
        match self {
            Self::BlankFirst => tile,
            Self::BlankLast => (tile + squares - 1) % squares,
        }
    }
}

impl Board {
    /// Reads every board in the input: each a grid of numbers, or a square board on one line.
    pub fn read(input: &Input) -> Result<Vec<Self>, Failure> {
        let (mut boards, mut grid) = (Vec::new(), Vec::new());
        let mut lines = number_rows(input).peekable();
        while let Some(line) = lines.next().transpose()? {
            let count = words(line.text).count();
            let next = lines.peek().map(|next| next.as_ref().map_err(Clone::clone)).transpose()?;
            let is_two_by_two = count == 4 && Self::new(&[line], 2, 2).is_ok();
            match count {
                // A grid's first row may hold 0 to 3 too, but then its second does not.
                4 if grid.is_empty()
                    && is_two_by_two
                    && next.is_none_or(|next| Self::new(&[*next], 2, 2).is_ok() || words(next.text).count() != 4) =>
                {
                    boards.push(Self::new(&[line], 2, 2)?);
                }
                9 | 16 | 25 if grid.is_empty() => boards.push(Self::new(&[line], count.isqrt(), count.isqrt())?),
                6.. if grid.is_empty() => {
                    return Err(line.error(format!(
                        "this line has {count} numbers; a row has 2 to 5, and a square board on one line has 4, 9, 16 or 25"
                    )));
                }
                _ => {
                    grid.push(line);
                    if Self::ends_grid(&mut grid, next) {
                        boards.push(Self::from_grid(&std::mem::take(&mut grid))?);
                    }
                }
            }
        }
        if boards.is_empty() { Err(input.nothing_found("rows of numbers, with 0 for the blank")) } else { Ok(boards) }
    }

    /// Whether the rows so far are a whole grid. Drops a first line that only gives the size.
    fn ends_grid(grid: &mut Vec<Line<'_>>, next: Option<&Line<'_>>) -> bool {
        let width = |line: &Line<'_>| words(line.text).count();
        if let [size, rows @ ..] = &grid[..]
            && let Some(last) = rows.last()
            && let [Ok(a), Ok(b)] = words(size.text).map(str::parse::<usize>).collect::<Vec<_>>()[..]
            && [(a, b), (b, a)].contains(&(rows.len(), width(last)))
            && Self::from_grid(rows).is_ok()
        {
            grid.remove(0);
            return true;
        }
        let Some(next) = next else { return true };
        // Grids may touch. The top rows of one can look whole, but only a new grid repeats their numbers.
        let repeats = || words(next.text).any(|word| grid.iter().any(|line| words(line.text).any(|old| old == word)));
        let is_whole = Self::from_grid(grid).is_ok() && (repeats() || width(next) != width(&grid[0]));
        is_whole || grid.len() > *SIDES.end()
    }

    fn from_grid(lines: &[Line<'_>]) -> Result<Self, Failure> {
        let cols = words(lines[0].text).count();
        if let Some(odd) = lines.iter().find(|line| words(line.text).count() != cols) {
            let count = words(odd.text).count();
            return Err(
                odd.error(format!("this row has {count} numbers, but the first has {cols}; write 0 for the blank"))
            );
        }
        if !SIDES.contains(&lines.len()) {
            // A repeated number explains more than the count of rows does.
            let found = Self::new(lines, lines.len().max(2), cols).err().filter(|_| lines.len() > 1);
            return Err(
                found.unwrap_or_else(|| lines[0].error("a board has 2 to 5 rows, or is square and on one line"))
            );
        }
        Self::new(lines, lines.len(), cols)
    }

    fn new(lines: &[Line<'_>], rows: usize, cols: usize) -> Result<Self, Failure> {
        let (mut tiles, last) = (Vec::new(), rows * cols - 1);
        for line in lines {
            for word in words(line.text) {
                let is_number = word.contains(|character: char| character.is_ascii_digit());
                let tile =
                    if is_number { word.parse().ok().filter(|&tile: &u8| usize::from(tile) <= last) } else { Some(0) };
                let rule = || format!("a {rows}x{cols} board has each of 0 to {last} once, with 0 for the blank");
                let tile = tile.ok_or_else(|| line.error(format!("{word} is out of range; {}", rule())))?;
                if tiles.contains(&tile) {
                    return Err(line.error(format!("{tile} appears twice; {}", rule())));
                }
                tiles.push(tile);
            }
        }
        Ok(Self { rows, cols, tiles })
    }

    /// The rows and the columns.
    pub fn size(&self) -> (usize, usize) {
        (self.rows, self.cols)
    }

    pub(super) fn can_reach(&self, goal: Goal) -> bool {
        has_parity_of_goal(&self.tiles, self.cols, goal)
    }
}

/// Every move is one swap and takes the blank one step, so the two parities change together. On boards of at least two
/// rows and columns, every arrangement in which they agree can be solved.
pub(super) fn has_parity_of_goal(tiles: &[u8], cols: usize, goal: Goal) -> bool {
    let homes: Vec<_> = tiles.iter().map(|&tile| goal.home(tile.into(), tiles.len())).collect();
    let swaps: usize =
        (0..homes.len()).map(|at| homes[..at].iter().filter(|&&earlier| earlier > homes[at]).count()).sum();
    let blank = tiles.iter().position(|&tile| tile == 0).unwrap_or(0);
    let steps = (blank / cols).abs_diff(homes[blank] / cols) + (blank % cols).abs_diff(homes[blank] % cols);
    swaps % 2 == steps % 2
}
