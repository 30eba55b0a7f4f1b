//! What a file says, and what follows from it for all its starts.

use std::collections::HashMap;

use puzzle_search::group::{GroupError, PermutationGroup, inverse, power};
use puzzle_search::plugin::{Failure, Input};

use super::board::Board;
use super::draft::{Draft, Metric, Start};
use super::gaps::Gaps;
use super::layout::Layout;
use super::metric::{self, Multiple};
use super::shuffle::Shuffle;
use super::words::quoted;
use super::{ksolve, read, scrambles};
use crate::numbers::COMMENT_MARKS;

/// A goal, the moves, and some starts.
#[derive(Debug)]
pub struct Definition {
    pub(super) board: Board,
    pub(super) group: PermutationGroup,
    pub(super) names: Vec<String>,
    pub(super) multiples: Vec<Multiple>,
    /// The name of a move that is made so many times, if there is a shorter one.
    pub(super) repeats: HashMap<(String, usize), String>,
    pub(super) starts: Vec<Start>,
    /// The pieces of the goal that stand for any piece, and how many other slots may be wrong.
    pub(super) wildcards: Vec<usize>,
    pub(super) wrong_slots: usize,
    pub(super) layout: Layout,
    pub(super) forwards: Vec<Shuffle>,
    pub(super) backwards: Vec<Shuffle>,
    pub(super) gaps: Option<Gaps>,
}

impl Definition {
    /// Reads the whole input as one definition, in our own format or in that of twsearch and ksolve.
    pub fn read(input: &Input) -> Result<Self, Failure> {
        Self::read_with(input, None, None, &[])
    }

    /// See [`Permutation::read`](super::Permutation::read).
    pub(super) fn read_with(
        input: &Input,
        starts: Option<&Input>,
        metric: Option<Metric>,
        phases: &[String],
    ) -> Result<Self, Failure> {
        let bare = input.without_comments(&COMMENT_MARKS);
        // In our own format any word is a piece, so what looks like a comment after others may be none.
        let own = || read::read(&bare).or_else(|failure| read::read(input).map_err(|_| failure));
        let mut draft = if ksolve::is_ksolve(&bare) { ksolve::read(&bare) } else { own() }?;
        let at_line = |(line, message)| Failure::new(format!("{}, line {line}: {message}", input.name()));
        let (moves, multiples) =
            metric::apply(metric.or(draft.metric), &draft.moves, &mut draft.names).map_err(at_line)?;
        if let Some(given) = starts {
            match scrambles::read(&given.without_comments(&COMMENT_MARKS), &draft)? {
                starts if !starts.is_empty() => draft.starts = starts,
                _ if draft.starts.is_empty() => return Err(given.error("there is no scramble; write one on each line")),
                _ => {}
            }
        }
        if draft.starts.is_empty() {
            draft.starts.push(Start { labels: draft.board.goal.clone(), ..Start::default() });
        }
        let (names, moves): (Vec<_>, Vec<_>) = moves.into_iter().unzip();
        let group = PermutationGroup::new(&draft.board.goal, moves).map_err(|error| input.error(error))?;
        let group = if phases.is_empty() { group } else { with_phases(group, phases, &draft)? };

        let Draft { board, starts, wildcards, wrong_slots, .. } = draft;
        let shuffle = |sources: &[u16]| Shuffle::new(&for_each_byte(sources, board.is_wide()));
        Ok(Self {
            forwards: group.moves().iter().map(|sources| shuffle(sources)).collect(),
            backwards: group.moves().iter().map(|sources| shuffle(&inverse(sources))).collect(),
            gaps: Gaps::new(&group),
            layout: Layout::in_rows(&board),
            repeats: repeats(&names, group.moves(), &multiples),
            board,
            group,
            names,
            multiples,
            starts,
            wildcards,
            wrong_slots,
        })
    }

    /// How many starts there are. If the text gives none, the goal is the one start.
    pub fn start_count(&self) -> usize {
        self.starts.len()
    }

    pub(super) fn encode(&self, labels: &[u16]) -> Vec<u8> {
        let high = labels.iter().filter(|_| self.board.is_wide()).map(|label| (label >> 8) as u8);
        labels.iter().map(|&label| label as u8).chain(high).collect()
    }

    pub(super) fn decode(&self, bytes: &[u8]) -> Vec<u16> {
        let (low, high) = bytes.split_at(self.board.goal.len());
        if self.board.is_wide() {
            low.iter().zip(high).map(|(&low, &high)| u16::from_le_bytes([low, high])).collect()
        } else {
            low.iter().copied().map(u16::from).collect()
        }
    }
}

/// What a move does to the bytes of a row.
fn for_each_byte(sources: &[u16], is_wide: bool) -> Vec<u16> {
    let high = sources.iter().filter(|_| is_wide).map(|source| source + sources.len() as u16);
    sources.iter().copied().chain(high).collect()
}

fn repeats(names: &[String], moves: &[Vec<u16>], multiples: &[Multiple]) -> HashMap<(String, usize), String> {
    let by_effect: HashMap<_, _> = multiples.iter().map(|multiple| (&multiple.sources, multiple)).collect();
    let mut repeats = HashMap::new();
    for (name, sources) in names.iter().zip(moves).filter(|_| !multiples.is_empty()) {
        let multiple = |times: usize| {
            by_effect.get(&power(sources, times as i64)).filter(|multiple| multiple.cost as usize == times)
        };
        repeats.extend((2..).map_while(|times| Some(((name.clone(), times), multiple(times)?.name.clone()))));
    }
    repeats
}

fn with_phases(group: PermutationGroup, phases: &[String], draft: &Draft) -> Result<PermutationGroup, Failure> {
    let words = |phase: usize| phases[phase].split([' ', ',', '<', '>']).filter(|word| !word.is_empty());
    let mistake =
        |phase: usize, why: &str| Failure::new(format!("the option `phases` has {}: {why}", quoted(&phases[phase])));
    let read = |phase| {
        let sources = |word| draft.names.parse(word, draft.board.goal.len()).map(|effect| effect.sources);
        words(phase).map(|word| sources(word).map_err(|(_, why)| mistake(phase, &why))).collect()
    };
    group.with_phases(&(0..phases.len()).map(read).collect::<Result<Vec<_>, _>>()?).map_err(|error| match error {
        GroupError::NoPower(phase, place) => {
            let word = quoted(words(phase).nth(place).unwrap_or_default());
            mistake(phase, &format!("{word} is no power of a move that an answer may use; leave it out"))
        }
        GroupError::NoSubgroup(phase) => {
            mistake(phase, "the phase before cannot make all of these moves; put the larger subgroup first")
        }
        _ => Failure::new("this puzzle's group is too large for the option `phases`; leave it out"),
    })
}
