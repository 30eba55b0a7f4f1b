//! Perfect play from the value of every position: its score, or with chance its odds.

use super::analyst::{Analyst, Wanted};
use super::game::{Game, Successor, by_move};
use super::odds::{Odds, TIE};
use super::positions::Positions;
use super::retrograde::{self, Link};
use crate::engine::{Analysis, Context, Error, Halt};
use crate::machine::{HashSet, hash_of};
use crate::puzzle::{Dice, Opponent, Outcome, Score, before_move};
use crate::{Puzzle, Reason};

enum Values {
    Unknown,
    Scores(Vec<Score>),
    Unsettled(Odds),
    Odds(Odds),
}

/// It keeps its work from one call to the next, even if a limit on time or nodes stopped that.
pub(crate) struct Tablebase<'a, P: Puzzle, O> {
    game: Game<'a, P, O>,
    positions: Option<Positions<'a, P, O>>,
    values: Values,
    /// How often it has chosen among equal moves.
    choices: u64,
}

impl<'a, P: Puzzle, O: Opponent<P::State, P::Move>> Tablebase<'a, P, O> {
    pub fn new(game: Game<'a, P, O>) -> Self {
        Self { game, positions: None, values: Values::Unknown, choices: 0 }
    }

    /// Whether the state's value is known already.
    pub(super) fn knows(&self, state: &P::State) -> bool {
        matches!(self.values, Values::Scores(_) | Values::Odds(_)) && self.find(state).is_some()
    }

    fn find(&self, state: &P::State) -> Option<usize> {
        self.positions.as_ref()?.find(state)
    }

    /// Values all that can follow a state, unless that is more than `most` positions, and says which.
    pub(super) fn build(&mut self, state: &P::State, most: usize, context: &Context) -> Result<bool, Halt> {
        let built = self.go_on(state, most, context);
        if !matches!(built, Ok(_) | Err(Halt::Stopped(Reason::Time | Reason::Nodes))) {
            (self.positions, self.values) = (None, Values::Unknown);
        }
        built
    }

    fn go_on(&mut self, state: &P::State, most: usize, context: &Context) -> Result<bool, Halt> {
        self.positions.take_if(|positions| positions.find(state).is_none());
        let positions = match &mut self.positions {
            Some(positions) => positions,
            none => {
                self.values = Values::Unknown;
                none.insert(Positions::new(self.game, state, context)?)
            }
        };
        if !positions.explore(most, context)? {
            return Ok(false);
        }
        let (graph, mut meter) = (&positions.graph, context.meter());
        match self.values {
            Values::Unknown if self.game.has_chance() => self.values = Values::Unsettled(Odds::new(graph)),
            Values::Unknown => {
                let links = |visit: &mut dyn FnMut(Link)| {
                    for source in 0..graph.len() {
                        let edges = &graph.edges[graph.edges_of(source)];
                        edges.iter().for_each(|edge| visit((source, edge.target(), edge.keeps_turn())));
                    }
                };
                let mut scores = graph.scores.clone();
                retrograde::solve(&mut scores, &links, &mut meter)?;
                self.values = Values::Scores(scores);
            }
            _ => {}
        }
        if let Values::Unsettled(odds) = &mut self.values {
            odds.settle(graph, &mut meter)?;
        }
        self.values = match std::mem::replace(&mut self.values, Values::Unknown) {
            Values::Unsettled(odds) => Values::Odds(odds),
            values => values,
        };
        Ok(true)
    }

    fn look_up<T: Copy>(&self, values: &[T], state: &P::State) -> Result<T, Halt> {
        let lost = || Error::BadPuzzle(format!("{state:?} is reached only sometimes; `check` may find why")).into();
        self.find(state).map(|position| values[position]).ok_or_else(lost)
    }

    fn best_play(&self, scores: &[Score], root: &P::State, wanted: Wanted) -> Result<Analysis, Halt> {
        let (mut state, mut line, mut met) = (root.clone(), Vec::new(), HashSet::default());
        while !self.game.puzzle.is_goal(&state)
            && met.insert(state.clone())
            && (wanted == Wanted::Line || line.is_empty())
        {
            let (mut successors, mut best) = (Vec::new(), None::<(Score, Successor<_>)>);
            self.game.successors(&state, &mut successors)?;
            for next in successors {
                let score = before_move(self.look_up(scores, &next.state)?, next.keeps_turn);
                if best.as_ref().is_none_or(|(most, other)| (score, next.rank) > (*most, other.rank)) {
                    best = Some((score, next));
                }
            }
            let Some((_, next)) = best else { break };
            line.push(next.place);
            state = next.state;
        }
        Ok(Analysis::solved(Outcome::from_score(self.look_up(scores, root)?), line))
    }

    /// Of equal moves some may never end the game, so it takes one at random.
    fn best_bet(&self, odds: &Odds, state: &P::State, mut dice: Dice) -> Result<Analysis, Halt> {
        let (own, mut successors, mut best) = (self.look_up(&odds.values, state)?, Vec::new(), Vec::new());
        self.game.successors(state, &mut successors)?;
        for outcomes in by_move(&successors) {
            let share =
                |next: &Successor<_>| Ok(next.probability * next.for_mover(self.look_up(&odds.values, &next.state)?));
            if outcomes.iter().map(share).sum::<Result<f64, Halt>>()? >= own - TIE {
                best.push(outcomes[0].place);
            }
        }
        let line = Vec::from_iter(best.get(dice.below(best.len())).copied());
        Ok(Analysis { evaluation: Some(own), stopped: None, ..Analysis::unproved(line, Reason::Incomplete) })
    }
}

impl<P: Puzzle, O: Opponent<P::State, P::Move>> Analyst<P::State> for Tablebase<'_, P, O> {
    fn analyse(&mut self, state: &P::State, wanted: Wanted, context: &Context) -> Result<Analysis, Halt> {
        self.build(state, usize::MAX, context)?;
        self.choices += 1;
        match &self.values {
            Values::Scores(scores) => self.best_play(scores, state, wanted),
            Values::Odds(odds) => self.best_bet(odds, state, Dice::new(hash_of(&(context.seed(), self.choices)))),
            Values::Unknown | Values::Unsettled(_) => Err(Reason::Incomplete.into()),
        }
    }

    fn expected_result(&mut self, state: &P::State, context: &Context) -> Result<Option<f64>, Halt> {
        self.build(state, usize::MAX, context)?;
        let Values::Odds(odds) = &self.values else { return Ok(None) };
        self.look_up(&odds.values, state).map(Some)
    }

    fn new_game(&mut self) {
        self.choices = 0;
    }

    fn paces_itself(&self) -> bool {
        false
    }
}
