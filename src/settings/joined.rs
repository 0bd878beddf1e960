//! A table that has the keys of two others.

use super::{Entry, Table};

/// The keys of `first`, followed by those of `second` but for `LEFT_OUT`.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Joined<First, Second> {
    pub first: First,
    pub second: Second,
}

/// The keys that switch a system and pace it in the window.
const LEFT_OUT: [&str; 2] = ["enabled", "pace"];

impl<First: Table, Second: Table + Default> Table for Joined<First, Second> {
    fn entries(&mut self) -> Vec<Entry<'_>> {
        let second = self.second.entries().into_iter().filter(|entry| !LEFT_OUT.contains(&entry.spec.name));
        self.first.entries().into_iter().chain(second).collect()
    }

    fn reset(&mut self) {
        self.first.reset();
        self.second.reset();
    }

    fn are_default(&self) -> Vec<bool> {
        let mut names = Second::default();
        let second = names.entries().into_iter().zip(self.second.are_default());
        let second = second.filter(|(entry, _)| !LEFT_OUT.contains(&entry.spec.name)).map(|(_, is_default)| is_default);
        self.first.are_default().into_iter().chain(second).collect()
    }

    fn reset_entry(&mut self, name: &str) {
        self.first.reset_entry(name);
        self.second.reset_entry(name);
    }

    fn is_enabled(&self) -> bool {
        self.first.is_enabled()
    }
}
