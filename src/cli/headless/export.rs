//! `landform export`.

use std::path::PathBuf;

use landform::{Build, Engine, Export};

use super::progress::{Progress, Span};
use super::{Options, Result, SCENE_HELP, build, pair, print, seconds, warn, years};

#[derive(clap::Args)]
pub struct Arguments {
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
    /// Evolve the land for this many geological years before that; the scene needs [evolution], [glaciers] or the like
    #[arg(long, value_name = "N", value_parser = years, allow_negative_numbers = true, default_value = "0")]
    years: f64,
    /// The samples along a tile's longer side [default: the target's size that suits the cells]
    #[arg(long, value_name = "N")]
    size: Option<u32>,
    /// Cut it into columns and rows of tiles
    #[arg(long, value_name = "CxR", value_parser = tiles, default_value = "1x1")]
    tiles: [u32; 2],
    /// Write only this tile, counted from 0,0 in the north-west
    #[arg(long, value_name = "X,Y", value_parser = tile)]
    tile: Option<[u32; 2]>,
    /// Evaluate the scene at the export's size instead of resampling it, going on from any tiles in --out
    #[arg(long)]
    build: bool,
    /// Keep only this many plants, the tallest [default: all, or 50000 for blender]; a build sows up to this many
    #[arg(long, value_name = "N")]
    plants: Option<u32>,
    /// Keep only this many pieces of debris, the largest [default: 200000, or 20000 for blender]
    #[arg(long, value_name = "N")]
    debris: Option<u32>,
    #[command(flatten)]
    pub options: Options,
}

/// The values of `--for`. They repeat `Engine`, which keeps clap out of the public API.
#[derive(Clone, Copy, clap::ValueEnum)]
enum Target {
    Unreal,
    Unity,
    Godot,
    Blender,
    Gis,
}

/// Builds the world, simulates it for `--years` and `--time`, and writes it for the target program.
pub fn export(arguments: &Arguments, options: &Options) -> Result<()> {
    let Arguments { out, size, tiles, plants, debris, .. } = arguments;
    let mut export = Export::new(match arguments.target {
        Target::Unreal => Engine::Unreal,
        Target::Unity => Engine::Unity,
        Target::Godot => Engine::Godot,
        Target::Blender => Engine::Blender,
        Target::Gis => Engine::Gis,
    });
    export = export.tiles(tiles[0], tiles[1]);
    // Folding over an `Option` applies the option only if it was given.
    export = size.iter().fold(export, |export, size| export.size(*size));
    export = arguments.tile.iter().fold(export, |export, [x, y]| export.tile(*x, *y));
    export = plants.iter().fold(export, |export, count| export.most_plants(*count));
    export = debris.iter().fold(export, |export, count| export.most_debris(*count));
    export.check()?;
    let scene = options.scene(&arguments.scene)?;
    scene.check_duration(arguments.time)?;
    scene.check_years(arguments.years)?;
    let progress = Progress::new();
    let gpu = options.gpu(&progress)?;
    if arguments.build {
        progress.show_waiting("Building the overview");
        let mut build = Build::new(&gpu, &scene, &export, out, arguments.years, arguments.time)?;
        drop(scene);
        progress.clear();
        build.warnings().iter().for_each(|warning| warn(warning));
        let known = build.warnings().len();
        let steps = build.write();
        progress.clear();
        build.warnings()[known..].iter().for_each(|warning| warn(warning));
        return print(&format!("Wrote {}\n{}", out.display(), steps?));
    }
    export.check_scene(&gpu, &scene, out)?;
    let mut world = build(&gpu, &scene, &progress)?;
    drop(scene);
    export.prepare(&world, out)?;
    for goal in [world.goal_after_years(arguments.years)?, world.goal_after(arguments.time)?] {
        let span = Span::to(&world, goal);
        progress.run(&mut world, span, goal, |_| {})?;
    }

    let steps = export.write(&world, out);
    progress.clear();
    print(&format!("Wrote {}\n{}", out.join("manifest.json").display(), steps?))
}

/// Parses the columns and rows of tiles, as in `2x2`.
fn tiles(text: &str) -> Result<[u32; 2], &'static str> {
    pair(text).ok_or("expected columns and rows, such as 2x2")
}

/// Parses a tile's column and row, as in `0,2`.
fn tile(text: &str) -> Result<[u32; 2], &'static str> {
    pair(&text.replace(',', "x")).ok_or("expected a column and a row, such as 0,2")
}
