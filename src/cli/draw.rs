//! Frames on a terminal.

use anstyle::AnsiColor::{Blue, Cyan, Green, Magenta, Red, Yellow};
use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::console::BOLD;
use super::words::printable;
use crate::plugin::{Cell, Frame, Ink};

/// Frames stand side by side up to this width.
const PAGE_WIDTH: usize = 100;
const GAP: &str = "   ";
const TRAIL_STYLE: Style = bold(Red);

/// The frames with ANSI colours, which the console removes where they are not wanted.
pub(super) fn on_terminal(frames: &[Frame]) -> String {
    let drawn: Vec<_> = frames.iter().map(lines_of).collect();
    let (mut text, mut rest) = (String::new(), &drawn[..]);
    while !rest.is_empty() {
        let widths =
            rest.iter().scan(0, |used, (width, _)| Some(std::mem::replace(used, *used + width + GAP.len()) + width));
        let (band, later) = rest.split_at(widths.take_while(|&used| used <= PAGE_WIDTH).count().max(1));
        for row in 0..band.iter().map(|(_, lines)| lines.len()).max().unwrap_or(0) {
            let parts = band.iter().map(|(width, lines)| lines.get(row).cloned().unwrap_or_else(|| " ".repeat(*width)));
            text += parts.collect::<Vec<_>>().join(GAP).trim_end();
            text.push('\n');
        }
        text.push('\n');
        rest = later;
    }
    text
}

/// A frame's width, and its lines padded to that.
fn lines_of(frame: &Frame) -> (usize, Vec<String>) {
    let widest = frame.labels.values().map(|label| printable(label).width()).max().unwrap_or(1);
    let width_of = |col: usize| match (frame.has_thin_walls, col % 2) {
        (true, 0) => 1,
        (true, _) => widest.max(3),
        _ => widest,
    };
    // Numbers need air between them. A map does not.
    let is_spaced = !frame.is_text
        && !frame.has_thin_walls
        && frame.labels.values().any(|label| label.contains(|c: char| c.is_ascii_digit()));
    let title = printable(&frame.title);
    let inner = (0..frame.cols).map(width_of).sum::<usize>() + if is_spaced { frame.cols - 1 } else { 0 };
    let width = inner.max(title.width());
    let arrows = arrows_of(frame);

    let mut lines = Vec::from_iter(
        (!title.is_empty()).then(|| format!("{BOLD}{title}{BOLD:#}{}", " ".repeat(width - title.width()))),
    );
    for row in 0..frame.rows {
        let (mut line, mut current) = (String::new(), Style::new());
        for col in 0..frame.cols {
            let (Cell { ink, glyph }, width) = (frame.cells[row * frame.cols + col], width_of(col));
            let (style, text) = match (frame.labels.get(&(row, col)), arrows[row * frame.cols + col]) {
                (Some(label), _) => (style_of(ink), printable(label)),
                (None, 0) => {
                    (style_of(ink), char::from(glyph).to_string().repeat(if ink == Ink::Wall { width } else { 1 }))
                }
                (None, arrow) => (TRAIL_STYLE, char::from(arrow).to_string()),
            };
            if current != style {
                line += &format!("{current:#}{style}");
                current = style;
            }
            let spare = width.saturating_sub(text.width());
            let before = if frame.is_text {
                0
            } else if frame.has_thin_walls {
                spare / 2
            } else {
                spare
            };
            line.extend(std::iter::repeat_n(' ', before + usize::from(is_spaced && col > 0)));
            line += &text;
            line.extend(std::iter::repeat_n(' ', spare - before));
        }
        lines.push(format!("{line}{current:#}{}", " ".repeat(width - inner)));
    }
    (width, lines)
}

/// For each cell the arrow of a trail that crosses it, or 0.
fn arrows_of(frame: &Frame) -> Vec<u8> {
    let mut arrows = vec![0; frame.cells.len()];
    for &[mut at, to] in frame.trails.iter().flat_map(|trail| trail.array_windows()) {
        while at != to {
            let (down, across) = (to.0.cmp(&at.0) as isize, to.1.cmp(&at.1) as isize);
            let arrow = b"\\^/<?>/v\\"[(3 * down + across + 4) as usize];
            arrows[at.0 * frame.cols + at.1] = arrow;
            at = (at.0.wrapping_add_signed(down), at.1.wrapping_add_signed(across));
            arrows[at.0 * frame.cols + at.1] = arrow;
        }
    }
    arrows
}

const fn bold(colour: AnsiColor) -> Style {
    colour.on_default().bold()
}

fn style_of(ink: Ink) -> Style {
    const HEAT: [Style; 6] = [Style::new(), Cyan.on_default(), bold(Green), bold(Yellow), bold(Red), bold(Magenta)];
    // A terminal has no orange, and its white may be the background.
    const COLOURS: [Style; 6] = [BOLD, bold(Magenta), bold(Green), bold(Red), bold(Blue), bold(Yellow)];
    match ink {
        Ink::Floor => Style::new().dimmed(),
        Ink::Wall => Style::new(),
        Ink::Water => Blue.on_default(),
        Ink::Piece => bold(Cyan),
        Ink::Hero => bold(Yellow),
        Ink::Goal => bold(Green),
        Ink::Heat(heat) => HEAT[usize::from(heat.min(15)) / 3],
        Ink::Colour(colour) => COLOURS[usize::from(colour % 6)],
    }
}
