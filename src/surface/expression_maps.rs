//! Maps of expressions over the rules' inputs, such as the input of a colour ramp.

use wgpu::TextureFormat::Rgba8Unorm;

use super::Rules;
use super::program::Program;
use crate::error::Result;
use crate::gpu::{Bindings, Commands, Gpu, Pyramid, Rectangle};

#[derive(Clone, PartialEq)]
pub(crate) struct MappedExpression {
    pub text: String,
    /// The values that are stored as 0 and as 1.
    pub range: [f64; 2],
}

/// A byte for each expression at each cell, four to a layer. With no expressions it is one texel.
pub(crate) struct ExpressionMaps(pub Pyramid);

impl ExpressionMaps {
    pub fn new(gpu: &Gpu) -> Self {
        Self::sized(gpu, [1; 2], 1)
    }

    fn sized(gpu: &Gpu, size: [u32; 2], layers: usize) -> Self {
        Self(Pyramid::layered(gpu, "expression_maps", size, Rgba8Unorm, Some(layers as u32)))
    }

    /// Evaluates a rectangle of a grid of `size`, which must be all of it if the expressions have changed. `land` must
    /// bind the fields and the rule inputs.
    pub fn evaluate(
        &mut self,
        commands: &mut Commands,
        land: &Bindings,
        rules: &Rules,
        expressions: &[MappedExpression],
        (size, rectangle): ([u32; 2], &Rectangle),
    ) -> Result<()> {
        let (size, layers) = if expressions.is_empty() { ([1; 2], 1) } else { (size, expressions.len().div_ceil(4)) };
        if (self.0.size(), self.0.bases().count()) != (size, layers) {
            *self = Self::sized(commands.gpu(), size, layers);
        }
        for (four, layer) in expressions.chunks(4).zip(self.0.bases()) {
            let program = Program::of_map(four, &rules.surroundings.footprints)?;
            let bindings = rules.bind_program(land.clone(), "surface/mapped_values", program);
            rectangle.run(commands, "surface/expression_map", &bindings.texture("values_out", layer));
        }
        if !expressions.is_empty() {
            self.0.update_mips(commands, rectangle);
        }
        Ok(())
    }
}
