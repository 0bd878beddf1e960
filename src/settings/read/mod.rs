//! Reads TOML into settings.

mod fields;

use std::ops::Range;
use std::sync::Arc;

use toml_edit::{Item, TableLike, Value};

use super::origins::Document;
use super::walk::item_index;
use super::{Choice, Color, Entry, FileName, Files, List, Origins, Slot, Spec, Table, clear_entry, entry_at};
use crate::error::{Error, Result};

/// Reads one document into settings, and notes where each key stood.
pub(crate) struct Reader<'a> {
    document: Arc<Document>,
    origins: &'a mut Origins,
    /// Resolves every file path that is read.
    resolve: &'a dyn Fn(&str) -> String,
}

/// The dotted key and the metadata of the setting being read.
#[derive(Clone)]
struct Target {
    key: String,
    spec: Spec,
}

impl Target {
    fn root() -> Self {
        Self { key: String::new(), spec: Spec::new("", "") }
    }

    /// The target of the entry or list item called `name` within this one.
    fn child(&self, name: impl std::fmt::Display, spec: Spec) -> Self {
        let key = if self.key.is_empty() { name.to_string() } else { format!("{}.{name}", self.key) };
        Self { key, spec }
    }
}

/// Returns the known name that `typed` most likely meant, if any has a Jaro-Winkler similarity to it of over 0.75.
pub(crate) fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let scored = known.into_iter().map(|name| (strsim::jaro_winkler(&typed, name), name));
    scored.filter(|(score, _)| *score > 0.75).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| name)
}

/// The end of a message about an unknown name: the nearest known name, or else all of them.
fn hint(typed: &str, known: &[&str]) -> String {
    match nearest(typed, known.iter().copied()) {
        Some(name) => format!("did you mean `{name}`?"),
        None => format!("expected one of: {}", known.join(", ")),
    }
}

impl<'a> Reader<'a> {
    /// A reader of `text`, which errors call `name`.
    pub fn new(name: &str, text: &str, origins: &'a mut Origins, resolve: &'a dyn Fn(&str) -> String) -> Self {
        Self { document: Arc::new(Document { name: name.to_owned(), text: text.to_owned() }), origins, resolve }
    }

    /// Reads a whole file. Its version is checked first, because a newer file's unknown keys are not errors.
    pub fn file(&mut self, root: &mut dyn Table, newest_version: u32) -> Result<()> {
        let parsed = self.parse()?;
        if let Some(version) = parsed.get("version")
            && version.as_integer() > Some(newest_version.into())
        {
            let message = format!("this scene needs a newer Landform; this one reads up to version {newest_version}");
            return Err(self.document.error(version.span(), &message));
        }
        self.table(root, &Target::root(), parsed.as_item())
    }

    /// Reads `dotted.key = value`. It creates any absent table on the way and clears any sibling that the key excludes,
    /// and leaves all else alone.
    pub fn assignment(&mut self, root: &mut dyn Table) -> Result<()> {
        let parsed = self.parse()?;
        self.descend(Slot::Table(root), &Target::root(), parsed.as_item())
    }

    fn parse(&self) -> Result<toml_edit::Document<String>> {
        toml_edit::Document::parse(self.document.text.clone())
            .map_err(|error| self.document.error(error.span(), error.message()))
    }

    /// Follows the dotted key of an assignment down to its setting, and reads the value there.
    fn descend(&mut self, slot: Slot, target: &Target, item: &Item) -> Result<()> {
        let Some(path) = item.as_table() else {
            return self.value(slot, target, item);
        };
        let (Some((name, rest)), 1) = (path.iter().next(), path.len()) else {
            return Err(self.document.error(None, "expected one `key=value`"));
        };
        match slot {
            Slot::Optional(optional) => self.descend(optional.get_or_default(), target, item),
            Slot::Table(table) => {
                let index = self.position(table, target, path, name)?;
                let spec = table.entries()[index].spec;
                clear_entry(table, spec.excludes.unwrap_or_default());
                self.descend(table.entries().swap_remove(index).slot, &target.child(name, spec), rest)
            }
            Slot::List(list) => {
                let mut items = list.items();
                let count = items.len();
                match item_index(&mut items, name) {
                    Some(index) if index < count => {
                        self.descend(items.swap_remove(index), &target.child(index, target.spec), rest)
                    }
                    _ => Err(self.error_at(
                        target,
                        key_span(path, name),
                        &format!("has no item `{name}`; its {count} items count from 0"),
                    )),
                }
            }
            Slot::Choice(choice) => {
                let is_option = choice.options().is_some_and(|options| entry_at(options, name).is_some());
                if let Some(options) = choice.options().filter(|_| is_option) {
                    return self.descend(Slot::Table(options), target, item);
                }
                let is_chosen = choice.names()[choice.chosen()] == name;
                match choice.payload().filter(|_| is_chosen) {
                    Some(payload) => self.value(payload.slot, &target.child(name, payload.spec), rest),
                    None => self.value(Slot::Choice(choice), target, item),
                }
            }
            other => self.value(other, target, item),
        }
    }

    /// Reads `item` into a setting of any type, and records where it was written.
    fn value(&mut self, slot: Slot, target: &Target, item: &Item) -> Result<()> {
        if let Some(span) = item.span() {
            self.origins.record(&target.key, &self.document, span);
        }
        if item.as_str().is_some_and(|text| text.contains(char::REPLACEMENT_CHARACTER)) {
            return Err(self.error_at(target, item.span(), "has a letter that is not UTF-8; save the file as UTF-8"));
        }
        match slot {
            Slot::Toggle(on) => *on = item.as_bool().ok_or_else(|| self.expected(target, item, "true or false"))?,
            Slot::Number(number) => *number = self.number(target, item)?,
            Slot::Whole(whole) => match self.number(target, item)? {
                number if number.fract() == 0.0 => *whole = number as u32,
                _ => return Err(self.expected(target, item, "a whole number")),
            },
            Slot::Text(text) => *text = self.text(target, item)?,
            Slot::File(file) => *file = self.file_name(target, item)?,
            Slot::Files(files) => *files = self.files(target, item)?,
            Slot::Color(color) => *color = self.color(target, item)?,
            Slot::Field(field) => *field = self.field(target, item)?,
            Slot::Series(series) => *series = self.series(target, item)?,
            Slot::Curve(curve) => *curve = self.curve(target, item)?,
            Slot::Classes(classes) => *classes = self.classes(target, item)?,
            Slot::Pair(slots) => {
                for (slot, item) in slots.into_iter().zip(self.pair(target, item)?) {
                    self.value(slot, target, &item)?;
                }
                self.origins.record(&target.key, &self.document, item.span().unwrap_or_default());
            }
            Slot::Choice(choice) => self.choice(choice, target, item)?,
            Slot::Optional(optional) => self.value(optional.get_or_default(), target, item)?,
            Slot::List(list) => self.list(list, target, item)?,
            Slot::Table(table) => self.table(table, target, item)?,
        }
        Ok(())
    }

    /// Replaces a whole table. Keys that `item` lacks take their defaults, or the values of the template that its
    /// `like` or its `name` selects, such as a species of the library.
    fn table(&mut self, table: &mut dyn Table, target: &Target, item: &Item) -> Result<()> {
        table.reset();
        if let Some(templates) = target.spec.templates {
            let name = item.as_str().or_else(|| item.get("like").or(item.get("name"))?.as_str());
            if let Some(template) = name.and_then(templates) {
                // A template is read as a file of its own, in version 1 of the format.
                Reader::new("library", template, &mut Origins::default(), self.resolve).file(table, 1)?;
            }
            if item.is_str() {
                // A bare string stands for the table's first entry, which is its name.
                return self.value(table.entries().swap_remove(0).slot, target, item);
            }
        }
        if target.spec.shorthand && is_shorthand(table, item) {
            return table
                .entries()
                .into_iter()
                .try_for_each(|entry| self.value(entry.slot, &Target { spec: entry.spec, ..target.clone() }, item));
        }
        let given = item.as_table_like().ok_or_else(|| self.expected(target, item, "a table"))?;
        if let Some(tag) = table.entries().into_iter().next().filter(|entry| entry.spec.is_tag) {
            let name = tag.spec.name;
            let value =
                given.get(name).ok_or_else(|| self.error_at(target, item.span(), &format!("needs `{name}`")))?;
            self.value(tag.slot, &target.child(name, tag.spec), value)?;
        }
        for (name, value) in given.iter() {
            let index = self.position(table, target, given, name)?;
            let entry = table.entries().swap_remove(index);
            let child = target.child(name, entry.spec);
            if let Some(other) = entry.spec.excludes.filter(|other| given.contains_key(other)) {
                return Err(self.error_at(
                    &child,
                    key_span(given, name),
                    &format!("cannot be set together with `{other}`"),
                ));
            }
            self.value(entry.slot, &child, value)?;
        }
        match table.entries().iter().find(|entry| entry.spec.required && !given.contains_key(entry.spec.name)) {
            Some(missing) => Err(self.error_at(target, item.span(), &format!("needs `{}`", missing.spec.name))),
            None => Ok(()),
        }
    }

    /// Returns the index of the table's entry called `name`, or an error that suggests another.
    fn position(&self, table: &mut dyn Table, target: &Target, given: &dyn TableLike, name: &str) -> Result<usize> {
        let names: Vec<_> = table.entries().iter().map(|entry| entry.spec.name).collect();
        names.iter().position(|known| *known == name).ok_or_else(|| {
            let message = format!("unknown key `{}`; {}", target.child(name, target.spec).key, hint(name, &names));
            self.document.error(key_span(given, name), &message)
        })
    }

    /// Replaces all the items of a list.
    fn list(&mut self, list: &mut dyn List, target: &Target, item: &Item) -> Result<()> {
        let items = match item.as_value().filter(|path| target.spec.takes_file && path.is_str()) {
            Some(path) => vec![toml_edit::InlineTable::from_iter([("file", path.clone())]).into()],
            None => elements(item).ok_or_else(|| self.expected(target, item, "a list in [brackets]"))?,
        };
        if items.len() > target.spec.max_items {
            return Err(self.error_at(
                target,
                item.span(),
                &format!("has {} items; the limit is {}", items.len(), target.spec.max_items),
            ));
        }
        list.clear();
        items
            .iter()
            .enumerate()
            .try_for_each(|(index, item)| self.value(list.push_default(), &target.child(index, target.spec), item))
    }

    /// Reads a choice, written as `"name"`, as `{ name = payload }` or, where the choice allows it, as a bare number.
    fn choice(&mut self, choice: &mut dyn Choice, target: &Target, item: &Item) -> Result<()> {
        let (name, payload) = match (item.as_str(), item.as_table_like()) {
            (text, _) if choice.has_bare_number() => {
                // The first name is the one that a bare number stands for, so it is never written.
                let words = &choice.names()[1..];
                let word = words.iter().position(|word| text.is_some_and(|text| word.eq_ignore_ascii_case(text)));
                if word.is_none() && !item.is_float() && !item.is_integer() {
                    return Err(self.expected(target, item, &format!("a number, or \"{}\"", words.join("\", \""))));
                }
                choice.choose(word.map_or(0, |index| index + 1));
                let read = |entry: Entry| self.value(entry.slot, &Target { spec: entry.spec, ..target.clone() }, item);
                return choice.payload().map_or(Ok(()), read);
            }
            (Some(name), _) => (name, None),
            (_, Some(table)) if !table.is_empty() => {
                let names_choice = |name: &str| choice.names().iter().any(|known| known.eq_ignore_ascii_case(name));
                let named = table.iter().find(|(name, _)| names_choice(name)).or(table.iter().next());
                named.map(|(name, payload)| (name, Some(payload))).unwrap_or_default()
            }
            _ => return Err(self.expected(target, item, &format!("one of: {}", choice.names().join(", ")))),
        };
        let Some(index) = choice.names().iter().position(|known| known.eq_ignore_ascii_case(name)) else {
            return Err(self.error_at(
                target,
                item.span(),
                &format!("cannot be `{name}`; {}", hint(name, choice.names())),
            ));
        };
        choice.choose(index);
        match (choice.payload(), payload) {
            (None | Some(Entry { slot: Slot::Optional(_), .. }), None) => Ok(()),
            (Some(entry), Some(payload)) => self.value(entry.slot, &target.child(entry.spec.name, entry.spec), payload),
            (Some(_), None) => {
                Err(self.error_at(target, item.span(), &format!("needs a value: write {{ {name} = 1.0 }}")))
            }
            (None, Some(_)) => Err(self.error_at(target, item.span(), &format!("takes no value: write \"{name}\""))),
        }?;
        let Some(rest) = fields::without(item, &[name]).filter(|rest| !rest.is_empty()) else { return Ok(()) };
        match choice.options() {
            Some(options) => self.table(options, &Target { spec: Spec::new("", ""), ..target.clone() }, &rest.into()),
            None => Err(self.expected(target, item, &format!("one of: {}", choice.names().join(", ")))),
        }
    }

    /// Reads an integer or a float that is within the setting's limits.
    fn number(&self, target: &Target, item: &Item) -> Result<f64> {
        let number = item
            .as_float()
            .or(item.as_integer().map(|whole| whole as f64))
            .ok_or_else(|| self.expected(target, item, "a number"))?;
        let [low, high] = target.spec.limits;
        if (low..=high).contains(&number) {
            Ok(number)
        } else {
            Err(self.expected(target, item, format!("from {low} to {high} {}", target.spec.unit).trim_end()))
        }
    }

    fn text(&self, target: &Target, item: &Item) -> Result<String> {
        match item.as_value() {
            Some(Value::Datetime(moment)) if target.spec.takes_bare_value => return Ok(moment.value().to_string()),
            Some(Value::Integer(number)) if target.spec.takes_bare_value => return Ok(number.value().to_string()),
            _ => {}
        }
        item.as_str().map(str::to_owned).ok_or_else(|| self.expected(target, item, "text in quotes"))
    }

    fn pair(&self, target: &Target, item: &Item) -> Result<[Item; 2]> {
        elements(item)
            .and_then(|items| items.try_into().ok())
            .ok_or_else(|| self.expected(target, item, "two numbers, such as [1, 2]"))
    }

    fn file_name(&self, target: &Target, item: &Item) -> Result<FileName> {
        match item.as_str() {
            Some(text) if text.parse::<f64>().is_ok() => {
                Err(self.error_at(target, item.span(), "is a number in quotes, which reads as a path"))
            }
            Some(path) if !path.is_empty() => Ok(FileName((self.resolve)(path))),
            _ => Err(self.expected(target, item, "a path in quotes")),
        }
    }

    /// Reads a path, or a list of them.
    fn files(&self, target: &Target, item: &Item) -> Result<Files> {
        let most = target.spec.max_items;
        match elements(item) {
            None => Ok(self.file_name(target, item)?.into()),
            Some(items) if (1..=most).contains(&items.len()) => {
                items.iter().map(|item| self.file_name(target, item)).collect::<Result<_>>().map(Files)
            }
            Some(_) => Err(self.expected(target, item, &format!("a path, or a list of 1 to {most} paths"))),
        }
    }

    fn color(&self, target: &Target, item: &Item) -> Result<Color> {
        item.as_str().and_then(Color::parse).ok_or_else(|| self.expected(target, item, "a colour such as \"#5a7a3c\""))
    }

    /// An error that underlines `item`, and says that the setting must be `what`.
    fn expected(&self, target: &Target, item: &Item, what: &str) -> Error {
        self.error_at(target, item.span(), &format!("must be {what}"))
    }

    /// An error that underlines `span`. Its message is the setting's key followed by `problem`.
    fn error_at(&self, target: &Target, span: Option<Range<usize>>, problem: &str) -> Error {
        self.document.error(span, &format!("`{}` {problem}", target.key))
    }
}

fn key_span(table: &dyn TableLike, name: &str) -> Option<Range<usize>> {
    table.key(name)?.span()
}

/// Returns the items of `[a, b]` or of `[[repeated.tables]]`.
fn elements(item: &Item) -> Option<Vec<Item>> {
    match item {
        Item::Value(Value::Array(array)) => Some(array.iter().cloned().map(Item::Value).collect()),
        Item::ArrayOfTables(tables) => Some(tables.iter().cloned().map(Item::Table).collect()),
        _ => None,
    }
}

/// Whether `item` is one choice for every entry, such as `"open"` or `{ level = 0 }`.
fn is_shorthand(table: &mut dyn Table, item: &Item) -> bool {
    let Some(given) = item.as_table_like() else { return true };
    let names_a_choice = |slot: &Slot| matches!(slot, Slot::Choice(choice) if choice.names().iter().any(|name| given.contains_key(name)));
    table.entries().iter().any(|entry| names_a_choice(&entry.slot))
}
