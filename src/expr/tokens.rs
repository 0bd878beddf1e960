//! The tokeniser, which splits text into numbers, names and operator signs.

use std::ops::Range;

use super::{MAX_LENGTH, MAX_MAGNITUDE};
use crate::settings::Diagnostic;

/// Each alternative spelling of a sign, longest first, with the one that the parser knows.
const SIGNS: &[(&str, &str)] = &[
    ("&&", "&"),
    ("||", "|"),
    ("**", "^"),
    ("==", "="),
    ("!=", "≠"),
    ("<=", "≤"),
    (">=", "≥"),
    ("−", "-"),
    ("–", "-"),
    ("×", "*"),
    ("∗", "*"),
    ("∧", "^"),
    ("·", "*"),
    ("÷", "/"),
];
/// The signs that the parser knows, each of which is one character.
const PLAIN_SIGNS: &str = "+-*/^(),<>=!&|≠≤≥";
/// The operators that may be written as words, each with its sign.
const WORDS: [(&str, &str); 3] = [("and", "&"), ("or", "|"), ("not", "!")];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Token<'a> {
    Number(f64),
    Name(&'a str),
    Sign(&'a str),
    End,
}

/// Returns each token with its byte range. The last is `End`, which shares the range of the token before it.
pub(super) fn split(text: &str) -> Result<Vec<(Token<'_>, Range<usize>)>, Diagnostic> {
    if let Some((excess, _)) = text.char_indices().nth(MAX_LENGTH) {
        return Err(Diagnostic::new(excess..text.len(), format!("is over the limit of {MAX_LENGTH} letters")));
    }
    let mut tokens: Vec<(Token, Range<usize>)> = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let start = text.len() - rest.len();
        let (token, length) = next(rest, first);
        let span = start..start + length;
        tokens.push((token.map_err(|problem| Diagnostic::new(span.clone(), problem))?, span));
        rest = rest[length..].trim_start();
    }
    tokens.push((Token::End, tokens.last().map_or(0..0, |(_, span)| span.clone())));
    Ok(tokens)
}

/// Returns the token that `rest` starts with, and its length in bytes.
fn next(rest: &str, first: char) -> (Result<Token<'_>, String>, usize) {
    // Gives the start of `rest`, up to the first character at or after `from` that cannot be in a name or a number.
    let word = |from: usize| {
        let is_past = |letter: char| !(letter.is_alphanumeric() || ['_', '.'].contains(&letter));
        &rest[..rest[from..].find(is_past).map_or(rest.len(), |length| from + length)]
    };
    if first.is_ascii_digit() || first == '.' {
        let has_signed_exponent = word(0).ends_with(['e', 'E']) && rest[word(0).len()..].starts_with(['+', '-']);
        let digits = if has_signed_exponent { word(word(0).len() + 1) } else { word(0) };
        let number = match digits.parse::<f64>() {
            Ok(number) if number <= MAX_MAGNITUDE => Ok(Token::Number(number)),
            Ok(_) => Err(format!("has a number over the limit of {MAX_MAGNITUDE:e}")),
            Err(_) => Err(format!("has `{digits}`, which is not a number")),
        };
        return (number, digits.len());
    }
    if first.is_alphabetic() || first == '_' {
        let sign = WORDS.iter().find(|(spelling, _)| spelling.eq_ignore_ascii_case(word(0)));
        return (Ok(sign.map_or(Token::Name(word(0)), |(_, sign)| Token::Sign(sign))), word(0).len());
    }
    match SIGNS.iter().find(|(spelling, _)| rest.starts_with(spelling)) {
        Some((spelling, sign)) => (Ok(Token::Sign(sign)), spelling.len()),
        None if PLAIN_SIGNS.contains(first) => (Ok(Token::Sign(&rest[..first.len_utf8()])), first.len_utf8()),
        None => (Err(format!("cannot have `{}`", first.escape_debug())), first.len_utf8()),
    }
}

/// An expression's text with the input `old` called `new`. Text that cannot be split into tokens stays as it is.
pub(crate) fn renamed(text: &str, old: &str, new: &str) -> String {
    let mut result = text.to_owned();
    for pair in split(text).unwrap_or_default().windows(2).rev() {
        if matches!(pair[0].0, Token::Name(name) if name.eq_ignore_ascii_case(old)) && pair[1].0 != Token::Sign("(") {
            result.replace_range(pair[0].1.clone(), new);
        }
    }
    result
}
