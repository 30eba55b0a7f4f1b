//! Text as people save it, made plain.

use std::ops::Range;

/// Text whose lines end in `\n` and whose only other white space is the plain space.
#[derive(Clone, Debug, Default)]
pub(super) struct Clean {
    pub text: String,
    /// Where the spaces of each tab begin, since tabs may separate cells.
    pub tabs: Vec<u32>,
}

pub(super) enum Unclean {
    /// A NUL on this line.
    Binary(usize),
    TooLong,
}

/// The length of the start of `text` that needs no cleaning.
fn plain_length(text: &str) -> usize {
    let is_plain = |byte: &u8| matches!(byte, b'\n' | b' '..=b'~');
    // Whole chunks without a branch, which the compiler vectorises.
    let chunks = text.as_bytes().chunks_exact(32);
    let whole = 32 * chunks.take_while(|chunk| chunk.iter().fold(true, |all, byte| all & is_plain(byte))).count();
    whole + text.as_bytes()[whole..].iter().take_while(|byte| is_plain(byte)).count()
}

impl Clean {
    /// Fails if tabs would make it longer than `most_bytes`.
    pub fn new(mut text: String, most_bytes: u32) -> Result<Self, Unclean> {
        let rest = text.split_off(plain_length(&text));
        let mut column = text.len() - text.rfind('\n').map_or(0, |end| end + 1);
        let (mut tabs, mut follows_return) = (Vec::new(), false);
        for character in rest.chars() {
            match character {
                '\n' if follows_return => {}
                '\n' | '\r' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}' => {
                    text.push('\n');
                    column = 0;
                }
                '\t' => {
                    let at = u32::try_from(text.len()).ok().filter(|&at| at < most_bytes);
                    tabs.push(at.ok_or(Unclean::TooLong)?);
                    text.push_str(&"        "[column % 8..]);
                    column += 8 - column % 8;
                }
                '\0' => return Err(Unclean::Binary(text.matches('\n').count() + 1)),
                '\u{1a}' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => {}
                _ => {
                    text.push(if character.is_whitespace() { ' ' } else { character });
                    column += 1;
                }
            }
            follows_return = character == '\r';
        }
        Ok(Self { text, tabs })
    }

    /// Where `part`, a slice of this text, lies in it.
    pub fn range_of(&self, part: &str) -> Option<Range<usize>> {
        let start = part.as_ptr().addr().checked_sub(self.text.as_ptr().addr())?;
        Some(start..start + part.len()).filter(|range| range.end <= self.text.len())
    }

    pub fn tabs_in(&self, range: Range<usize>) -> &[u32] {
        let place = |offset: usize| self.tabs.partition_point(|&tab| (tab as usize) < offset);
        &self.tabs[place(range.start)..place(range.end)]
    }

    /// The text less these parts of it, which are in order.
    pub fn without(&self, parts: impl Iterator<Item = Range<usize>>) -> Self {
        let (mut kept, mut start) = (Self::default(), 0);
        for part in parts.chain(std::iter::once(self.text.len()..self.text.len())) {
            let shift = (start - kept.text.len()) as u32;
            kept.tabs.extend(self.tabs_in(start..part.start).iter().map(|tab| tab - shift));
            kept.text += &self.text[start..part.start];
            start = part.end;
        }
        kept
    }
}
