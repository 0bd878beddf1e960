use glam::{DVec3, Vec3};

use super::settings::{Interpolation, Method};
use super::{Planet, PlanetSettings, Stop, cuts, frame_at, place_of, sphere};
use crate::fields::Grid;
use crate::gpu::Gpu;
use crate::settings::{Choice, Color};
use crate::testing::Extremes;

fn planet(settings: PlanetSettings, seed: u32) -> Planet {
    Planet::new(&Gpu::for_tests(), &settings, seed).unwrap()
}

/// A planet with the default settings for a method, and a map of 256 × 128 cells.
fn of(method: Method, seed: u32) -> Planet {
    planet(PlanetSettings { method, cells: [256, 128], ..Default::default() }, seed)
}

fn methods() -> impl Iterator<Item = Method> {
    (0..Method::default().names().len()).map(|index| {
        let mut method = Method::default();
        method.choose(index);
        method
    })
}

/// Returns the height in metres in each direction, with the detail that `footprint` radians resolve.
fn heights(planet: &Planet, directions: impl Iterator<Item = DVec3>, footprint: f64) -> Vec<f32> {
    planet.sample(&Gpu::for_tests(), ("Testing", 1), directions, footprint, |sample| sample.w).unwrap()
}

fn mean(values: impl Iterator<Item = f32>) -> f32 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

/// Returns the height at each of many points, and how much it changes over a step of `angle` radians.
fn steps(planet: &Planet, angle: f64, footprint: f64) -> Vec<(f32, f32)> {
    let there = sphere::spiral(4000).map(|here| here + angle * here.any_orthonormal_vector());
    let pairs = heights(planet, sphere::spiral(4000), footprint).into_iter().zip(heights(planet, there, footprint));
    pairs.map(|(here, there)| (here.midpoint(there), (here - there).abs())).collect()
}

#[test]
fn fault_cuts_are_uniform_over_the_sphere() {
    // A cut is a plane: its unit normal (xyz) and its distance from the centre (w). The normals are counted in 10 bands
    // of equal height, and so of equal area, by 20 sectors. Each bin expects 100, and χ² has 199 degrees of freedom.
    let mut counts = [0.0f32; 200];
    for cut in cuts(20_000, 1) {
        let turn = cut.z.atan2(cut.x) / std::f32::consts::TAU + 0.5;
        counts[(5.0 * (cut.y + 1.0)) as usize % 10 * 20 + (20.0 * turn) as usize % 20] += 1.0;
    }
    let chi_squared: f32 = counts.iter().map(|count| (count - 100.0).powi(2) / 100.0).sum();
    assert!((140.0..270.0).contains(&chi_squared), "{chi_squared}");
    // Wherever two points are, the chance that a plane passes between them is a quarter of their distance.
    for here in sphere::spiral(12) {
        let ends = [here, (here + 0.2 * here.any_orthonormal_vector()).normalize()].map(|end| end.as_vec3());
        let between =
            cuts(200_000, 2).filter(|cut| cut.dot(ends[0].extend(-1.0)) * cut.dot(ends[1].extend(-1.0)) < 0.0);
        assert!((between.count() as f32 / (200_000.0 * ends[0].distance(ends[1]) / 4.0) - 1.0).abs() < 0.04);
    }
}

#[test]
fn subdivision_has_the_right_counts_no_cracks_and_offsets_that_halve() {
    let planet = of(Method::Midpoint, 3);
    let mut solid = sphere::icosahedron();
    // The first level's greatest offset is 0.6 in the shader's raw units, and this is that in metres.
    let amplitude = 0.6 * planet.settings.relief as f32 / (planet.levels.high - planet.levels.low);
    for level in 0..6 {
        let old = solid.positions.len();
        let parents = sphere::subdivide(&mut solid);
        assert_eq!(
            (solid.positions.len(), solid.triangles.len()),
            (10 * 4usize.pow(level + 1) + 2, 20 * 4usize.pow(level + 1))
        );
        assert!(solid.is_closed() && solid.volume() > 0.0);
        // The GPU's ground has the same vertices, each within its offset of its parents' mean.
        let found = heights(&planet, solid.positions.iter().map(|position| position.as_dvec3()), 1e-3);
        let offset = |([a, b], new): (&[u32; 2], &f32)| (new - found[*a as usize].midpoint(found[*b as usize])).abs();
        let most = parents.iter().zip(&found[old..]).map(offset).greatest() / amplitude * 2f32.powi(level as i32);
        assert!((0.85..1.01).contains(&most), "{level}: {most}");
    }
    let mesh = super::Planet { settings: PlanetSettings { subdivisions: 3, ..planet.settings.clone() }, ..planet };
    assert!(mesh.solid(&Gpu::for_tests()).unwrap().is_closed());
}

#[test]
fn no_method_has_a_seam_a_crack_or_pinched_poles_and_each_has_its_share_of_sea() {
    for method in methods() {
        let planet = of(method, 1);
        // `step` is the mean change in height from a column to the next. Column 255 meets column 0 at the date line.
        let map = planet.heights(&Gpu::for_tests()).unwrap();
        let step =
            |column: u32| mean((0..128).map(|row| (map.at(column, row) - map.at((column + 1) % 256, row)).abs()));
        assert!(step(255) < 1.5 * step(254).max(step(0)), "{method:?} has a seam");
        // The top row is a ring one cell across, so its steps are tiny.
        let usual = mean((0..256).map(step));
        for row in [0, 127] {
            assert!(
                (0..255).all(|column| (map.at(column, row) - map.at(column + 1, row)).abs() < 0.2 * usual),
                "{method:?} is pinched"
            );
        }

        // Midpoint displacement could crack along the icosahedron's edges, so compare heights just either side of them.
        let solid = sphere::icosahedron();
        let sides = [1e-6, -1e-6].map(|aside| {
            let edges =
                solid.triangles.iter().map(|corners| corners.map(|corner| solid.positions[corner as usize].as_dvec3()));
            heights(
                &planet,
                edges.flat_map(|[a, b, c]| (1..50).map(move |step| a.lerp(b, f64::from(step) / 50.0) + aside * c)),
                1e-4,
            )
        });
        assert!(sides[0].iter().zip(&sides[1]).all(|(a, b)| (a - b).abs() < 5.0), "{method:?} is cracked");
        // The default planet is 65% sea.
        let sea = mean(heights(&planet, sphere::spiral(5000), 1e-3).into_iter().map(|height| f32::from(height < 0.0)));
        assert!((sea - 0.65).abs() < 0.02, "{method:?}: {sea}");

        let detail = |footprint| mean(steps(&planet, 2e-5, footprint).into_iter().map(|(_, step)| step));
        assert!(detail(2e-5) > 1.25 * detail(1e-2), "{method:?} gains no detail");
    }
}

#[test]
fn multifractal_highlands_are_rougher_than_lowlands_and_plain_ones_are_not() {
    // This is the roughness of the highest quarter of 4,000 points over that of the lowest quarter.
    let contrast = |method| {
        mean((1..=3).map(|seed| {
            let mut steps = steps(&of(method, seed), 0.002, 0.001);
            steps.sort_by(|a, b| a.0.total_cmp(&b.0));
            mean(steps[3000..].iter().map(|step| step.1)) / mean(steps[..1000].iter().map(|step| step.1))
        }))
    };
    let found =
        [Method::Midpoint, Method::Perlin, Method::MultifractalMidpoint, Method::MultifractalPerlin].map(contrast);
    println!("{found:?}");
    assert!(
        found[..2].iter().all(|ratio| (0.85..1.15).contains(ratio)) && found[2..].iter().all(|ratio| *ratio > 2.0),
        "{found:?}"
    );
}

#[test]
fn a_site_is_the_planet_there_with_north_up_and_east_right() {
    let planet = planet(PlanetSettings { warp: 0.5, mountains: 2000.0, ..Default::default() }, 2);
    // A cell is one degree of the Earth's radius, so the site's middle, north and east cells are at these places.
    let degree = 6371e3f64.to_radians();
    let grid = Grid::local([3, 3], [degree; 2]);
    let site = planet.site(&Gpu::for_tests(), [100.0, 0.0], &grid).unwrap();
    let places = [[100.0, 0.0], [100.0, 1.0], [101.0, 0.0]];
    let wanted = heights(&planet, places.into_iter().map(|place| frame_at(place).y_axis), 1f64.to_radians());
    assert!(
        [site.at(1, 1), site.at(1, 0), site.at(2, 1)]
            .iter()
            .zip(wanted)
            .all(|(found, wanted)| (found - wanted).abs() < 1.0)
    );
    assert!(glam::DVec2::from(place_of(frame_at([-70.0, 33.0]).y_axis)).distance([-70.0, 33.0].into()) < 1e-9);
}

#[test]
fn the_ramp_meets_its_stops_never_overshoots_and_colours_the_ground() {
    let stops = [(0.9, 0xffffff), (-0.5, 0x0000ff), (0.1, 0x000000), (0.5, 0xff0000)];
    let ramp: Vec<_> = stops.into_iter().map(|(height, color)| Stop { height, color: Color::hex(color) }).collect();
    let spline = PlanetSettings { ramp: ramp.clone(), mottle: 0.0, dryness: 0.0, ice: 0.0, ..Default::default() };
    let linear = PlanetSettings { interpolation: Interpolation::Linear, ..spline.clone() };
    for settings in [&spline, &linear] {
        assert!(ramp.iter().all(|stop| settings.color_at(stop.height).distance(stop.color.linear().into()) < 1e-5));
        assert!(settings.ramp_table().as_flattened().iter().all(|light| (0.0..=1.00001).contains(light)));
    }
    // 0.2 is a quarter of the way from black to red. The ramp interpolates the square root of the light, and the spline
    // starts more slowly.
    assert!((linear.color_at(0.2).x - 0.0625).abs() < 1e-5 && spline.color_at(0.2).x < 0.03);

    // A sample is the colour (xyz) and the height (w). Exactly the sea must be pure blue.
    let colors = |settings| {
        planet(settings, 1)
            .sample(&Gpu::for_tests(), ("Testing", 1), sphere::spiral(2000), 0.01, |sample| sample)
            .unwrap()
    };
    assert!(colors(spline.clone()).iter().all(|sample| (sample.truncate() == Vec3::Z) == (sample.w < 0.0)));
    // The samples run from pole to pole, and the green ice must cover about a fifth of the 2,000.
    let capped = colors(PlanetSettings { ice: 0.2, ice_color: Color::hex(0x00ff00), ..spline });
    let is_ice = |sample: &glam::Vec4| sample.y > 0.5 && sample.x < 0.5;
    assert!(
        is_ice(&capped[0])
            && is_ice(&capped[1999])
            && (340..500).contains(&capped.iter().filter(|sample| is_ice(sample)).count())
    );
}

#[test]
fn ridged_planets_have_sharp_crests_and_mottling_varies_the_colour_at_one_height() {
    // Crests bend down sharply and valleys up gently, so the curvature is skewed.
    let skew = |method| {
        let planet = of(method, 1);
        let along = |angle: f64| {
            heights(&planet, sphere::spiral(4000).map(move |here| here + angle * here.any_orthonormal_vector()), 0.004)
        };
        let [before, here, after] = [-0.004, 0.0, 0.004].map(along);
        let bends = || (0..4000).map(|index| 2.0 * here[index] - before[index] - after[index]);
        mean(bends().map(|bend| bend.powi(3))) / mean(bends().map(|bend| bend * bend)).powf(1.5)
    };
    let [plain, ridged] = [Method::Perlin, Method::Ridged].map(skew);
    assert!(plain.abs() < 0.3 && ridged > 0.5, "{plain} and {ridged}");

    // This is the mean difference in colour between samples of nearly the same height, in the highest quarter.
    let scatter = |mottle| {
        let planet = planet(PlanetSettings { mottle, dryness: 0.0, ice: 0.0, ..Default::default() }, 1);
        let mut samples =
            planet.sample(&Gpu::for_tests(), ("Testing", 1), sphere::spiral(4000), 0.01, |sample| sample).unwrap();
        samples.sort_by(|a, b| a.w.total_cmp(&b.w));
        mean(samples[3000..].windows(2).map(|pair| pair[0].truncate().distance(pair[1].truncate())))
    };
    assert!(scatter(1.0) > 5.0 * scatter(0.0));
}
