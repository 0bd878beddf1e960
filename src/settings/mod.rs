//! Settings, each declared once.
//!
//! `settings!` turns a declaration into a struct that can list its own values as `Slot`s, each with
//! a `Spec`. Reading TOML, `--set`, writing TOML, the panel and the reference page all walk that list.

mod edit;
mod origins;
mod read;
#[cfg(test)]
pub(crate) mod reference;
mod schema;
mod values;
mod walk;
mod write;

pub(crate) use edit::edited;
pub(crate) use origins::{Document, OVERRIDE, Origins};
pub(crate) use read::{Reader, nearest};
pub(crate) use schema::json_schema;
pub(crate) use values::{Color, Curve, Field, FileName, Series};
pub(crate) use walk::{clear_entry, entry_at, file_names, files_in, leaves, table_at};
pub(crate) use write::{to_toml, value_text};

/// What is wrong with some text, and which of its bytes to underline.
#[derive(Debug)]
pub(crate) struct Mistake {
    pub span: std::ops::Range<usize>,
    /// It reads on from the setting's name: "is empty".
    pub problem: String,
}

impl Mistake {
    pub fn new(span: std::ops::Range<usize>, problem: impl Into<String>) -> Self {
        Self { span, problem: problem.into() }
    }
}

pub(crate) type Check = fn(&str) -> Result<(), Mistake>;

pub(crate) type Templates = fn(&str) -> Option<&'static str>;

/// All that is known of a setting but its value.
#[derive(Clone, Copy)]
pub(crate) struct Spec {
    pub name: &'static str,
    pub doc: &'static str,
    pub unit: &'static str,
    /// Values outside are refused.
    pub limits: [f64; 2],
    /// The useful part of the limits. A number without one is typed or dragged.
    pub slider: Option<[f64; 2]>,
    pub logarithmic: bool,
    /// The value that an absent setting takes when it is switched on in the panel.
    pub suggestion: &'static [f64],
    /// It shapes the starting world, so changing it starts again.
    pub at_start: bool,
    pub required: bool,
    /// A pair in map coordinates.
    pub is_point: bool,
    /// A sibling that cannot be set together with this one.
    pub excludes: Option<&'static str>,
    /// One value may stand for every entry of this table.
    pub shorthand: bool,
    pub max_items: usize,
    /// Text that fails this is refused.
    pub check: Option<Check>,
    /// For a list of tables: the TOML that an item starts from, given its `like` or else its `name`.
    pub templates: Option<Templates>,
}

impl Spec {
    pub fn new(name: &'static str, doc: &'static str) -> Self {
        Self {
            name,
            doc,
            unit: "",
            limits: [-1e9, 1e9],
            slider: None,
            logarithmic: false,
            suggestion: &[],
            at_start: false,
            required: false,
            is_point: false,
            excludes: None,
            shorthand: false,
            max_items: 0,
            check: None,
            templates: None,
        }
    }

    pub fn help(&self) -> &'static str {
        self.doc.trim()
    }

    pub fn unit(self, unit: &'static str) -> Self {
        Self { unit, ..self }
    }

    pub fn limits(self, low: f64, high: f64) -> Self {
        Self { limits: [low, high], ..self }
    }

    pub fn slider(self, low: f64, high: f64) -> Self {
        Self { slider: Some([low, high]), ..self }
    }

    pub fn log_slider(self, low: f64, high: f64) -> Self {
        Self { logarithmic: true, ..self.slider(low, high) }
    }

    /// Limits that the slider covers whole.
    pub fn range(self, low: f64, high: f64) -> Self {
        self.limits(low, high).slider(low, high)
    }

    pub fn suggest(self, suggestion: &'static [f64]) -> Self {
        Self { suggestion, ..self }
    }

    pub fn at_start(self) -> Self {
        Self { at_start: true, ..self }
    }

    pub fn required(self) -> Self {
        Self { required: true, ..self }
    }

    pub fn point(self) -> Self {
        Self { is_point: true, ..self }
    }

    pub fn excludes(self, sibling: &'static str) -> Self {
        Self { excludes: Some(sibling), ..self }
    }

    pub fn shorthand(self) -> Self {
        Self { shorthand: true, ..self }
    }

    pub fn checked(self, check: Check) -> Self {
        Self { check: Some(check), ..self }
    }

    pub fn templates(self, templates: Templates) -> Self {
        Self { templates: Some(templates), ..self }
    }

    pub fn at_most(self, max_items: usize) -> Self {
        Self { max_items, ..self }
    }
}

/// A setting's value, open for reading and changing.
pub(crate) enum Slot<'a> {
    Toggle(&'a mut bool),
    Number(&'a mut f64),
    Whole(&'a mut u32),
    Text(&'a mut String),
    File(&'a mut FileName),
    Color(&'a mut Color),
    Field(&'a mut Field),
    Series(&'a mut Series),
    Curve(&'a mut Curve),
    Pair(Box<[Slot<'a>; 2]>),
    Choice(&'a mut dyn Choice),
    Optional(&'a mut dyn Optional),
    List(&'a mut dyn List),
    Table(&'a mut dyn Table),
}

pub(crate) struct Entry<'a> {
    pub spec: Spec,
    pub slot: Slot<'a>,
}

pub(crate) trait Setting {
    fn slot(&mut self) -> Slot<'_>;
}

pub(crate) trait Table {
    fn entries(&mut self) -> Vec<Entry<'_>>;
    fn reset(&mut self);
    /// For each entry.
    fn are_default(&self) -> Vec<bool>;
    fn reset_entry(&mut self, name: &str);
}

/// One of several names. A name with a payload is written `{ name = payload }`.
pub(crate) trait Choice {
    fn names(&self) -> &'static [&'static str];
    fn chosen(&self) -> usize;
    fn choose(&mut self, index: usize);
    fn payload(&mut self) -> Option<Entry<'_>> {
        None
    }
    /// Whether the first name goes unsaid, and its payload is written as a bare number.
    fn has_bare_number(&self) -> bool {
        false
    }
}

pub(crate) trait Optional {
    fn present(&mut self) -> Option<Slot<'_>>;
    fn get_or_default(&mut self) -> Slot<'_>;
    fn clear(&mut self);
}

pub(crate) trait List {
    fn items(&mut self) -> Vec<Slot<'_>>;
    fn push_default(&mut self) -> Slot<'_>;
    fn remove(&mut self, index: usize);
    fn clear(&mut self);
}

/// Declares a table. Each line is help text, a name, a type, a default and calls on its `Spec`.
macro_rules! settings {
    ($(#[$attribute:meta])* struct $table:ident {
        $($(#[doc = $doc:literal])+ $name:ident: $type:ty = $default:expr $(=> $($method:ident($($argument:expr),*)).+)?;)*
    }) => {
        $(#[$attribute])*
        #[derive(Clone, Debug, PartialEq)]
        pub(crate) struct $table {
            $($(#[doc = $doc])+ pub $name: $type,)*
        }

        impl Default for $table {
            fn default() -> Self {
                Self { $($name: $default,)* }
            }
        }

        impl $crate::settings::Table for $table {
            fn entries(&mut self) -> Vec<$crate::settings::Entry<'_>> {
                vec![$($crate::settings::Entry {
                    spec: $crate::settings::Spec::new(stringify!($name), concat!($($doc),+))$($(.$method($($argument),*))+)?,
                    slot: $crate::settings::Setting::slot(&mut self.$name),
                },)*]
            }

            fn reset(&mut self) {
                *self = Self::default();
            }

            fn are_default(&self) -> Vec<bool> {
                let default = Self::default();
                vec![$(self.$name == default.$name),*]
            }

            fn reset_entry(&mut self, name: &str) {
                $(if name == stringify!($name) {
                    self.$name = Self::default().$name;
                })*
            }
        }

        impl $crate::settings::Setting for $table {
            fn slot(&mut self) -> $crate::settings::Slot<'_> {
                $crate::settings::Slot::Table(self)
            }
        }
    };
}
pub(crate) use settings;

/// Declares a choice among plain names. The first is the default.
macro_rules! choice {
    (enum $choice:ident { $first:ident = $first_name:literal, $($variant:ident = $name:literal),* $(,)? }) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        pub(crate) enum $choice {
            #[default]
            $first,
            $($variant),*
        }

        impl $crate::settings::Choice for $choice {
            fn names(&self) -> &'static [&'static str] {
                &[$first_name, $($name),*]
            }

            fn chosen(&self) -> usize {
                *self as usize
            }

            fn choose(&mut self, index: usize) {
                *self = [Self::$first, $(Self::$variant),*][index];
            }
        }

        impl $crate::settings::Setting for $choice {
            fn slot(&mut self) -> $crate::settings::Slot<'_> {
                $crate::settings::Slot::Choice(self)
            }
        }
    };
}
pub(crate) use choice;
