//! From tokens to steps, by precedence climbing.

use std::ops::Range;

use super::operations::{FUNCTIONS, named};
use super::tokens::{Token, split};
use super::{MAX_DEPTH, Step};
use crate::settings::{Mistake, nearest};

const COMPARISON: u8 = 3;
const NEGATION: u8 = 6;
/// Each sign's operation, and how tightly it binds.
const INFIX: [(&str, &str, u8); 13] = [
    ("|", "or", 1),
    ("&", "and", 2),
    ("=", "equal", COMPARISON),
    ("≠", "unequal", COMPARISON),
    ("<", "less", COMPARISON),
    (">", "greater", COMPARISON),
    ("≤", "at_most", COMPARISON),
    ("≥", "at_least", COMPARISON),
    ("+", "add", 4),
    ("-", "subtract", 4),
    ("*", "multiply", 5),
    ("/", "divide", 5),
    ("^", "pow", NEGATION + 1),
];

struct Parser<'a> {
    tokens: Vec<(Token<'a>, Range<usize>)>,
    next: usize,
    inputs: &'a [&'a str],
    steps: Vec<Step>,
}

pub(super) fn parse(text: &str, inputs: &[&str]) -> Result<Vec<Step>, Mistake> {
    let mut parser = Parser { tokens: split(text)?, next: 0, inputs, steps: Vec::new() };
    parser.expression(0, 0)?;
    match parser.peek() {
        Token::End => Ok(parser.steps),
        Token::Sign(")") => Err(parser.mistake("has a `)` that closes nothing")),
        _ => Err(parser.stray()),
    }
}

impl<'a> Parser<'a> {
    fn peek(&self) -> Token<'a> {
        self.tokens[self.next].0
    }

    fn takes(&mut self, sign: &str) -> bool {
        let is_next = self.peek() == Token::Sign(sign);
        self.next += usize::from(is_next);
        is_next
    }

    fn mistake(&self, problem: impl Into<String>) -> Mistake {
        self.mistake_at(self.next, problem)
    }

    fn mistake_at(&self, token: usize, problem: impl Into<String>) -> Mistake {
        Mistake::new(self.tokens[token].1.clone(), problem)
    }

    /// For what follows a whole value and cannot.
    fn stray(&self) -> Mistake {
        self.mistake(match self.peek() {
            Token::Sign(",") => "has a comma outside a function; write decimals with a point",
            _ => "needs an operator, such as `*`, before this",
        })
    }

    /// Reads on through every operator that binds at least as tightly as `loosest`.
    fn expression(&mut self, loosest: u8, depth: usize) -> Result<(), Mistake> {
        if depth > MAX_DEPTH {
            return Err(self.mistake(format!("is nested past the limit of {MAX_DEPTH} deep")));
        }
        self.value(depth)?;
        let mut has_compared = false;
        while let Some(&(_, name, binding)) =
            INFIX.iter().find(|(sign, _, binding)| self.peek() == Token::Sign(sign) && *binding >= loosest)
        {
            if binding == COMPARISON && std::mem::replace(&mut has_compared, true) {
                return Err(self.mistake("cannot chain comparisons; write `a < b and b < c`"));
            }
            self.next += 1;
            self.expression(if name == "pow" { binding } else { binding + 1 }, depth + 1)?;
            self.steps.push(Step::Apply(named(name)));
        }
        Ok(())
    }

    fn value(&mut self, depth: usize) -> Result<(), Mistake> {
        let (first, token) = (self.next, self.peek());
        self.next += usize::from(token != Token::End);
        match token {
            Token::Number(number) => self.steps.push(Step::Number(number)),
            Token::Name(name) if self.takes("(") => self.call(name, first, depth)?,
            Token::Name(name) => match self.input(name) {
                Some(index) => self.steps.push(Step::Input(index)),
                None => return Err(self.unknown(first, "input", name, self.inputs)),
            },
            Token::Sign("(") => {
                self.expression(0, depth + 1)?;
                self.close(first)?;
            }
            Token::Sign("+") => self.expression(NEGATION, depth + 1)?,
            Token::Sign(sign @ ("-" | "!")) => {
                let (name, binding) = if sign == "-" { ("negate", NEGATION) } else { ("not", COMPARISON) };
                self.expression(binding, depth + 1)?;
                self.steps.push(Step::Apply(named(name)));
            }
            Token::End if first == 0 => return Err(self.mistake("is empty")),
            Token::End => return Err(self.mistake("needs a value after this")),
            Token::Sign(_) => return Err(self.mistake_at(first, "needs a value before this")),
        }
        Ok(())
    }

    /// A name in the same letter case comes before one in another.
    fn input(&self, name: &str) -> Option<usize> {
        let exact = self.inputs.iter().position(|input| *input == name);
        exact.or_else(|| self.inputs.iter().position(|input| input.eq_ignore_ascii_case(name)))
    }

    /// `first` is the token of its name, and its bracket is already open.
    fn call(&mut self, name: &str, first: usize, depth: usize) -> Result<(), Mistake> {
        let Some(function) = FUNCTIONS.iter().find(|function| function.name.eq_ignore_ascii_case(name)) else {
            let names: Vec<_> = FUNCTIONS.iter().map(|function| function.name).collect();
            return Err(self.unknown(first, "function", name, &names));
        };
        let mut count = 0;
        while count == 0 || self.takes(",") {
            self.expression(0, depth + 1)?;
            count += 1;
        }
        if !matches!(self.peek(), Token::End | Token::Sign(")")) {
            return Err(self.mistake("needs a comma or an operator before this"));
        }
        self.close(first + 1)?;
        if count != function.arguments {
            let problem = format!("gives `{}` {count} arguments, and it takes {}", function.name, function.arguments);
            return Err(self.mistake_at(first, problem));
        }
        self.steps.push(Step::Apply(function));
        Ok(())
    }

    fn close(&mut self, opening: usize) -> Result<(), Mistake> {
        match self.peek() {
            _ if self.takes(")") => Ok(()),
            Token::End => Err(self.mistake_at(opening, "never closes this `(`")),
            _ => Err(self.stray()),
        }
    }

    fn unknown(&self, token: usize, kind: &str, name: &str, known: &[&str]) -> Mistake {
        let hint = match nearest(name, known.iter().copied()) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("the {kind}s are {}", known.join(", ")),
        };
        self.mistake_at(token, format!("has an unknown {kind} `{name}`; {hint}"))
    }
}
