//! `landform export`.

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

use super::progress::{self, Progress};
use super::{Options, SCENE_HELP, pair, print, seconds};
use crate::error::Result;
use crate::export::{Engine, Export, Layout};
use crate::files;
use crate::world::Goal;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[arg(help = SCENE_HELP)]
    scene: PathBuf,
    /// The program that will read it
    #[arg(long = "for", value_name = "TARGET", ignore_case = true)]
    target: Target,
    /// The folder to write to
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Simulate this long first
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true, default_value = "0")]
    time: f64,
    /// The samples along a tile's longer side [default: the target's size that suits the cells]
    #[arg(long, value_name = "N")]
    size: Option<u32>,
    /// Cut it into columns and rows of tiles that share their borders
    #[arg(long, value_name = "CxR", value_parser = tiles, default_value = "1x1")]
    tiles: [u32; 2],
    /// Keep only this many plants, the tallest [default: all, or 50000 for blender]
    #[arg(long, value_name = "N")]
    plants: Option<u32>,
    #[command(flatten)]
    pub options: Options,
}

/// In the order of `Engine::ALL`. It keeps clap out of the public API.
#[derive(Clone, Copy, clap::ValueEnum)]
enum Target {
    Unreal,
    Unity,
    Godot,
    Blender,
    Gis,
}

pub(super) fn export(arguments: &Arguments, options: &Options) -> Result<()> {
    let Arguments { out, size, tiles, plants, .. } = arguments;
    let export =
        Export { engine: Engine::ALL[arguments.target as usize], size: *size, tiles: *tiles, most_plants: *plants };
    export.check()?;
    let mut world = options.world(&arguments.scene)?;
    Layout::new(&export, &world.fields.grid)?;
    files::prepare_folder(out)?;
    let goal = Goal::Time(world.water.clock.after(arguments.time)?);
    Progress::new(&world, goal).run(&mut world, goal, &AtomicBool::new(false))?;

    let spinner = progress::spinner("Exporting");
    let steps = export.write(&world, out);
    spinner.finish_and_clear();
    print(&format!("Wrote {}\n{}", out.join("manifest.json").display(), steps?))
}

fn tiles(text: &str) -> Result<[u32; 2], &'static str> {
    pair(text).ok_or("expected columns and rows, such as 2x2")
}
