//! Games of chance, against plain sweeps over their tables.

use puzzle_search::engines::{Expectimax, Mcts, ValueIteration};
use puzzle_search::puzzle::{Chance, Outcomes, from_fn_with_heuristic};
use puzzle_search::{Cancel, Engine, Limits, Moves, Puzzle, Reason, Solver, Status, solve};

use crate::models::{Casino, Choice};

/// How much worse than the best the game's worst move was.
fn worst_regret(casino: &Casino, engine: impl Engine) -> f64 {
    let (values, report) = (casino.plain_values(), solve(casino, engine).unwrap());
    let turns = || report.states.iter().zip(&report.moves);
    let score = turns().map(|(&state, &choice)| casino.choices[state][choice].0).sum::<f64>()
        + casino.payoffs[*report.states.last().unwrap()];
    assert!(report.status == Status::Played && (report.score.unwrap() - score).abs() < 1e-9);
    turns()
        .map(|(&state, &choice)| {
            values[state].iter().fold(f64::MIN, |best, &value| best.max(value)) - values[state][choice]
        })
        .fold(0.0, f64::max)
}

#[test]
fn value_iteration_is_exact_with_and_without_cycles() {
    for seed in 0..400 {
        let casino = Casino::random(seed, seed % 2 == 0);
        let expected = solve(&casino, ValueIteration::default()).unwrap().expected_score.unwrap();
        let plain = casino.plain_values()[0].iter().copied().fold(f64::MIN, f64::max);
        assert!((expected - plain).abs() < 1e-9, "{expected} against {plain} in {casino:?}");
        assert!(worst_regret(&casino, ValueIteration::default()) < 1e-9);
    }
}

#[test]
fn value_iteration_neither_passes_for_ever_nor_values_an_endless_score() {
    // Pass, or take 10 and then pay 1 a turn until a one in five chance ends the game.
    let choices =
        vec![vec![(0.0, vec![(1.0, 0)]), (10.0, vec![(1.0, 1)])], vec![(-1.0, vec![(0.8, 1), (0.2, 2)])], vec![]];
    let report = solve(&Casino { choices, payoffs: vec![0.0; 3] }, ValueIteration::default()).unwrap();
    assert!(report.status == Status::Played && (report.expected_score.unwrap() - 5.0).abs() < 1e-9, "{report:?}");

    let mint = Casino { choices: vec![vec![(1.0, vec![(1.0, 0)])]], payoffs: vec![0.0] };
    assert_eq!(solve(&mint, ValueIteration::default()).unwrap().status, Status::Stopped(Reason::Incomplete));
}

#[test]
fn value_iteration_counts_only_ways_of_playing_that_end() {
    let to = |reward: f64, state: usize| (reward, vec![(1.0, state)]);
    let toss = |reward: f64, odds: f64, [a, b]: [usize; 2]| (reward, vec![(odds, a), (1.0 - odds, b)]);
    // The last state ends the game with a payoff of -1.
    let played = |mut choices: Vec<Vec<Choice>>| {
        choices.push(vec![]);
        let casino = Casino { payoffs: vec![-1.0; choices.len()], choices };
        Solver::new(ValueIteration::default()).limits(Limits::default().steps(100_000)).solve(&casino).unwrap()
    };
    for (choices, expected, first_move) in [
        (vec![vec![to(0.0, 0), to(0.0, 1)]], -1.0, 1),
        // Passing costs almost nothing, and finishing much.
        (vec![vec![to(-1e-9, 0), to(-1e3, 1)]], -1001.0, 1),
        // A loop whose rewards cancel.
        (vec![vec![to(5.0, 1), to(-3.0, 2)], vec![to(-5.0, 0)]], -4.0, 1),
        // A rich move that risks a trap.
        (vec![vec![toss(50.0, 0.1, [1, 2]), to(0.0, 2)], vec![to(0.0, 1)]], -1.0, 1),
        // The true value lies far below every reward.
        (vec![vec![to(0.0, 0), toss(-1.0, 0.999, [0, 1])]], -1001.0, 1),
        // Probabilities that sum to a hair over 1.
        (vec![vec![(0.0, vec![(0.5, 0), (0.5000001, 0)]), to(2.0, 1)]], 1.0, 1),
    ] {
        let report = played(choices);
        assert!((report.expected_score.unwrap() - expected).abs() < 1e-8, "{report:?}");
        assert_eq!(report.moves[0], first_move, "{report:?}");
    }
    // Going back to the start is free, and a player that tossed a coin between ties would take for ever.
    let corridor = played((0..200).map(|state| vec![to(0.0, 0), to(0.0, state + 1)]).collect());
    assert_eq!((corridor.expected_score, corridor.moves.len()), (Some(-1.0), 200));
    for endless in [vec![vec![to(0.0, 0)]], vec![vec![toss(0.0, 0.5, [1, 2])], vec![to(-1.0, 1)]]] {
        assert_eq!(played(endless).status, Status::Stopped(Reason::Incomplete));
    }
}

#[test]
fn a_deep_expectimax_plays_perfectly() {
    for seed in 0..200 {
        assert!(
            worst_regret(&Casino::random(seed, false), Expectimax::default().depth(14).cutoff(0.0)) < 1e-9,
            "{seed}"
        );
    }
}

/// A casino whose evaluation is the true value of each choice, give or take up to 2.
struct Forecast {
    casino: Casino,
    values: Vec<Vec<f64>>,
}

impl Puzzle for Forecast {
    type State = usize;
    type Move = usize;
    type Cost = u32;

    fn start(&self) -> usize {
        self.casino.start()
    }
    fn moves(&self, state: &usize, out: &mut impl Moves<usize, usize>) {
        self.casino.moves(state, out);
    }
    fn is_goal(&self, _: &usize) -> bool {
        false
    }
    fn chance(&self) -> Option<&impl Chance<usize, usize>> {
        Some(self)
    }
}

impl Chance<usize, usize> for Forecast {
    type After = (usize, usize);

    fn afterstate(&self, &choice: &usize, state: usize) -> (usize, usize) {
        (state, choice)
    }
    fn outcomes(&self, after: &(usize, usize), out: &mut impl Outcomes<usize>) {
        self.casino.outcomes(after, out);
    }
    fn reward(&self, state: &usize, choice: &usize, after: &(usize, usize)) -> f64 {
        self.casino.reward(state, choice, after)
    }
    fn payoff(&self, state: &usize) -> f64 {
        self.casino.payoff(state)
    }
    fn evaluate(&self, &(state, choice): &(usize, usize)) -> f64 {
        let value = self.values[state][choice] - self.casino.choices[state][choice].0;
        value + 2.0 * (value * 1e4).sin()
    }
    fn is_calibrated(&self, _: &usize) -> bool {
        true
    }
}

#[test]
fn a_calibrated_search_mends_most_mistakes_of_a_noisy_evaluation() {
    let regret = |engine: Expectimax| {
        let of_game = |seed| {
            let casino = Casino::random(seed, seed % 2 == 0);
            let game = Forecast { values: casino.plain_values(), casino };
            let solver = Solver::new(&engine).limits(Limits::default().nodes(100_000).steps(20));
            let report = solver.solve(&game).unwrap();
            assert_eq!(report.status, Status::Played);
            game.values[0].iter().fold(f64::MIN, |best, &value| best.max(value)) - game.values[0][report.moves[0]]
        };
        (0..200).map(of_game).sum::<f64>()
    };
    let (greedy, searched) = (regret(Expectimax::default().depth(1)), regret(Expectimax::default()));
    assert!(searched < greedy / 5.0, "{searched} against {greedy}");
}

#[test]
fn mcts_finds_good_moves_whatever_the_scale_of_the_score() {
    for scale in [1e-6, 1.0, 1e6] {
        let regret = |seed| {
            let mut casino = Casino::random(seed, false);
            casino.payoffs.iter_mut().for_each(|payoff| *payoff *= scale);
            casino.choices.iter_mut().flatten().for_each(|choice| choice.0 *= scale);
            worst_regret(&casino, Mcts::default().iterations(4000)) / scale
        };
        let mean = (0..40).map(regret).sum::<f64>() / 40.0;
        assert!(mean < 0.1, "{mean} at {scale}");
    }
}

#[test]
fn every_player_obeys_the_limits_of_a_game() {
    fn obeys(engine: impl Engine) {
        // Two choices a turn, for 5,000 turns.
        let turn = |state: usize| vec![(1.0, vec![(1.0, state + 1)]), (2.0, vec![(1.0, state + 1)])];
        let long = Casino { choices: (0..5000).map(turn).chain([vec![]]).collect(), payoffs: vec![0.0; 5001] };
        let run = |limits| Solver::new(&engine).limits(limits).solve(&long).unwrap();
        let short = run(Limits::default().steps(20));
        assert_eq!((short.status, short.moves.len()), (Status::Played, 20));
        assert_eq!(run(Limits::default().nodes(100)).status, Status::Stopped(Reason::Nodes));
        assert_eq!(run(Limits::default().memory(20_000)).status, Status::Stopped(Reason::Memory));
        assert_eq!(run(Limits::default().time(std::time::Duration::ZERO)).status, Status::Stopped(Reason::Time));
        let cancel = Cancel::default();
        cancel.cancel();
        assert_eq!(
            Solver::new(&engine).cancel(cancel).solve(&long).unwrap().status,
            Status::Stopped(Reason::Cancelled)
        );
    }
    obeys(Expectimax::default().depth(3));
    obeys(Mcts::default().iterations(20));
    obeys(ValueIteration::default());
}

#[test]
fn a_game_in_a_series_is_the_game_of_its_seed() {
    let (casino, solver) = (Casino::random(3, true), |seed| Solver::new(Mcts::default().iterations(5)).seed(seed));
    let series: Vec<_> = solver(10).games(&casino).take(20).map(|report| report.unwrap().states).collect();
    let singly: Vec<_> = (10..30).map(|seed| solver(seed).solve(&casino).unwrap().states).collect();
    assert_eq!(series, singly);
    assert!(series.iter().any(|game| *game != series[0]));
}

#[test]
fn players_learn_their_way_out_of_a_dead_end() {
    // A cup that opens away from the goal: the heuristic leads straight into it.
    let is_wall = |(x, y): (i32, i32)| x == 6 && y.abs() <= 5 || y.abs() == 5 && (1..6).contains(&x);
    let steps = |&(x, y): &(i32, i32)| {
        [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)].into_iter().filter(|&to| !is_wall(to)).map(|to| (to, 1))
    };
    let cup = from_fn_with_heuristic(&(3, 0), steps, |&(x, y)| x.abs_diff(9) + y.unsigned_abs(), |&at| at == (9, 0));
    assert_eq!(solve(&cup, Expectimax::default().depth(1)).unwrap().status, Status::Solved);
    assert_eq!(solve(&cup, Mcts::default()).unwrap().status, Status::Solved);
    let hurried = Solver::new(Expectimax::default().depth(1)).limits(Limits::default().steps(5));
    assert_eq!(hurried.solve(&cup).unwrap().status, Status::Stopped(Reason::Steps));
}
