//! Derived tables, as searches read them. `heuristics` builds them.

mod estimate;
mod placements;
mod signatures;

pub use estimate::Tables;
pub(crate) use estimate::{Aimed, Database, Kind, as_cost};
pub(crate) use placements::{Digit, MOST_TABLES, Placements, Places, Scheme, UNREACHED};
pub(crate) use signatures::{BYTES_A_STATE, Signatures};
