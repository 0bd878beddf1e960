//! The expression language: arithmetic, comparisons and a few functions over named inputs.
//!
//! Text is parsed into a flat list of steps, which the CPU can evaluate or write out as WGSL. Nothing of the text
//! reaches the WGSL: names come from our own tables, and numbers go in a buffer. There every operation has a finite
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
const LARGEST: f64 = 1e18;

#[derive(Clone, Copy)]
enum Step {
    Number(f64),
    /// A place in the list of inputs.
    Input(usize),
    /// Replaces the latest values with its answer.
    Apply(&'static Operation),
}

/// Its steps are in postfix order.
#[derive(Clone)]
pub(crate) struct Expression(Vec<Step>);

/// A number, or why there is none: "divides by zero".
pub(crate) type Exact = Result<f64, &'static str>;

impl Expression {
    /// Names match in any letter case. The other methods know each by its place in `inputs`.
    pub fn parse(text: &str, inputs: &[&str]) -> Result<Self, Mistake> {
        parse::parse(text, inputs).map(Self)
    }

    /// Its input, if it is nothing but that.
    pub fn lone_input(&self) -> Option<usize> {
        if let [Step::Input(index)] = self.0[..] { Some(index) } else { None }
    }

    /// The answer that its WGSL gives.
    pub fn evaluate(&self, input: impl Fn(usize) -> f32) -> f32 {
        let answer = self.fold(&mut Vec::new(), |step, arguments| match step {
            Step::Number(number) => number,
            Step::Input(index) => input(index).into(),
            Step::Apply(operation) => (operation.apply)(arguments),
        });
        answer.unwrap_or_default() as f32
    }

    /// Refuses what mathematics does, except on the side of an `and` or an `or` that is not needed. `stack` is scratch.
    pub fn exact(&self, stack: &mut Vec<Exact>, mut input: impl FnMut(usize) -> f64) -> Exact {
        let answer = self.fold(stack, |step, arguments| match (step, arguments) {
            (Step::Number(number), _) => Ok(number),
            (Step::Input(index), _) => Ok(input(index)),
            (Step::Apply(operation), [Ok(first), Err(_)])
                if operation.name == ["and", "or"][usize::from(*first != 0.0)] =>
            {
                Ok(f64::from(*first != 0.0))
            }
            (Step::Apply(operation), _) => {
                let mut numbers = [0.0; 3];
                for (number, argument) in numbers.iter_mut().zip(arguments) {
                    *number = (*argument)?;
                }
                operation.exact(&numbers[..arguments.len()])
            }
        });
        answer.unwrap_or(Ok(0.0))
    }

    /// Adds statements to `body`, and returns the WGSL for their value. They read the members of a struct called
    /// `inputs`, call `expr/operations`, and take each number from wherever `number` says that it will be.
    pub fn emit(&self, inputs: &[&'static str], body: &mut String, mut number: impl FnMut(f32) -> String) -> String {
        let answer = self.fold(&mut Vec::new(), |step, arguments: &[String]| match step {
            Step::Number(value) => number(value as f32),
            Step::Input(index) => format!("inputs.{}", inputs[index]),
            Step::Apply(operation) => {
                let name = format!("value_{}", body.lines().count());
                *body += &format!("    let {name} = op_{}({});\n", operation.name, arguments.join(", "));
                name
            }
        });
        answer.unwrap_or_default()
    }

    fn fold<T>(&self, stack: &mut Vec<T>, mut value: impl FnMut(Step, &[T]) -> T) -> Option<T> {
        for step in &self.0 {
            let kept = stack.len() - if let Step::Apply(operation) = step { operation.arguments } else { 0 };
            let answer = value(*step, &stack[kept..]);
            stack.truncate(kept);
            stack.push(answer);
        }
        stack.pop()
    }
}
