//! The scenes that are built in.

use crate::settings::nearest;

pub(crate) const DEFAULT: &str = "alpine";

pub(crate) struct Preset {
    pub name: &'static str,
    pub text: &'static str,
}

pub(crate) const ALL: [Preset; 11] = [
    Preset { name: "alpine", text: include_str!("../../assets/presets/alpine.toml") },
    Preset { name: "meadow", text: include_str!("../../assets/presets/meadow.toml") },
    Preset { name: "arctic", text: include_str!("../../assets/presets/arctic.toml") },
    Preset { name: "desert", text: include_str!("../../assets/presets/desert.toml") },
    Preset { name: "island", text: include_str!("../../assets/presets/island.toml") },
    Preset { name: "enchanted-forest", text: include_str!("../../assets/presets/enchanted-forest.toml") },
    Preset { name: "dam-break", text: include_str!("../../assets/presets/dam-break.toml") },
    Preset { name: "tsunami", text: include_str!("../../assets/presets/tsunami.toml") },
    Preset { name: "wildfire", text: include_str!("../../assets/presets/wildfire.toml") },
    Preset { name: "reef", text: include_str!("../../assets/presets/reef.toml") },
    Preset { name: "planet", text: include_str!("../../assets/presets/planet.toml") },
];

impl Preset {
    /// The comment on its first line.
    pub fn summary(&self) -> &'static str {
        self.text.lines().next().unwrap_or_default().trim_start_matches("# ")
    }
}

pub(crate) fn find(name: &str) -> Option<&'static Preset> {
    ALL.iter().find(|preset| preset.name.eq_ignore_ascii_case(name))
}

/// What to tell someone who asked for a preset that does not exist.
pub(crate) fn hint(name: &str) -> String {
    let names = ALL.map(|preset| preset.name);
    match nearest(name, names) {
        Some(name) => format!("did you mean `{name}`?"),
        None => format!("the presets are {}", names.join(", ")),
    }
}
