//! The tables of one goal and one set of moves. It buys larger ones whenever its searches have cost as much as those will.

use std::sync::Arc;

use super::cache;
use super::marks::Marks;
use super::pattern::space_of;
use super::ranking::Ranking;
use super::selection::Selector;
use super::space::Space;
use super::table::{Spot, Table};
use crate::engine::{Context, Halt, Memory, Reason};
use crate::group::{Automaton, Chain, Conjugation, Pieces};
use crate::machine::spare_bytes;
use crate::puzzle::{Fingerprint, Pruning};

/// The entries of the first patterns, and how many times as many the next have.
const FIRST_ENTRIES: u64 = 10_000;
const GROWTH: u64 = 8;
const ADVANCE_RATE: u64 = 32;
/// The work of choosing the smallest patterns.
const PRICE_OF_CHOOSING: u64 = 1_000_000;

/// A table, as it is seen through a symmetry.
pub(super) struct Lookup {
    pub table: usize,
    pub symmetry: Conjugation,
}

/// A move that may come next, and the history after it.
#[derive(Clone, Copy)]
pub(super) struct Branch {
    pub mv: u16,
    pub history: u16,
}

pub(super) struct Guide {
    /// The inverse of each of its moves is a move.
    pub pieces: Arc<Pieces>,
    /// By history.
    pub branches: Vec<Vec<Branch>>,
    pub tables: Vec<Table>,
    pub lookups: Vec<Lookup>,
    selector: Option<Selector>,
    /// The numbering of the whole group, until it has its table, which is then the last and grows a layer at a time.
    ranking: Option<Ranking>,
    has_whole: bool,
    /// The entries of the next patterns, and the most that any may have.
    entries: (u64, u64),
    /// The states of the present ones.
    states: f64,
    /// How many times as much work as usual those took, as tables of many layers do.
    markup: f64,
    /// The work of its searches, and that of its tables.
    earned: u64,
    pub spent: u64,
    /// Its first work counts many times over, up to this much, if many searches are sure to follow.
    pub advance: u64,
    /// Whether a limit has cut a purchase short in this search.
    is_thwarted: bool,
    memory: Option<Memory>,
}

impl Guide {
    /// `chain` is the whole chain of its pieces, if those are distinct and that is at hand.
    pub fn new(pieces: Arc<Pieces>, chain: Option<&Chain>, most_entries: u64) -> Self {
        let moves = (0..=u16::MAX).take(pieces.moves.len());
        let allowed = |automaton: &Automaton, history| {
            let branch = |mv| Some(Branch { mv, history: automaton.after(history as u32, &mv)? as u16 });
            moves.clone().filter_map(branch).collect()
        };
        let branches = match Automaton::new(&pieces.moves) {
            Some(automaton) => (0..automaton.histories()).map(|history| allowed(&automaton, history)).collect(),
            None => vec![moves.clone().map(|mv| Branch { mv, history: 0 }).collect()],
        };
        let ranking = chain.and_then(|chain| Ranking::new(chain, pieces.moves.len()));
        Self {
            ranking: ranking.filter(|ranking| ranking.rows as u64 * ranking.columns as u64 <= most_entries),
            pieces,
            branches,
            tables: Vec::new(),
            lookups: Vec::new(),
            selector: None,
            has_whole: false,
            entries: (FIRST_ENTRIES, most_entries),
            states: 0.0,
            markup: 1.0,
            earned: 0,
            spent: 0,
            advance: 0,
            is_thwarted: false,
            memory: None,
        }
    }

    /// Charges its tables to a new search.
    pub fn begin(&mut self, context: &Context) -> Result<(), Reason> {
        (self.is_thwarted, self.memory) = (false, None);
        let bytes = self.bytes();
        self.memory.insert(context.memory()).adopt(bytes)
    }

    fn bytes(&self) -> usize {
        self.tables.iter().map(Table::bytes).sum()
    }

    /// What the tables are, for a person.
    pub fn describe(&self) -> Option<String> {
        let entries = self.tables.iter().map(|table| table.space.entries()).max()?;
        Some(match self.tables.len() {
            _ if self.has_whole => format!("a table of all {entries} positions"),
            1 => format!("a table of {entries} entries"),
            count => format!("{count} tables of up to {entries} entries"),
        })
    }

    /// A position's spot in each lookup. `None` if no moves lead from it to the goal.
    pub fn locate(&self, labels: &[u16]) -> Option<Vec<Spot>> {
        let locate = |lookup: &Lookup| self.tables[lookup.table].locate(&lookup.symmetry.of_position(labels));
        self.lookups.iter().map(locate).collect()
    }

    pub fn earn(&mut self, work: u64) {
        let advanced = self.advance.min(ADVANCE_RATE * work);
        (self.earned, self.advance) = (self.earned + work + advanced, self.advance - advanced);
    }

    /// Buys what its searches have repaid, or will have if the next takes the `expected` work, which it then lowers. Says
    /// whether the tables have changed.
    pub fn grow(&mut self, expected: &mut u64, threads: usize, context: &Context) -> Result<bool, Halt> {
        let mut has_changed = false;
        while let Some((purchase, price)) = self.next_purchase().filter(|_| !self.is_thwarted) {
            let is_first = self.tables.is_empty() && self.entries.0 == FIRST_ENTRIES;
            let is_repaid = is_first || self.earned.saturating_add(*expected) >= self.spent.saturating_add(price);
            let time_left = context.limits().time.map(|time| time.saturating_sub(context.elapsed()));
            if !is_repaid || time_left.is_some_and(|left| left.as_nanos() < 2 * u128::from(price)) {
                break;
            }
            let entries = self.whole().map_or(self.entries.0, |table| table.space.entries());
            match context.preparation((0, 1), (entries, threads), |context| self.buy(purchase, price, context)) {
                Ok(paid) => self.spent += paid,
                Err(Halt::Stopped(_)) => self.is_thwarted = true,
                Err(fault) => return Err(fault),
            }
            self.charge(0)?;
            (*expected, has_changed) = (*expected / 4, true);
        }
        Ok(has_changed)
    }

    /// The table of the whole group. A guide that has one serves only searches for one shortest route.
    pub fn whole(&self) -> Option<&Table> {
        self.tables.last().filter(|_| self.has_whole)
    }

    fn price(&self, entries: u64) -> u64 {
        (Table::price(entries, self.pieces.moves.len()) as f64 * self.markup) as u64
    }

    fn next_purchase(&self) -> Option<(Purchase, u64)> {
        let moves = self.pieces.moves.len();
        if let Some(table) = self.whole() {
            let (layer, all) = (table.price_of_layer(), self.price(table.space.entries()));
            let next = if 3 * layer < all { (Purchase::Layer, layer) } else { (Purchase::LastLayers, all) };
            return (!table.is_finished).then_some(next);
        }
        let patterns = (self.entries.0 <= self.entries.1).then(|| PRICE_OF_CHOOSING + self.price(self.entries.0));
        let whole = self.ranking.as_ref().map(|ranking| whole_bytes(ranking, moves));
        match whole.filter(|&whole| patterns.is_none_or(|patterns| whole <= 4 * patterns)) {
            Some(price) => Some((Purchase::Whole, price)),
            None => Some((Purchase::Patterns, patterns?)),
        }
    }

    /// Returns the work that it took.
    fn buy(&mut self, purchase: Purchase, price: u64, context: &Context) -> Result<u64, Halt> {
        let room = context.memory_left().map(|left| left - left / 4);
        let room = || room.into_iter().chain(spare_bytes().map(|spare| spare / 2)).min().unwrap_or(u64::MAX);
        match purchase {
            Purchase::Patterns => self.buy_patterns(room(), context),
            Purchase::Whole => {
                let Some(ranking) = self.ranking.take().filter(|_| price <= room()) else { return Ok(0) };
                self.charge(price)?;
                let table = Table::new(Space::ranked(ranking, &self.pieces.moves, context)?);
                self.lookups.push(Lookup { table: self.tables.len(), symmetry: Conjugation::identity(&self.pieces) });
                self.tables.push(table);
                self.has_whole = true;
                Ok(price)
            }
            Purchase::Layer | Purchase::LastLayers => self.widen_whole(purchase, context).map(|()| price),
        }
    }

    fn widen_whole(&mut self, purchase: Purchase, context: &Context) -> Result<(), Halt> {
        let Some(table) = self.tables.last_mut() else { return Ok(()) };
        let subject = || Fingerprint::of((&self.pieces.goal, &self.pieces.moves));
        let widened = if purchase == Purchase::Layer {
            table.add_layer(context)
        } else {
            cache::finish(table, &subject, context)
        };
        if widened.is_err() {
            table.clear();
        } else if table.is_finished {
            // The patterns can add nothing.
            self.tables.drain(..self.tables.len() - 1);
            self.lookups = vec![Lookup { table: 0, symmetry: Conjugation::identity(&self.pieces) }];
        }
        widened
    }

    fn buy_patterns(&mut self, room: u64, context: &Context) -> Result<u64, Halt> {
        // Beside its two bits, an entry has a share of the moves of the rows.
        let (pieces, fitting) = (Arc::clone(&self.pieces), room as f64 * 2.5);
        let selector = self.selector.get_or_insert_with(|| Selector::new(&pieces));
        let (choices, is_whole) = selector.choose(&pieces, fitting.min(self.entries.0 as f64), fitting);
        let is_last = is_whole || fitting <= self.entries.0 as f64;
        let (states, mut paid) = (choices.iter().map(|choice| choice.states).fold(0.0, f64::max), PRICE_OF_CHOOSING);
        let (mut tables, mut lookups, mut bytes) = (Vec::new(), Vec::new(), 0);
        for choice in choices.into_iter().filter(|_| is_whole || states >= 2.0 * self.states).collect::<Vec<_>>() {
            let Some(space) =
                space_of(&choice.colourings, (&pieces, &pieces.moves), room.saturating_sub(bytes), context)?
            else {
                continue;
            };
            bytes += Marks::bytes_with(&space) as u64;
            paid += 8 * space.bytes() as u64;
            self.charge(bytes)?;
            let mut table = Table::new(space);
            cache::finish(&mut table, &|| Fingerprint::of((&pieces.goal, &pieces.moves, &choice.colourings)), context)?;
            paid += table.work;
            self.markup = (table.work as f64
                / Table::price(table.space.entries().max(FIRST_ENTRIES), table.space.moves) as f64)
                .max(1.0);
            lookups.extend(choice.images.into_iter().map(|symmetry| Lookup { table: tables.len(), symmetry }));
            tables.push(table);
        }
        if !tables.is_empty() {
            (self.tables, self.lookups, self.states) = (tables, lookups, states);
        }
        self.entries.0 = if is_last { u64::MAX } else { self.entries.0 * GROWTH };
        self.ranking.take_if(|_| is_whole);
        Ok(paid)
    }

    /// Declares its tables, and more that are to come.
    fn charge(&mut self, more: u64) -> Result<(), Reason> {
        let bytes = self.bytes().saturating_add(more.try_into().unwrap_or(usize::MAX));
        self.memory.as_mut().map_or(Ok(()), |memory| memory.set(bytes))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Purchase {
    Patterns,
    /// An empty table of the whole group.
    Whole,
    Layer,
    LastLayers,
}

/// This is also about the work of making it.
pub(super) fn whole_bytes(ranking: &Ranking, moves: usize) -> u64 {
    ranking.bytes(moves) + Marks::bytes_for(ranking.rows, ranking.columns)
}
