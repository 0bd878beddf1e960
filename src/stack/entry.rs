//! An entry of `[[stack]]`: the keys that all have, and the keys of its kind.

use std::borrow::Cow;

use super::Bounds;
use super::kinds::{BrushStroke, Group, KIND_NAMES, KINDS, Kind, Suggestion};
use super::spline::Spline;
use super::step::Step;
use crate::error::Result;
use crate::fields::{FIELD_INPUTS, Grid, SHARED_FOOTPRINTS, Spring};
use crate::settings::{Choice, Diagnostic, Entry, Field, Setting, Slot, Spec, Table, settings};
use crate::surface::INPUTS;

pub(crate) const MAX_ENTRIES: usize = 1000;
const MAX_NAME_LETTERS: usize = 40;

settings! {
    struct CommonSettings {
        /// One word, by which `--set` finds the entry and expressions read its footprint.
        name: String = String::new();
        /// Off skips the entry, and keeps its values.
        enabled: bool = true;
        /// Varies this entry's random choices, and no other's.
        seed: u32 = 0 => limits(0.0, f64::from(u32::MAX));
        /// Scales its change to the ground. At 0 it has only a footprint.
        strength: f64 = 1.0 => limits(0.0, 10.0).slider(0.0, 1.0);
        /// Where it acts, from 0 for not at all to 1 for fully.
        mask: Field = Field::uniform(1.0) => range(0.0, 1.0);
        /// Keeps later entries, live erosion and trees off its footprint.
        protect: bool = false;
    }
}

/// An index into `KINDS`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Tag(usize);

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct StackEntry {
    tag: Tag,
    pub common: CommonSettings,
    /// A table lends out its tag and its keys together, so after a change of tag these are stale until it next does.
    keys: Kind,
}

impl Default for StackEntry {
    fn default() -> Self {
        Self::new(0)
    }
}

impl StackEntry {
    /// An entry with the defaults of one of `KINDS`.
    pub fn new(kind: usize) -> Self {
        Self { tag: Tag(kind), common: CommonSettings::default(), keys: Kind::new(kind) }
    }

    fn kind(&self) -> Cow<'_, Kind> {
        if self.keys.index() == self.tag.0 { Cow::Borrowed(&self.keys) } else { Cow::Owned(Kind::new(self.tag.0)) }
    }

    fn kind_mut(&mut self) -> &mut Kind {
        if let Cow::Owned(fresh) = self.kind() {
            self.keys = fresh;
        }
        &mut self.keys
    }

    /// Gives it values that suit a first try on this map, around a place in metres east and south of its corner.
    pub fn suggest(&mut self, grid: &Grid, centre: [f64; 2]) {
        self.kind_mut().operation_mut().suggest(&Suggestion { grid, centre });
    }

    /// The value of one of its keys. An optional one that is absent has none.
    pub fn value(&mut self, name: &str) -> Option<Slot<'_>> {
        match self.entries().into_iter().find(|entry| entry.spec.name == name)?.slot {
            Slot::Optional(optional) => optional.present(),
            slot => Some(slot),
        }
    }

    pub fn has_key(&mut self, name: &str) -> bool {
        self.entries().iter().any(|entry| entry.spec.name == name)
    }

    /// Its brush strokes, if it is a `sculpt`.
    pub fn strokes(&mut self) -> Option<&mut Vec<BrushStroke>> {
        self.kind_mut().operation_mut().strokes()
    }

    /// It is empty if the entry has none.
    pub fn name(&self) -> &str {
        &self.common.name
    }

    pub fn kind_name(&self) -> &'static str {
        KINDS[self.tag.0].name
    }

    /// What to call it in a message: its name, or else its kind.
    pub fn title(&self) -> &str {
        if self.name().is_empty() { self.kind_name() } else { self.name() }
    }

    pub fn group(&self) -> Group {
        KINDS[self.tag.0].group
    }

    /// Whether it routes the whole map's drainage, which takes many times as long as any other kind.
    pub fn is_slow(&self) -> bool {
        self.kind().operation().is_slow()
    }

    pub fn leaves_sand(&self) -> bool {
        self.is_enabled() && self.kind().operation().leaves_sand()
    }

    /// Its share of a build's progress, where most kinds have 1.
    pub(super) fn relative_cost(&self) -> f32 {
        if self.is_slow() { 20.0 } else { 1.0 }
    }

    pub(super) fn apply(&self, step: &mut Step) -> Result<()> {
        self.kind().operation().apply(step)
    }

    pub(super) fn reads(&self, written: Bounds, grid: &Grid) -> Bounds {
        self.kind().operation().reads(written, grid)
    }

    /// The source of the water that it carries, if it is an enabled river.
    pub fn spring(&self, grid: &Grid) -> Option<Spring> {
        self.kind().operation().spring(grid).filter(|_| self.is_enabled())
    }

    /// Its centre line and its width in metres, if it follows a path.
    pub fn spline(&self, grid: &Grid) -> Option<(Spline, f64)> {
        let kind = self.kind();
        let (path, width) = kind.operation().path()?;
        Some((Spline::through(grid, path)?, width))
    }
}

impl Table for StackEntry {
    fn entries(&mut self) -> Vec<Entry<'_>> {
        self.kind_mut();
        let tag = Entry { spec: Spec::new("kind", "What the entry does.").tag(), slot: Slot::Choice(&mut self.tag) };
        std::iter::once(tag).chain(self.common.entries()).chain(self.keys.operation_mut().entries()).collect()
    }

    fn reset(&mut self) {
        *self = Self::default();
    }

    fn are_default(&self) -> Vec<bool> {
        [vec![true], self.common.are_default(), self.kind().operation().are_default()].concat()
    }

    fn reset_entry(&mut self, name: &str) {
        self.common.reset_entry(name);
        self.kind_mut().operation_mut().reset_entry(name);
    }

    fn is_enabled(&self) -> bool {
        self.common.enabled
    }
}

impl Setting for StackEntry {
    fn slot(&mut self) -> Slot<'_> {
        Slot::Table(self)
    }
}

impl Choice for Tag {
    fn names(&self) -> &'static [&'static str] {
        KIND_NAMES
    }

    fn chosen(&self) -> usize {
        self.0
    }

    fn choose(&mut self, index: usize) {
        self.0 = index;
    }
}

/// The footprints that an expression after these entries may read.
pub(crate) fn footprint_names(entries: &[StackEntry]) -> Vec<&str> {
    SHARED_FOOTPRINTS.into_iter().chain(entries.iter().map(StackEntry::name).filter(|name| !name.is_empty())).collect()
}

/// Whether a name is one word of an expression, and safe in a file's name.
pub(crate) fn is_identifier(name: &str) -> bool {
    name.starts_with(char::is_alphabetic)
        && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
        && name.chars().count() <= MAX_NAME_LETTERS
}

/// Refuses an entry's name that an expression could not tell from its other inputs, which include the `taken` names.
pub(crate) fn check_name(name: &str, taken: &[&str]) -> Result<(), Diagnostic> {
    let is_among = |names: &[&str]| names.iter().any(|other| other.to_lowercase() == name.to_lowercase());
    let problem = if name.is_empty() {
        return Ok(());
    } else if !is_identifier(name) {
        format!("must be one word of up to {MAX_NAME_LETTERS} letters, digits and `_`, such as `north_road`")
    } else if [INPUTS, &FIELD_INPUTS, &SHARED_FOOTPRINTS, &["and", "or", "not"]].into_iter().any(is_among) {
        format!("cannot be `{name}`, which has a meaning in expressions")
    } else if is_among(taken) {
        format!("is `{name}`, as an earlier entry's is")
    } else {
        return Ok(());
    };
    Err(Diagnostic::new(0..name.len(), problem))
}
