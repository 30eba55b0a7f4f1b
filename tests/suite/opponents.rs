//! Every engine for games with an opponent, against plain minimax.

use std::ops::RangeInclusive;

use puzzle_search::check::{Fault, check};
use puzzle_search::engines::{AStar, AlphaBeta, Auto, Expectimax, Mcts, Retrograde, ValueIteration};
use puzzle_search::graph::state_space;
use puzzle_search::puzzle::Outcome::{self, Draw, Loss, Win};
use puzzle_search::puzzle::{Dice, Opponent, Rules, Side, Symmetry, Wrapped, Wrapper, for_each_move, with_start};
use puzzle_search::{Cancel, Engine, Error, Limits, Moves, Proof, Puzzle, Reason, Report, Solver, Status, solve};

use crate::duels::{At, Duel, Hooks, Node};

fn small_duels(count: u64) -> impl Iterator<Item = Duel> {
    (0..count).map(|seed| Duel::random(seed, 2 + seed as usize % 90, 1 + seed as usize % 7, seed % 3 == 0))
}

/// Whatever the report says is true, and a proved line is best play at every move.
#[track_caller]
fn assert_true(duel: &Duel, report: &Report<At, usize, u32>) {
    let (truth, bounds) = (duel.outcomes[0], report.bounds.clone().expect("bounds"));
    assert!(bounds.contains(&truth) && report.outcome.is_none_or(|outcome| outcome == truth), "{truth}: {report:?}");
    assert_eq!(report.status == Status::Solved, report.proof == Proof::BestPlay);
    if report.status == Status::Solved {
        assert!(report.outcome.is_some() && truth.plies().is_none_or(|plies| plies as usize == report.moves.len()));
        for (at, &place) in report.states.iter().zip(&report.moves) {
            assert_eq!(duel.worth(at.node, place), duel.outcomes[at.node], "{report:?}");
        }
    } else if *bounds.start() > Draw && !duel.hooks.bounds {
        assert!(duel.worth(0, report.moves[0]) >= *bounds.start(), "{report:?}");
    } else {
        assert!(!report.moves.is_empty());
    }
}

#[track_caller]
fn assert_solves(duel: &Duel, engine: impl Engine, limits: Limits) {
    let report = Solver::new(engine).limits(limits).solve(duel).unwrap();
    assert_eq!(report.status, Status::Solved, "{:?} {report:?}", duel.hooks);
    assert_true(duel, &report);
}

#[test]
fn exact_engines_agree_with_minimax() {
    let mut kinds = [0; 3];
    for duel in small_duels(3000) {
        assert_solves(&duel, AlphaBeta::default(), Limits::default());
        assert_solves(&duel, Retrograde::default(), Limits::default());
        assert_solves(&duel, Auto::default(), Limits::default());
        kinds[(duel.outcomes[0].cmp(&Draw) as i32 + 1) as usize] += 1;
    }
    assert!(kinds.iter().all(|&count| count > 300), "{kinds:?}");
}

#[test]
fn hashes_that_collide_change_no_outcome() {
    for mut duel in (0..500).map(|seed| Duel::random(seed, 30, 5, false)) {
        duel.hooks = Hooks { weak_hash: true, ..Hooks::default() };
        assert_solves(&duel, AlphaBeta::default(), Limits::default());
    }
}

#[test]
fn threads_and_a_small_table_change_no_outcome() {
    let mut long_proofs = 0;
    for seed in 0..24 {
        let duel = long_game(seed, seed % 4 == 0);
        assert_solves(&duel, AlphaBeta::default().threads(4), Limits::default());
        let cramped = Solver::new(AlphaBeta::default()).limits(Limits::default().memory(1 << 16).nodes(200_000));
        let report = cramped.solve(&duel).unwrap();
        assert_true(&duel, &report);
        long_proofs += u32::from(report.effort.expanded > 10_000);
    }
    assert!(long_proofs >= 12, "{long_proofs}");
}

#[test]
fn a_stopped_search_has_a_move_and_claims_only_the_truth() {
    let mut stops = 0;
    for (duel, nodes) in small_duels(1500).zip((0..60).cycle()) {
        let limits = Limits::default().nodes(nodes);
        for report in [
            Solver::new(AlphaBeta::default()).limits(limits).solve(&duel),
            Solver::new(Auto::default()).limits(limits).solve(&duel),
            Solver::new(Mcts::default()).limits(limits).solve(&duel),
            Solver::new(Expectimax::default()).limits(limits).solve(&duel),
        ] {
            let report = report.unwrap();
            assert_true(&duel, &report);
            assert!(report.effort.expanded <= nodes);
            stops += u32::from(report.status == Status::Stopped(Reason::Nodes));
        }
        assert_true(&duel, &solve(&duel, AlphaBeta::default().depth(1 + nodes as u32 % 6)).unwrap());
    }
    assert!(stops > 1000, "{stops}");

    let (duel, cancel) = (Duel::random(1, 500, 9, false), Cancel::default());
    cancel.cancel();
    let report = Solver::new(AlphaBeta::default()).cancel(cancel).solve(&duel).unwrap();
    assert_eq!((report.status, report.moves.len()), (Status::Stopped(Reason::Cancelled), 1));
}

#[test]
fn mcts_proves_small_games_and_nothing_false() {
    let mut proofs = 0;
    for duel in small_duels(600) {
        let report = solve(&duel, Mcts::default().iterations(1000)).unwrap();
        assert_true(&duel, &report);
        proofs += u32::from(report.status == Status::Solved);
    }
    assert!(proofs > 300, "{proofs}");
}

#[test]
fn each_move_has_its_own_outcome() {
    for duel in small_duels(300) {
        let analyses = Solver::new(Auto::default()).analyse_moves(&duel, &duel.start()).unwrap();
        let found =
            Vec::from_iter(analyses.iter().map(|(place, analysis)| (*place, analysis.line[0], analysis.outcome())));
        assert_eq!(
            found,
            Vec::from_iter((0..duel.nodes[0].moves.len()).map(|place| (place, place, Some(duel.worth(0, place)))))
        );
    }
}

#[test]
fn a_graph_has_the_outcomes_that_its_states_prove() {
    for (duel, nodes) in small_duels(400).zip([1000, 8].into_iter().cycle()) {
        let space = state_space(&duel, Limits::default().nodes(nodes)).unwrap();
        assert_eq!(space.outcomes.len(), space.graph.node_count());
        for (outcome, at) in space.outcomes.iter().zip(space.graph.node_weights()) {
            assert!(outcome.map_or(space.stopped.is_some(), |outcome| outcome == duel.outcomes[at.node]));
        }
    }
}

/// The value of a node by plain expectiminimax, where a win is worth `win`.
fn looking_ahead(duel: &Duel, from: usize, depth: u32, win: f64) -> f64 {
    let node = &duel.nodes[from];
    if node.is_goal || node.moves.is_empty() {
        return node.winner.map_or(0.0, |winner| if winner == node.side { win } else { -win });
    } else if depth == 0 {
        return duel.evaluate(&duel.at(from));
    }
    (0..node.moves.len())
        .map(|place| mean(duel, from, place, |to| looking_ahead(duel, to, depth - 1, win)))
        .fold(f64::MIN, f64::max)
}

fn mean(duel: &Duel, from: usize, place: usize, value: impl Fn(usize) -> f64) -> f64 {
    let all = &duel.nodes[from].moves[place];
    let outcomes = if duel.has_chance { all } else { &all[..1] };
    let for_mover = |&to: &usize| if duel.nodes[to].side == duel.nodes[from].side { value(to) } else { -value(to) };
    outcomes.iter().map(for_mover).sum::<f64>() / outcomes.len() as f64
}

/// A game in which each node lies at one depth, so that a table cannot lend a search more depth than it has.
fn layered(seed: u64, width: usize, layers: usize) -> Duel {
    let mut nodes = Duel::random(seed, width * layers, width, false).nodes;
    for (number, node) in nodes.iter_mut().enumerate() {
        node.moves.iter_mut().flatten().for_each(|to| *to = (number / width + 1) * width + *to % width);
        node.moves.retain(|_| number / width + 1 < layers);
    }
    Duel::of(nodes, Hooks { rank: seed.is_multiple_of(3), packing: seed.is_multiple_of(5), ..Hooks::default() })
}

/// One that ends only after 30 moves, and so takes work.
fn long_game(seed: u64, has_cycles: bool) -> Duel {
    let (width, mut dice) = (1000 + seed as usize, Dice::new(seed));
    let node = |number: usize| {
        let layer = number / width;
        let side =
            if (layer + usize::from(dice.below(20) == 0)).is_multiple_of(2) { Side::First } else { Side::Second };
        let mut target = |_| {
            vec![
                width * if has_cycles && layer > 1 && dice.below(50) == 0 { layer - 1 } else { layer + 1 }
                    + dice.below(width),
            ]
        };
        let moves = (0..if layer < 30 { 3 } else { 0 }).map(&mut target).collect();
        Node { side, moves, is_goal: false, winner: [Some(Side::First), Some(Side::Second), None][dice.below(3)] }
    };
    let [rank, key, packing] = [2, 3, 5].map(|every| seed.is_multiple_of(every));
    Duel::of((0..31 * width).map(node).collect(), Hooks { rank, key, packing, ..Hooks::default() })
}

#[test]
fn a_lookahead_has_the_values_of_plain_expectiminimax() {
    for seed in 0..600 {
        let (mut duel, depth) = (layered(seed, 6, 9), 1 + seed as u32 % 4);
        duel.has_chance = seed % 8 < 4;
        let win = if duel.has_chance { 1.0 } else { 1e6 };
        for (place, analysis) in
            Solver::new(Expectimax::default().depth(depth)).analyse_moves(&duel, &duel.start()).unwrap()
        {
            let truth = mean(&duel, 0, place, |to| looking_ahead(&duel, to, depth, win));
            let is_right = analysis
                .evaluation
                .map_or(truth.abs() == 1e6 || analysis.outcome() == Some(Draw), |value| (value - truth).abs() < 1e-9);
            assert!(is_right, "seed {seed}: {truth}, {analysis:?}");
        }
    }
}

#[test]
fn threads_look_ahead_to_the_same_value() {
    let mut shared = 0;
    for duel in (0..12).map(|seed| long_game(6 * seed + 1, false)) {
        let [alone, together] =
            [1, 4].map(|threads| solve(&duel, AlphaBeta::default().depth(18).threads(threads)).unwrap());
        assert_true(&duel, &together);
        let plain = solve(&duel, Expectimax::default().depth(18)).unwrap();
        if alone.evaluation.is_some() {
            assert_eq!([alone.evaluation, together.evaluation], [plain.evaluation; 2]);
            shared += u32::from(plain.effort.expanded > 8000);
        }
    }
    assert!(shared > 0);
}

#[test]
fn perfect_odds_are_the_limit_of_discounted_ones() {
    for seed in 0..300 {
        let mut duel = Duel::random(seed, 4 + seed as usize % 9, 3, seed % 4 > 0);
        // Moves that chance leaves alone make circles that never end.
        duel.nodes.iter_mut().flat_map(|node| &mut node.moves).step_by(2).for_each(|outcomes| outcomes.truncate(1));
        duel.has_chance = true;
        let mut values = Vec::from_iter((0..duel.nodes.len()).map(|node| looking_ahead(&duel, node, 0, 1.0)));
        for _ in 0..20_000 {
            for (from, node) in duel.nodes.iter().enumerate().rev().filter(|(_, node)| !node.is_goal) {
                let best =
                    (0..node.moves.len()).map(|place| mean(&duel, from, place, |to| values[to])).reduce(f64::max);
                values[from] = best.map_or(values[from], |best| 0.9996 * best);
            }
        }
        let truth = if duel.turn(&duel.start()) == Side::First { values[0] } else { -values[0] };
        let limits = Limits::default().steps(50);
        for report in [
            Solver::new(ValueIteration::default()).limits(limits).solve(&duel),
            Solver::new(Auto::default()).limits(limits).solve(&duel),
        ] {
            let report = report.unwrap();
            assert!((report.expected_score.unwrap() - truth).abs() < 0.03, "seed {seed}: {truth}, {report:?}");
        }
    }
}

#[test]
fn a_circle_does_not_keep_a_value_that_it_once_had() {
    let node = |side, moves: &[&[usize]], winner| Node {
        side,
        moves: moves.iter().map(|to| to.to_vec()).collect(),
        is_goal: false,
        winner,
    };
    // The bet wins one time in three at once, and otherwise loses in the end. Waiting for ever is better.
    let nodes = vec![
        node(Side::First, &[&[0], &[1, 2, 2]], None),
        node(Side::First, &[], Some(Side::First)),
        node(Side::Second, &[&[3, 2, 2, 2]], None),
        node(Side::First, &[], Some(Side::Second)),
    ];
    let duel = Duel { has_chance: true, ..Duel::of(nodes, Hooks::default()) };
    let report = Solver::new(ValueIteration::default()).limits(Limits::default().steps(9)).solve(&duel).unwrap();
    assert_eq!((report.expected_score, report.score, report.moves), (Some(0.0), Some(0.0), vec![0; 9]));
}

#[test]
fn with_chance_every_engine_outscores_a_blind_one() {
    let (blind, mut totals) = (Solver::new(Expectimax::default().depth(1)), [0.0; 3]);
    for mut duel in (0..40).map(|seed| Duel::random(seed, 40, 12, false)) {
        duel.has_chance = true;
        totals[0] += Solver::new(ValueIteration::default()).play_match(&blind, &duel, 20).unwrap().score();
        totals[1] += Solver::new(Expectimax::default()).play_match(&blind, &duel, 20).unwrap().score();
        totals[2] += Solver::new(Mcts::default().iterations(300)).play_match(&blind, &duel, 20).unwrap().score();
    }
    assert!(totals.iter().all(|&total| total > 0.55 * 40.0), "{totals:?}");
}

#[test]
fn an_engine_scores_half_against_its_equal_and_forfeits_without_a_move() {
    for duel in small_duels(200) {
        let results =
            Solver::new(AlphaBeta::default()).play_match(&Solver::new(Retrograde::default()), &duel, 6).unwrap();
        assert_eq!((results.games(), results.wins), (6, results.losses));
    }
    let late = Solver::new(AlphaBeta::default()).limits(Limits::default().time(std::time::Duration::ZERO));
    let perfect = Solver::new(Retrograde::default());
    assert!(
        late.play_match(&perfect, &Stones::new(7, Flaw::None), 20).unwrap().wins == 10,
        "a win at once needs no time"
    );
    let stuck = Solver::new(Retrograde::default()).limits(Limits::default().nodes(1));
    assert_eq!(stuck.play_match(&Solver::new(Auto::default()), &Stones::new(50, Flaw::None), 4).unwrap().losses, 4);
}

#[derive(Clone, Copy, PartialEq)]
enum Flaw {
    None,
    Bounds,
    BackwardBounds,
    Key,
    Evaluation,
    Symmetry,
}

/// Take one to three stones, and win by taking the last.
struct Stones {
    count: u32,
    flaw: Flaw,
}

type Pile = (u32, Side);

impl Stones {
    fn new(count: u32, flaw: Flaw) -> Self {
        Self { count, flaw }
    }
}

impl Puzzle for Stones {
    type State = Pile;
    type Move = u32;
    type Cost = u32;

    fn start(&self) -> Pile {
        (self.count, Side::First)
    }
    fn moves(&self, &(stones, side): &Pile, out: &mut impl Moves<u32, Pile>) {
        (1..=stones.min(3)).for_each(|taken| out.add(taken, (stones - taken, !side)));
    }
    fn is_goal(&self, _: &Pile) -> bool {
        false
    }
    fn opponent(&self) -> Option<&impl Opponent<Pile, u32>> {
        Some(self)
    }
    fn symmetry(&self) -> Option<&impl Symmetry<Pile>> {
        Some(self)
    }
}

impl Symmetry<Pile> for Stones {
    fn canonical(&self, &(stones, _): &Pile) -> Pile {
        (stones, Side::First)
    }
}

impl Opponent<Pile, u32> for Stones {
    fn turn(&self, pile: &Pile) -> Side {
        pile.1
    }
    fn winner(&self, last: &Pile) -> Option<Side> {
        Some(if self.flaw == Flaw::Symmetry { Side::First } else { !last.1 })
    }
    fn bounds(&self, &(stones, _): &Pile) -> RangeInclusive<Outcome> {
        match self.flaw {
            Flaw::Bounds if stones == 5 => Loss(0)..=Draw,
            Flaw::BackwardBounds if stones < 6 => Win(0)..=Loss(0),
            Flaw::None if (1..=3).contains(&stones) => Win(1)..=Win(1),
            _ => Outcome::ANY,
        }
    }
    fn key(&self, &(stones, _): &Pile) -> Option<u64> {
        Some(if self.flaw == Flaw::Key { stones / 2 } else { stones }.into())
    }
    fn evaluate(&self, _: &Pile) -> f64 {
        if self.flaw == Flaw::Evaluation { f64::NAN } else { 0.0 }
    }
}

#[test]
fn check_and_a_search_both_find_a_false_hook() {
    check(&Stones::new(9, Flaw::None), Limits::default()).assert_sound();
    small_duels(200).for_each(|duel| check(&duel, Limits::default()).assert_sound());
    for (flaw, fault, word) in [
        (Flaw::Bounds, Fault::BadBounds, "`bounds`"),
        (Flaw::BackwardBounds, Fault::BadBounds, "`bounds`"),
        (Flaw::Key, Fault::KeyCollision, "its key"),
        (Flaw::Evaluation, Fault::BadScore, "`evaluate`"),
        (Flaw::Symmetry, Fault::BadSymmetry, "`symmetry`"),
    ] {
        let stones = Stones::new(9, flaw);
        assert_eq!(check(&stones, Limits::default()).findings[0].fault, fault);
        let engine = if flaw == Flaw::Evaluation { AlphaBeta::default().depth(2) } else { AlphaBeta::default() };
        assert!(matches!(solve(&stones, engine), Err(Error::BadPuzzle(why)) if why.contains(word)), "{fault}");
    }
}

#[test]
fn a_game_of_any_length_is_solved() {
    for (stones, outcome) in [(0, Loss(0)), (900, Loss(450)), (1001, Win(501)), (100_002, Win(50_001))] {
        assert_eq!(solve(&Stones::new(stones, Flaw::None), AlphaBeta::default()).unwrap().outcome, Some(outcome));
    }
    let chosen = |stones| solve(&Stones::new(stones, Flaw::None), Auto::default()).unwrap().chosen.unwrap().engine;
    assert_eq!([chosen(20), chosen(5000)], ["AlphaBeta", "Retrograde"]);
    let hurried = Solver::new(Auto::default()).limits(Limits::default().nodes(500));
    assert_eq!(hurried.solve(&Stones::new(5000, Flaw::None)).unwrap().chosen.unwrap().engine, "Mcts");
}

#[test]
fn a_short_win_is_found_in_a_game_too_wide_to_search_deeply() {
    /// The first side wins by making the last of 40 moves three times running.
    struct Wide;

    impl Puzzle for Wide {
        type State = Vec<u8>;
        type Move = u8;
        type Cost = u32;

        fn start(&self) -> Vec<u8> {
            Vec::new()
        }
        fn moves(&self, made: &Vec<u8>, out: &mut impl Moves<u8, Vec<u8>>) {
            (0..40).for_each(|mv| out.add(mv, [made, &[mv][..]].concat()));
        }
        fn is_goal(&self, made: &Vec<u8>) -> bool {
            matches!(made[..], [39, _, 39, _, 39])
        }
        fn opponent(&self) -> Option<&impl Opponent<Vec<u8>, u8>> {
            Some(self)
        }
    }

    impl Opponent<Vec<u8>, u8> for Wide {
        fn turn(&self, made: &Vec<u8>) -> Side {
            if made.len().is_multiple_of(2) { Side::First } else { Side::Second }
        }
        fn winner(&self, _: &Vec<u8>) -> Option<Side> {
            Some(Side::First)
        }
    }

    let solver = Solver::new(AlphaBeta::default().threads(1)).limits(Limits::default().nodes(2_000_000));
    assert_eq!(solver.solve(&Wide).unwrap().outcome, Some(Win(5)));
}

#[test]
fn a_wrapper_keeps_the_bounds_only_with_the_rules() {
    struct AtMostTwo(Stones);

    impl Wrapper for AtMostTwo {
        type Inner = Stones;
        const RULES: Rules = Rules::Harder;

        fn inner(&self) -> &Stones {
            &self.0
        }
        fn moves(&self, pile: &Pile, out: &mut impl Moves<u32, Pile>) {
            for_each_move(&self.0, pile, |taken, next| {
                if taken < 3 {
                    out.add(taken, next)
                }
            });
        }
    }

    let harder = Wrapped(AtMostTwo(Stones::new(9, Flaw::None)));
    assert_eq!(solve(&harder, Auto::default()).unwrap().outcome, Some(Loss(6)));
    assert_eq!(solve(&with_start(harder, (3, Side::Second)), Auto::default()).unwrap().outcome, Some(Loss(2)));
}

#[test]
fn an_engine_that_does_not_fit_names_those_that_do() {
    let mut duel = Duel::random(1, 9, 3, false);
    let refusal = solve(&duel, AStar::default()).unwrap_err().to_string();
    assert!(
        refusal.contains("an opponent") && refusal.ends_with(": AlphaBeta, Retrograde, Expectimax, Mcts, Auto"),
        "{refusal}"
    );
    duel.has_chance = true;
    let refusal = solve(&duel, AlphaBeta::default()).unwrap_err().to_string();
    assert!(refusal.ends_with(": Expectimax, Mcts, ValueIteration, Auto"), "{refusal}");
}
