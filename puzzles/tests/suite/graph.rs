//! Graphs from files.

use puzzle_search::puzzle::Dice;

use crate::{Ran, run};

/// Runs the queries, with these other options.
fn answer(options: &str, edges: &str, queries: &str, more: &[&str]) -> Ran {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, queries).unwrap();
    run(&[&["--puzzle", &format!("Graph(queries: {:?}, {options})", file.path())], more].concat(), edges)
}

#[test]
fn each_format_and_engine_agrees_with_dijkstra() {
    for seed in 0..6 {
        let mut dice = Dice::new(seed);
        let edges = Vec::from_iter((0..90).map(|edge| (1 + edge % 40, 1 + dice.below(40), dice.below(9))));
        let pairs = Vec::from_iter((0..60).map(|_| (1 + dice.below(40), 1 + dice.below(40))));
        let steps = |&node: &usize| edges.iter().filter(move |edge| edge.0 == node).map(|edge| (edge.1, edge.2));
        let plain = |(start, goal): &(usize, usize)| {
            pathfinding::prelude::dijkstra(start, steps, |node| node == goal).map(|found| found.1 as f64)
        };
        let lines = |line: fn(&(usize, usize, usize)) -> String| String::from_iter(edges.iter().map(line));
        let dimacs =
            format!("c roads\np sp 40 90\n{}", lines(|(tail, head, cost)| format!("a {tail} {head} {cost}\n")));
        let quarters = format!(
            "to,from,weight\n{}",
            lines(|(tail, head, cost)| format!("{head},{tail},{}\n", *cost as f64 / 4.0))
        );
        let p2p = format!(
            "p aux sp p2p 60\n{}",
            String::from_iter(pairs.iter().map(|(start, goal)| format!("q {start} {goal}\n")))
        );
        let list = String::from_iter(pairs.iter().map(|(start, goal)| format!("{start}\t{goal}\n")));
        for (options, text, queries, scale) in [("", &dimacs, &p2p, 1.0), ("directed: true", &quarters, &list, 4.0)] {
            for engine in
                ["Auto", "Contraction", "LandmarkAStar", "Bidirectional", "Derived(engine: AStar, landmarks: 4)"]
            {
                let reports = answer(options, text, queries, &["--json", "--engine", engine]).reports();
                let costs =
                    Vec::from_iter(reports.iter().map(|report| report["cost"].as_f64().map(|cost| cost * scale)));
                assert_eq!(costs, Vec::from_iter(pairs.iter().map(plain)), "{engine}\n{text}");
            }
        }
    }
}

#[test]
fn lists_as_people_write_them_give_the_same_route() {
    for (options, text, cost) in [
        ("", "from,to,km,oneway\nLe Mans,Tours,2,no\nDijon,Tours,3,no\nDijon,Le Mans,1,yes", 5.0),
        ("", "Source,Target,Type,Id,Weight\nTours,Le Mans,Undirected,0,2\nTours,Dijon,Directed,1,3", 5.0),
        ("", "u,v,oneway\nTours,Le Mans,-1\nTours,Dijon,True", 2.0),
        ("", "Le Mans,Tours,2\nTours,Le Mans,2\nDijon,Tours,3\nTours,Dijon,3", 5.0),
        (
            "directed: false",
            "sep=;\nRoads of France, 2026;;\n;;\nVon;Nach;Strecke;\nLe Mans;Tours;2,5;\nDijon;Tours;3,250",
            5.75,
        ),
        ("directed: false", "# FromNodeId\tToNodeId\nLe Mans\tTours\nDijon\tTours\n", 2.0),
        ("directed: true", "\"Le Mans\"   Tours 2\nTours Dijon 3e0", 5.0),
        (
            "directed: true",
            ",from_node,to_node,name,length\n0,Le Mans, \"Tours\",\"A28,\nsouth\",2\n1,Tours,Dijon,,3",
            5.0,
        ),
        ("directed: true", "from,to,cost\nLe Mans,Tours,2\nfrom,to,cost\nTours,Dijon,3\nTours,Dijon,9", 5.0),
        ("directed: true, cost: \"time\"", "from,to,length,time\nLe Mans,Tours,9,2\nTours,Dijon,9,3", 5.0),
        ("directed: true, cost: \"\"", "from,to,length,time\nLe Mans,Tours,9,2\nTours,Dijon,9,3", 2.0),
        ("directed: true, ends: (\"x\", \"y\")", "km,y,x\n2,Tours,Le Mans\n3,Dijon,Tours", 5.0),
        ("directed: true, decimal: ','", "Le Mans;Tours;1.200\nTours;Dijon;0,5", 1200.5),
    ] {
        let ran = answer(options, text, "start,goal\nLe Mans,Dijon\n", &["--json"]);
        assert_eq!(ran.status, 0, "{text}\n{}", ran.err);
        let report = &ran.reports()[0];
        assert_eq!(
            (report["moves"].to_string(), report["cost"].as_f64()),
            ("[\"Tours\",\"Dijon\"]".to_owned(), Some(cost)),
            "{text}"
        );
    }
    assert_eq!(answer("directed: true", "a,é\ne\u{301},b", "a,b", &[]).out, "é, b\n");
    assert_eq!(answer("directed: true, exact_names: true", "a,A\nA,b", "a,b", &[]).out, "A, b\n");
    let exact = answer("directed: true", "1.0 2 9007199254740993\n2.0 3 2", "1 3", &["--json"]);
    assert_eq!(exact.reports()[0]["cost"].as_u64(), Some(9_007_199_254_740_995));
}

#[test]
fn a_doubtful_file_is_refused_at_its_place() {
    for (options, text, parts) in [
        ("", "a,b,1\nb,a,1\nb,c,2", ["line 3", "directed: true"]),
        ("", "from,to,length,time\na,b,1,2", ["line 1", "`length`, `time`"]),
        ("", "a,b,1,2", ["line 1", "needs headings"]),
        ("", "a,b,1\nb,c", ["line 2", "2 fields"]),
        ("", "from,to,km\na,b,1,5", ["line 2", "4 fields"]),
        ("", "from,to,km\na,b,", ["line 2", "no cost"]),
        ("", "from,to,km\na,b,1\nTotal,,1", ["line 3", "two nodes"]),
        ("", "a,b,1\nb,c,-2", ["line 2", "`-2`"]),
        ("", "a,b,1\nb,c,NaN", ["line 2", "`NaN`"]),
        ("", "x,y,lO\ny,z,2", ["line 1", "headings, or an edge"]),
        ("", "a;b;1,200\nb;c;950", ["line 1", "decimal"]),
        ("", "a;b;1.5\nb;c;2,5", ["line 2", "decimal"]),
        ("", "a,b,1\n\"b,c,2\nc,d,3", ["line 2", "never closed"]),
        ("", "#1,#2,1\na,#1,2", ["line 1", "may be a comment"]),
        ("", "Ayr,Bo,1\nBo,Cy,1\nCy,ayr.,1", ["line 3", "`Ayr` of line 1"]),
        ("", "7,8\n8,007", ["line 2", "exact_names"]),
        ("", "id,town,city\n1,2,3", ["line 1", "ends"]),
        ("", "from,minutes,oneway\na,2,no", ["line 1", "ends"]),
        ("", "3 2\n1 2\n2 3", ["line 1", "counts"]),
        ("", "from,to,oneway\na,b,sometimes", ["line 2", "`sometimes`"]),
        ("cost: \"time\"", "from,to,km\na,b,1", ["line 1", "`time`"]),
        ("", "p sp 3 2\na 1 2 4", ["line 1", "counts 2 arcs, but 1"]),
        ("", "p sp 3 1\na 0 2 4", ["line 2", "from 1 to 3"]),
        ("", "p sp 4000000000 0", ["line 1", "nodes"]),
        ("", "a 1 2 4\np sp 3 1", ["line 1", "must come before"]),
        ("", "p aux sp co 1\nv 1 5 5", ["line 1", "`.gr`"]),
    ] {
        answer(options, text, "a,b", &[]).assert_refused(&parts);
    }
    run(&["--puzzle", "Graph(directed: true)"], "a,b,1").assert_refused(&["Graph(start:"]);
    answer("directed: true", "1,2\n2,3", "1,2,3", &[]).assert_refused(&["line 1", "needs headings"]);
}

#[test]
fn a_bad_query_costs_no_other() {
    let ran = answer("directed: false", "Ayr,Perth,92\nPerth,Wick,220", "Ayr,Wick\nAyr,perth\nWick,Perth", &[]);
    assert_eq!((ran.status, &ran.out[..]), (2, "Perth, Wick\nPerth\n"));
    assert!(ran.err.contains("line 2: no edge has a node `perth`; did you mean `Perth`?"), "{}", ran.err);
}
