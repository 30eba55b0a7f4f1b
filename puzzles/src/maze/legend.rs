//! What each character of a drawing means, and which lines belong to one.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use puzzle_search::plugin::{Block, Input};

use super::Maze;

const WALLS: [char; 5] = ['#', '█', '▓', '■', '⬛'];
/// Free squares, and the marks of a route that nobody would take for walls.
const FLOORS: [char; 5] = ['.', '·', '•', '□', '⬜'];
/// Each role goes to the first of its sets that the drawing uses.
pub(super) const STARTS: [&str; 4] = ["IS", "A", "is", "a"];
pub(super) const GOALS: [&str; 6] = ["UGE", "F", "B", "uge", "f", "b"];

pub(super) fn is_marker(mark: char) -> bool {
    STARTS.iter().chain(&GOALS).any(|letters| letters.contains(mark))
}

pub(super) fn is_dot(mark: char) -> bool {
    FLOORS.contains(&mark)
}

pub(super) fn is_arrow(mark: char) -> bool {
    "<>^v←→↑↓".contains(mark)
}

/// Whether a character may mark a route that is already drawn in. All but arrows may be obstacles too.
pub(super) fn is_route(mark: char) -> bool {
    is_arrow(mark) || "+*xXoO@".contains(mark)
}

pub(super) fn is_box_drawing(mark: char) -> bool {
    ('\u{2500}'..='\u{257f}').contains(&mark)
}

/// Separators, and what a program's list has around its cells.
fn is_punctuation(mark: char) -> bool {
    " ,;[](){}\"'".contains(mark)
}

pub(super) struct Legend {
    wall: Option<char>,
    /// With a wall from the options, the other character that the drawing is made of, as 0 is beside 1.
    pub floor: Option<char>,
    /// How many cells the options name, on which anything may stand.
    named: usize,
    has_underscores: bool,
}

impl Legend {
    pub fn new(options: &Maze, input: &Input) -> Self {
        let has = |part: &str| memchr::memmem::find(input.text().as_bytes(), part.as_bytes()).is_some();
        Self {
            wall: options.wall,
            floor: options.wall.and_then(|wall| floor_beside(wall, input)),
            named: options.start.iter().chain(&options.goal).count(),
            has_underscores: has("|_") || has("_|"),
        }
    }

    #[inline]
    pub fn is_wall(&self, mark: char) -> bool {
        self.wall.map_or_else(|| WALLS.contains(&mark), |wall| mark == wall)
    }

    /// Whether the drawing is of blocks, as far as its walls show.
    pub fn has_blocks(&self, text: &str) -> bool {
        let has = |wall: &char| memchr::memmem::find(text.as_bytes(), wall.to_string().as_bytes()).is_some();
        self.wall.is_some() || WALLS.iter().any(has)
    }

    /// The drawings of the input.
    pub fn drawings<'a>(&self, input: &'a Input) -> Vec<Block<'a>> {
        let has_start = |text: &str| STARTS.iter().any(|letters| text.contains(|mark| letters.contains(mark)));
        let has_starts = LazyCell::new(|| input.lines().any(|line| self.is_row(line.text) && has_start(line.text)));
        // With no markers to go by, a paragraph is a maze of its own unless it looks like a part of one.
        let is_whole = |text: &str| {
            let has_room = || text.lines().any(|line| line.trim().contains(|mark| !self.is_wall(mark)));
            let is_tall = text.contains('\n') && has_room();
            has_start(text) || (is_tall && !text.contains(is_marker) && (!*has_starts || self.is_walled_in(text)))
        };
        let mut blocks = input.blocks(|text| self.is_row(text), is_whole);
        // An ellipsis, or a letter on its own.
        blocks.retain(|block| {
            let text = block.text();
            text.contains('\n')
                || self.named == 2
                || self.has_blocks(text)
                || text.matches(is_marker).count() + self.named > 1
        });
        blocks
    }

    /// Whether a drawing of blocks begins and ends with a wall that has at most one gap.
    fn is_walled_in(&self, text: &str) -> bool {
        let is_wall = |mark| self.is_wall(mark);
        let reaches_most = |measure: &dyn Fn(&str) -> usize| {
            let sizes: Vec<_> = text.lines().map(measure).collect();
            let most = sizes.iter().copied().max().unwrap_or(0);
            matches!(sizes[..], [first, _, .., last] if most > 2 && first.min(last) + 1 >= most)
        };
        reaches_most(&|line| line.matches(is_wall).count())
            && reaches_most(&|line| line.trim_matches(|mark| !is_wall(mark)).chars().count())
    }

    /// Whether a line with words in it has more walls than a heading has, as in `## Title` or `## Title ##`.
    fn is_damaged_wall(&self, text: &str) -> bool {
        let is_wall = |mark: char| self.is_wall(mark);
        let title = text.trim_start_matches(is_wall);
        let title = title.strip_suffix(&text[..text.len() - title.len()]).unwrap_or(title);
        let is_heading = title.starts_with(' ') && title.matches(is_wall).count() < 2;
        let is_letter = self.wall.is_some_and(char::is_alphabetic);
        (text.starts_with(is_wall) || text.ends_with(is_wall))
            && text.matches(is_wall).count() > 2
            && !is_heading
            && !is_letter
    }

    /// Whether this is a word of prose. Markers, posts and a drawn route are letters too, as in `oUo`, `SE` and `sxxe`.
    fn is_word(&self, word: &str) -> bool {
        let letters: Vec<_> = word.trim_matches(['.', '*', ':']).chars().collect();
        let is_letter = |&mark: &char| mark.is_alphabetic() && !self.is_wall(mark) && Some(mark) != self.floor;
        let is_foreign = |&mark: &char| !is_marker(mark) && !is_route(mark);
        let is_spelt = |&[a, b]: &[char; 2]| is_marker(a) && is_marker(b) && (letters.len() > 2 || b.is_lowercase());
        letters.len() > 1
            && letters.iter().all(is_letter)
            && (letters.iter().any(is_foreign) || letters.array_windows().any(is_spelt))
    }

    /// Whether a line is drawing and not prose. The first 200 characters are enough to tell.
    fn is_row(&self, text: &str) -> bool {
        let text = &text[..text.floor_char_boundary(200)];
        // The name of a program's variable.
        let text = text
            .split_once(['[', '(', '{'])
            .filter(|(name, _)| name.contains('=') || *name == "array")
            .map_or(text, |(_, list)| list);
        let has_digits = self.wall.is_some_and(|wall| wall.is_ascii_digit());
        let (mut cells, mut markers, mut others, mut leading, mut last) = (0, 0, 0, 0, ' ');
        for mark in text.chars() {
            match mark {
                _ if self.is_wall(mark) || Some(mark) == self.floor || is_dot(mark) || is_box_drawing(mark) => {
                    cells += 1
                }
                '0'..='9' if has_digits => cells += 1,
                '_' if self.has_underscores => cells += 1,
                '+' | '|' => cells += 1,
                '-' if last != '-' && last != ' ' => cells += 1,
                _ if is_marker(mark) => markers += 1,
                _ if mark == '-' || is_route(mark) || is_punctuation(mark) => {}
                _ => others += 1,
            }
            leading = if others + markers == 0 { cells } else { leading };
            last = mark;
        }
        let words = || text.split(is_punctuation).filter(|word| !word.is_empty());
        let is_spaced = words().count() > 2 && words().all(|word| word.chars().count() == 1);
        let is_side = |word: &str| {
            let is_square = |mark| self.is_wall(mark) || Some(mark) == self.floor;
            word.parse::<u16>().is_ok_and(|side| side > 1) && !word.chars().all(is_square)
        };
        let is_rule = !text.contains(|mark| !"─━═".contains(mark));
        match () {
            () if is_rule => false,
            // The size of the next maze.
            () if has_digits && words().count() == 2 && words().all(is_side) => false,
            () if cells > 4 * others.max(1) || (has_digits && leading > 2) => true,
            () if !has_digits && self.is_damaged_wall(text) => true,
            () if words().any(|word| self.is_word(word)) => false,
            () if others == 0 => cells + markers > 0 || text.starts_with('o') || text.matches([',', ';']).count() > 1,
            () => {
                cells > 0
                    && (is_spaced
                        || has_digits && !text.starts_with('#')
                        || (others <= self.named && !text.contains(' ')))
            }
        }
    }
}

/// The commonest other character in the lines that have walls.
fn floor_beside(wall: char, input: &Input) -> Option<char> {
    if let '0' | '1' = wall {
        return Some(if wall == '0' { '1' } else { '0' });
    }
    let mut counts = BTreeMap::<char, usize>::new();
    let rows = input.lines().filter(|line| line.text.contains(wall));
    for mark in rows.flat_map(|line| line.text.chars()) {
        *counts.entry(mark).or_default() += 1;
    }
    counts.retain(|&mark, _| mark != wall && mark != '|' && !is_punctuation(mark) && !is_marker(mark));
    counts.into_iter().max_by_key(|&(_, count)| count).map(|(mark, _)| mark)
}

/// The first of several lines that are rows of 0 and 1, which need the option `wall`.
pub(super) fn matrix_line(input: &Input) -> Option<puzzle_search::plugin::Line<'_>> {
    let is_row = |text: &str| {
        text.matches(['0', '1']).count()
            > 1 + text.matches(|mark: char| mark.is_alphabetic() && !is_marker(mark)).count()
    };
    let mut rows = input.lines().filter(|line| is_row(line.text) && !line.text.contains(WALLS));
    rows.next().filter(|_| rows.next().is_some())
}

/// The marks that can begin a comment, because they are no square and no separator in this input.
pub(super) fn comment_marks(options: &Maze, input: &Input) -> Vec<&'static str> {
    let text = input.text();
    let is_numbering = |line: &str| line.starts_with("; ") && line.matches(';').count() == 1;
    let is_cells = |line: &str| line.split(';').all(|cell| cell.trim().chars().count() < 2) && !is_numbering(line);
    // A row whose first square is mistyped.
    let is_row = |line: &str| {
        let is_square = |mark: char| WALLS.contains(&mark) || is_dot(mark) || is_marker(mark) || mark == ' ';
        line.strip_prefix(';').is_some_and(|rest| rest.ends_with(WALLS) && rest.chars().all(is_square))
    };
    let has_semicolon_cells =
        text.contains(';') && text.lines().any(|line| line.contains(';') && (is_cells(line) || is_row(line)));
    let has_digits = options.wall.is_some_and(|wall| wall.is_ascii_digit());
    [("//", options.wall != Some('/')), ("#", has_digits), (";", !has_semicolon_cells)]
        .into_iter()
        .filter_map(|(mark, is_free)| is_free.then_some(mark))
        .collect()
}
