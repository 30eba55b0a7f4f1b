//! A table that reads the same on a terminal and on a page.

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use crate::cli::console::BOLD;
use crate::cli::svg::escaped;
use crate::cli::words::printable;

const BEST: Style = AnsiColor::Green.on_default().bold();
const HEADINGS: Style = Style::new().underline();
const NOTE: Style = Style::new().dimmed();

#[derive(Clone, Default)]
pub(super) struct Entry {
    pub text: String,
    pub is_best: bool,
}

impl<T: ToString> From<T> for Entry {
    fn from(text: T) -> Self {
        Self { text: text.to_string(), is_best: false }
    }
}

pub(super) struct Table {
    pub title: String,
    pub note: String,
    /// A heading that begins with `>` belongs to a column of numbers.
    pub headings: Vec<String>,
    /// Groups of rows. The first column is shown once a group.
    pub groups: Vec<Vec<Vec<Entry>>>,
}

impl Table {
    fn columns(&self) -> impl Iterator<Item = (&str, bool)> {
        self.headings.iter().map(|heading| heading.strip_prefix('>').map_or((&heading[..], false), |name| (name, true)))
    }

    pub fn on_terminal(&self) -> String {
        let rows = || self.groups.iter().flatten();
        let width = |(col, (name, _)): (usize, (&str, bool))| {
            rows().map(|row| printable(&row[col].text).width()).fold(name.width(), usize::max)
        };
        let widths: Vec<_> = self.columns().enumerate().map(width).collect();
        let line = |row: &[Entry], hides_first: bool| {
            let mut line = String::new();
            for (col, ((entry, (_, is_number)), width)) in row.iter().zip(self.columns()).zip(&widths).enumerate() {
                let text = if col == 0 && hides_first { String::new() } else { printable(&entry.text) };
                let padding = " ".repeat(width - text.width());
                let marked = if entry.is_best { format!("{BEST}{text}*{BEST:#}") } else { format!("{text} ") };
                line += &if is_number { format!("{padding}{marked} ") } else { format!("{marked}{padding} ") };
            }
            line.trim_end().to_owned()
        };
        let headings: Vec<Entry> = self.columns().map(|(name, _)| name.into()).collect();
        let mut text =
            format!("{BOLD}{}{BOLD:#}\n{HEADINGS}{}{HEADINGS:#}\n", printable(&self.title), line(&headings, false));
        for group in &self.groups {
            text.extend(group.iter().enumerate().map(|(place, row)| line(row, place > 0) + "\n"));
        }
        if self.note.is_empty() { text } else { format!("{text}{NOTE}{}{NOTE:#}\n", self.note) }
    }

    pub fn as_html(&self) -> String {
        let class = |is_number: bool, is_best: bool| match (is_number, is_best) {
            (_, true) => r#" class="number best""#,
            (true, false) => r#" class="number""#,
            (false, false) => "",
        };
        let mut html = format!("<h2>{}</h2>\n<div class=\"scroll\"><table>\n<thead><tr>", escaped(&self.title));
        html.extend(
            self.columns().map(|(name, is_number)| format!("<th{}>{}</th>", class(is_number, false), escaped(name))),
        );
        html += "</tr></thead>\n";
        for group in &self.groups {
            html += "<tbody>\n";
            for (place, row) in group.iter().enumerate() {
                html += "<tr>";
                if place == 0 {
                    html += &format!("<th rowspan=\"{}\">{}</th>", group.len(), escaped(&row[0].text));
                }
                let cells = row.iter().zip(self.columns()).skip(1);
                html.extend(cells.map(|(entry, (_, is_number))| {
                    format!("<td{}>{}</td>", class(is_number, entry.is_best), escaped(&entry.text))
                }));
                html += "</tr>\n";
            }
            html += "</tbody>\n";
        }
        format!("{html}</table></div>\n<p class=\"note\">{}</p>\n", escaped(&self.note))
    }
}
