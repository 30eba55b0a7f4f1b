//! Frames as one SVG picture.

use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

use super::words::printable;
use crate::plugin::{Frame, Ink};

/// Frames stand side by side up to this width.
const PAGE_WIDTH: f64 = 1070.0;
const MARGIN: f64 = 14.0;
const TITLE_HEIGHT: f64 = 20.0;
/// The width of a character of monospaced text, in heights.
const CHARACTER: f64 = 0.62;
const TRAIL_COLOUR: &str = "#d62728";

/// Text that stays text in HTML and SVG.
pub(super) fn escaped(text: &str) -> String {
    let text = printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    html_escape::encode_quoted_attribute(&text).into_owned()
}

pub(super) fn picture(frames: &[Frame]) -> String {
    let (mut body, mut x, mut y, mut right, mut bottom) = (String::new(), MARGIN, MARGIN, 0f64, 0f64);
    let labels = frames.iter().flat_map(|frame| frame.labels.values());
    let widest = labels.map(|label| printable(label).width()).max().unwrap_or(1) as f64;
    for frame in frames {
        let ruler = Ruler::new(frame, frames.len(), widest);
        let top = if frame.title.is_empty() { 0.0 } else { TITLE_HEIGHT };
        let width = ruler.x(frame.cols).max(frame.title.width() as f64 * 13.0 * CHARACTER);
        if x > MARGIN && x + width > PAGE_WIDTH {
            (x, y) = (MARGIN, bottom + MARGIN);
        }
        let _ = writeln!(body, r#"<g transform="translate({x:.0} {:.0})">"#, y + top);
        if top > 0.0 {
            let _ = writeln!(body, r#"<text y="-6" font-size="13">{}</text>"#, escaped(&frame.title));
        }
        draw(frame, &ruler, &mut body);
        body += "</g>\n";
        (right, bottom) = (right.max(x + width), bottom.max(y + top + ruler.y(frame.rows)));
        x += (width + MARGIN).ceil();
    }
    let (width, height) = ((right + MARGIN).ceil(), (bottom + MARGIN).ceil());
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="monospace" fill="#1c2430">
<defs><marker id="tip" viewBox="0 0 4 4" refX="3" refY="2" markerWidth="3.2" markerHeight="3.2" orient="auto"><path d="M0 0L4 2L0 4z" fill="{TRAIL_COLOUR}"/></marker></defs>
<rect width="100%" height="100%" fill="#fff"/>
{body}</svg>
"##
    )
}

/// Turns rows and columns into lengths.
struct Ruler {
    cell_width: f64,
    cell_height: f64,
    /// The thickness of a thin wall.
    wall: Option<f64>,
}

impl Ruler {
    /// For one of `frames`, whose widest label has this many characters.
    fn new(frame: &Frame, frames: usize, widest: f64) -> Self {
        if frame.is_text {
            return Self { cell_width: widest * 13.0 * CHARACTER + 12.0, cell_height: 18.0, wall: None };
        }
        let cells = frame.rows.max(frame.cols).max(1) as f64 * if frame.has_thin_walls { 0.6 } else { 1.0 };
        let (room, largest) = if frames > 1 { (205.0, 22.0) } else { (PAGE_WIDTH - 2.0 * MARGIN, 28.0) };
        let least = if widest > 2.0 {
            8.0 * widest.max(5.0)
        } else if frames > 1 {
            12.0
        } else {
            2.0
        };
        let side = (room / cells).floor().min(largest).max(least);
        Self { cell_width: side, cell_height: side, wall: frame.has_thin_walls.then_some((side / 7.0).ceil()) }
    }

    fn along(&self, cells: usize, side: f64) -> f64 {
        self.wall.map_or(cells as f64 * side, |wall| (cells / 2) as f64 * side + cells.div_ceil(2) as f64 * wall)
    }

    fn x(&self, col: usize) -> f64 {
        self.along(col, self.cell_width)
    }

    fn y(&self, row: usize) -> f64 {
        self.along(row, self.cell_height)
    }

    fn centre(&self, (row, col): (usize, usize)) -> (f64, f64) {
        (self.x(col).midpoint(self.x(col + 1)), self.y(row).midpoint(self.y(row + 1)))
    }
}

fn draw(frame: &Frame, ruler: &Ruler, svg: &mut String) {
    let _ = writeln!(
        svg,
        r#"<rect width="{}" height="{}" fill="{}"/>"#,
        ruler.x(frame.cols),
        ruler.y(frame.rows),
        colours(Ink::Floor).0
    );
    // One path for each ink, of the runs in each row.
    let mut paths: Vec<(Ink, String)> = Vec::new();
    for (row, cells) in frame.cells.chunks(frame.cols.max(1)).enumerate() {
        let ink_at = |col: usize| if frame.labels.contains_key(&(row, col)) { Ink::Floor } else { cells[col].ink };
        let mut col = 0;
        while col < frame.cols {
            let (ink, first) = (ink_at(col), col);
            col = (col..frame.cols).find(|&col| ink_at(col) != ink).unwrap_or(frame.cols);
            if ink != Ink::Floor {
                let known = paths.iter().position(|path| path.0 == ink).unwrap_or(paths.len());
                paths.resize(paths.len().max(known + 1), (ink, String::new()));
                let _ = write!(
                    paths[known].1,
                    "M{0} {1}H{2}V{3}H{0}z",
                    ruler.x(first),
                    ruler.y(row),
                    ruler.x(col),
                    ruler.y(row + 1)
                );
            }
        }
    }
    for (ink, path) in paths {
        let _ = writeln!(svg, r#"<path d="{path}" fill="{}" shape-rendering="crispEdges"/>"#, colours(ink).0);
    }

    let side = ruler.cell_height;
    for trail in frame.trails.iter().filter(|trail| trail.len() > 1) {
        let points: Vec<_> = trail.iter().map(|&place| ruler.centre(place)).map(|(x, y)| format!("{x},{y}")).collect();
        let stroke =
            format!(r#"stroke="{TRAIL_COLOUR}" stroke-width="{:.1}" stroke-linejoin="round""#, (side / 7.0).max(2.0));
        let _ =
            writeln!(svg, r#"<polyline points="{}" fill="none" {stroke} marker-end="url(#tip)"/>"#, points.join(" "));
    }

    for (&place, label) in &frame.labels {
        let ((x, y), text) = (ruler.centre(place), escaped(label));
        if frame.is_text {
            let _ = writeln!(svg, r#"<text x="6" y="{}" font-size="13" xml:space="preserve">{text}</text>"#, y + 4.0);
            continue;
        }
        // A start or a goal stays visible on a map whose cells are specks.
        let (size, (fill, letters)) = (side.max(14.0) - 2.0, colours(frame.cells[place.0 * frame.cols + place.1].ink));
        let font = (size * 0.75).min(16.0).min(size * 0.92 / (label.width() as f64 * CHARACTER));
        let _ = writeln!(
            svg,
            r#"<rect x="{}" y="{}" width="{size}" height="{size}" rx="3" fill="{fill}"/><text x="{x}" y="{:.1}" font-size="{font:.1}" font-weight="bold" text-anchor="middle" fill="{letters}">{text}</text>"#,
            x - size / 2.0,
            y - size / 2.0,
            y + font * 0.35,
        );
    }
}

/// The colours of a cell and of its label.
fn colours(ink: Ink) -> (&'static str, &'static str) {
    const HEAT: [&str; 16] = [
        "#fffaf0", "#fdf0d5", "#fce3b0", "#fbd08a", "#f9b866", "#f59e4c", "#ef833d", "#dd6430", "#cc4c33", "#b8373c",
        "#a02a4a", "#852457", "#682260", "#4c2063", "#33205a", "#1d1a40",
    ];
    const DARK: &str = "#1c2430";
    const COLOURS: [(&str, &str); 6] = [
        ("#fff", DARK),
        ("#f79333", DARK),
        ("#23874e", "#fff"),
        ("#cc2f33", "#fff"),
        ("#2160c4", "#fff"),
        ("#fbdc3a", DARK),
    ];
    match ink {
        Ink::Floor => ("#eef2f6", DARK),
        Ink::Wall => ("#2f3b4a", "#fff"),
        Ink::Water => ("#8fc1e8", DARK),
        Ink::Piece => ("#55677d", "#fff"),
        Ink::Hero => ("#f5b400", DARK),
        Ink::Goal => ("#23874e", "#fff"),
        Ink::Heat(heat) => (HEAT[usize::from(heat.min(15))], if heat < 7 { DARK } else { "#fff" }),
        Ink::Colour(colour) => COLOURS[usize::from(colour % 6)],
    }
}
