//! The limit on the items that a comprehension visits, with all that it evaluates. Nested ones multiply.

use std::cell::Cell;

use isomer_lang::program::MAX_VISITS;

use super::Value;

thread_local! {
    /// What the outermost comprehension has visited, while one runs.
    static VISITED: Cell<Option<usize>> = const { Cell::new(None) };
}

/// Runs a comprehension, which fails if it goes past the limit.
pub fn limited(comprehension: impl FnOnce() -> Option<Value>) -> Option<Value> {
    if VISITED.get().is_some() {
        return comprehension();
    }
    VISITED.set(Some(0));
    let (value, visited) = (comprehension(), VISITED.take());
    value.filter(|_| visited <= Some(MAX_VISITS))
}

/// Counts this many visits.
pub fn spend(items: usize) -> Option<()> {
    let Some(before) = VISITED.get() else { return Some(()) };
    VISITED.set(Some(before.saturating_add(items)));
    (VISITED.get() <= Some(MAX_VISITS)).then_some(())
}

/// The items of a list, all of which are about to be visited.
pub fn visit(list: &Value) -> Option<&[Value]> {
    list.items().filter(|items| spend(items.len()).is_some())
}
