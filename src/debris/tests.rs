use super::*;

#[test]
fn every_generated_model_has_unit_length_lies_on_the_ground_and_faces_out() {
    for form in [Form::Block, Form::Shard, Form::Cobble, Form::Log, Form::Leaves, Form::Crag] {
        let shape = Shape::new(Source::Generated(form)).unwrap();
        for lods in &shape.variants {
            let [low, high] = lods[0].bounds();
            assert!((0.7..1.2).contains(&(high - low).max_element()) && low.y < 0.03 && high.y > 0.0, "{form:?}");
            assert!(lods.array_windows().all(|[finer, coarser]| finer.triangles.len() >= coarser.triangles.len()));
            for (model, first) in lods.iter().zip(&shape.variants[0]) {
                assert_eq!(model.triangles, first.triangles, "{form:?}: the variants share their indices");
            }
            let agreement = |(triangle, normal): (&[u32; 3], glam::Vec3)| {
                let [a, b, c] = triangle.map(|corner| lods[0].vertices[corner as usize].normal);
                (a + b + c).normalize().dot(normal)
            };
            let area: f32 = lods[0].area_normals().map(|normal| normal.length()).sum();
            assert!(
                lods[0].triangles.iter().zip(lods[0].area_normals()).map(agreement).sum::<f32>() > 0.9 * area,
                "{form:?}"
            );
        }
    }
}

#[test]
fn the_library_has_six_kinds_whose_classes_span_their_sizes() {
    let kinds = DebrisSettings::default().kinds;
    assert_eq!(kinds.len(), 6);
    for kind in kinds {
        let classes = kind.size_classes(0.5);
        assert!(classes.array_windows().all(|[larger, smaller]| larger.sizes[0] == smaller.sizes[1]));
        assert!(
            (classes[classes.len() - 1].sizes[0] - kind.size[0]).abs() < 1e-9 && classes[0].sizes[1] == kind.size[1]
        );
    }
}

#[test]
fn a_crag_is_closed_and_lies_inside_the_pyramid_that_keeps_the_camera_out() {
    for model in Shape::new(Source::Generated(Form::Crag)).unwrap().variants.iter().flatten() {
        // The area vectors of a closed surface sum to zero.
        assert!(model.area_normals().sum::<glam::Vec3>().length() < 1e-3);
        // The constants are those of `shaders/render/debris/settle.wgsl`.
        for point in model.vertices.iter().map(|vertex| vertex.position) {
            let sideways = point.x.abs().max(point.z.abs()) + 0.15 * point.y;
            assert!(point.y < 0.35 && sideways < 0.5, "{point}");
        }
    }
}
