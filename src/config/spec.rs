use std::fmt::Display;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use ron::value::RawValue;
use serde::Deserialize;

use super::lexing::{Fields, compact, skip_blank, split_name};
use super::source::{Source, unknown};
use crate::plugin::Failure;

/// A name from an open registry and its options, such as `AStar(weight: 2)`, kept as text that knows its place.
#[derive(Clone, Debug)]
pub struct Spec {
    source: Arc<Source>,
    bytes: Range<usize>,
}

impl Spec {
    /// A spec that stands alone. `name` is what errors call it, and files that it names are relative to `folder`.
    pub fn new(name: &str, folder: &Path, text: &str) -> Self {
        let source = Source::new(name, folder, text.to_owned());
        Self { bytes: text.len() - skip_blank(text).len()..text.len(), source: Arc::new(source) }
    }

    pub(super) fn within(source: &Arc<Source>, raw: &RawValue) -> Self {
        let text = raw.trim().get_ron();
        let start = text.as_ptr().addr() - source.text.as_ptr().addr();
        Self { source: Arc::clone(source), bytes: start..start + text.len() }
    }

    /// A value that [`options`](Self::options) left unparsed.
    pub fn part(&self, raw: &RawValue) -> Self {
        Self::within(&self.source, raw)
    }

    pub fn text(&self) -> &str {
        &self.source.text[self.bytes.clone()]
    }

    /// The text after enough white space to keep its line and column.
    pub fn text_in_place(&self) -> String {
        let (line, column) = self.source.place(self.text());
        "\n".repeat(line - 1) + &" ".repeat(column - 1) + self.text()
    }

    pub fn source_name(&self) -> &str {
        &self.source.name
    }

    pub fn name(&self) -> &str {
        split_name(self.text()).0
    }

    pub fn folder(&self) -> &Path {
        &self.source.folder
    }

    pub fn is_named(&self, name: &str) -> bool {
        self.name().eq_ignore_ascii_case(name)
    }

    /// The text after the name, which is empty if only comments follow.
    pub fn options_text(&self) -> &str {
        split_name(self.text()).1
    }

    /// That text on one line, without comments.
    pub fn compact_options(&self) -> String {
        compact(self.options_text())
    }

    pub fn options<'a, T: Deserialize<'a>>(&'a self) -> Result<T, Failure> {
        match self.options_text() {
            "" => self.source.parse("()").map_err(|_| self.error("options are needed here; `list` shows them")),
            options => self.source.parse(options),
        }
    }

    /// This spec if it has a name, or else `base` with these options in place of its own. An error in them keeps its place.
    pub fn applied_to(&self, base: &Self) -> Result<Self, Failure> {
        if !self.name().is_empty() {
            return Ok(self.clone());
        }
        let (Fields(changed), Fields(mut kept)) = (self.options()?, base.options()?);
        kept.retain(|(name, _)| changed.iter().all(|(other, _)| name != other));
        let kept: String = kept.iter().map(|(name, value)| format!("{name}: {}, ", compact(value.get_ron()))).collect();
        let (lead, own) = (format!("{}({kept}", base.name()), self.text());
        let source = Source {
            lead: lead.len(),
            origin: self.source.place(own),
            // A space stands in for the opening bracket.
            ..Source::new(&self.source.name, base.folder(), format!("{lead} {}", &own[1..]))
        };
        Ok(Self { bytes: 0..source.text.len(), source: Arc::new(source) })
    }

    /// `name`, which has the right letter case, and the options on one line.
    pub fn label(&self, name: &str) -> String {
        let options = self.compact_options();
        if options == "()" { name.to_owned() } else { format!("{name}{options}") }
    }

    pub fn error(&self, message: impl Display) -> Failure {
        self.source.error(self.text(), message)
    }

    /// The error for a name that is none of `known`.
    pub fn unknown(&self, kind: &str, known: &[&str]) -> Failure {
        match self.name() {
            "" => self.error(format!("expected a name without quotes, one of {}", known.join(", "))),
            found => self.error(unknown(kind, found, known)),
        }
    }
}
