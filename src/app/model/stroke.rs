//! A brush stroke, and its dabs. A dab is one frame's application of the brush.

use glam::Vec2;

use super::tools::{BrushSettings, Tool};
use crate::world::{Dab, LevelRule, Snapshot, StrokeLevel};

/// The least gradient of a dug channel's bed.
const CHANNEL_GRADE: f32 = 0.002;

pub(in crate::app) struct Stroke {
    pub(super) tool: Tool,
    /// The land before the stroke, if its tool changes the land.
    pub(super) before: Option<Snapshot>,
    /// Where the stroke began, in metres east and south of the north-west corner.
    pub(super) start: Vec2,
    /// The centre of the last dab.
    pub(super) last: Option<Vec2>,
    pub(super) level: StrokeLevel,
    /// Whether it has added the fault that it is drawing.
    pub(super) has_fault: bool,
    /// The line of a structure so far, in metres east and south of the north-west corner.
    pub line: Vec<Vec2>,
    /// A structure within this many metres counts as under the pointer.
    pub(super) pick_radius: f32,
}

impl Stroke {
    /// The dab for holding the tool at `centre` for `seconds`. Tools that add or remove ground or water do so in
    /// proportion to the radius, so a brush of any size builds the same slopes.
    pub(super) fn dab(&mut self, brush: &BrushSettings, centre: Vec2, seconds: f32) -> Dab {
        // This length in metres scales the ground or water that a tool adds or removes. Smooth, Flatten, Paint and Wave
        // do not use it.
        let size = brush.strength * brush.radius;
        let to_previous = self.last.replace(centre).map_or(Vec2::ZERO, |last| last - centre);
        let amount = size * seconds;
        // The blending tools approach their target exponentially, so the result does not depend on the frame rate.
        let fraction = 1.0 - (-12.0 * brush.strength * seconds).exp();
        let dab = Dab {
            centre: centre.into(),
            to_previous: to_previous.into(),
            radius: brush.radius,
            hardness: 1.0 - brush.falloff,
            seed: self.start.x.to_bits(),
            ..Dab::default()
        };
        match self.tool {
            Tool::Raise => Dab { ground: 0.6 * amount, ..dab },
            Tool::Lower => Dab { ground: -0.6 * amount, ..dab },
            Tool::Smooth => Dab { smoothing: fraction, ..dab },
            Tool::Flatten => Dab { levelling: fraction, level: brush.level.unwrap_or(0.0), ..dab },
            Tool::Paint => Dab { levelling: fraction, level: brush.value as f32, ..dab },
            Tool::Roughen => Dab { roughness: 0.4 * amount, ..dab },
            // A positive `earthwork` builds up to `level`. A negative one digs a channel of that depth down to `level`.
            Tool::Dam => Dab { earthwork: 1.0, ..dab },
            Tool::Channel => Dab { earthwork: -0.4 * size, ..dab },
            Tool::Pour => Dab { water: 0.05 * amount, ..dab },
            Tool::Drain => Dab { water: -0.2 * amount, ..dab },
            Tool::Wave => Dab { wave: brush.strength, ..dab },
            _ => dab,
        }
    }

    /// The rule for the height of the flattened ground, a dam's crest or a channel's bed. Other tools have none.
    pub(super) fn level_rule(&self, brush: &BrushSettings, dab: &Dab) -> Option<LevelRule> {
        let size = brush.strength * brush.radius;
        match self.tool {
            Tool::Flatten if brush.level.is_none() => Some(LevelRule { at: self.start, offset: 0.0, fall: 0.0 }),
            Tool::Dam => Some(LevelRule { at: self.start, offset: 0.3 * size, fall: 0.0 }),
            Tool::Channel => {
                let fall = CHANNEL_GRADE * Vec2::from(dab.to_previous).length();
                Some(LevelRule { at: dab.centre.into(), offset: -0.4 * size, fall })
            }
            _ => None,
        }
    }
}
