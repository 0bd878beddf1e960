//! Named sets of values for the stream power rule, to start tuning from.

use super::erosion::{ErosionSettings, Rule};

pub(crate) struct StartingPoint {
    pub name: &'static str,
    pub help: &'static str,
    /// The values of `settling_time`, `fan_angle`, `variation` and `strata_contrast`.
    values: [f64; 4],
}

impl StartingPoint {
    pub const ALL: [Self; 4] = [
        Self { name: "Gullies", help: "Branching gullies, with fans at their mouths", values: [80.0, 4.5, 0.3, 0.0] },
        Self { name: "Ravines", help: "Deep valleys, whose sediment is carried far", values: [600.0, 1.0, 0.25, 0.0] },
        Self { name: "Fans", help: "Short gullies over broad, steep fans", values: [40.0, 9.0, 0.3, 0.0] },
        Self { name: "Crags", help: "Rugged rock, with ledges on its hard beds", values: [150.0, 2.5, 0.8, 0.7] },
    ];

    /// These settings under the stream power rule, with this starting point's values. The strength stays as it is.
    pub fn applied_to(&self, settings: &ErosionSettings) -> ErosionSettings {
        let [settling_time, fan_angle, variation, strata_contrast] = self.values;
        ErosionSettings {
            rule: Rule::StreamPower,
            rock_erodibility: 1.0,
            threshold: 2.0,
            settling_time,
            fan_angle,
            variation,
            strata_contrast,
            ..settings.clone()
        }
    }
}
