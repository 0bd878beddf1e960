//! Generates WGSL from the rules. Every number goes in a buffer, so changing one compiles nothing.

use super::MappedExpression;
use super::settings::{INPUTS, MAX_TYPES, TerrainType};
use crate::error::{Error, Result};
use crate::expr::{Expression, MAX_LENGTH};
use crate::gpu::shader_struct;

/// Stands for an end of a range that is not given.
const UNBOUNDED: f64 = 1e12;
/// The capacity of `RuleConstants`, as in `shaders/surface/inputs.wgsl`.
const MAX_NUMBERS: usize = 4464;
// Each number in an expression takes at least a digit and an operator. The lowest type's rule is not emitted, which
// leaves its room for the overlay's expression.
const _: () = assert!(MAX_TYPES * (1 + 3 * INPUTS.len() + MAX_LENGTH.div_ceil(2)) <= MAX_NUMBERS);

shader_struct!("surface/inputs", RuleConstants);

/// What to evaluate at each cell besides the weights.
#[derive(Clone, PartialEq)]
pub(crate) enum Overlay {
    Expression(String),
    /// The weight of the type with this rank in the order of priority.
    Weight(usize),
    /// The field that is being painted, which needs no evaluation.
    Canvas,
    /// This channel of the flood's `Peaks`, which the renderer copies in.
    FloodMap(u32),
}

/// The generated code that replaces `shaders/surface/likelihoods.wgsl`, and the numbers that it reads.
pub(super) struct Program<'a> {
    /// `INPUTS`, and then the footprints.
    inputs: Vec<&'a str>,
    pub text: String,
    numbers: Vec<f32>,
}

impl<'a> Program<'a> {
    /// Generates the code for `types`, which are ordered from the highest priority down.
    pub fn new(types: &[TerrainType], overlay: Option<&Overlay>, footprints: &'a [String]) -> Result<Self> {
        let mut program = Self::empty(footprints);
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
            Some(Overlay::Canvas | Overlay::FloodMap(_)) | None => "0.0".into(),
        };
        program.text += &format!("    return {overlaid};\n}}\n");
        Ok(program)
    }

    /// Generates the code that replaces `shaders/surface/mapped_values.wgsl`, for up to four expressions.
    pub fn of_map(expressions: &[MappedExpression], footprints: &'a [String]) -> Result<Self> {
        let mut program = Self::empty(footprints);
        program.text += "fn mapped_values(inputs: Inputs) -> vec4f {\n";
        let mut values = Vec::new();
        for MappedExpression { text, range: [low, high] } in expressions {
            let value = program.expression(text)?;
            let scale = (high - low).recip().clamp(-UNBOUNDED, UNBOUNDED);
            let [low, scale] = [*low, scale].map(|number| push_constant(&mut program.numbers, number as f32));
            values.push(format!("({value} - {low}) * {scale}"));
        }
        values.resize(4, "0.0".into());
        program.text += &format!("    return vec4f({});\n}}\n", values.join(", "));
        Ok(program)
    }

    fn empty(footprints: &'a [String]) -> Self {
        let inputs = INPUTS.iter().copied().chain(footprints.iter().map(String::as_str)).collect();
        Self { inputs, text: String::new(), numbers: Vec::new() }
    }

    /// Returns the numbers that the code reads, padded to the buffer's size.
    pub fn numbers(&self) -> RuleConstants {
        let mut values = [[0.0; 4]; MAX_NUMBERS / 4];
        values.as_flattened_mut()[..self.numbers.len()].copy_from_slice(&self.numbers);
        RuleConstants { values }
    }

    /// Returns the WGSL expression for a type's likelihood. In it, `push` is the noise that shifts the ends of each
    /// range.
    fn likelihood(&mut self, kind: &TerrainType) -> Result<String> {
        let mut factors = vec![push_constant(&mut self.numbers, kind.likelihood as f32)];
        for (input, range) in kind.ranges() {
            let numbers = [range.from.unwrap_or(-UNBOUNDED), range.to.unwrap_or(UNBOUNDED), 1.0 / range.fade.max(1e-9)];
            let numbers = numbers.map(|number| push_constant(&mut self.numbers, number as f32));
            factors.push(format!("soft_range(inputs.{input}, {}, push)", numbers.join(", ")));
        }
        if let Some(text) = &kind.expression {
            factors.push(format!("saturate({})", self.expression(text)?));
        }
        Ok(factors.join(" * "))
    }

    /// Appends an expression's statements to the code, and returns the WGSL for its value.
    fn expression(&mut self, text: &str) -> Result<String> {
        let parsed = Expression::parse(text, &self.inputs);
        let expression =
            parsed.map_err(|diagnostic| Error::new(format!("the expression `{text}` {}", diagnostic.problem)))?;
        // A footprint's name is the user's, so the code knows it only by its index.
        let input = |index: usize| match INPUTS.get(index) {
            Some(name) => format!("inputs.{name}"),
            None => format!("footprint_at({}u, inputs.cell)", index - INPUTS.len()),
        };
        Ok(expression.emit(input, &mut self.text, |number| push_constant(&mut self.numbers, number)))
    }
}

/// Adds a number to the buffer, and returns the WGSL that reads it.
fn push_constant(numbers: &mut Vec<f32>, number: f32) -> String {
    let index = numbers.len();
    numbers.push(number);
    format!("numbers.values[{}][{}]", index / 4, index % 4)
}
