//! Writes the rules as WGSL. Every number goes in a buffer, so changing one compiles nothing.

use super::settings::{INPUTS, MAX_TYPES, TerrainType};
use crate::error::{Error, Result};
use crate::expr::{Expression, MAX_LENGTH};
use crate::gpu::mirror;

/// Stands for an end that is not given.
const UNBOUNDED: f64 = 1e12;
/// As in `shaders/surface/inputs.wgsl`.
const MOST_NUMBERS: usize = 4032;
// Each number in an expression takes at least a digit and a sign. The overlay stands in for the lowest type.
const _: () = assert!(MAX_TYPES * (1 + 3 * INPUTS.len() + MAX_LENGTH.div_ceil(2)) <= MOST_NUMBERS);

mirror! {
    pub(super) struct Numbers {
        values: [f32; MOST_NUMBERS],
    }
}

/// What to work out at each cell beside the weights.
#[derive(Clone, PartialEq)]
pub(crate) enum Overlay {
    Expression(String),
    /// The weight of the type of this rank.
    Weight(usize),
    /// The field that is being painted, which needs no working out.
    Canvas,
}

/// Stands in for `shaders/surface/likelihoods.wgsl`.
pub(super) struct Program {
    pub text: String,
    numbers: Vec<f32>,
}

impl Program {
    /// `types` are from the highest priority down.
    pub fn new(types: &[TerrainType], overlay: Option<&Overlay>) -> Result<Self> {
        let mut program = Self { text: String::new(), numbers: Vec::new() };
        program.text += "fn likelihoods(inputs: Inputs, push: f32) -> mat3x4f {\n";
        let mut likelihoods = Vec::new();
        for kind in &types[..types.len() - 1] {
            likelihoods.push(program.likelihood(kind)?);
        }
        // The lowest type takes all that is left, whatever its rule.
        likelihoods.resize(MAX_TYPES, "1.0".into());
        program.text += &format!("    return mat3x4f({});\n}}\n", likelihoods.join(", "));

        program.text += "fn overlaid(inputs: Inputs, weights: mat3x4f) -> f32 {\n";
        let overlaid = match overlay {
            Some(Overlay::Expression(text)) => program.expression(text)?,
            Some(Overlay::Weight(rank)) => format!("weights[{}][{}]", rank / 4, rank % 4),
            Some(Overlay::Canvas) | None => "0.0".into(),
        };
        program.text += &format!("    return {overlaid};\n}}\n");
        Ok(program)
    }

    pub fn numbers(&self) -> Numbers {
        let mut values = [0.0; MOST_NUMBERS];
        values[..self.numbers.len()].copy_from_slice(&self.numbers);
        Numbers { values }
    }

    fn likelihood(&mut self, kind: &TerrainType) -> Result<String> {
        let mut factors = vec![place(&mut self.numbers, kind.likelihood as f32)];
        for (input, range) in kind.ranges() {
            let numbers = [range.from.unwrap_or(-UNBOUNDED), range.to.unwrap_or(UNBOUNDED), 1.0 / range.fade.max(1e-9)];
            let numbers = numbers.map(|number| place(&mut self.numbers, number as f32));
            factors.push(format!("within(inputs.{input}, {}, push)", numbers.join(", ")));
        }
        if let Some(text) = &kind.expression {
            factors.push(format!("saturate({})", self.expression(text)?));
        }
        Ok(factors.join(" * "))
    }

    fn expression(&mut self, text: &str) -> Result<String> {
        let parsed = Expression::parse(text, INPUTS);
        let expression =
            parsed.map_err(|mistake| Error::new(format!("the expression `{text}` {}", mistake.problem)))?;
        Ok(expression.emit(INPUTS, &mut self.text, |number| place(&mut self.numbers, number)))
    }
}

/// Adds a number to the buffer, and returns the WGSL that reads it.
fn place(numbers: &mut Vec<f32>, number: f32) -> String {
    let index = numbers.len();
    numbers.push(number);
    format!("numbers.values[{}][{}]", index / 4, index % 4)
}
