//! Settings, each declared once.
//!
//! `settings!` turns a declaration into a struct that can list its own values as `Slot`s, each with
//! a `Spec`. Reading TOML, `--set`, writing TOML, the panel and the reference page all walk that list.

mod edit;
mod field;
mod joined;
mod origins;
mod read;
#[cfg(test)]
pub(crate) mod reference;
mod schema;
mod values;
mod walk;
mod write;

pub(crate) use edit::edited;
use field::ScaledFile;
pub(crate) use field::{Classes, Field, FrameUnit, Lookup, Radar, StormShape};
pub(crate) use joined::Joined;
pub(crate) use origins::{Document, OVERRIDE, Origins};
pub(crate) use read::{Reader, nearest};
pub(crate) use schema::json_schema;
pub(crate) use values::{Color, Curve, DateOrder, FileName, Files, Series, SeriesFile, TimeUnit, interpolate};
pub(crate) use walk::{
    applies, clear_entry, entry_at, file_names, files_in, leaves, table_at, tag_of, value_at, visit,
};
pub(crate) use write::{to_toml, value_text};

/// An error in some text, and the bytes to underline.
#[derive(Debug)]
pub(crate) struct Diagnostic {
    pub span: std::ops::Range<usize>,
    /// The message, which continues from the setting's name, as in "is empty".
    pub problem: String,
}

impl Diagnostic {
    pub fn new(span: std::ops::Range<usize>, problem: impl Into<String>) -> Self {
        Self { span, problem: problem.into() }
    }
}

/// Validates an expression, which may also read these footprints of the terrain stack.
pub(crate) type Check = fn(&str, &[&str]) -> Result<(), Diagnostic>;

/// Looks up the TOML template that a name stands for.
pub(crate) type Templates = fn(&str) -> Option<&'static str>;

/// The metadata of a setting: everything but its value.
#[derive(Clone, Copy)]
pub(crate) struct Spec {
    pub name: &'static str,
    pub doc: &'static str,
    pub unit: &'static str,
    /// The least and greatest value that is accepted.
    pub limits: [f64; 2],
    /// The useful part of the limits. A number without a slider is typed or dragged.
    pub slider: Option<[f64; 2]>,
    pub logarithmic: bool,
    /// The value that an absent setting takes when it is switched on in the panel.
    pub suggestion: &'static [f64],
    /// Whether the setting shapes the starting world, so that changing it restarts the simulation.
    pub at_start: bool,
    pub required: bool,
    /// Whether the setting is a pair of map coordinates.
    pub is_point: bool,
    /// Whether the setting is a field of an amount per area, such as rain, whose volume resampling must keep.
    pub is_amount: bool,
    /// Whether the setting is a field that may change over geological time.
    pub is_over_years: bool,
    /// Whether the setting is a field that may be a hyetograph or radar frames.
    pub is_storm: bool,
    /// The unit of the first number in each point of its series.
    pub abscissa: &'static str,
    /// Whether a list may be written as a path, which stands for one item with that `file`.
    pub takes_file: bool,
    /// Whether a text setting may also be written without quotes, as a TOML integer, date or time.
    pub takes_bare_value: bool,
    /// A sibling that cannot be set together with this one.
    pub excludes: Option<&'static str>,
    /// A sibling, and the choices of it under which this setting applies. With none, the sibling must only be set.
    pub needs: Option<(&'static str, &'static [&'static str])>,
    /// Whether one value may stand for every entry of this table.
    pub shorthand: bool,
    pub max_items: usize,
    /// Whether the setting is a choice that decides which other keys its table has. It is the table's first entry.
    pub is_tag: bool,
    /// The validation that a text setting must pass, once the whole scene has been read.
    pub check: Option<Check>,
    /// For a list of tables, gives the TOML that an item starts from, by its `like` or else its `name`.
    pub templates: Option<Templates>,
}

impl Spec {
    /// A setting with no unit and no slider, and limits so wide that they stand for none.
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
            is_amount: false,
            is_over_years: false,
            is_storm: false,
            abscissa: "s",
            takes_file: false,
            takes_bare_value: false,
            excludes: None,
            needs: None,
            shorthand: false,
            max_items: 0,
            is_tag: false,
            check: None,
            templates: None,
        }
    }

    pub fn help(&self) -> &'static str {
        self.doc.trim()
    }

    /// The help without its Markdown, for a tooltip.
    #[cfg(feature = "app")]
    pub fn plain_help(&self) -> String {
        self.help().replace('`', "")
    }

    /// Uses `doc` as the help text if there is none yet.
    pub fn or_help(self, doc: &'static str) -> Self {
        Self { doc: if self.doc.is_empty() { doc } else { self.doc }, ..self }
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

    /// Sets limits that the slider covers completely.
    pub fn range(self, low: f64, high: f64) -> Self {
        self.limits(low, high).slider(low, high)
    }

    /// Sets the value that an absent setting takes when it is switched on in the panel.
    pub fn suggest(self, suggestion: &'static [f64]) -> Self {
        Self { suggestion, ..self }
    }

    /// Marks the setting as one that shapes the starting world, so that a change needs a reset.
    pub fn at_start(self) -> Self {
        Self { at_start: true, ..self }
    }

    pub fn required(self) -> Self {
        Self { required: true, ..self }
    }

    /// Marks the setting as a pair of map coordinates.
    pub fn point(self) -> Self {
        Self { is_point: true, ..self }
    }

    /// Marks a field as an amount per area, whose volume resampling must keep.
    pub fn amount(self) -> Self {
        Self { is_amount: true, ..self }
    }

    /// Lets a field be a series in years.
    pub fn over_years(self) -> Self {
        Self { is_over_years: true, abscissa: "yr", ..self }
    }

    /// Lets a field be a hyetograph or radar frames.
    pub fn storm(self) -> Self {
        Self { is_storm: true, ..self }
    }

    /// Makes a series run over water levels, and not over time.
    pub fn over_levels(self) -> Self {
        Self { abscissa: "m", ..self }
    }

    /// Lets a list be written as a path, which stands for one item with that `file`.
    pub fn or_file(self) -> Self {
        Self { takes_file: true, ..self }
    }

    /// Lets a text setting be written without quotes, as a TOML integer, date or time.
    pub fn or_bare(self) -> Self {
        Self { takes_bare_value: true, ..self }
    }

    pub fn excludes(self, sibling: &'static str) -> Self {
        Self { excludes: Some(sibling), ..self }
    }

    /// Hides the setting in the panel unless a sibling is one of `choices`, or is set if there are none.
    pub fn needs(self, sibling: &'static str, choices: &'static [&'static str]) -> Self {
        Self { needs: Some((sibling, choices)), ..self }
    }

    /// Lets one value stand for every entry of this table, as in `edges = "open"`.
    pub fn shorthand(self) -> Self {
        Self { shorthand: true, ..self }
    }

    /// Marks a choice as the one that decides which other keys its table has.
    pub fn tag(self) -> Self {
        Self { is_tag: true, ..self.required() }
    }

    /// Sets the validation that the setting's text must pass.
    pub fn checked(self, check: Check) -> Self {
        Self { check: Some(check), ..self }
    }

    pub fn templates(self, templates: Templates) -> Self {
        Self { templates: Some(templates), ..self }
    }

    /// Limits the number of items in a list.
    pub fn at_most(self, max_items: usize) -> Self {
        Self { max_items, ..self }
    }
}

/// A mutable reference to a setting's value, by its type.
pub(crate) enum Slot<'a> {
    Toggle(&'a mut bool),
    Number(&'a mut f64),
    Whole(&'a mut u32),
    Text(&'a mut String),
    File(&'a mut FileName),
    Files(&'a mut Files),
    Color(&'a mut Color),
    Field(&'a mut Field),
    Series(&'a mut Series),
    Curve(&'a mut Curve),
    Classes(&'a mut Classes),
    Pair(Box<[Slot<'a>; 2]>),
    Choice(&'a mut dyn Choice),
    Optional(&'a mut dyn Optional),
    List(&'a mut dyn List),
    Table(&'a mut dyn Table),
}

/// A setting's metadata and its value.
pub(crate) struct Entry<'a> {
    pub spec: Spec,
    pub slot: Slot<'a>,
}

/// A type that a setting can have.
pub(crate) trait Setting {
    /// The help text of a table that is declared with one. An entry with no text of its own uses it.
    const HELP: &'static str = "";

    fn slot(&mut self) -> Slot<'_>;

    /// The setting as `Any` if it is a table that is present, so that it can be found by its type.
    fn as_any(&self) -> Option<&dyn std::any::Any> {
        None
    }
}

/// A struct of settings, which `settings!` implements.
pub(crate) trait Table {
    fn entries(&mut self) -> Vec<Entry<'_>>;
    /// Gives every entry its default value.
    fn reset(&mut self);
    /// Returns whether each entry has its default value.
    fn are_default(&self) -> Vec<bool>;
    /// Gives the entry called `name` its default value.
    fn reset_entry(&mut self, name: &str);
    /// False if the table has an `enabled` entry and that is off.
    fn is_enabled(&self) -> bool;
}

/// A setting that is one of several names. A name with a payload is written `{ name = payload }`.
pub(crate) trait Choice {
    fn names(&self) -> &'static [&'static str];
    /// The index in `names` of the present choice.
    fn chosen(&self) -> usize;
    fn choose(&mut self, index: usize);
    /// The value that the present choice carries, if it has one. An optional one may be left out.
    fn payload(&mut self) -> Option<Entry<'_>> {
        None
    }
    /// Further keys that the present choice takes beside its payload, as in `{ flow = 5, from = 0, to = 20 }`.
    fn options(&mut self) -> Option<&mut dyn Table> {
        None
    }
    /// Whether the first name is omitted, and its payload written as a bare number.
    fn has_bare_number(&self) -> bool {
        false
    }
}

/// A setting that may be absent.
pub(crate) trait Optional {
    /// The value, or `None` if the setting is absent.
    fn present(&mut self) -> Option<Slot<'_>>;
    /// The value, which is first set to its default if the setting is absent.
    fn get_or_default(&mut self) -> Slot<'_>;
    fn clear(&mut self);
}

/// A setting that is a list of other settings.
pub(crate) trait List {
    fn items(&mut self) -> Vec<Slot<'_>>;
    fn push_default(&mut self) -> Slot<'_>;
    fn remove(&mut self, index: usize);
    fn clear(&mut self);
}

/// Declares a table. Each line is help text, a name, a type, a default and calls on its `Spec`.
macro_rules! settings {
    ($(#[doc = $help:literal])* struct $table:ident {
        $($(#[cfg($condition:meta)])? $(#[doc = $doc:literal])* $name:ident: $type:ty = $default:expr $(=> $($method:ident($($argument:expr),*)).+)?;)*
    }) => {
        $(#[doc = $help])*
        #[derive(Clone, Debug, PartialEq)]
        pub(crate) struct $table {
            $($(#[cfg($condition)])? $(#[doc = $doc])* pub $name: $type,)*
        }

        impl Default for $table {
            fn default() -> Self {
                Self { $($(#[cfg($condition)])? $name: $default,)* }
            }
        }

        impl $crate::settings::Table for $table {
            fn entries(&mut self) -> Vec<$crate::settings::Entry<'_>> {
                vec![$($(#[cfg($condition)])? $crate::settings::Entry {
                    spec: $crate::settings::Spec::new(stringify!($name), concat!($($doc),*))
                        .or_help(<$type as $crate::settings::Setting>::HELP)$($(.$method($($argument),*))+)?,
                    slot: $crate::settings::Setting::slot(&mut self.$name),
                },)*]
            }

            fn reset(&mut self) {
                *self = Self::default();
            }

            fn are_default(&self) -> Vec<bool> {
                let default = Self::default();
                vec![$($(#[cfg($condition)])? { self.$name == default.$name }),*]
            }

            fn reset_entry(&mut self, name: &str) {
                $($(#[cfg($condition)])? if name == stringify!($name) {
                    self.$name = Self::default().$name;
                })*
            }

            fn is_enabled(&self) -> bool {
                $($(#[cfg($condition)])? if stringify!($name) == "enabled" {
                    return (&self.$name as &dyn std::any::Any).downcast_ref() == Some(&true);
                })*
                true
            }
        }

        impl $crate::settings::Setting for $table {
            const HELP: &'static str = concat!($($help),*);

            fn slot(&mut self) -> $crate::settings::Slot<'_> {
                $crate::settings::Slot::Table(self)
            }

            fn as_any(&self) -> Option<&dyn std::any::Any> {
                Some(self)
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
