//! The names of the terrain stack's entries and of the painted masks, and the expressions that read them.

use super::Settings;
use crate::debris::DebrisSettings;
use crate::error::Result;
use crate::expr::{Expression, renamed};
use crate::fields::{PROTECTED, check_field_expression};
use crate::settings::{Diagnostic, Entry, Field, Origins, Setting, Slot, Spec, Table, visit};
use crate::stack::{MAX_ENTRIES, check_name, footprint_names};
use crate::surface::{INPUTS, SurfaceSettings};

impl Settings {
    /// The footprints that the systems' fields and the surface rules may read.
    pub fn footprint_names(&self) -> Vec<&str> {
        footprint_names(&self.stack)
    }

    /// The footprints and the named masks, which an expression of the surface rules' inputs may read.
    pub fn names_in_rules(&self) -> Vec<&str> {
        let masks = self.surface.iter().flat_map(|surface| &surface.masks).map(|mask| mask.name.as_str());
        self.footprint_names().into_iter().chain(masks).collect()
    }

    /// Every expression in effect that reads the surface rules' inputs.
    pub(super) fn rule_expressions(&self) -> impl Iterator<Item = &String> {
        let of_debris = self.debris().into_iter().flat_map(DebrisSettings::expressions);
        self.surface().into_iter().flat_map(SurfaceSettings::expressions).chain(of_debris).chain(&self.picture.overlay)
    }

    /// The footprints and named masks that those do read, after `protected`, which plants always need.
    pub fn footprints_in_rules(&self) -> Vec<String> {
        let names = [INPUTS, &self.names_in_rules()].concat();
        let texts = self.rule_expressions();
        let mut read = vec![PROTECTED.to_owned()];
        for expression in texts.filter_map(|text| Expression::parse(text, &names).ok()) {
            for name in expression.inputs().filter(|input| *input >= INPUTS.len()).map(|input| names[input].to_owned())
            {
                read.extend((!read.contains(&name)).then_some(name));
            }
        }
        read
    }

    /// A name for a new entry: `stem`, with a number if that is taken.
    pub fn unused_entry_name(&self, stem: &str) -> String {
        let stem: String = stem.trim_end_matches(|letter: char| letter.is_ascii_digit()).chars().take(30).collect();
        let numbered = (2..).map(|number| format!("{stem}{number}"));
        let mut names = std::iter::once(stem.clone()).chain(numbered).take(2 * MAX_ENTRIES);
        names.find(|name| check_name(name, &self.names_in_rules()).is_ok()).unwrap_or_default()
    }

    /// Makes every expression that reads the footprint `old` read `new`.
    pub fn rename_footprint(&mut self, old: &str, new: &str) {
        for Entry { spec, slot } in self.entries() {
            visit(spec.name, &spec, slot, &mut |_, spec, slot| match (slot, spec.check) {
                (Slot::Text(text), Some(_)) | (Slot::Field(Field { expression: Some(text), .. }), _) => {
                    *text = renamed(text, old, new)
                }
                _ => {}
            });
        }
    }

    /// Refuses an entry's name that an expression could not use, and an expression that is invalid or that reads an
    /// entry which does not come before it.
    pub fn check_names(&self, origins: &Origins) -> Result<()> {
        let mut settings = self.clone();
        let mut first_error = None;
        let in_rules = self.names_in_rules();
        let mut check = |key: &str, spec: &Spec, slot: Slot, footprints: &[&str]| {
            visit(key, spec, slot, &mut |key, spec, slot| {
                let (text, checked) = match (slot, spec.check) {
                    (Slot::Text(text), Some(check)) => (&*text, check(text, &in_rules)),
                    (Slot::Field(Field { expression: Some(text), .. }), _) => {
                        (&*text, check_field_expression(text, footprints))
                    }
                    _ => return,
                };
                if let Err(mistake) = checked {
                    first_error.get_or_insert_with(|| origins.locate_within(key, text, &mistake));
                }
            })
        };
        for (index, mut entry) in std::mem::take(&mut settings.stack).into_iter().enumerate() {
            let (key, earlier) = (format!("stack.{index}"), footprint_names(&self.stack[..index]));
            if let Err(mistake) = check_name(entry.name(), &earlier) {
                return Err(origins.locate_within(&format!("{key}.name"), entry.name(), &mistake));
            }
            check(&key, &Spec::new("", ""), entry.slot(), &earlier);
        }
        let all = self.footprint_names();
        for (index, name) in in_rules[all.len()..].iter().enumerate() {
            let unnamed = name.is_empty().then(|| Diagnostic::new(0..0, "is empty"));
            if let Some(mistake) = unnamed.or(check_name(name, &in_rules[..all.len() + index]).err()) {
                return Err(origins.locate_within(&format!("surface.masks.{index}.name"), name, &mistake));
            }
        }
        for Entry { spec, slot } in settings.entries() {
            let is_below_stack = ["terrain", "carve"].contains(&spec.name);
            check(spec.name, &spec, slot, if is_below_stack { &[] } else { &all });
        }
        first_error.map_or(Ok(()), Err)
    }
}
