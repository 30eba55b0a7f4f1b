//! A prepared query allocates nothing but its answer.

use allocation_counter::measure;
use puzzle_search::prepare;
use puzzle_search::puzzle::from_fn_with_costs;

#[test]
fn a_query_allocates_only_its_answer() {
    // The closure allocates, so a query may not call it.
    let steps = |&n: &u32| Vec::from_iter([1, 30, 870, 899].map(|step| ((n + step) % 900, n * step % 7)));
    let torus = from_fn_with_costs(&0, steps, |_| false);
    let (prepared, nodes) = (prepare(&torus).unwrap(), [3, 450, 777]);
    let allocations = || {
        [
            measure(|| assert!(prepared.cost(&3, &450).unwrap().is_some())),
            measure(|| assert!(prepared.route(&3, &450).unwrap().unwrap().moves.len() > 10)),
            measure(|| assert_eq!(prepared.costs_from(&3, &nodes).unwrap().len(), 3)),
            measure(|| assert_eq!(prepared.cost_table(&nodes, &nodes).unwrap().len(), 3)),
        ]
        .map(|counts| counts.count_total)
    };
    assert!(allocations()[0] > 0, "the first query makes the workspace");
    assert_eq!(allocations(), [0, 2, 1, 4]);
}
