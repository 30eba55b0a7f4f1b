//! Finds drawings among titles, notes, code fences and blank lines.

use std::ops::Range;

use super::table::size_line;
use super::{Input, Line, Size};

/// One drawing in an [`Input`].
#[derive(Clone, Debug)]
pub struct Block<'a> {
    input: &'a Input,
    bytes: Range<usize>,
    first_line: usize,
    last_line: usize,
    size: Option<Size<'a>>,
}

impl<'a> Block<'a> {
    /// Its lines that are not blank, less the indentation that they all share. There is at least one.
    pub fn lines(&self) -> impl Iterator<Item = Line<'a>> + Clone + use<'a> {
        let lines = self.input.lines_of(self.text(), self.first_line).filter(|line| !line.text.is_empty());
        let mut indent = usize::MAX;
        for line in lines.clone() {
            indent = indent.min(line.text.len() - line.text.trim_ascii_start().len());
            if indent == 0 {
                break;
            }
        }
        lines.map(move |line| Line { text: &line.text[indent..], ..line })
    }

    /// With blank lines and trailing spaces.
    pub(super) fn raw_lines(&self) -> impl Iterator<Item = Line<'a>> + use<'a> {
        self.input.raw_lines(self.text(), self.first_line)
    }

    /// Its first line, for errors about the whole drawing.
    pub fn first_line(&self) -> Line<'a> {
        let text = self.text().split('\n').next().unwrap_or_default().trim_ascii();
        Line { number: self.first_line, text, input: self.input }
    }

    /// The line above it that seems to give its size, such as `5 7` or `5x7`. Compare the two.
    pub fn size(&self) -> Option<Size<'a>> {
        self.size
    }

    /// All its text, as it stands in the input.
    pub fn text(&self) -> &'a str {
        &self.input.contents()[self.bytes.clone()]
    }
}

impl Input {
    /// The drawings in the input, without the titles, notes and code fences around them.
    ///
    /// `is_row` tells a line of a drawing, trimmed, from prose. A damaged row is never dropped as prose: a line also
    /// belongs if it lies between two rows of a paragraph, or touches one and either has its width and no words, or is
    /// such a row with a remark after it.
    ///
    /// Blank lines separate two drawings only if `has_start` finds a puzzle's own start marker in the text on both
    /// sides. Otherwise they are stray, and skipped. A [size line](Block::size) always begins a drawing. If the format has
    /// comments, call [`without_comments`](Input::without_comments) first.
    ///
    /// The lines around the drawings are [skipped](Input::skip), unless they may be part of the problem.
    pub fn blocks(&self, is_row: impl Fn(&str) -> bool, has_start: impl Fn(&str) -> bool) -> Vec<Block<'_>> {
        let mut blocks: Vec<Block<'_>> = Vec::new();
        let mut last_has_start = None;
        for block in self.paragraphs(is_row) {
            let mut own_start = None;
            if let Some(last) = blocks.last_mut()
                && self.contents()[last.bytes.end..block.bytes.start].trim_ascii().is_empty()
            {
                let before = *last_has_start.get_or_insert_with(|| has_start(last.text()));
                let here = *own_start.insert(has_start(block.text()));
                if !(before && here) {
                    (last.bytes.end, last.last_line) = (block.bytes.end, block.last_line);
                    last_has_start = Some(before || here);
                    continue;
                }
            }
            last_has_start = own_start;
            blocks.push(block);
        }
        self.leave(self.notes_around(&blocks));
        blocks
    }

    /// The lines that are neither in these drawings nor their size lines. The drawings must be this input's, in order.
    pub fn notes_around<'a>(&'a self, blocks: &[Block<'a>]) -> impl Iterator<Item = Line<'a>> {
        let begins = std::iter::once((0, 1)).chain(blocks.iter().map(|block| (block.bytes.end, block.last_line)));
        let ends = blocks.iter().map(|block| (block.bytes.start, block.size)).chain([(self.contents().len(), None)]);
        begins.zip(ends).flat_map(|((begin, first_line), (end, size))| {
            let is_size = move |line: &Line<'_>| size.is_some_and(|size| size.line.number == line.number);
            let lines = self.lines_of(self.contents().get(begin..end).unwrap_or_default(), first_line);
            lines.filter(move |line| !line.text.is_empty() && !line.is_fence() && !is_size(line))
        })
    }

    /// The rows of each run of lines that are neither blank nor fences.
    fn paragraphs(&self, is_row: impl Fn(&str) -> bool) -> impl Iterator<Item = Block<'_>> {
        let bytes_of = |line: &Line<'_>| self.clean.range_of(line.text).unwrap_or_default();
        let mut lines = self.lines_of(self.contents(), 1);
        let mut size = None;
        std::iter::from_fn(move || {
            let mut block: Option<Block<'_>> = None;
            // The previous line, whether it belongs, and where the run of lines of its width began.
            let mut previous: Option<(Line<'_>, bool, Line<'_>)> = None;
            for line in lines.by_ref() {
                if line.text.is_empty() || line.is_fence() {
                    if block.is_some() {
                        break;
                    }
                    previous = None;
                    continue;
                }
                let belongs = is_row(line.text.trim_ascii_start())
                    || previous.is_some_and(|(row, belongs, _)| belongs && could_be_row(line.text, row.text, &is_row));
                if !belongs && let Some(said) = size_line(line) {
                    (size, previous) = (Some(said), None);
                    if block.is_some() {
                        break;
                    }
                    continue;
                }
                let run_start = match previous {
                    Some((above, _, run_start)) if block.is_none() && could_be_row(above.text, line.text, &is_row) => {
                        run_start
                    }
                    _ => line,
                };
                if belongs {
                    let (first_line, last_line) = (run_start.number, line.number);
                    let begun =
                        || Block { input: self, bytes: bytes_of(&run_start), first_line, last_line, size: size.take() };
                    let block = block.get_or_insert_with(begun);
                    (block.bytes.end, block.last_line) = (bytes_of(&line).end, last_line);
                }
                previous = Some((line, belongs, run_start));
            }
            block
        })
    }
}

/// Whether a line that is no proper row may be a damaged one, given the `row` that it touches.
fn could_be_row(line: &str, row: &str, is_row: impl Fn(&str) -> bool) -> bool {
    let (width, is_header) = (row.chars().count(), row.contains(|mark: char| mark.is_ascii_digit()));
    if let Some((end, next)) = line.char_indices().nth(width) {
        let start = line[..end].trim_ascii_start();
        return next == ' ' && width > 2 && !start.ends_with(' ') && !is_header && is_row(start);
    }
    let has_words = line.split(' ').filter(|word| word.chars().any(char::is_alphabetic)).count() > 1;
    let is_rule = line.trim_ascii().bytes().all(|byte| b"-=_".contains(&byte));
    let is_size =
        line.trim_ascii().split(' ').count() == 2 && line.bytes().all(|byte| byte == b' ' || byte.is_ascii_digit());
    !has_words && !is_rule && !is_size && !is_header && line.chars().count() == width
}
