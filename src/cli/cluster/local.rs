//! `--processes`: the first process starts the others on loopback, and never leaves one behind.

use std::io::{BufRead, BufReader, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::process::Stdio;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::Limits;
use crate::cli::args::SolveOutput;
use crate::cli::catalog::{Catalog, Job};
use crate::cli::console::Console;
use crate::cli::message::Message;
use crate::cli::record::json_line;
use crate::cli::run::Run;
use crate::cli::spawn::{KillOnDrop, SpecText, read_order};
use crate::cli::spread::Task;
use crate::config::{Origin, Picks};
use crate::external::Cluster;
use crate::plugin::{Exit, Failure};

/// More would run out of threads and files long before they gained anything.
const MOST_PROCESSES: usize = 64;
/// How long the others get to end by themselves.
const GRACE: Duration = Duration::from_secs(1);

/// What a peer is to do: one line on its standard input, which no other user can read.
#[derive(Serialize, Deserialize)]
struct Order {
    task: Task,
    puzzle: SpecText,
    engine: Option<SpecText>,
    inputs: Vec<Option<Origin>>,
    instances: Picks,
    limits: Limits,
    work_dir: Option<std::ffi::OsString>,
    hosts: Vec<String>,
    rank: usize,
    key: Vec<u8>,
    timeout: Option<Duration>,
}

#[derive(Default)]
pub(crate) struct Children(Vec<KillOnDrop>);

impl Drop for Children {
    fn drop(&mut self) {
        let began = Instant::now();
        for KillOnDrop(child) in &mut self.0 {
            while matches!(child.try_wait(), Ok(None)) && began.elapsed() < GRACE {
                std::thread::sleep(Duration::from_millis(1));
            }
        }
    }
}

fn cannot_start(error: impl std::fmt::Display) -> Failure {
    Failure::fault(format!("cannot start the cluster: {error}"))
}

/// A listener at a free port of loopback, and its address.
fn listen() -> Result<(TcpListener, String), Failure> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).map_err(cannot_start)?;
    listener.local_addr().map(|address| (listener, address.to_string())).map_err(cannot_start)
}

pub(super) fn start(
    catalog: &dyn Catalog,
    run: &mut Run<'_>,
    task: Task,
    count: usize,
) -> Result<(Cluster, Children), Failure> {
    if count > MOST_PROCESSES {
        return Err(Failure::new(format!("--processes can be at most {MOST_PROCESSES}; each can have many threads")));
    }
    let needs_input = || catalog.load(run, None, Job::Probe(&mut |_| Ok(()))) == Err(Failure::quiet(Exit::BadInput));
    if matches!(run.inputs[..], [None]) && needs_input() {
        run.inputs = vec![Some(Origin::StandardInput)];
    }
    // A stream can be read only once. A missing file is reported in its turn.
    let is_missing = |origin: &Origin| matches!(origin, Origin::File(path) if !path.exists() || path.is_dir());
    for origin in run.inputs.iter_mut().flatten().filter(|origin| !is_missing(origin)) {
        *origin = origin.repeatable()?;
    }
    let (listener, address) = listen()?;
    let (mut hosts, mut key, mut children) = (vec![address], vec![0; 32], Children::default());
    getrandom::fill(&mut key).map_err(cannot_start)?;
    for _ in 1..count {
        let mut command = run.console.this_program().map_err(cannot_start)?;
        command.arg("peer").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        children.0.push(KillOnDrop(command.spawn().map_err(cannot_start)?));
    }
    for KillOnDrop(child) in &mut children.0 {
        let mut lines =
            child.stdout.take().into_iter().flat_map(|out| BufReader::new(out).split(b'\n')).map_while(Result::ok);
        let Some(Message::Listening(address)) = lines.find_map(|line| Message::within(&line)) else {
            return Err(cannot_start("a process ended before it listened"));
        };
        hosts.push(address);
        // A plugin may print.
        std::thread::spawn(|| lines.for_each(drop));
    }
    let mut order = Order {
        task,
        puzzle: SpecText::of(&run.puzzle),
        engine: run.engines.first().map(SpecText::of),
        inputs: run.inputs.clone(),
        instances: run.instances.clone(),
        limits: run.limits,
        work_dir: run.spread.work_dir.clone().map(Into::into),
        hosts,
        rank: 0,
        key,
        timeout: run.spread.peer_timeout,
    };
    for pipe in children.0.iter_mut().flat_map(|child| &mut child.0.stdin) {
        order.rank += 1;
        pipe.write_all(json_line(&order).as_bytes()).map_err(cannot_start)?;
    }
    Ok((Cluster::with_listener(listener, order.hosts, 0, order.key)?, children))
}

/// The hidden subcommand that the others run.
pub(crate) fn be_peer(catalog: &dyn Catalog, console: &Console) -> Result<Exit, Failure> {
    let (listener, address) = listen()?;
    Message::Listening(address).send();
    let order: Order = read_order("`peer` is only for --processes itself")?;
    let mut run = Run::new(console, order.puzzle.spec());
    (run.inputs, run.instances, run.limits) = (order.inputs, order.instances, order.limits);
    run.engines.extend(order.engine.map(|engine| engine.spec()));
    (run.spread.work_dir, run.spread.peer_timeout) = (order.work_dir.map(Into::into), order.timeout);
    run.spread.processes = Some(order.hosts.len());
    run.enter(Cluster::with_listener(listener, order.hosts, order.rank, order.key)?);
    match order.task {
        Task::Solve => crate::cli::solve::solve(catalog, &run, &SolveOutput::default()),
        Task::Count => crate::cli::count::count(catalog, &run, false),
    }
}
