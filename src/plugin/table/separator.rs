//! What stands between the cells of a row, and cutting a row there.

use crate::plugin::Line;

pub(super) const BARS: [char; 4] = ['|', '│', '┃', '║'];
pub(super) const OPENERS: [char; 3] = ['[', '(', '{'];
pub(super) const CLOSERS: [char; 3] = [']', ')', '}'];
pub(super) const QUOTES: [char; 2] = ['"', '\''];

pub(super) fn is_delimiter(character: char) -> bool {
    matches!(character, ',' | ';') || BARS.contains(&character)
}

pub(super) fn is_gap(character: char) -> bool {
    character == ' ' || is_delimiter(character)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Separator {
    /// The first cell is this many characters wide, with any indentation, and the others `width`. A width of 1 is no
    /// separator at all.
    Columns {
        first: u32,
        width: u32,
    },
    /// Runs of spaces, each with at most one comma or semicolon.
    Spaces,
    Tabs,
    Commas,
    Semicolons,
    Bars,
    Dashes,
    /// Each cell has its own, as in `[1][ ][3]`.
    Brackets,
}

impl Separator {
    /// The first is the least likely to be there for another reason.
    pub const DELIMITERS: [Self; 3] = [Self::Bars, Self::Semicolons, Self::Commas];

    pub fn marks(self) -> &'static [char] {
        match self {
            Self::Commas => &[','],
            Self::Semicolons => &[';'],
            Self::Bars => &BARS,
            Self::Dashes => &['-'],
            _ => &[],
        }
    }

    pub fn split(self, row: Line<'_>) -> Cells<'_> {
        let (tabs, offset) = if self == Self::Tabs { row.tabs() } else { (&[][..], 0) };
        Cells { separator: self, rest: Some(row.text), tabs, offset }
    }

    /// Whether cutting `row` here leaves no cell with a gap in it.
    pub fn suits(self, row: Line<'_>) -> bool {
        self.split(row).all(|cell| !cell.contains(is_gap))
    }
}

#[derive(Clone)]
pub(super) struct Cells<'a> {
    separator: Separator,
    rest: Option<&'a str>,
    /// The tabs in `rest`, and where that begins, as offsets in the input.
    tabs: &'a [u32],
    offset: usize,
}

impl<'a> Iterator for Cells<'a> {
    type Item = &'a str;

    #[inline]
    fn next(&mut self) -> Option<&'a str> {
        let rest = self.rest?;
        if let Separator::Columns { first, width } = &mut self.separator {
            let (cell, rest) = split_after(rest, std::mem::replace(first, *width));
            self.rest = Some(rest);
            return (!cell.is_empty()).then(|| cell.trim_ascii());
        }
        self.next_separated(rest).map(|cell| unquoted(cell.trim_ascii()))
    }
}

impl<'a> Cells<'a> {
    fn next_separated(&mut self, rest: &'a str) -> Option<&'a str> {
        let parts = match self.separator {
            Separator::Tabs => self.tabs.split_off_first().map(|&tab| {
                let at = tab as usize - std::mem::replace(&mut self.offset, tab as usize);
                rest.split_at(at)
            }),
            Separator::Brackets => Some(rest.split_once(OPENERS)?.1.split_once(CLOSERS)?),
            Separator::Spaces => {
                let rest = Some(rest.trim_ascii_start()).filter(|rest| !rest.is_empty())?;
                let (cell, after) = rest.split_at(rest.find([' ', ',', ';']).unwrap_or(rest.len()));
                Some((cell, after.trim_ascii_start().strip_prefix([',', ';']).unwrap_or(after)))
            }
            delimited => rest.split_once(delimited.marks()),
        };
        self.rest = parts.map(|(_, rest)| rest);
        Some(parts.map_or(rest, |(cell, _)| cell))
    }
}

#[inline]
pub(super) fn split_after(text: &str, characters: u32) -> (&str, &str) {
    text.split_at(text.char_indices().nth(characters as usize).map_or(text.len(), |(at, _)| at))
}

/// What stands between two of `marks` at the ends of `text`.
pub(super) fn between<'a>(text: &'a str, marks: &[char]) -> Option<&'a str> {
    text.strip_prefix(marks)?.strip_suffix(marks)
}

fn unquoted(cell: &str) -> &str {
    between(cell, &QUOTES).map_or(cell, str::trim_ascii)
}

/// Takes the bars from the ends of the rows, if every row has them. True if it did.
pub(super) fn strip_frame(rows: &mut [Line<'_>]) -> bool {
    let is_framed = rows.iter().all(|row| between(row.text.trim_ascii(), &BARS).is_some());
    for row in rows.iter_mut().filter(|_| is_framed) {
        row.text = between(row.text.trim_ascii(), &BARS).unwrap_or(row.text);
    }
    is_framed
}

/// Whether a tab stands between two cells of `row`, and not only before or after them.
pub(super) fn has_inner_tab(row: Line<'_>) -> bool {
    !row.with(row.text.trim_ascii()).tabs().0.is_empty()
}

/// Whether each cell of `row` has its own brackets.
pub(super) fn has_cell_brackets(row: &str) -> bool {
    let is_cell = |part: &str| {
        let inside = part.trim_ascii().strip_prefix(OPENERS).and_then(|rest| rest.strip_suffix(CLOSERS));
        inside.is_some_and(|cell| !cell.trim_ascii().contains(is_gap) && !cell.contains(OPENERS))
    };
    let mut parts = row.trim_ascii().split_inclusive(CLOSERS);
    parts.clone().nth(1).is_some() && parts.all(is_cell)
}

/// The columns, counted in characters, in which `row` has something other than a space.
pub(super) fn marked_columns(row: &str) -> impl Iterator<Item = u32> {
    (0..).zip(row.chars()).filter(|&(_, character)| character != ' ').map(|(column, _)| column)
}

/// The widest even columns in which the words of the rows line up, to the left or to the right, with spaces between.
pub(super) fn aligned_columns(rows: &[Line<'_>]) -> Option<Separator> {
    // The column of each word, and its length.
    let words = || {
        rows.iter().flat_map(|row| {
            let lengths = row.text.split(' ').map(|word| word.chars().count() as u32);
            let words = lengths.scan(0, |next, length| Some((std::mem::replace(next, *next + length + 1), length)));
            words.filter(|&(_, length)| length > 0)
        })
    };
    [false, true].into_iter().find_map(|is_right| {
        let edge = |(start, length): (u32, u32)| if is_right { start + length } else { start };
        let (some_edge, mut least, mut width, mut longest) = (edge(words().next()?), u32::MAX, 0, 0);
        for word in words() {
            width = num_integer::gcd(width, edge(word).abs_diff(some_edge));
            (least, longest) = (least.min(edge(word)), longest.max(word.1));
            if (1..=longest).contains(&width) {
                return None;
            }
        }
        (width > longest).then_some(Separator::Columns { first: if is_right { least } else { least + width }, width })
    })
}

/// No separator, after the indentation that the rows share.
pub(super) fn characters(rows: &[Line<'_>]) -> Separator {
    let indent = rows.iter().map(|row| row.text.len() - row.text.trim_ascii_start().len()).min();
    Separator::Columns { first: indent.unwrap_or(0) as u32 + 1, width: 1 }
}
