//! Gives the pieces and moves their words back, and draws them.

use puzzle_search::group::{Obstacle, product};
use puzzle_search::plugin::{Frame, Ink, Notation};
use puzzle_search::puzzle::Permutations;

use super::{Row, Scramble};

impl<R: Row> Notation for Scramble<'_, R> {
    fn title(&self) -> Option<String> {
        self.definition.starts[self.number].title.clone()
    }

    fn describe(&self) -> Option<String> {
        let counted = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        let (slots, kinds) = (self.definition.board.slots.len(), self.definition.board.pieces.len());
        let kinds = if kinds < slots { format!(" of {}", counted(kinds, "kind")) } else { String::new() };
        Some(format!(
            "{}{kinds}, {} to choose from",
            counted(slots, "piece"),
            counted(self.definition.names.len(), "move")
        ))
    }

    fn explain_unsolvable(&self) -> Option<String> {
        let (start, board) = (&self.definition.starts[self.number], &self.definition.board);
        // Whatever takes time has been done by the search, or was given up.
        let why = match self.group().obstacle(&start.labels, &|| true).filter(|_| self.has_one_goal)? {
            _ if start.is_rotated => "the scramble turns the whole puzzle, and no moves turn it back; undo that at its end".to_owned(),
            Obstacle::Stranded(square) => {
                let slot = board.slots.partition_point(|squares| squares.end <= square);
                let (piece, place) = (board.write(board.placed(&start.labels, slot)), board.place_of(slot));
                format!("no moves take the `{piece}` {place}, with any stickers that it is joined to, to a place that needs it")
            }
            _ => "the start is outside the group that the moves generate; look for two pieces that were swapped, or one that was twisted".to_owned(),
        };
        Some(why)
    }

    fn name_move(&self, &mv: &u16) -> String {
        let (names, mv) = (&self.definition.names, usize::from(mv));
        names.get(mv).unwrap_or_else(|| &self.definition.multiples[mv - names.len()].name).clone()
    }

    fn omitted_moves(&self, row: &R) -> Vec<(u16, R)> {
        let (definition, labels) = (self.definition, self.read(row));
        let next = definition
            .multiples
            .iter()
            .map(|multiple| R::new(&definition.encode(&product(&labels, &multiple.sources))));
        (0..=u16::MAX).skip(definition.names.len()).zip(next).collect()
    }

    /// Where quarter turns are counted, `R R` is written `R2`.
    fn write_answer(&self, names: &[String], _: &R) -> String {
        let word = |run: &[String]| {
            self.definition.repeats.get(&(run[0].clone(), run.len())).cloned().unwrap_or_else(|| run.join(" "))
        };
        names.chunk_by(|a, b| a == b).map(word).collect::<Vec<_>>().join(" ")
    }

    fn write_state(&self, row: &R) -> String {
        let (board, labels) = (&self.definition.board, self.read(row));
        let word = |slot: usize| {
            format!(
                "{}{}",
                if board.begins_later_set(slot) { "/ " } else { "" },
                board.write(board.placed(&labels, slot))
            )
        };
        (0..board.slots.len()).map(word).collect::<Vec<_>>().join(" ")
    }

    fn draw_state(&self, row: &R) -> Frame {
        let (layout, board, labels) = (&self.definition.layout, &self.definition.board, self.read(row));
        let (mut frame, hottest) = (Frame::new(layout.size().0, layout.size().1), board.pieces.len().max(2) - 1);
        for &(slot, place) in &layout.0 {
            let placed = board.placed(&labels, slot);
            let ink = if board.pieces.len() <= 6 && board.pieces.len() < board.slots.len() {
                Ink::Colour(placed.0 as u8)
            } else {
                Ink::Heat((15 * placed.0 / hottest) as u8)
            };
            frame.label(place, ink, board.write(placed));
        }
        frame
    }
}
