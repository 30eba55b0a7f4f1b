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
    /// belongs if it lies between two rows of a paragraph, or touches one and has its width and no words.
    ///
    /// Blank lines separate two drawings only if `has_start` finds a puzzle's own start marker in the text on both
    /// sides. Otherwise they are stray, and skipped.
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
        let bytes_of = |line: &Line<'_>| {
            let start = line.text.as_ptr().addr() - self.text().as_ptr().addr();
            start..start + line.text.len()
        };
        let could_be_row = |line: &Line<'_>, row: &Line<'_>| {
            let has_words = line.text.split(' ').filter(|word| word.chars().any(char::is_alphabetic)).count() > 1;
            let is_rule = line.text.trim_ascii().bytes().all(|byte| b"-=_".contains(&byte));
            let is_header = row.text.contains(|c: char| c.is_ascii_digit());
            !has_words && !is_rule && !is_header && line.text.chars().count() == row.text.chars().count()
        };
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
                    || previous.is_some_and(|(row, belongs, _)| belongs && could_be_row(&line, &row));
                let run_start = match previous {
                    Some((above, _, run_start)) if block.is_none() && could_be_row(&above, &line) => run_start,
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
