//! The objects of the last states that were kept as bytes. A new state is soon tested and estimated, and this spares decoding it.

use std::cell::RefCell;
use std::mem::ManuallyDrop;

use pyo3::prelude::*;

type Object<'py> = Bound<'py, PyAny>;

/// What tells one state from another. The highest bits of its last word are those of a hash.
pub type Key = [u64; 3];

const SLOTS: usize = u64::BITS as usize;

struct Recent {
    keys: [Key; SLOTS],
    objects: [Option<Py<PyAny>>; SLOTS],
    /// If a key is an address, the object that must stay there.
    anchors: [Option<Py<PyAny>>; SLOTS],
    /// A bit for each slot in use.
    used: u64,
}

thread_local! {
    // It is empty between searches, and is quicker to reach with no destructor.
    static RECENT: ManuallyDrop<RefCell<Recent>> = const {
        let recent = Recent { keys: [[0; 3]; _], objects: [const { None }; _], anchors: [const { None }; _], used: 0 };
        ManuallyDrop::new(RefCell::new(recent))
    };
}

#[inline(always)]
fn slot_of(key: Key) -> usize {
    (key[2] >> (u64::BITS - SLOTS.ilog2())) as usize
}

/// The objects here are plain, so releasing one runs no Python code that could search.
#[inline(always)]
pub fn keep<'py>(key: Key, object: Object<'py>, anchor: Option<Object<'py>>) {
    let (py, slot) = (object.py(), slot_of(key));
    let replace = |place: &mut Option<Py<PyAny>>, new: Option<Object<'py>>| {
        drop(std::mem::replace(place, new.map(Bound::unbind)).map(|old| old.into_bound(py)));
    };
    RECENT.with(
        #[inline(always)]
        |recent| {
            let recent = &mut *recent.borrow_mut();
            (recent.used, recent.keys[slot]) = (recent.used | 1 << slot, key);
            replace(&mut recent.objects[slot], Some(object));
            replace(&mut recent.anchors[slot], anchor);
        },
    );
}

#[inline(always)]
pub fn find(py: Python<'_>, key: Key) -> Option<Object<'_>> {
    RECENT.with(
        #[inline(always)]
        |recent| {
            let (recent, slot) = (recent.borrow(), slot_of(key));
            let is_it = (0..key.len()).all(|word| recent.keys[slot][word] == key[word]);
            recent.objects[slot].as_ref().filter(|_| is_it).map(|object| object.bind(py).clone())
        },
    )
}

/// Ends a search, so that none of its objects is kept.
pub fn clear() {
    RECENT.with(|recent| {
        let recent = &mut *recent.borrow_mut();
        while recent.used != 0 {
            let slot = recent.used.trailing_zeros() as usize;
            (recent.objects[slot], recent.anchors[slot]) = (None, None);
            recent.used &= recent.used - 1;
        }
    });
}
