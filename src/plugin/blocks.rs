//! Finds drawings among titles, notes, code fences and blank lines.

use std::ops::Range;

use super::{Input, Line};

/// One drawing in an [`Input`].
#[derive(Clone, Debug)]
pub struct Block<'a> {
    input: &'a Input,
    bytes: Range<usize>,
    first_line: usize,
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

    /// All its text, as it stands in the input.
    pub fn text(&self) -> &'a str {
        &self.input.text()[self.bytes.clone()]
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
    /// sides. Otherwise they are stray, and skipped. If the format has comments, call
    /// [`without_comments`](Input::without_comments) first.
    pub fn blocks(&self, is_row: impl Fn(&str) -> bool, has_start: impl Fn(&str) -> bool) -> Vec<Block<'_>> {
        let mut blocks: Vec<Block<'_>> = Vec::new();
        let mut last_has_start = None;
        for block in self.paragraphs(is_row) {
            let mut own_start = None;
            if let Some(last) = blocks.last_mut()
                && self.text()[last.bytes.end..block.bytes.start].trim_ascii().is_empty()
            {
                let before = *last_has_start.get_or_insert_with(|| has_start(last.text()));
                let here = *own_start.insert(has_start(block.text()));
                if !(before && here) {
                    last.bytes.end = block.bytes.end;
                    last_has_start = Some(before || here);
                    continue;
                }
            }
            last_has_start = own_start;
            blocks.push(block);
        }
        blocks
    }

    /// The rows of each run of lines that are neither blank nor fences.
    fn paragraphs(&self, is_row: impl Fn(&str) -> bool) -> impl Iterator<Item = Block<'_>> {
        let bytes_of = |line: &Line<'_>| self.clean.range_of(line.text).unwrap_or_default();
        let mut lines = self.lines_of(self.text(), 1);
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
                let run_start = match previous {
                    Some((above, _, run_start)) if block.is_none() && could_be_row(above.text, line.text, &is_row) => {
                        run_start
                    }
                    _ => line,
                };
                if belongs {
                    let begun = || Block { input: self, bytes: bytes_of(&run_start), first_line: run_start.number };
                    block.get_or_insert_with(begun).bytes.end = bytes_of(&line).end;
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
    !has_words && !is_rule && !is_header && line.chars().count() == width
}
