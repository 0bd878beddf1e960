//! Shader sources, and the four things that the preprocessor adds to WGSL. `#import name` includes `shaders/name.wgsl`
//! once. `#substitute a b` makes later imports of `a` include `b`. `@binding(auto)` takes the next free number.
//! `#stored a b` turns the uniforms `a` and `b` into storage buffers, if they are declared after it.

use std::borrow::Cow;
use std::collections::HashMap;

use crate::error::{Error, Result, bail};

pub(super) const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/shaders");

/// Every shader, built into the binary. The build script has Cargo rebuild it when any of them changes.
pub(super) static EMBEDDED: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/shaders");

/// Finds a shader's text by name.
pub(super) type Library<'a> = &'a dyn Fn(&str) -> Option<Cow<'static, str>>;

/// A shader's text by its name. A development build prefers the checkout's file, so that edits need no rebuild.
pub(super) fn source(name: &str) -> Option<Cow<'static, str>> {
    if cfg!(debug_assertions)
        && let Ok(text) = std::fs::read_to_string(format!("{FOLDER}/{name}.wgsl"))
    {
        return Some(text.into());
    }
    EMBEDDED.get_file(format!("{name}.wgsl"))?.contents_utf8().map(Cow::Borrowed)
}

/// Plain WGSL, and where each of its lines came from.
#[derive(Default)]
pub(super) struct Resolved {
    pub text: String,
    files: Vec<String>,
    /// An index into `files` and a line number, for each line of `text`.
    origins: Vec<(usize, usize)>,
    bindings: u32,
    /// The declarations that `#stored` has named, as text to look for.
    stored: Vec<String>,
    /// The file that is imported in place of each of these.
    substitutes: HashMap<String, String>,
}

impl Resolved {
    pub fn new(name: &str, library: Library) -> Result<Self> {
        let mut resolved = Self::default();
        resolved.include(name, library)?;
        Ok(resolved)
    }

    /// Appends a shader's lines and those of its imports, unless it has been included already.
    fn include(&mut self, name: &str, library: Library) -> Result<()> {
        if self.files.iter().any(|file| file == name) {
            return Ok(());
        }
        let Some(text) = library(name) else { bail!("there is no shader `{name}`") };
        let file = self.files.len();
        self.files.push(name.to_owned());
        for (line, number) in text.lines().zip(1..) {
            if let Some(import) = line.strip_prefix("#import ") {
                let import = self.substitutes.get(import.trim()).map_or(import.trim(), String::as_str).to_owned();
                self.include(&import, library)
                    .map_err(|cause| Error::new(format!("shaders/{name}.wgsl:{number}: {cause}")))?;
                continue;
            }
            if let Some((old, new)) = line.strip_prefix("#substitute ").and_then(|names| names.split_once(' ')) {
                self.substitutes.insert(old.to_owned(), new.trim().to_owned());
                continue;
            }
            if let Some(names) = line.strip_prefix("#stored ") {
                self.stored.extend(names.split_whitespace().map(|name| format!("<uniform> {name}:")));
                continue;
            }
            let is_stored = self.stored.iter().any(|declaration| line.contains(declaration));
            let line = if is_stored { &line.replace("<uniform>", "<storage>") } else { line };
            self.text += &line.replace("@binding(auto)", &format!("@binding({})", self.bindings));
            self.text.push('\n');
            self.bindings += u32::from(line.contains("@binding(auto)"));
            self.origins.push((file, number));
        }
        Ok(())
    }

    /// The names of the `override` flags that it declares.
    pub fn flags(&self) -> Vec<String> {
        let declarations = self.text.lines().filter_map(|line| line.strip_prefix("override "));
        declarations.filter_map(|rest| rest.split([':', ' ']).next()).map(str::to_owned).collect()
    }

    /// Parses and validates the WGSL. An error names the original file and line.
    pub fn validate(&self) -> Result<(naga::Module, naga::valid::ModuleInfo)> {
        let module = naga::front::wgsl::parse_str(&self.text)
            .map_err(|error| self.error_at(error.location(&self.text), error.message()))?;
        let mut validator = naga::valid::Validator::new(naga::valid::ValidationFlags::all(), Default::default());
        let info = validator.validate(&module).map_err(|error| {
            let causes =
                std::iter::successors(Some(error.as_inner() as &dyn std::error::Error), |cause| cause.source());
            let message = causes.map(ToString::to_string).collect::<Vec<_>>().join(": ");
            self.error_at(error.spans().last().map(|(span, _)| span.location(&self.text)), &message)
        })?;
        Ok((module, info))
    }

    /// An error at the original file and line of a location in the resolved text.
    fn error_at(&self, location: Option<naga::SourceLocation>, message: &str) -> Error {
        let origin = location.and_then(|location| self.origins.get(location.line_number as usize - 1));
        let (file, line) = origin.copied().unwrap_or((0, 1));
        Error::new(format!("shaders/{}.wgsl:{line}: {message}", self.files[file]))
    }
}
