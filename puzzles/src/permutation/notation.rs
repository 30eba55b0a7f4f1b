//! Gives the pieces and moves their words back, and draws them.

use puzzle_search::Puzzle;
use puzzle_search::plugin::{Frame, Ink, Notation};
use puzzle_search::puzzle::Labels;

use super::{Row, Scramble};

impl<R: Row> Scramble<'_, R> {
    fn piece(&self, label: u8) -> &str {
        &self.definition.pieces[usize::from(label)]
    }
}

impl<R: Row> Notation for Scramble<'_, R> {
    fn title(&self) -> Option<String> {
        self.definition.titles.get(&self.number).cloned()
    }

    fn describe(&self) -> Option<String> {
        let counted = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        let (squares, kinds) = (self.definition.goal.len(), self.definition.pieces.len());
        let kinds = if kinds < squares { format!(" of {}", counted(kinds, "kind")) } else { String::new() };
        Some(format!(
            "{}{kinds}, {} to choose from",
            counted(squares, "piece"),
            counted(self.definition.moves.len(), "move")
        ))
    }

    fn explain_unsolvable(&self) -> Option<String> {
        let start = self.start();
        let labels = Labels::labels(self, &start);
        if let Some(square) = self.definition.stranded(labels) {
            let piece = self.piece(labels[square]);
            return Some(format!("no moves take the `{piece}` on square {square} to a square that needs it"));
        }
        let why = "the start is outside the group that the moves generate; look for two pieces that were swapped";
        self.definition.group.has_excluded(labels).then(|| why.to_owned())
    }

    fn name_move(&self, &mv: &u16) -> String {
        self.definition.names[usize::from(mv)].clone()
    }

    fn write_answer(&self, names: &[String], _: &R) -> String {
        names.join(" ")
    }

    fn write_state(&self, row: &R) -> String {
        Labels::labels(self, row).iter().map(|&label| self.piece(label)).collect::<Vec<_>>().join(" ")
    }

    fn draw_state(&self, row: &R) -> Frame {
        let (layout, hottest) = (&self.definition.layout, self.definition.pieces.len().max(2) - 1);
        let mut frame = Frame::new(layout.size().0, layout.size().1);
        for &(square, place) in &layout.0 {
            let label = row.bytes()[square];
            frame.label(place, Ink::Heat((15 * usize::from(label) / hottest) as u8), self.piece(label));
        }
        frame
    }
}
