//! The expression language: arithmetic, comparisons and a few functions over named inputs.
//!
//! Text is parsed into a list of postfix steps, which the CPU can evaluate or emit as WGSL. None of the text reaches
//! the WGSL: names come from our own tables, and numbers go in a buffer. In WGSL every operation has a finite result
//! for every argument, because Metal's fast math has no NaN.

mod operations;
mod parse;
#[cfg(test)]
mod tests;
mod tokens;

use operations::Operation;
pub(crate) use tokens::renamed;

use crate::settings::Diagnostic;

/// The most characters in an expression.
pub(crate) const MAX_LENGTH: usize = 500;
/// The deepest nesting, which bounds the parser's recursion.
const MAX_DEPTH: usize = 32;
/// No number in the text and no operation's result is larger than this, so the product of two still fits in an f32.
/// `shaders/expr/operations.wgsl` has the same limit.
const MAX_MAGNITUDE: f64 = 1e18;

/// One instruction of a stack machine.
#[derive(Clone, Copy)]
enum Step {
    Number(f64),
    /// Pushes the input with this index.
    Input(usize),
    /// Replaces the top values of the stack with the operation's result.
    Apply(&'static Operation),
}

/// A parsed expression, as its steps in postfix order.
#[derive(Clone)]
pub(crate) struct Expression(Vec<Step>);

/// A number, or the reason that there is none, such as "divides by zero".
pub(crate) type Exact = Result<f64, &'static str>;

impl Expression {
    /// Parses an expression. Names match in any letter case, and the other methods know each by its index in `inputs`.
    pub fn parse(text: &str, inputs: &[&str]) -> Result<Self, Diagnostic> {
        parse::parse(text, inputs).map(Self)
    }

    /// Returns the input's index, if the expression is just one input.
    pub fn lone_input(&self) -> Option<usize> {
        if let [Step::Input(index)] = self.0[..] { Some(index) } else { None }
    }

    /// The index of each input that it reads, once for each time that it does.
    pub fn inputs(&self) -> impl Iterator<Item = usize> {
        self.0.iter().filter_map(|step| if let Step::Input(index) = step { Some(*index) } else { None })
    }

    /// Evaluates the expression with the same guards as its WGSL, so finite inputs always give a finite result.
    pub fn evaluate(&self, input: impl Fn(usize) -> f32) -> f32 {
        self.evaluate_on(&mut Vec::new(), input)
    }

    /// Like `evaluate`, with `stack` as scratch space.
    pub fn evaluate_on(&self, stack: &mut Vec<f64>, input: impl Fn(usize) -> f32) -> f32 {
        let result = self.fold(stack, |step, arguments| match step {
            Step::Number(number) => number,
            Step::Input(index) => input(index).into(),
            Step::Apply(operation) => (operation.apply)(arguments),
        });
        result.unwrap_or_default() as f32
    }

    /// Evaluates the expression, and fails where it is undefined, except on the unneeded side of an `and` or an `or`.
    /// `stack` is scratch space.
    pub fn exact(&self, stack: &mut Vec<Exact>, mut input: impl FnMut(usize) -> f64) -> Exact {
        let result = self.fold(stack, |step, arguments| match (step, arguments) {
            (Step::Number(number), _) => Ok(number),
            (Step::Input(index), _) => Ok(input(index)),
            // `false and x` and `true or x` short-circuit, so a failure in `x` does not matter.
            (Step::Apply(operation), [Ok(first), Err(_)])
                if operation.name == ["and", "or"][usize::from(*first != 0.0)] =>
            {
                Ok(f64::from(*first != 0.0))
            }
            (Step::Apply(operation), _) => {
                // No operation takes more than three arguments.
                let mut numbers = [0.0; 3];
                for (number, argument) in numbers.iter_mut().zip(arguments) {
                    *number = (*argument)?;
                }
                operation.exact(&numbers[..arguments.len()])
            }
        });
        result.unwrap_or(Ok(0.0))
    }

    /// Appends statements to `body`, and returns the WGSL for their value. They call `expr/operations`, and read each
    /// input and each number from the WGSL that `input` and `number` return for it.
    pub fn emit(
        &self,
        input: impl Fn(usize) -> String,
        body: &mut String,
        mut number: impl FnMut(f32) -> String,
    ) -> String {
        let result = self.fold(&mut Vec::new(), |step, arguments: &[String]| match step {
            Step::Number(value) => number(value as f32),
            Step::Input(index) => input(index),
            Step::Apply(operation) => {
                let name = format!("value_{}", body.lines().count());
                *body += &format!("    let {name} = op_{}({});\n", operation.name, arguments.join(", "));
                name
            }
        });
        result.unwrap_or_default()
    }

    /// Runs the stack machine, with `value` giving each step's result from its arguments.
    fn fold<T>(&self, stack: &mut Vec<T>, mut value: impl FnMut(Step, &[T]) -> T) -> Option<T> {
        for step in &self.0 {
            let kept = stack.len() - if let Step::Apply(operation) = step { operation.arguments } else { 0 };
            let result = value(*step, &stack[kept..]);
            stack.truncate(kept);
            stack.push(result);
        }
        stack.pop()
    }
}
