//! Tests the hooks of a game with an opponent.

use super::survey::Survey;
use crate::contracts::opponent::{test_bounds, test_evaluation, test_key};
use crate::game_search::{Game, Node, bounds_in_graph};
use crate::puzzle::{Opponent, Priced, WON};
use crate::registry::NodeId;
use crate::{Puzzle, Reason};

/// The tests of one state and its moves.
pub(super) fn test<P: Puzzle>(
    survey: &mut Survey<'_, P>,
    opponent: &impl Opponent<P::State, P::Move>,
    id: NodeId,
    (state, moves): (&P::State, &[Priced<P>]),
) {
    let game = Game { puzzle: survey.puzzle, opponent };
    if !moves.is_empty() {
        survey.note(id, test_evaluation(opponent.evaluate(state)));
    }
    // Any rank is right, and so is any end, but they may panic.
    moves.iter().for_each(|(mv, next, _)| _ = opponent.rank(state, mv, next));
    game.end(state);
    if game.has_chance() || game.puzzle.is_goal(state) {
        return;
    }
    let form = game.stored(state.clone());
    if let Some(key) = game.key(&form) {
        let owner = *survey.keyed.entry(key).or_insert(id);
        survey.note(id, test_key(key, &form, &game.stored(survey.state(owner))));
    }
}

/// Tests the bounds of each state against what the surveyed moves prove without them.
pub(super) fn judge<P: Puzzle>(
    survey: &mut Survey<'_, P>,
    opponent: &impl Opponent<P::State, P::Move>,
) -> Result<(), Reason> {
    let (game, ids) = (Game { puzzle: survey.puzzle, opponent }, (0..survey.seen.len()).map(NodeId::at));
    let mut nodes = Vec::new();
    for id in ids.clone() {
        survey.current = Some(id);
        let (state, visit) = (survey.seen.state(id), survey.visit(id));
        // A state that was only met is not asked for its moves, which may be slow.
        let end = (visit.is_tested || game.puzzle.is_goal(&state)).then(|| game.end(&state)).flatten();
        nodes.push(Node { side: opponent.turn(&state), end, is_expanded: survey.is_expanded(id) });
    }
    let moves = |visit: &mut dyn FnMut(usize, usize)| {
        survey.edges.iter().for_each(|(target, source, _)| visit(source.index(), target.index()));
    };
    for (id, known) in ids.zip(bounds_in_graph(&nodes, &moves)?) {
        let state = survey.state(id);
        if survey.visit(id).is_tested && !game.puzzle.is_goal(&state) {
            survey.current = Some(id);
            survey.states_with_route += u64::from(known != (-WON, WON));
            if P::HAS_OWN_RULES {
                survey.note(id, test_bounds(opponent, &state, known));
            }
        }
    }
    Ok(())
}
