//! Shader sources, and the three things that we add to WGSL: `#import name` includes `shaders/name.wgsl` once,
//! `@binding(auto)` takes the next free number, and `#stored a b` makes storage buffers of uniforms that come after it.

use std::borrow::Cow;

use super::embedded::EMBEDDED;
use crate::error::{Error, Result, bail};

pub(super) const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/shaders");

/// Finds a shader's text by name.
pub(super) type Library<'a> = &'a dyn Fn(&str) -> Option<Cow<'static, str>>;

/// A development build prefers the checkout's file, so that edits need no rebuild.
pub(super) fn source(name: &str) -> Option<Cow<'static, str>> {
    if cfg!(debug_assertions)
        && let Ok(text) = std::fs::read_to_string(format!("{FOLDER}/{name}.wgsl"))
    {
        return Some(text.into());
    }
    EMBEDDED.iter().find(|(known, _)| *known == name).map(|(_, text)| Cow::Borrowed(*text))
}

/// Plain WGSL, and where each of its lines came from.
#[derive(Default)]
pub(super) struct Resolved {
    pub text: String,
    files: Vec<String>,
    /// An index into `files` and a line number, for each line of `text`.
    origins: Vec<(usize, usize)>,
    bindings: u32,
    stored: Vec<String>,
}

impl Resolved {
    pub fn new(name: &str, library: Library) -> Result<Self> {
        let mut resolved = Self::default();
        resolved.include(name, library)?;
        Ok(resolved)
    }

    fn include(&mut self, name: &str, library: Library) -> Result<()> {
        if self.files.iter().any(|file| file == name) {
            return Ok(());
        }
        let Some(text) = library(name) else { bail!("there is no shader `{name}`") };
        let file = self.files.len();
        self.files.push(name.to_owned());
        for (line, number) in text.lines().zip(1..) {
            if let Some(import) = line.strip_prefix("#import ") {
                self.include(import.trim(), library)
                    .map_err(|cause| Error::new(format!("shaders/{name}.wgsl:{number}: {cause}")))?;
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

    pub fn validate(&self) -> Result<(naga::Module, naga::valid::ModuleInfo)> {
        let module = naga::front::wgsl::parse_str(&self.text)
            .map_err(|error| self.blame(error.location(&self.text), error.message()))?;
        let mut validator = naga::valid::Validator::new(naga::valid::ValidationFlags::all(), Default::default());
        let info = validator.validate(&module).map_err(|error| {
            let causes =
                std::iter::successors(Some(error.as_inner() as &dyn std::error::Error), |cause| cause.source());
            let message = causes.map(ToString::to_string).collect::<Vec<_>>().join(": ");
            self.blame(error.spans().last().map(|(span, _)| span.location(&self.text)), &message)
        })?;
        Ok((module, info))
    }

    fn blame(&self, location: Option<naga::SourceLocation>, message: &str) -> Error {
        let origin = location.and_then(|location| self.origins.get(location.line_number as usize - 1));
        let (file, line) = origin.copied().unwrap_or((0, 1));
        Error::new(format!("shaders/{}.wgsl:{line}: {message}", self.files[file]))
    }
}
