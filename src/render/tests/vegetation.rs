use super::*;

/// Green ground that grows grass.
const LAWN: &str = "surface.types = [{ name = 'a', color = '#6f8f4a', grass = 1 }]";
/// Bare beige ground, against which only plants are green.
const CLAY: &str = "surface.types = [{ name = 'a', color = '#b0a090' }]";

/// Builds a world with plants of one species, from CSV rows of `x,y,radius`.
pub(super) fn world_with_plants(species: &str, rows: &str, tables: &str) -> World {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("points.csv");
    std::fs::write(&path, format!("x,y,radius\n{rows}")).unwrap();
    let ecosystem = format!(
        "ecosystem = {{ points = '{}', species = [{{ name = '{species}', tolerance = 10 }}] }}",
        path.display()
    );
    world(&format!("{PLAIN}\n{CLAY}\n{ecosystem}\n{tables}"))
}

/// Draws a picture, and returns its numbers of plants and of mesh chunks. A chunk is 64 quads of one plant's mesh, so a
/// larger plant on screen has more, and one that is drawn as an impostor has none.
fn draw_counts(world: &World, side: u32) -> [u32; 2] {
    let mut renderer = Renderer::new(world.gpu());
    renderer.render(world, side, side).unwrap();
    renderer.resources.unwrap().vegetation.counts(world.gpu())
}

impl Picture {
    /// Returns the fraction of the picture that is green, and the mean brightness of that part.
    fn greenery(&self) -> [f32; 2] {
        let green: Vec<_> = self.0.iter().filter(|[red, green, blue, _]| green > red && green > blue).collect();
        [
            green.len() as f32 / self.0.len() as f32,
            green.iter().map(|pixel| f32::from(pixel[1])).sum::<f32>() / green.len() as f32,
        ]
    }
}

#[test]
fn grass_and_scenery_grow_where_the_rules_say_and_not_under_water() {
    let count = |cover: &str, depth: f64| {
        let camera = "camera = { pitch = 20, distance = 6 }\nvegetation.grass_height = 1";
        draw_counts(
            &world(&format!("{PLAIN}\n{camera}\nwater.depth = {depth}\nsurface.types = [{{ name = 'a', {cover} }}]")),
            96,
        )[0] as f32
    };
    let [trees, grass, half] = ["trees = 1", "grass = 1", "grass = 0.5"].map(|cover| count(cover, 0.0));
    assert!(trees > 200.0 && grass > 200.0 && (0.4..0.6).contains(&(half / grass)), "{trees} {grass} {half}");
    assert_eq!(count("trees = 1, grass = 1", 2.0), 0.0);
}

#[test]
fn no_grass_grows_on_a_glacier() {
    let count = |thickness: f64| {
        let ice = format!("glaciers = {{ thickness = {thickness}, equilibrium_line = 500 }}");
        let camera = format!("camera = {{ pitch = 20, distance = 6, target_height = {thickness} }}");
        draw_counts(&world(&format!("{PLAIN}\n{LAWN}\n{ice}\n{camera}\nvegetation.grass_height = 1")), 96)[0]
    };
    assert!(count(0.0) > 200);
    assert_eq!(count(10.0), 0);
}

#[test]
fn flowers_take_their_fraction_of_the_grass() {
    let petals = |fraction: f64| {
        let picture = Picture::of(
            &world(&format!(
                "{PLAIN}\n{LAWN}\ncamera = {{ pitch = 50, distance = 4 }}\nvegetation.flowers = {fraction}"
            )),
            128,
        );
        // The lawn fills the picture, so whatever is not green is a petal.
        1.0 - picture.greenery()[0]
    };
    assert!(petals(0.0) < 0.005 && petals(1.0) > 0.02, "{} {}", petals(0.0), petals(1.0));
}

#[test]
fn only_what_is_in_view_is_listed_and_only_what_is_near_has_a_mesh() {
    let counts = |camera: &str| {
        draw_counts(
            &world_with_plants("oak", "320,320,9", &format!("camera = {{ target_height = 10, pitch = 0, {camera} }}")),
            256,
        )
    };
    // One oak is drawn at three sizes on screen. Each result is the number of plants, and then of the 64-quad chunks
    // of mesh that draw them. The smallest oak is an impostor, which has no chunks.
    let [large, medium, small] = [(30, true), (28, false), (300, false)].map(|(distance, is_zoomed_in)| {
        counts(&format!("distance = {distance}, field_of_view = {}", if is_zoomed_in { 20 } else { 40 }))
    });
    assert!(large[1] > medium[1] && medium[1] > 0 && small == [1, 0], "{large:?} {medium:?} {small:?}");
    // This camera is west of the oak, and faces away from it.
    assert_eq!(counts("target = [100, 320], distance = 30, heading = 270"), [0, 0]);
}

#[test]
fn a_tree_keeps_its_size_and_its_colour_as_its_impostor_gives_way_to_its_mesh() {
    for species in ["oak", "spruce", "birch"] {
        let world = world_with_plants(
            species,
            "320,320,",
            "camera = { target_height = 12, pitch = 12, distance = 200, field_of_view = 10 }\npicture.quality = 'high'",
        );
        let mut renderer = Renderer::new(world.gpu());
        let seen = |side: u32| {
            let picture = Picture(renderer.render(&world, side, side).unwrap());
            let redness = picture.0.iter().map(|pixel| f32::from(pixel[0])).sum::<f32>() / picture.0.len() as f32;
            // The figures are how much of the ground's red the tree hides, and the tree's own brightness.
            let ground = (0..side as usize).map(|row| picture.at(0, row)[0] as f32).sum::<f32>() / side as f32;
            let figures = [1.0 - redness / ground, picture.greenery()[1]];
            (figures, renderer.resources.as_ref().unwrap().vegetation.counts(world.gpu())[1])
        };
        // Each picture is a quarter larger than the last. The tree has no chunks of mesh in the first, and some in the
        // last.
        let ladder = [80, 100, 125, 156, 195, 244].map(seen);
        println!("{species}: {ladder:.3?}");
        assert!(ladder[0].1 == 0 && ladder[5].1 > 0);
        for [(smaller, _), (larger, _)] in ladder.array_windows() {
            assert!(
                (smaller[0] / larger[0] - 1.0).abs() < 0.12 && (smaller[1] / larger[1] - 1.0).abs() < 0.1,
                "{species}"
            );
        }
    }
}

#[test]
fn a_tree_casts_its_shadow_away_from_the_sun_and_glows_against_it() {
    let noon = "sky = { hour = 12, latitude = 45, day = 80 }";
    let from_above = |shadows: bool| {
        Picture::of(
            &world_with_plants(
                "spruce",
                "320,320,5.2",
                &format!("{noon}\ncamera = {{ map = true, distance = 88 }}\nvegetation.shadows = {shadows}"),
            ),
            64,
        )
    };
    // A pixel is a metre, and the tree is at (32, 32). At noon its shadow covers row 20, to the north, and not row 44.
    let [cast, bare] = [true, false].map(from_above);
    assert!(
        cast.brightness(32, 20) < cast.brightness(32, 44) * 2 / 3
            && (bare.brightness(32, 20) - bare.brightness(32, 44)).abs() < 9
    );

    // This is the 95th percentile of the leaves' green. A heading of 260° faces the evening sun, and 170° is across it.
    let leaves = |heading: u32| {
        let camera = format!("camera = {{ target_height = 12, pitch = -10, distance = 45, heading = {heading} }}");
        let picture = Picture::of(
            &world_with_plants("birch", "320,320,4.6", &format!("sky = {{ hour = 17, day = 80 }}\n{camera}")),
            96,
        );
        let mut leaves: Vec<_> = picture
            .0
            .iter()
            .filter(|[red, green, blue, _]| green > red && *green > blue.saturating_add(20))
            .map(|pixel| pixel[1])
            .collect();
        leaves.sort_unstable();
        f32::from(leaves[leaves.len() * 19 / 20])
    };
    assert!(leaves(260) > 1.1 * leaves(170), "{} {}", leaves(260), leaves(170));
}

#[test]
fn plants_sway_in_wind_alone_and_follow_the_ground() {
    let tree = |wind: u32| {
        world_with_plants(
            "birch",
            "320,320,4.6",
            &format!("sky.wind_speed = {wind}\ncamera = {{ target_height = 15, pitch = 0, distance = 60 }}"),
        )
    };
    let moved = |world: &World| {
        let mut renderer = Renderer::new(world.gpu());
        let [first, second] = [0.0, 2.0]
            .map(|seconds| Picture(renderer.render_at(world, &world.settings().camera, [96; 2], seconds).unwrap()));
        first.distance(&second)
    };
    assert!(moved(&tree(0)) == 0.0 && moved(&tree(15)) > 0.3);

    let mut world = tree(0);
    // This is the row of the tree's highest leaf.
    let top = |world: &World| {
        Picture::of(world, 96)
            .0
            .iter()
            .position(|[red, green, blue, _]| green > red && *green > blue.saturating_add(10))
            .unwrap()
            / 96
    };
    let before = top(&world);
    world.dab(&Dab { centre: [320.0; 2], radius: 40.0, ground: 5.0, water: 0.0, ..Dab::default() }).unwrap();
    // The picture's 96 rows span 44 m there, so a rise of 5 m is about 11 of them.
    assert!((9..=12).contains(&(before - top(&world))));
}

#[test]
fn circles_are_green_red_and_yellow() {
    let world = world_with_plants(
        "oak",
        "300,320,7\n303,320,2\n340,320,9",
        "picture.circles = true\ncamera = { map = true, distance = 88 }",
    );
    let picture = Picture::of(&world, 64);
    // A pixel is a metre. The first oak is red because it dominates the second, which is plain green. The third has its
    // full radius, so it is old and yellow.
    for (column, expected) in [(10, [219, 41, 33]), (15, [41, 158, 51]), (52, [250, 214, 38])] {
        assert!(
            picture.at(column, 32).iter().zip(expected).all(|(a, b)| (a - b).abs() < 3),
            "{:?}",
            picture.at(column, 32)
        );
    }
}

#[test]
fn a_wood_too_far_to_draw_still_colours_the_land() {
    let wood =
        "surface.types = [{ name = 'a', color = '#b0a090', trees = 1 }]\ncamera = { map = true, distance = 800 }";
    let [bare, wooded] = [0, 1].map(|density| {
        world(&format!(
            "{PLAIN}\n{wood}\necosystem.species = [{{ name = 'hazel', tolerance = 10, patches = 0, density = {density} }}]"
        ))
    });
    assert_eq!(draw_counts(&wooded, 32), [0, 0]);
    let [bare, wooded] = [bare, wooded].map(|world| Picture::of(&world, 32).greenery()[0]);
    assert!(bare == 0.0 && wooded > 0.5, "{bare} {wooded}");
}

#[test]
fn a_hundred_thousand_plants_of_eight_species_take_under_30_mb() {
    let species = ["oak", "birch", "pine", "spruce", "willow", "hazel", "fern", "daisy"]
        .map(|name| format!("{{ name = '{name}', tolerance = 10 }}"));
    let ecosystem = format!("ecosystem = {{ years = 1, limit = 103000, species = [{}] }}", species.join(", "));
    let world = world(&format!(
        "terrain = {{ generator = 'flat', cells = [64, 64], cell_size = 40 }}\n{ecosystem}\ncamera.distance = 5\npicture.quality = 'high'"
    ));
    let mut renderer = Renderer::new(world.gpu());
    renderer.render(&world, 32, 32).unwrap();
    let ecosystem = world.ecosystem().unwrap();
    let count = ecosystem.population(world.gpu()).unwrap().plants.len();
    let [models, lists] = renderer.resources.unwrap().vegetation.bytes();
    println!("{count} plants: {} bytes, and {models} of models, and {lists} of lists", ecosystem.stand.bytes());
    assert!(count >= 100_000 && ecosystem.stand.bytes() + models + lists < 30_000_000);
}

#[test]
fn a_wood_changes_through_the_year_and_not_at_its_end() {
    // A year takes a second.
    let wood = "ecosystem = { time_lapse = 3600, species = [{ name = 'birch', lifespan = 6, grows_with = 'any', tolerance = 10, patches = 0 }] }";
    let scene = "sky.wind_speed = 0\ncamera = { pitch = 25, distance = 110 }\nvegetation.shadows = false";
    let mut world = world(&format!("{PLAIN}\n{CLAY}\n{wood}\n{scene}"));
    let mut renderer = Renderer::new(world.gpu());
    // The pictures are at the start of a year, just before its end, and just after.
    let [first, last, next] = [0.001, 0.998, 0.002].map(|seconds| {
        world.advance(seconds).unwrap();
        let picture = Picture(renderer.render(&world, 96, 96).unwrap());
        // The shade under the canopy is updated only once a year, so this compares only which pixels are green.
        picture.0.iter().map(|[red, green, ..]| green > red).collect::<Vec<_>>()
    });
    let changed = |a: &[bool], b: &[bool]| a.iter().zip(b).filter(|(a, b)| a != b).count();
    println!("{} pixels in the year, and {} at its end", changed(&first, &last), changed(&last, &next));
    assert!(changed(&first, &last) > 500 && changed(&last, &next) < changed(&first, &last) / 10);
}

#[test]
fn leaves_are_shaded_by_their_own_facing_and_the_crown_keeps_its_brightness() {
    let view = "camera = { target = [320, 320], target_height = 7, distance = 12, pitch = 0 }\npicture.bloom = 0";
    let world = world_with_plants("spruce", "320,320,2.5", view);
    let shot = Shot::whole([128; 2], ViewCamera::of(&world, &world.settings().camera, 1.0), 0.0);
    let [plain, faceted] = [false, true].map(|is_detailed| {
        let quality =
            QualitySettings { is_detailed, samples: 1, ..QualitySettings::still(crate::scene::Quality::High) };
        Renderer::new(world.gpu()).draw(&world, &shot, quality).unwrap().read::<[u8; 4]>(world.gpu()).unwrap()
    });
    // The top 60 rows show only the sky and the crown, which is the greener.
    let leaves = plain.iter().zip(&faceted).take(60 * 128).filter(|([red, green, blue, _], _)| green > red.max(blue));
    let ratios: Vec<_> = leaves.map(|(plain, faceted)| f32::from(faceted[1]) / f32::from(plain[1])).collect();
    let mean = ratios.iter().sum::<f32>() / ratios.len() as f32;
    let spread = ratios.iter().map(|ratio| (ratio - mean).abs()).sum::<f32>() / ratios.len() as f32;
    assert!(ratios.len() > 200 && (mean - 1.0).abs() < 0.1 && spread > 0.05, "{} {mean} {spread}", ratios.len());
}
