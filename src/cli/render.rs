//! `landform render`.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use super::progress::Progress;
use super::{Options, SCENE_HELP, print, seconds};
use crate::error::{Error, Result};
use crate::files;
use crate::render::{MAX_PICTURE_SIDE, Renderer};
use crate::world::Goal;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[arg(help = SCENE_HELP)]
    scene: PathBuf,
    /// The picture to write
    #[arg(long, value_name = "FILE.png")]
    out: PathBuf,
    /// Its size in pixels
    #[arg(long, value_name = "WxH", value_parser = size, default_value = "1600x900")]
    size: [u32; 2],
    /// Simulate this long first
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true, default_value = "0")]
    time: f64,
    /// Write this many numbered pictures, evenly spaced from the start to --time
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    frames: Option<u32>,
    #[command(flatten)]
    pub options: Options,
}

pub(super) fn render(arguments: &Arguments, options: &Options) -> Result<()> {
    if files::extension(&arguments.out) != "png" {
        return Err(Error::in_file(&arguments.out, "pictures are PNG, so the name must end in .png"));
    }
    let mut world = options.world(&arguments.scene)?;
    let mut renderer = Renderer::new(&world.gpu);
    let frames = arguments.frames.unwrap_or(1);
    let time_of = |frame: u32| {
        if frames == 1 { arguments.time } else { arguments.time * (f64::from(frame) / f64::from(frames - 1)) }
    };
    let stages =
        (0..frames).map(|frame| world.water.clock.after(time_of(frame)).map(Goal::Time)).collect::<Result<Vec<_>>>()?;

    let progress = Progress::new(&world, stages[stages.len() - 1]);
    let mut written = Vec::new();
    for (frame, stage) in stages.into_iter().enumerate() {
        progress.run(&mut world, stage, &AtomicBool::new(false))?;
        let path = if arguments.frames.is_some() { numbered(&arguments.out, frame) } else { arguments.out.clone() };
        renderer.save_png(&world, arguments.size[0], arguments.size[1], &path)?;
        written.push(path.display().to_string());
    }
    drop(progress);
    print(&written.join("\n"))
}

fn numbered(path: &Path, frame: usize) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("_{frame:04}.png"));
    path.with_file_name(name)
}

fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=MAX_PICTURE_SIDE).contains(side));
    let sides = text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or(format!("expected a size such as 1920x1080, with each side from 1 to {MAX_PICTURE_SIDE}"))
}
