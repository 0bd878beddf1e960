//! `landform render`.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use super::progress::Progress;
use super::{Options, SCENE_HELP, pair, print, seconds};
use crate::error::{Error, Result};
use crate::files;
use crate::raster::{write_animation, write_picture};
use crate::render::{MAX_PICTURE_SIDE, Renderer, along_path};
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
    /// Write this many numbered pictures, evenly spaced from the start to --time and along the camera's path
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    frames: Option<u32>,
    /// Put the frames in one animated PNG; a name that ends in .apng does the same
    #[arg(long, requires = "frames")]
    animated: bool,
    /// The frames shown each second, which also paces the ripples
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=240), default_value = "24")]
    fps: u16,
    /// Then print the time of a frame of this size in the window, paused and playing, and the GPU memory in use
    #[arg(long)]
    profile: bool,
    #[command(flatten)]
    pub options: Options,
}

pub(super) fn render(arguments: &Arguments, options: &Options) -> Result<()> {
    let Arguments { out, size, fps, .. } = arguments;
    let extension = files::extension(out);
    if !["png", "apng"].contains(&extension.as_str()) {
        return Err(Error::in_file(out, "pictures are PNG, so the name must end in .png or .apng"));
    }
    let mut world = options.world(&arguments.scene)?;
    let (mut renderer, start, first_time) = (Renderer::new(&world.gpu), world.settings().clone(), world.time());
    let frames = arguments.frames.unwrap_or(1);
    let share_of = |frame: u32| if frames == 1 { 1.0 } else { f64::from(frame) / f64::from(frames - 1) };
    let goal_of = |frame| world.water.clock.after(arguments.time * share_of(frame)).map(Goal::Time);
    let stages = (0..frames).map(goal_of).collect::<Result<Vec<_>>>()?;

    let progress = Progress::new(&world, stages[stages.len() - 1]);
    let pictures = (0..frames).zip(stages).map(|(frame, stage)| {
        progress.run(&mut world, stage, &AtomicBool::new(false))?;
        progress.show_drawing(frame, frames);
        if frames == 1 {
            return renderer.render(&world, size[0], size[1]);
        }
        let seconds = f64::from(frame) / f64::from(*fps);
        let mut settings = along_path(&world, &start, size[0] as f32 / size[1] as f32, share_of(frame));
        settings.planet.iter_mut().for_each(|planet| planet.spin(seconds));
        world.retune(&settings)?;
        renderer.render_at(&world, *size, first_time + seconds)
    });
    let mut written = Vec::new();
    if arguments.animated || extension == "apng" {
        write_animation(out, *size, *fps, pictures)?;
        written.push(out.display().to_string());
    } else {
        for (frame, pixels) in pictures.enumerate() {
            let path = if arguments.frames.is_some() { numbered(out, frame) } else { out.clone() };
            write_picture(&path, *size, &pixels?)?;
            written.push(path.display().to_string());
        }
    }
    drop(progress);
    print(&written.join("\n"))?;
    if arguments.profile {
        print(&format!("paused_frame_ms {:.3}", renderer.time_frames(&mut world, *size, false)?))?;
        print(&format!("playing_frame_ms {:.3}", renderer.time_frames(&mut world, *size, true)?))?;
        world.gpu.bytes_in_use().map_or(Ok(()), |bytes| print(&format!("gpu_bytes {bytes}")))?;
    }
    Ok(())
}

fn numbered(path: &Path, frame: usize) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("_{frame:04}.png"));
    path.with_file_name(name)
}

pub(super) fn size(text: &str) -> Result<[u32; 2], String> {
    let sides = pair(text).filter(|sides| sides.iter().all(|side| (1..=MAX_PICTURE_SIDE).contains(side)));
    sides.ok_or(format!("expected a size such as 1920x1080, with each side from 1 to {MAX_PICTURE_SIDE}"))
}
