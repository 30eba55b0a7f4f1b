//! Gives the seals their letters back, and draws them.

use puzzle_search::Puzzle;
use puzzle_search::plugin::{Frame, Ink, Notation};

use super::herd::Herd;
use super::{Rescue, Slide};

/// A larger floe is drawn once, with every slide on it, and not once a move.
const MOST_SQUARES_IN_SERIES: usize = 10_000;

type Letters = Vec<(char, u32)>;

impl<H: Herd> Rescue<'_, H> {
    /// Where a square is in the drawing.
    fn drawn(&self, square: u32) -> (usize, usize) {
        let (row, col) = self.floe.place(square);
        (self.floe.rows.start + row as usize, self.floe.cols.start + col as usize)
    }

    /// The square on which a slide ends, or `None` if the seal drowns.
    fn landing(before: &H, after: &H) -> Option<u32> {
        let is_new = |&square: &u32| (0..before.count()).all(|seal| before.square(seal) != square);
        (0..after.count()).map(|seal| after.square(seal)).find(is_new)
    }

    /// The letters of the seals in a state. Only the start has its own; elsewhere they go in the order of the squares.
    fn letters(&self, herd: &H) -> Letters {
        if *herd == self.start() {
            return self.floe.seals.clone();
        }
        ['D'].into_iter().chain('a'..='z').zip((0..herd.count()).map(|seal| herd.square(seal))).collect()
    }

    /// Follows a route, and tells `each` the letters before each move and the letter that moves.
    fn follow(&self, states: &[H], moves: &[Slide], mut each: impl FnMut(&Letters, char, usize)) -> Letters {
        let mut letters = self.letters(&states[0]);
        for (step, slide) in moves.iter().enumerate() {
            let Some(mover) = letters.iter().position(|&(_, square)| square == slide.from) else { break };
            each(&letters, letters[mover].0, step);
            match Self::landing(&states[step], &states[step + 1]) {
                Some(square) => letters[mover].1 = square,
                None => drop(letters.remove(mover)),
            }
        }
        letters
    }

    fn picture(&self, letters: &Letters) -> Frame {
        let floe = self.floe;
        let mut frame = Frame::new(floe.drawn.0, floe.drawn.1);
        for (row, col) in (0..floe.drawn.0).flat_map(|row| (0..floe.drawn.1).map(move |col| (row, col))) {
            match floe.ice_at(row as isize - floe.rows.start as isize, col as isize - floe.cols.start as isize) {
                Some(_) => frame.paint((row, col), Ink::Floor, '#'),
                None => frame.paint((row, col), Ink::Water, '.'),
            }
        }
        frame.label(self.drawn(floe.transmitter), Ink::Goal, "*");
        for &(letter, square) in letters {
            frame.label(self.drawn(square), if letter == 'D' { Ink::Hero } else { Ink::Piece }, letter);
        }
        frame
    }

    fn draw_slide(&self, frame: &mut Frame, slide: Slide, before: &H, after: &H) {
        let into_the_sea = || {
            let ((row, col), (down, across)) = (self.floe.place(slide.from), slide.way.step());
            let is_sea =
                |&steps: &isize| self.floe.ice_at(row as isize + steps * down, col as isize + steps * across).is_none();
            let (steps, from) = ((1..).find(is_sea).unwrap_or(1), self.drawn(slide.from));
            let clamped =
                |at: usize, change: isize, size: usize| at.saturating_add_signed(steps * change).min(size - 1);
            (clamped(from.0, down, self.floe.drawn.0), clamped(from.1, across, self.floe.drawn.1))
        };
        frame.trail([
            self.drawn(slide.from),
            Self::landing(before, after).map_or_else(into_the_sea, |to| self.drawn(to)),
        ]);
    }
}

impl<H: Herd> Notation for Rescue<'_, H> {
    fn describe(&self) -> Option<String> {
        let ((high, wide), helpers) = (self.floe.drawn, self.floe.seals.len() - 1);
        Some(format!("{wide}x{high} floe, {helpers} helper{}", if helpers == 1 { "" } else { "s" }))
    }

    fn default_engine(&self) -> &str {
        "Portfolio([AStar, BestFirstWidth])"
    }

    fn explain_unsolvable(&self) -> Option<String> {
        let why =
            "whatever the others do, no helper can stand behind the transmitter while the father is in line with it";
        self.is_unsolvable(&self.start()).then(|| why.to_owned())
    }

    fn name_move(&self, slide: &Slide) -> String {
        format!("{:?},{}", self.drawn(slide.from), slide.way.letter())
    }

    fn name_moves(&self, states: &[H], moves: &[Slide]) -> Vec<String> {
        let mut names = Vec::new();
        self.follow(states, moves, |_, letter, step| names.push(format!("{letter},{}", moves[step].way.letter())));
        names
    }

    fn omitted_moves(&self, herd: &H) -> Vec<(Slide, H)> {
        self.other_drownings(herd)
    }

    fn write_state(&self, herd: &H) -> String {
        let helpers: Vec<_> =
            (1..herd.count()).map(|helper| format!("{:?}", self.drawn(herd.square(helper)))).collect();
        format!("D {:?}\n{}", self.drawn(herd.square(0)), helpers.join(" ")).trim_end().to_owned()
    }

    fn draw(&self, states: &[H], moves: &[Slide]) -> Vec<Frame> {
        let draw_step =
            |frame: &mut Frame, step: usize| self.draw_slide(frame, moves[step], &states[step], &states[step + 1]);
        if self.floe.drawn.0 * self.floe.drawn.1 > MOST_SQUARES_IN_SERIES || moves.len() > 200 {
            let mut frame = self.picture(&self.letters(&states[0]));
            (0..moves.len()).for_each(|step| draw_step(&mut frame, step));
            return vec![frame];
        }
        let mut frames = Vec::new();
        let last = self.follow(states, moves, |letters, letter, step| {
            let mut frame =
                self.picture(letters).titled(format!("{}: {letter},{}", step + 1, moves[step].way.letter()));
            draw_step(&mut frame, step);
            frames.push(frame);
        });
        frames.push(self.picture(&last).titled(if moves.is_empty() { "start" } else { "end" }));
        frames
    }
}
