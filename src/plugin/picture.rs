use std::collections::BTreeMap;

/// What a cell of a [`Frame`] is, which decides its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ink {
    /// Open ground.
    Floor,
    /// A wall or an obstacle.
    Wall,
    /// Water, or some other hazard.
    Water,
    /// An ordinary piece.
    Piece,
    /// The start, or the piece that matters most.
    Hero,
    /// A goal, or a piece in its place.
    Goal,
    /// A piece on a scale from 0, cool, to 15, hot.
    Heat(u8),
    /// One of six colours that are easy to tell apart, from 0: white, orange, green, red, blue and yellow.
    Colour(u8),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Cell {
    pub ink: Ink,
    /// ASCII.
    pub glyph: u8,
}

/// A picture on a grid, which the command line draws on a terminal or as SVG. Places are `(row, column)`, and any
/// outside the grid are ignored.
#[derive(Clone, Debug)]
pub struct Frame {
    pub(crate) title: String,
    pub(crate) rows: usize,
    pub(crate) cols: usize,
    pub(crate) cells: Vec<Cell>,
    pub(crate) labels: BTreeMap<(usize, usize), String>,
    pub(crate) trails: Vec<Vec<(usize, usize)>>,
    pub(crate) has_thin_walls: bool,
    /// The labels are lines of text, one in each row of a single column.
    pub(crate) is_text: bool,
}

impl Frame {
    /// A grid of blank floor.
    pub fn new(rows: usize, cols: usize) -> Self {
        Self {
            title: String::new(),
            rows,
            cols,
            cells: vec![Cell { ink: Ink::Floor, glyph: b' ' }; rows * cols],
            labels: BTreeMap::new(),
            trails: Vec::new(),
            has_thin_walls: false,
            is_text: false,
        }
    }

    /// Plain lines of text.
    pub fn from_text(text: &str) -> Self {
        let labels: BTreeMap<_, _> = text.lines().enumerate().map(|(row, line)| ((row, 0), line.to_owned())).collect();
        Self { is_text: true, labels, ..Self::new(text.lines().count(), 1) }
    }

    /// Puts a title above the picture.
    #[must_use]
    pub fn titled(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Makes the even rows and columns thin, for walls that lie between cells.
    #[must_use]
    pub fn with_thin_walls(self) -> Self {
        Self { has_thin_walls: true, ..self }
    }

    /// Colours a cell. `glyph` is the ASCII character that stands for it on a terminal.
    pub fn paint(&mut self, (row, col): (usize, usize), ink: Ink, glyph: char) {
        if row < self.rows && col < self.cols {
            let glyph = if matches!(glyph, ' '..='~') { glyph as u8 } else { b'?' };
            self.cells[row * self.cols + col] = Cell { ink, glyph };
        }
    }

    /// Colours a cell and writes on it.
    pub fn label(&mut self, place: (usize, usize), ink: Ink, text: impl Into<String>) {
        self.paint(place, ink, ' ');
        if place.0 < self.rows && place.1 < self.cols {
            self.labels.insert(place, text.into());
        }
    }

    /// Draws an arrow through these places. Each leg is straight or diagonal.
    pub fn trail(&mut self, places: impl IntoIterator<Item = (usize, usize)>) {
        self.trails.push(places.into_iter().filter(|&(row, col)| row < self.rows && col < self.cols).collect());
    }
}
