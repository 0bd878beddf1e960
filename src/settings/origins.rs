//! Records where each key was written, so that an error found much later can still point at its line.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use super::Diagnostic;
use crate::error::Error;

/// The name of each document that is one `--set` argument.
pub(crate) const OVERRIDE: &str = "--set";

/// Text that errors can point into: a scene file, one `--set` or a grammar.
#[derive(Clone)]
pub(crate) struct Document {
    pub name: String,
    pub text: String,
}

impl Document {
    /// Returns an error that quotes the text and underlines `span`, or names only the document if there is none.
    pub fn error(&self, span: Option<Range<usize>>, message: &str) -> Error {
        let Some(span) = span.filter(|span| self.text.get(span.clone()).is_some()) else {
            return Error::in_file(&self.name, message);
        };
        let snippet = Snippet::source(&self.text).path(&self.name).annotation(AnnotationKind::Primary.span(span));
        let report = Renderer::plain().render(&[Level::ERROR.no_name().primary_title(message).element(snippet)]);
        Error::new(report)
    }
}

/// The document and the byte range in which each dotted key was written.
#[derive(Clone, Default)]
pub(crate) struct Origins {
    places: BTreeMap<String, (Arc<Document>, Range<usize>)>,
}

impl Origins {
    /// Notes that `key` was written at `span` in `document`, in place of any earlier record of it.
    pub(super) fn record(&mut self, key: &str, document: &Arc<Document>, span: Range<usize>) {
        self.places.insert(key.to_owned(), (Arc::clone(document), span));
    }

    /// Whether `--set` gave this key, or a table around it.
    pub fn is_overridden(&self, key: &str) -> bool {
        let is_set = |key| self.places.get(key).is_some_and(|(document, _)| document.name == OVERRIDE);
        enclosing(key).any(is_set)
    }

    /// An error that underlines a mistake within the `text` of a key.
    pub fn locate_within(&self, key: &str, text: &str, mistake: &Diagnostic) -> Error {
        let message = format!("`{key}` {}", mistake.problem);
        let Some((document, span)) = enclosing(key).find_map(|key| self.places.get(key)) else {
            return Error::new(message);
        };
        // Text with escapes does not appear verbatim in the file, and is underlined whole.
        let start = document.text[span.clone()].rfind(text).map(|offset| span.start + offset);
        let within = start.map(|start| start + mistake.span.start..start + mistake.span.end);
        document.error(within.or(Some(span.clone())), &message)
    }

    /// Adds to `error` the line of the key that it names, or of the nearest table around that key.
    pub fn locate(&self, error: Error) -> Error {
        let Some(key) = error.key() else { return error };
        let message = format!("`{key}`: {error}");
        let located = match enclosing(key).find_map(|key| self.places.get(key)) {
            Some((document, span)) => document.error(Some(span.clone()), &message),
            None => Error::new(message),
        };
        Error::of_kind(error.kind(), located)
    }
}

/// Returns a dotted key, and then the key of each table around it.
fn enclosing(key: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(key), |key| Some(key.rsplit_once('.')?.0))
}
