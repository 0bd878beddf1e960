//! The expression language: arithmetic, comparisons and a few functions over named inputs.
//!
//! Text is parsed into a flat list of steps, which the CPU can evaluate or write out as WGSL. Nothing of the text
//! reaches the WGSL: names come from our own tables, and numbers go in a buffer. Every operation has a finite
//! answer for every argument, because Metal's fast math has no NaN.

mod operations;
mod parse;
#[cfg(test)]
mod tests;
mod tokens;

use operations::Operation;

use crate::settings::Mistake;

pub(crate) const MAX_LENGTH: usize = 500;
const MAX_DEPTH: usize = 32;
/// No value grows past this, so the product of two still fits in an f32. It is `LARGEST` in `shaders/expr/`.
const LARGEST: f32 = 1e18;

#[derive(Clone, Copy)]
enum Step {
    Number(f32),
    Input(&'static str),
    /// Replaces the latest values with its answer.
    Apply(&'static Operation),
}

/// Its steps are in postfix order.
pub(crate) struct Expression(Vec<Step>);

impl Expression {
    /// Names match in any letter case.
    pub fn parse(text: &str, inputs: &[&'static str]) -> Result<Self, Mistake> {
        parse::parse(text, inputs).map(Self)
    }

    /// The name of its input, if it is nothing but that.
    pub fn lone_input(&self) -> Option<&'static str> {
        if let [Step::Input(name)] = self.0[..] { Some(name) } else { None }
    }

    pub fn evaluate(&self, input: impl Fn(&str) -> f32) -> f32 {
        self.fold(|step, arguments| match step {
            Step::Number(number) => number,
            Step::Input(name) => input(name),
            Step::Apply(operation) => (operation.apply)(arguments),
        })
    }

    /// Adds statements to `body`, and returns the WGSL for their value. They read the members of a struct called
    /// `inputs`, call `expr/operations`, and take each number from wherever `number` says that it will be.
    pub fn emit(&self, body: &mut String, mut number: impl FnMut(f32) -> String) -> String {
        self.fold(|step, arguments: &[String]| match step {
            Step::Number(value) => number(value),
            Step::Input(name) => format!("inputs.{name}"),
            Step::Apply(operation) => {
                let name = format!("value_{}", body.lines().count());
                *body += &format!("    let {name} = op_{}({});\n", operation.name, arguments.join(", "));
                name
            }
        })
    }

    fn fold<T: Default>(&self, mut value: impl FnMut(Step, &[T]) -> T) -> T {
        let mut stack = Vec::new();
        for step in &self.0 {
            let kept = stack.len() - if let Step::Apply(operation) = step { operation.arguments } else { 0 };
            let answer = value(*step, &stack[kept..]);
            stack.truncate(kept);
            stack.push(answer);
        }
        stack.pop().unwrap_or_default()
    }
}
