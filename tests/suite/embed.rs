//! The command as functions.

use std::num::NonZeroU64;

use puzzle_search::embed::Request;
use puzzle_search::plugin::{Notation, with_notation};
use puzzle_search::puzzle::from_moves;
use puzzle_search::{App, Cancel, Report};

/// From 1 to 10, where a move costs 3.
fn numbers() -> impl Notation<State = u32, Move = &'static str, Cost = u32> {
    with_notation(from_moves(&1u32, |&n| [("double", n.min(99) * 2), ("add", n.min(99) + 1)], |_| 3, |&n| n == 10))
}

#[test]
fn a_request_overrides_its_config_and_gets_typed_answers() {
    let puzzle = numbers();
    let command = App::new().command_on("Numbers", &puzzle);
    let solve = |request: &Request| {
        let mut answer = None;
        let solved = command.solve(request, |reply| {
            answer = Some((reply.json(), reply.value::<Report<u32, &str, u32>>().unwrap().cost));
        });
        solved.map(|()| answer.unwrap())
    };

    let request = Request::parse("(engine: AStar(weight: 2), limits: (nodes: 1))").unwrap();
    assert!(solve(&request).unwrap().0.contains(r#""reason":"nodes""#));
    let request = request.limit("nodes", "1e3").unwrap().engine_options("(weight: 1)").unwrap();
    let (json, cost) = solve(&request).unwrap();
    assert!(json.contains(r#""engine":"AStar(weight: 1)""#) && cost == Some(12), "{json}");

    // In eighths the route costs 1.5.
    let eighths = request.clone().denominator(NonZeroU64::new(8).unwrap());
    assert!(solve(&eighths.clone().limit("cost", "1.5").unwrap()).unwrap().0.contains(r#""cost":1.5"#));
    assert_eq!(solve(&eighths.limit("cost", "1.49").unwrap()).unwrap().1, None);

    assert!(solve(&request.clone().cancel(Cancel::when(|| true))).unwrap_err().is_stop());
    assert!(solve(&Request::parse("(processes: 2)").unwrap()).unwrap_err().to_string().contains("cluster"));
    assert!(request.limit("time", "soon").is_err_and(|failure| !failure.is_fault()));

    let comparison = command.compare(&Request::default().engines(["Bfs", "Beam(width: 1)"]), |_| ()).unwrap();
    assert_eq!((comparison.best.as_deref(), comparison.alarms.len()), (Some("Bfs"), 0));
    assert!(command.draw(&Request::default(), &["add".to_owned()]).unwrap().text().contains("1: add"));
    assert!(command.draw(&Request::default(), &["halve".to_owned()]).is_err());
}
