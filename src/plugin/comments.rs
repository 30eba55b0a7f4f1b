//! Comments, under the marks that a plugin names.

use std::borrow::Cow;

use super::{Input, Line};

impl Input {
    /// This input less its comments. A comment runs to the end of its line from one of `marks`, at the start of the line
    /// or after a space. A line that was only a comment is then blank, so it can separate two drawings.
    ///
    /// ```
    /// use puzzle_search::plugin::Input;
    ///
    /// let input = Input::from_bytes("level", "; 100\n#####\n#@$.# ; push right\n#####")?;
    /// let input = input.without_comments(&[";"]);
    /// assert_eq!(input.lines().map(|line| line.text).collect::<Vec<_>>(), ["#####", "#@$.#", "#####"]);
    /// # Ok::<(), puzzle_search::plugin::Failure>(())
    /// ```
    #[must_use]
    pub fn without_comments(&self, marks: &[&str]) -> Cow<'_, Self> {
        let comments = self.raw_lines(self.contents(), 1).filter_map(|line| {
            let starts = marks.iter().filter_map(|mark| Some((comment_start(line.text, mark)?, mark.len())));
            starts.min().map(|(start, mark_length)| (line.with(&line.text[start..]), mark_length))
        });
        let comments: Vec<_> = comments.collect();
        if comments.is_empty() {
            return Cow::Borrowed(self);
        }
        let words = comments.iter().map(|(comment, mark)| (comment.number, comment.text[*mark..].trim().to_owned()));
        let mut all_words: Vec<_> = self.comments.iter().cloned().chain(words).collect();
        all_words.sort_by_key(|&(line, _)| line);
        Cow::Owned(Self {
            name: self.name.clone(),
            folder: self.folder.clone(),
            clean: self.clean.without(comments.iter().filter_map(|(comment, _)| self.clean.range_of(comment.text))),
            comments: all_words,
            log: self.log.clone(),
        })
    }
}

impl<'a> Line<'a> {
    /// The comment that [`Input::without_comments`] took from this line, less its mark.
    pub fn comment(&self) -> Option<&'a str> {
        let comments = &self.input.comments;
        comments.binary_search_by_key(&self.number, |&(line, _)| line).ok().map(|place| &comments[place].1[..])
    }
}

fn comment_start(line: &str, mark: &str) -> Option<usize> {
    let mut starts = memchr::memchr_iter(*mark.as_bytes().first()?, line.as_bytes());
    starts.find(|&start| {
        let (before, rest) = line.split_at(start);
        rest.starts_with(mark) && (before.is_empty() || before.ends_with(' ')) && !is_spreadsheet_error(rest)
    })
}

/// Whether `text` begins with what a spreadsheet writes in place of a cell, such as `#REF!`, `#N/A` or `###`.
fn is_spreadsheet_error(text: &str) -> bool {
    let end = text.find([' ', ',', ';', '|']).unwrap_or(text.len());
    let Some(word) = text[..end].strip_prefix('#').filter(|word| !word.is_empty()) else { return false };
    let is_name = word.contains(char::is_uppercase) && !word.contains(char::is_lowercase);
    let is_field = text[end..].starts_with([',', ';', '|']);
    (is_name && (is_field || word.ends_with(['!', '?']) || word == "N/A"))
        || (is_field && word.bytes().all(|byte| byte == b'#'))
}
