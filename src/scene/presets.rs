//! The scenes that are built in.

use crate::settings::nearest;

pub(crate) const DEFAULT: &str = "alpine";

pub(crate) struct Preset {
    pub name: &'static str,
    pub text: &'static str,
    /// A small PNG, which `scripts/gallery thumbnails` makes.
    pub picture: &'static [u8],
}

/// Embeds the scene and the thumbnail of each named preset.
macro_rules! presets {
    ($($name:literal),*) => {
        [$(Preset {
            name: $name,
            text: include_str!(concat!("../../assets/presets/", $name, ".toml")),
            picture: include_bytes!(concat!("../../assets/presets/", $name, ".png")),
        }),*]
    };
}

pub(crate) const ALL: [Preset; 21] = presets![
    "alpine",
    "meadow",
    "arctic",
    "desert",
    "island",
    "enchanted-forest",
    "dam-break",
    "tsunami",
    "wildfire",
    "reef",
    "planet",
    "sandbox",
    "ranges",
    "canyon",
    "level",
    "glacier",
    "dunes",
    "meanders",
    "coast",
    "volcano",
    "catchment"
];

impl Preset {
    /// The comment on the first line of its TOML.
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
