//! CSV and its kin: a record on each line, with fields of any text.

use csv::{ReaderBuilder, StringRecord};

use super::{Failure, Input, Line};

/// In the order in which they are tried.
const SEPARATORS: [u8; 5] = *b"\t;,| ";
const COMMENT_MARKS: [&str; 3] = ["#", "%", "//"];
/// The separator is told from so many lines.
const SAMPLED_LINES: usize = 50;
/// No input holds this, so it can mark the end of one.
const END: char = '\0';

/// A row of a CSV file, as [`Input::records`] gives it.
#[non_exhaustive]
pub struct Record<'a, 'r> {
    /// The line on which it begins.
    pub line: Line<'a>,
    /// Without their quotes and the spaces around them. The last is not empty.
    pub fields: &'r [&'r str],
    /// What parts them.
    pub separator: char,
}

impl Input {
    /// Calls `visit` with each row of a CSV file. Tabs, semicolons, commas, bars or spaces may part the fields: the first of those
    /// that most lines have. Empty rows are left out, and so are lines that begin with `#`, `%` or `//`.
    ///
    /// ```
    /// use puzzle_search::plugin::Input;
    ///
    /// let mut rows = Vec::new();
    /// Input::from_bytes("towns", "# Towns\nLe Mans; 145000\n;\n\"Lyon\";522000;")?.records(|record| {
    ///     Ok(rows.push(format!("{}: {}", record.line.number, record.fields.join("/"))))
    /// })?;
    /// assert_eq!(rows, ["2: Le Mans/145000", "4: Lyon/522000"]);
    /// # Ok::<(), puzzle_search::plugin::Failure>(())
    /// ```
    pub fn records<'a>(&'a self, mut visit: impl FnMut(Record<'a, '_>) -> Result<(), Failure>) -> Result<(), Failure> {
        let mark_of = |text: &str| COMMENT_MARKS.into_iter().find(|mark| text.trim_start().starts_with(mark));
        // A spreadsheet may name its separator on a line of its own.
        let is_row =
            |line: &Line<'_>| mark_of(line.text).is_none() && !(line.number == 1 && line.text.starts_with("sep="));
        let mut lines = self.lines().filter(is_row);
        let separator = separator_of(lines.clone().take(SAMPLED_LINES));
        let mut text = join(lines.clone(), separator);
        text.push(END);
        // Such a line could also be a row whose first field begins with the mark.
        let is_doubtful = |line: &Line<'_>| {
            mark_of(line.text).is_some_and(|mark| !line.text.trim_start()[mark.len()..].starts_with([' ', '#', '%']))
        };
        let doubtful = self.lines().find(is_doubtful);

        let (mut reader, mut record, mut lines_read) = (reader(&text, separator), StringRecord::new(), 0);
        while reader.read_record(&mut record).map_err(|error| self.error(error))? {
            let number = record.position().map_or(0, |position| position.line() as usize);
            let Some(line) = lines.nth(number - std::mem::replace(&mut lines_read, number) - 1) else { break };
            let fields = fields_of(&record, separator);
            if fields.last().is_some_and(|last| last.ends_with(END)) {
                return Err(line.error("a quote is opened here and never closed"));
            }
            if let Some(comment) = doubtful
                && let Some(field) = fields.iter().take(2).find(|field| mark_of(field) == mark_of(comment.text))
            {
                let fix = "put its first field in quotes, or a space after the mark of a comment";
                return Err(comment.error(format!("this may be a comment, or a row with a name like `{field}`; {fix}")));
            }
            if !fields.is_empty() {
                visit(Record { line, fields: &fields, separator: separator.into() })?;
            }
        }
        Ok(())
    }
}

fn reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes())
}

fn fields_of(record: &StringRecord, separator: u8) -> Vec<&str> {
    // After a space, the parser takes a quote for text.
    fn bare(field: &str) -> &str {
        let quoted = field.trim().strip_prefix('"').and_then(|field| field.strip_suffix('"'));
        quoted.filter(|_| field.starts_with(' ')).unwrap_or(field).trim()
    }
    let mut fields = Vec::from_iter(record.iter().filter(|field| separator != b' ' || !field.is_empty()).map(bare));
    while fields.pop_if(|last| last.is_empty()).is_some() {}
    fields
}

fn separator_of<'a>(sample: impl Iterator<Item = Line<'a>> + Clone) -> u8 {
    let fits = |&separator: &u8| {
        let text = join(sample.clone(), separator);
        let rows = reader(&text, separator).into_records().flatten();
        let filled = |row: StringRecord| fields_of(&row, separator).iter().filter(|field| !field.is_empty()).count();
        let lengths = Vec::from_iter(rows.map(filled).filter(|&length| length > 0));
        !lengths.is_empty() && 2 * lengths.iter().filter(|&&length| length > 1).count() >= lengths.len()
    };
    SEPARATORS.into_iter().find(fits).unwrap_or(b',')
}

/// The lines as one text, with their tabs again if those are the `separator`.
fn join<'a>(lines: impl Iterator<Item = Line<'a>>, separator: u8) -> String {
    let mut text = String::new();
    for line in lines {
        let ((tabs, start), mut done) = (if separator == b'\t' { line.tabs() } else { (&[][..], 0) }, 0);
        for at in tabs.iter().map(|&tab| tab as usize - start) {
            // The last tab ended on a multiple of 8.
            let field = &line.text[done..at];
            text.extend([field, "\t"]);
            done = line.text.len().min(at + 8 - field.chars().count() % 8);
        }
        text.extend([line.text[done..].trim_start(), "\n"]);
    }
    text
}
