//! L-systems (Lindenmayer 1968; Prusinkiewicz and Lindenmayer 1990): grammars that rewrite every symbol of a word at once.
//!
//! docs/lsystems.md has the file format. Every random choice is a hash of the seed and a symbol's line of descent,
//! so a plant keeps its branches as it grows.

mod context;
mod derive;
mod grammar;
mod keys;
mod lines;
mod rewrite;
mod rules;
#[cfg(test)]
mod tests;
mod timed;
mod word;

use std::path::Path;

use grammar::Grammar;
pub(crate) use keys::Style;
pub(crate) use word::Word;

use crate::error::{Error, Result, bail};
use crate::files;
use crate::settings::{Document, Mistake};

pub(crate) const MAX_GRAMMAR_BYTES: u64 = files::MIB;
const MAX_SYMBOLS: usize = 50_000_000;
/// Each of a timed word's symbols takes several times the room, and so does each that is drawn.
const MAX_DRAWN: usize = 4_000_000;
const MAX_STEPS: u32 = 100_000;

/// A grammar, as a `.lsys` file gives it.
///
/// ```
/// let algae = landform::LSystem::parse("axiom: A\nA -> AB\nB -> A")?;
/// assert_eq!(algae.word(4, 1)?, "ABAABABA");
/// # Ok::<(), landform::Error>(())
/// ```
#[derive(Clone)]
pub struct LSystem {
    document: Document,
    grammar: Grammar,
}

impl LSystem {
    /// Reads a `.lsys` file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::named(&path.to_string_lossy(), &files::text(&files::read(path, MAX_GRAMMAR_BYTES)?))
    }

    /// Reads the text of a `.lsys` file.
    pub fn parse(text: &str) -> Result<Self> {
        Self::named("grammar", text)
    }

    /// The word after this many steps, with no spaces and each number in its shortest form.
    pub fn word(&self, steps: u32, seed: u32) -> Result<String> {
        if self.is_timed() {
            bail!("{}: this grammar is timed, so it grows to a time and takes no steps", self.document.name);
        }
        let word = derive::derive(&self.grammar, steps, seed, MAX_SYMBOLS).map_err(|mistake| self.blame(mistake))?;
        Ok(word.spell(&self.grammar.alphabet))
    }

    /// The word of a timed grammar at this time.
    pub fn word_at(&self, time: f64, seed: u32) -> Result<String> {
        if !self.is_timed() {
            bail!("{}: this grammar has no `timed: true`, so it grows by steps and takes no time", self.document.name);
        }
        let word = timed::grow(&self.grammar, time, seed, false).map_err(|mistake| self.blame(mistake))?;
        Ok(word.spell(&self.grammar.alphabet))
    }

    /// What the text allows, but seldom means.
    pub fn warnings(&self) -> &[String] {
        &self.grammar.warnings
    }

    pub(crate) fn named(name: &str, text: &str) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let document = Document { name: name.to_owned(), text };
        let grammar = Grammar::read(&document.text).map_err(|mistake| blame(&document, mistake))?;
        Ok(Self { document, grammar })
    }

    pub(crate) fn is_timed(&self) -> bool {
        self.grammar.style.is_timed
    }

    pub(crate) fn style(&self) -> &Style {
        &self.grammar.style
    }

    /// What each letter of a word stands for.
    pub(crate) fn alphabet(&self) -> &[char] {
        &self.grammar.alphabet
    }

    /// The word for a turtle, with its shapes put in. `stage` is the steps or the time.
    pub(crate) fn drawing(&self, stage: f64, seed: u32) -> Result<Word> {
        let word = match self.is_timed() {
            true => timed::grow(&self.grammar, stage, seed, true),
            false => derive::derive(&self.grammar, stage.round() as u32, seed, MAX_DRAWN),
        };
        word.and_then(|word| derive::with_shapes(&self.grammar, word, seed)).map_err(|mistake| self.blame(mistake))
    }

    fn blame(&self, mistake: Mistake) -> Error {
        blame(&self.document, mistake)
    }
}

/// A mistake with an empty span is the whole file's.
fn blame(document: &Document, Mistake { span, problem }: Mistake) -> Error {
    document.error(Some(span).filter(|span| !span.is_empty()), &problem)
}

fn overall(problem: String) -> Mistake {
    Mistake::new(0..0, problem)
}
