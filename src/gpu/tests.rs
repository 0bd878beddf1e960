use std::borrow::Cow;

use wgpu::TextureFormat::Rgba32Float;

use super::program::{Programs, Purpose, Variant};
use super::shaders::{EMBEDDED, Resolved, source};
use super::*;

/// The name of every shader that is built into the binary.
fn shader_names(folder: &include_dir::Dir) -> Vec<String> {
    let own = folder.files().map(|file| file.path().with_extension("").to_string_lossy().replace('\\', "/"));
    own.chain(folder.dirs().flat_map(shader_names)).collect()
}

#[test]
fn every_shader_translates_to_msl_hlsl_and_spirv() {
    use naga::back::{hlsl, msl, pipeline_constants::process_overrides, spv};
    let mut translated = 0;
    for name in &shader_names(&EMBEDDED) {
        let (module, info) = Resolved::new(name, &source).unwrap().validate().unwrap_or_else(|error| panic!("{error}"));
        let flags: Vec<_> = module.overrides.iter().map(|(_, flag)| flag.name.clone().unwrap()).collect();
        // A combination has a bit for each flag. Try those in which at most one flag is on, or at most one is off.
        let is_tried =
            |combination: &u32| combination.count_ones().min(flags.len() as u32 - combination.count_ones()) <= 1;
        for combination in (0..1u32 << flags.len()).filter(is_tried).filter(|_| !module.entry_points.is_empty()) {
            let values =
                flags.iter().enumerate().map(|(bit, flag)| (flag.clone(), f64::from(combination >> bit & 1))).collect();
            let (module, info) = process_overrides(&module, &info, None, &values).unwrap();

            let options = msl::Options { lang_version: (2, 1), ..Default::default() };
            let (_, metal) = msl::write_string(&module, &info, &options, &Default::default())
                .unwrap_or_else(|error| panic!("{name}: {error}"));
            assert!(metal.entry_point_names.iter().all(Result::is_ok), "{name}: {:?}", metal.entry_point_names);

            let mut text = String::new();
            let options = hlsl::Options::default();
            let pipeline = hlsl::PipelineOptions::default();
            let direct3d = hlsl::Writer::new(&mut text, &options, &pipeline)
                .write(&module, &info, None)
                .unwrap_or_else(|error| panic!("{name}: {error}"));
            assert!(direct3d.entry_point_names.iter().all(Result::is_ok), "{name}: {:?}", direct3d.entry_point_names);

            spv::write_vec(&module, &info, &Default::default(), None).unwrap_or_else(|error| panic!("{name}: {error}"));
            translated += 1;
        }
    }
    assert!(translated > 20, "only {translated} shaders were found");
}

/// Mesa 22 crashes on a kernel that branches on its fourth uniform buffer.
#[test]
fn no_kernel_has_more_than_three_uniform_buffers() {
    for name in &shader_names(&EMBEDDED) {
        let (module, info) = Resolved::new(name, &source).unwrap().validate().unwrap();
        if module.entry_points.first().is_some_and(|entry| entry.stage == naga::ShaderStage::Compute) {
            let used =
                module.global_variables.iter().filter(|(handle, _)| !info.get_entry_point(0)[*handle].is_empty());
            assert!(used.filter(|(_, global)| global.space == naga::AddressSpace::Uniform).count() <= 3, "{name}");
        }
    }
}

#[test]
fn imports_are_included_once_and_errors_name_their_own_line() {
    let library = |broken: bool| {
        move |name: &str| match name {
            "main" => Some(Cow::from("#import a\n#import b\nfn main() -> f32 { return A + B; }")),
            "a" => Some("#import b\nconst A = B;".into()),
            "b" => Some(if broken { "#import a\n\nconst B = missing;" } else { "#import a\nconst B = 1.0;" }.into()),
            _ => None,
        }
    };
    assert!(Resolved::new("main", &library(false)).unwrap().validate().is_ok());
    let error = Resolved::new("main", &library(true)).unwrap().validate().unwrap_err().to_string();
    assert!(error.starts_with("shaders/b.wgsl:3:") && error.contains("missing"), "{error}");
}

#[test]
fn a_reload_takes_a_good_edit_and_keeps_the_last_good_shader_through_a_bad_one() {
    let gpu = &Gpu::for_tests();
    // This makes a library of shaders in which every `from` is replaced by `to`.
    let edited =
        |from: &'static str, to: &'static str| move |name: &str| Some(Cow::from(source(name)?.replace(from, to)));
    let programs = Programs::default();
    let workgroup = |programs: &Programs| {
        programs
            .get(
                gpu,
                Variant { shader: "gpu/copy", flags: Vec::new(), generated: None, purpose: Purpose::Kernel },
                &source,
            )
            .unwrap()
            .workgroup
    };

    assert_eq!(workgroup(&programs), [16, 16, 1]);
    assert!(programs.reload(gpu, &source).is_none());
    assert!(programs.reload(gpu, &edited("16, 16", "8, 4")).unwrap().is_ok());
    assert_eq!(workgroup(&programs), [8, 4, 1]);
    let error = programs.reload(gpu, &edited("textureLoad", "textureLode")).unwrap().unwrap_err();
    assert!(error.to_string().starts_with("shaders/gpu/copy.wgsl:9:"), "{error}");
    assert_eq!(workgroup(&programs), [8, 4, 1]);
}

/// A ping-pong pair of textures must keep its texels through an upload, an odd number of swaps and a readback.
#[test]
fn a_pair_carries_its_texels_through_kernels_and_strips() {
    let gpu = Gpu::for_tests();
    let size = [131, 97];
    let texels: Vec<f32> = (0..4 * size[0] * size[1]).map(|index| index as f32).collect();
    let mut pair = PingPong::new(&gpu, "texels", size, Rgba32Float);
    pair.write(&gpu, &texels).unwrap();
    let mut commands = Commands::new(&gpu);
    for _ in 0..3 {
        commands.run("gpu/copy", size, &Bindings::new().advance("texels", &mut pair));
    }
    // This device has no timestamps, so the profiler times by waiting.
    let mut profiler = Profiler::new(&gpu, size).unwrap();
    profiler.submit(commands).unwrap();
    assert_eq!(pair.read::<f32>(&gpu).unwrap(), texels);
    assert_eq!(profiler.kernels["gpu/copy"].calls, 3);
}

#[test]
fn a_missing_binding_and_a_wrong_struct_are_named() {
    // The shaders' `GridUniform` has `cell` before `wraps`, so this layout must be refused.
    define_shader_struct! { Swapped {
        size: [u32; 2],
        wraps: [u32; 2],
        cell: [f32; 2],
    } }
    let gpu = Gpu::for_tests();
    let failure = |kernel, bindings: Bindings| {
        let mut commands = Commands::new(&gpu);
        commands.run(kernel, [1, 1], &bindings);
        commands.submit().unwrap_err().to_string()
    };
    let texture = Texture::new(&gpu, "texels", [2, 2], Rgba32Float);
    assert!(
        failure("gpu/copy", Bindings::new().texture("texels", &texture)).contains("`texels_next`, which was not bound")
    );
    let grid: Swapped = bytemuck::Zeroable::zeroed();
    assert!(
        failure("water/average", Bindings::new().constants("grid", &grid)).contains("`grid` of shader `water/average`")
    );
}

/// The software adapter ends a runaway loop by itself, but a real GPU hangs. A `for` keeps each bound in sight.
#[test]
fn every_loop_in_a_shader_is_a_for_with_a_condition() {
    for name in &shader_names(&EMBEDDED) {
        let text = source(name).unwrap();
        let code: String = text.lines().flat_map(|line| [line.split("//").next().unwrap(), " "]).collect();
        let mut words = code.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        assert!(!words.any(|word| word == "loop" || word == "while"), "{name} has a loop that is not a `for`");
        for header in code.split(" for (").skip(1) {
            assert!(header.split(';').nth(1).unwrap().contains(['<', '>']), "{name} has a loop with no bound");
        }
    }
}

#[test]
fn flags_that_a_shader_lacks_compile_nothing_and_precompiled_kernels_are_found() {
    let gpu = Gpu::for_one_test();
    gpu.precompile(&["gpu"]).unwrap();
    let mut pair = PingPong::new(&gpu, "texels", [1, 1], Rgba32Float);
    let counters = Counters::during(|| {
        let mut commands = Commands::new(&gpu);
        commands.run("gpu/copy", [1, 1], &Bindings::new().flag("HAS_SNOW", true).advance("texels", &mut pair));
        commands.submit().unwrap();
    });
    assert_eq!((counters.compiles, counters.threads), (0, 1));
}

#[test]
fn memory_is_probed_on_a_second_device_of_the_same_adapter() {
    let gpu = Gpu::for_one_test();
    assert_eq!(gpu.probe_device(2), 2);
    assert!(gpu.shared.prober.get().unwrap().is_some());
    assert!(gpu.bytes_in_use().unwrap_or(0) < 1 << 20);
}
