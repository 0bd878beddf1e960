//! `landform render`.

use std::path::{Path, PathBuf};

use landform::{Film, Renderer, World, write_animated_png, write_exr, write_png};

use super::progress::{Progress, Span};
use super::{Options, Result, SCENE_HELP, build, pair, print, seconds, years};

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(help = SCENE_HELP)]
    scene: PathBuf,
    /// The picture to write: a PNG, or an OpenEXR file of linear light and depth if the name ends in .exr
    #[arg(long, value_name = "FILE.png")]
    out: PathBuf,
    /// Its size in pixels
    #[arg(long, value_name = "WxH", value_parser = size, default_value = "1600x900")]
    size: [u32; 2],
    /// Simulate this long first
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true, default_value = "0")]
    time: f64,
    /// Evolve the land for this many geological years before that; the scene needs [evolution], [glaciers] or the like
    #[arg(long, value_name = "N", value_parser = years, allow_negative_numbers = true, default_value = "0")]
    years: f64,
    /// Write this many numbered pictures, evenly spaced from the start to --years and --time, and along the camera's path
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

/// Builds the world, and writes one picture, numbered frames or an animated PNG while it simulates up to `--time`.
pub fn render(arguments: &Arguments, options: &Options) -> Result<()> {
    let Arguments { out, size, fps, .. } = arguments;
    let extension = out.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    if !["png", "apng", "exr"].contains(&extension.as_str()) {
        return Err(format!(
            "{}: pictures are PNG or OpenEXR, so the name must end in .png, .apng or .exr",
            out.display()
        )
        .into());
    }
    let is_animated = arguments.animated || extension == "apng";
    let is_linear = extension == "exr";
    if is_animated && is_linear {
        return Err(
            format!("{}: only a PNG can be animated; without --animated, each frame is a file", out.display()).into()
        );
    }
    let paths = match arguments.frames {
        Some(frames) if !is_animated => (0..frames).map(|frame| numbered(out, frame)).collect(),
        _ => vec![out.clone()],
    };
    let scene = options.scene(&arguments.scene)?;
    paths.iter().try_for_each(|path| scene.check_output(path))?;
    scene.check_duration(arguments.time)?;
    scene.check_years(arguments.years)?;
    let progress = Progress::new();
    let gpu = options.gpu(&progress)?;
    Renderer::check_scene(&gpu, &scene)?;
    let mut world = build(&gpu, &scene, &progress)?;
    drop(scene);
    let [width, height] = *size;
    let mut renderer = Renderer::new(world.gpu());
    let film = Film::new(&world);
    let frames = arguments.frames.unwrap_or(1);
    let fraction_of = |frame: u32| if frames == 1 { 1.0 } else { f64::from(frame) / f64::from(frames - 1) };
    let goals_of = |fraction| {
        Ok([world.goal_after_years(arguments.years * fraction)?, world.goal_after(arguments.time * fraction)?])
    };
    let stages = (0..frames).map(fraction_of).map(goals_of).collect::<Result<Vec<_>>>()?;

    // Brings the world to a frame's moment, and returns the frame's time in the film.
    let advance = |world: &mut World, frame: u32| -> Result<f64, landform::Error> {
        for goal in stages[frame as usize] {
            if frames == 1 {
                progress.run(world, Span::to(world, goal), goal, |_| {})?;
                progress.show_waiting("Drawing");
            } else {
                let detail = format!("picture {} of {frames}", frame + 1);
                world.run_until(goal, |_| progress.show("Drawing", f64::from(frame) / f64::from(frames), &detail))?;
            }
        }
        Ok(f64::from(frame) / f64::from(*fps))
    };
    if is_linear {
        for (frame, path) in (0..).zip(&paths) {
            let seconds = advance(&mut world, frame)?;
            let pixels = match frames {
                1 => renderer.render_linear(&world, width, height),
                _ => film.render_linear_frame(&mut renderer, &mut world, width, height, fraction_of(frame), seconds),
            };
            write_exr(path, width, height, &pixels?)?;
        }
    } else {
        let pictures = (0..frames).map(|frame| {
            let seconds = advance(&mut world, frame)?;
            match frames {
                1 => renderer.render(&world, width, height),
                _ => film.render_frame(&mut renderer, &mut world, width, height, fraction_of(frame), seconds),
            }
        });
        if is_animated {
            write_animated_png(out, width, height, *fps, pictures)?;
        } else {
            paths.iter().zip(pictures).try_for_each(|(path, pixels)| write_png(path, width, height, &pixels?))?;
        }
    }
    progress.clear();
    print(&paths.iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join("\n"))?;
    if arguments.profile {
        // The last argument says whether the world plays while the frames are timed.
        print(&format!("paused_frame_ms {:.3}", renderer.time_frames(&mut world, width, height, false)?))?;
        print(&format!("playing_frame_ms {:.3}", renderer.time_frames(&mut world, width, height, true)?))?;
        world.gpu().bytes_in_use().map_or(Ok(()), |bytes| print(&format!("gpu_bytes {bytes}")))?;
    }
    Ok(())
}

/// The path of one frame: `path` with the frame's number before its extension.
fn numbered(path: &Path, frame: u32) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    let is_exr = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("exr"));
    name.push(format!("_{frame:04}.{}", if is_exr { "exr" } else { "png" }));
    path.with_file_name(name)
}

/// Parses a picture's width and height, as in `1920x1080`.
pub fn size(text: &str) -> Result<[u32; 2], String> {
    let sides = pair(text).filter(|sides| sides.iter().all(|side| (1..=Renderer::MAX_SIDE).contains(side)));
    sides.ok_or(format!("expected a size such as 1920x1080, with each side from 1 to {}", Renderer::MAX_SIDE))
}
