//! Monte Carlo tree search: UCT with chance nodes.

use std::ops::Range;

use super::pace::Pace;
use super::trials::Trials;
use crate::Puzzle;
use crate::engine::{Claim, Context, Engine, Error, Halt, Meter, Player, Turn, play, require, roll};
use crate::game_search::{Tree, TreeOptions, against};
use crate::machine::hash_of;
use crate::puzzle::{Chance, Dice, for_each_move, if_offered};

/// Plays by sampling games from the current state, and grows a tree towards the moves that do best. It needs no
/// evaluation. This is UCT (Kocsis and Szepesvári 2006).
///
/// Results are scaled by the range that the search has seen, so one setting of `exploration` suits scores of any size.
/// With `iterations`, a seed gives the same game every time. Without, it spreads the game's time over the moves. On a
/// puzzle without chance it minimises cost and remembers the values that it backs up.
///
/// With an [`Opponent`](crate::puzzle::Opponent) it plays both sides, and backs up what is certain beside the samples. Once that settles the
/// winner it stops, and a short search by alpha-beta finds the plies.
///
/// ```
/// use puzzle_search::{Status, engines::Mcts, puzzle::from_fn, solve};
///
/// let puzzle = from_fn(&0i32, |&n| [n - 1, n + 1], |&n| n == 3);
/// assert_eq!(solve(&puzzle, Mcts::default().iterations(50))?.status, Status::Solved);
/// # Ok::<(), puzzle_search::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct Mcts {
    iterations: Option<u64>,
    exploration: f64,
    rollout: u64,
}

impl Default for Mcts {
    fn default() -> Self {
        Self { iterations: None, exploration: 1.0, rollout: 200 }
    }
}

impl Mcts {
    /// Samples this many games for each move.
    #[must_use]
    pub fn iterations(self, iterations: u64) -> Self {
        Self { iterations: Some(iterations), ..self }
    }

    /// How much a seldom tried move is favoured, as a share of the range of results. The default is 1.
    #[must_use]
    pub fn exploration(self, exploration: f64) -> Self {
        Self { exploration, ..self }
    }

    /// Ends a sampled game after this many random moves, 200 by default, and takes its payoff as it stands. With 0,
    /// [`Chance::evaluate`] judges the leaves in place of sampled games.
    #[must_use]
    pub fn rollout(self, moves: u64) -> Self {
        Self { rollout: moves, ..self }
    }

    pub(super) fn tree_options(&self) -> TreeOptions {
        TreeOptions { iterations: self.iterations, exploration: self.exploration, rollout: self.rollout }
    }
}

impl Engine for Mcts {
    fn name(&self) -> &'static str {
        "Mcts"
    }

    fn about(&self) -> &'static str {
        "Plays by sampling `iterations` games a move, or as many as the game's time allows, each for up to `rollout` \
         random moves. `rollout: 0` uses the game's evaluation. With an opponent it proves the outcome where it can."
    }

    fn validate(&self) -> Result<(), Error> {
        require(self.iterations != Some(0), "`iterations` must be at least 1")?;
        require(
            self.exploration >= 0.0 && self.exploration.is_finite(),
            "`exploration` must be a finite number from 0 up",
        )
    }

    fn misfit<P: Puzzle>(&self, _: &P) -> Option<String> {
        None
    }

    fn search<P: Puzzle>(&self, puzzle: &P, start: &P::State, context: &Context) -> Result<Claim<P::State>, Halt> {
        play(self, puzzle, start, context)
    }

    fn player<'a, P: Puzzle>(&'a self, puzzle: &'a P) -> Option<Box<dyn Player<P> + 'a>> {
        if puzzle.opponent().is_some() {
            return against(puzzle.opponent(), puzzle, |game| Tree::new(game, self.tree_options()));
        }
        let with_chance = if_offered(puzzle.chance(), |chance| -> Box<dyn Player<P>> {
            Box::new(Uct {
                options: self,
                puzzle,
                chance,
                pace: Pace::default(),
                dice: Dice::new(0),
                turns: Vec::new(),
                choices: Vec::new(),
                line: Vec::new(),
                seen: 0.0..0.0,
                expanded: 0,
            })
        });
        with_chance.or_else(|| Some(Box::new(Trials::new(puzzle, self.iterations, self.exploration))))
    }

    fn paces_itself(&self) -> bool {
        self.iterations.is_none()
    }
}

/// A state in which the player moves.
struct TurnNode<S> {
    state: S,
    /// Empty at the end of the game.
    choices: Range<usize>,
    visits: f64,
    /// The next outcome of the same choice.
    sibling: Option<usize>,
}

/// A move, after which chance acts.
struct ChoiceNode<A> {
    after: A,
    reward: f64,
    visits: f64,
    total: f64,
    first_outcome: Option<usize>,
}

struct Uct<'a, P: Puzzle, C: Chance<P::State, P::Move>> {
    options: &'a Mcts,
    puzzle: &'a P,
    chance: &'a C,
    pace: Pace,
    dice: Dice,
    turns: Vec<TurnNode<P::State>>,
    choices: Vec<ChoiceNode<C::After>>,
    /// The turns and choices of the current iteration.
    line: Vec<(usize, usize)>,
    /// The least and the greatest result for this move.
    seen: Range<f64>,
    expanded: u64,
}

impl<P: Puzzle, C: Chance<P::State, P::Move>> Player<P> for Uct<'_, P, C> {
    fn new_game(&mut self) {
        self.pace = Pace::default();
    }

    fn choose(&mut self, turn: &Turn<'_, P>, context: &Context) -> Result<Option<usize>, Halt> {
        let (mut meter, mut memory) = (context.meter(), context.memory());
        self.line.clear();
        self.turns.clear();
        self.choices.clear();
        (self.seen, self.expanded) = (f64::INFINITY..f64::NEG_INFINITY, 0);
        self.dice = Dice::new(hash_of(&(context.seed(), turn.steps_left)));
        self.add_turn(turn.state.clone(), None, &mut meter)?;

        let allowance = self.pace.begin(context, self.chance.time_share(turn.state, turn.steps_left), turn.steps_left);
        // A paced search leaves room rather than lose the game to the memory limit.
        let room = context.memory_left().map_or(u64::MAX, |left| left / 3);
        for iteration in 0..if turn.moves.len() > 1 { self.options.iterations.unwrap_or(u64::MAX) } else { 0 } {
            let heap = (self.turns.len() + self.choices.len()) * self.puzzle.heap_bytes(turn.state);
            let bytes = size_of_val(&self.turns[..]) + size_of_val(&self.choices[..]) + heap;
            let is_spent = || bytes as u64 > room || !allowance.affords(context, self.expanded.max(iteration), 1.0);
            if self.options.iterations.is_none() && is_spent() {
                break;
            }
            memory.set(bytes)?;
            context.check()?;
            self.iterate(turn.steps_left, &mut meter)?;
        }
        self.pace.end(context, &allowance, self.expanded);

        let moves = &self.choices[self.turns[0].choices.clone()];
        // Without the time to try every move, the evaluation decides.
        let is_tried = moves.iter().all(|choice| choice.visits > 0.0);
        let merit = |choice: &ChoiceNode<C::After>| match is_tried {
            true => (choice.visits, choice.total),
            false => (0.0, choice.reward + self.chance.evaluate(&choice.after)),
        };
        let ranked = moves.iter().map(merit).enumerate();
        Ok(ranked.min_by(|(_, a), (_, b)| b.0.total_cmp(&a.0).then(b.1.total_cmp(&a.1))).map(|(place, _)| place))
    }
}

impl<P: Puzzle, C: Chance<P::State, P::Move>> Uct<'_, P, C> {
    fn add_turn(&mut self, state: P::State, sibling: Option<usize>, meter: &mut Meter<'_>) -> Result<usize, Halt> {
        let first = self.choices.len();
        if !self.puzzle.is_goal(&state) {
            meter.expand()?;
            self.expanded += 1;
            for_each_move(self.puzzle, &state, |mv, next| {
                let after = self.chance.afterstate(&mv, next);
                let reward = self.chance.reward(&state, &mv, &after);
                self.choices.push(ChoiceNode { after, reward, visits: 0.0, total: 0.0, first_outcome: None });
            });
            meter.generate(self.choices.len() - first);
        }
        self.turns.push(TurnNode { state, choices: first..self.choices.len(), visits: 0.0, sibling });
        Ok(self.turns.len() - 1)
    }

    /// Descends to a move that was never tried, judges it, and backs the result up.
    fn iterate(&mut self, steps_left: u64, meter: &mut Meter<'_>) -> Result<(), Halt> {
        let mut turn = 0;
        let mut result = loop {
            let steps_left = steps_left - self.line.len() as u64;
            let Some(choice) = self.select(turn).filter(|_| steps_left > 0) else {
                let last = &self.turns[turn].state;
                let is_evaluated = self.options.rollout == 0;
                break if is_evaluated { self.chance.evaluate_end(last) } else { self.chance.payoff(last) };
            };
            self.line.push((turn, choice));
            let ChoiceNode { after, visits, first_outcome, .. } = &self.choices[choice];
            if *visits == 0.0 && self.options.rollout == 0 {
                break self.chance.evaluate(after);
            }
            let (state, first) = (roll(self.chance, after, &mut self.dice)?, *first_outcome);
            if *visits == 0.0 {
                break self.roll_out(state, self.options.rollout.min(steps_left - 1), meter)?;
            }
            let mut outcomes = std::iter::successors(first, |&outcome| self.turns[outcome].sibling);
            turn = match outcomes.find(|&outcome| self.turns[outcome].state == state) {
                Some(known) => known,
                None => {
                    let added = self.add_turn(state, first, meter)?;
                    *self.choices[choice].first_outcome.insert(added)
                }
            };
        };
        while let Some((turn, choice)) = self.line.pop() {
            let choice = &mut self.choices[choice];
            result += choice.reward;
            (choice.visits, choice.total) = (choice.visits + 1.0, choice.total + result);
            self.turns[turn].visits += 1.0;
        }
        self.seen = self.seen.start.min(result)..self.seen.end.max(result);
        Ok(())
    }

    /// The move with the highest upper confidence bound, an untried one first.
    fn select(&self, turn: usize) -> Option<usize> {
        let TurnNode { choices, visits, .. } = &self.turns[turn];
        let range = self.seen.end - self.seen.start;
        let scale = self.options.exploration * if range > 0.0 { range } else { 1.0 } * visits.max(1.0).ln().sqrt();
        let bound = |choice: usize| match &self.choices[choice] {
            ChoiceNode { visits: 0.0, .. } => f64::INFINITY,
            ChoiceNode { visits, total, .. } => total / visits + scale / visits.sqrt(),
        };
        choices.clone().map(|choice| (choice, bound(choice))).min_by(|a, b| b.1.total_cmp(&a.1)).map(|best| best.0)
    }

    /// The score from here on of up to `steps` random moves.
    fn roll_out(&mut self, mut state: P::State, steps: u64, meter: &mut Meter<'_>) -> Result<f64, Halt> {
        let mut score = 0.0;
        for _ in 0..steps {
            if self.puzzle.is_goal(&state) {
                break;
            }
            meter.expand()?;
            self.expanded += 1;
            let (mut count, mut drawn) = (0, None);
            for_each_move(self.puzzle, &state, |mv, next| {
                count += 1;
                if self.dice.below(count) == 0 {
                    drawn = Some((mv, next));
                }
            });
            meter.generate(count);
            let Some((mv, next)) = drawn else { break };
            let after = self.chance.afterstate(&mv, next);
            score += self.chance.reward(&state, &mv, &after);
            state = roll(self.chance, &after, &mut self.dice)?;
        }
        Ok(score + self.chance.payoff(&state))
    }
}
