use std::convert::Infallible;

/// The type of a capability that a puzzle does not offer. It has no values, so code that uses it compiles to nothing.
pub(crate) struct Absent(pub(super) Infallible);

/// As [`Option::map`], but `body` is not even compiled for an [`Absent`] capability. The optimiser would remove it too, but
/// only after most of the work of compiling it.
#[inline(always)]
pub(crate) fn if_offered<'a, C, R>(capability: Option<&'a C>, body: impl FnOnce(&'a C) -> R) -> Option<R> {
    // Only for a type with no values does `None` need no tag.
    if const { size_of::<Option<C>>() == 0 } { None } else { Some(body(capability?)) }
}
