//! The `[debris]` table, and the library of kinds.

use crate::error::{Error, Result};
use crate::settings::{Color, FileName, Origins, Reader, choice, nearest, settings};
use crate::surface::{MappedExpression, check_expression};

/// The most kinds, as in `shaders/render/debris/piece.wgsl`.
pub(crate) const MAX_KINDS: usize = 12;
const MAX_SIZE_CLASSES: f64 = 4.0;
/// The closest that two sites of a class may be, in its greatest size.
const MIN_SPACING: f64 = 0.35;

const LIBRARY: [(&str, &str); 6] = [
    ("crags", include_str!("../../assets/debris/crags.toml")),
    ("boulders", include_str!("../../assets/debris/boulders.toml")),
    ("scree", include_str!("../../assets/debris/scree.toml")),
    ("cobbles", include_str!("../../assets/debris/cobbles.toml")),
    ("logs", include_str!("../../assets/debris/logs.toml")),
    ("litter", include_str!("../../assets/debris/litter.toml")),
];

choice! {
    enum Form { Block = "block", Shard = "shard", Cobble = "cobble", Log = "log", Leaves = "leaves", Crag = "crag" }
}

choice! {
    enum Bed { Any = "any", Bare = "bare", Scree = "scree", Forest = "forest", Rock = "rock" }
}

settings! {
    struct DebrisSettings {
        /// Off takes the debris away, and keeps these values.
        enabled: bool = true;
        /// The kinds. One from the library can be given by its name alone. By default all of those: crags, boulders,
        /// scree, cobbles, logs and litter.
        kinds: Vec<DebrisKind> = LIBRARY.into_iter().filter_map(|(name, _)| DebrisKind::from_library(name)).collect()
            => at_most(MAX_KINDS).templates(template);
    }
}

settings! {
    struct DebrisKind {
        /// What an export calls it. A name from the library brings that kind's values.
        name: String = "kind".into() => required();
        /// The library's kind to start from, if that is not its name.
        like: Option<String> = None;
        /// Its generated form: an angular `block`, a flat `shard`, a rounded `cobble`, a `log`, a patch of `leaves`,
        /// or a `crag` of jointed bedrock.
        shape: Form = Form::Block;
        /// A `.glb` mesh to use in place of that.
        file: Option<FileName> = None;
        /// The least and the greatest length of a piece, along its longest axis.
        size: [f64; 2] = [0.5, 2.0] => unit("m").limits(0.02, 200.0).log_slider(0.05, 20.0);
        /// The fraction of the ground that it covers where its rule holds in full.
        cover: f64 = 0.02 => limits(0.0, 1.0).log_slider(0.0001, 1.0);
        /// It lies on `any` ground, on `bare` ground, which is all but grass, on `scree`, on `rock`, or in a
        /// `forest`, on the types with `trees`.
        on: Bed = Bed::Any;
        /// Where it lies, from 0 to 1, as an expression of the surface rules' inputs.
        expression: Option<String> = None => checked(check_expression);
        /// The length in metres of the largest piece at each place, as such an expression.
        largest: Option<String> = None => checked(check_expression);
        /// The colour of a generated stone, which is by default that of the rock. It multiplies the colours of any
        /// other shape.
        color: Option<Color> = None;
        /// How much moss grows on its top where it lies under trees, or for a crag where grass grows nearby.
        moss: f64 = 0.0 => range(0.0, 1.0);
    }
}

fn template(name: &str) -> Option<&'static str> {
    LIBRARY.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, text)| text)
}

/// The pieces of one kind that share a lattice. All lengths are in metres.
#[derive(Clone, Copy)]
pub(crate) struct SizeClass {
    pub sizes: [f64; 2],
    pub spacing: f64,
}

impl DebrisSettings {
    /// Refuses a kind that cannot mean what it says.
    pub(super) fn check(&self) -> Result<()> {
        let library = LIBRARY.map(|(name, _)| name);
        for (index, kind) in self.kinds.iter().enumerate() {
            let refuse = |key: &str, problem: String| Err(Error::at_key(format!("debris.kinds.{index}{key}"), problem));
            let is_only_named = *kind == DebrisKind { name: kind.name.clone(), ..Default::default() };
            if let Some(meant) = nearest(&kind.name, library).filter(|_| is_only_named) {
                return refuse("", format!("the library has no `{}`; did you mean `{meant}`?", kind.name));
            } else if let Some(like) = kind.like.as_ref().filter(|like| template(like).is_none()) {
                return refuse(".like", format!("the library has no `{like}`, but only {}", library.join(", ")));
            } else if self.kinds[..index].iter().any(|other| other.name.eq_ignore_ascii_case(&kind.name)) {
                return refuse("", format!("two kinds are called `{}`; rename one, and give it `like`", kind.name));
            } else if kind.size[0] > kind.size[1] {
                return refuse(".size", "the lesser size comes first".into());
            }
        }
        Ok(())
    }

    pub fn expressions(&self) -> impl Iterator<Item = &String> {
        self.kinds.iter().flat_map(|kind| kind.expression.iter().chain(&kind.largest))
    }

    /// Two for each kind: its rule, and its largest size as a fraction of the greatest.
    pub fn mapped(&self) -> Vec<MappedExpression> {
        let both = |kind: &DebrisKind| {
            let largest = kind.largest.clone().unwrap_or("1e9".into());
            [(kind.expression.clone().unwrap_or("1".into()), 1.0), (largest, kind.size[1])]
        };
        self.kinds.iter().flat_map(both).map(|(text, top)| MappedExpression { text, range: [0.0, top] }).collect()
    }
}

impl DebrisKind {
    fn from_library(name: &str) -> Option<Self> {
        let mut kind = Self::default();
        Reader::new(name, template(name)?, &mut Origins::default(), &str::to_owned).file(&mut kind, 1).ok()?;
        Some(kind)
    }

    /// Its classes, from the largest down. `area` is the ground that a piece of unit length covers.
    pub fn size_classes(&self, area: f32) -> Vec<SizeClass> {
        let [least, greatest] = self.size;
        let count = if self.cover > 0.0 { (greatest / least).log2().round().clamp(1.0, MAX_SIZE_CLASSES) } else { 0.0 };
        let class = |index: u32| {
            let [low, high] =
                [index + 1, index].map(|step| greatest * (least / greatest).powf(f64::from(step) / count));
            let mean_area = f64::from(area) * (low * low + low * high + high * high) / 3.0;
            SizeClass { sizes: [low, high], spacing: (mean_area * count / self.cover).sqrt().max(MIN_SPACING * high) }
        };
        (0..count as u32).map(class).collect()
    }
}
