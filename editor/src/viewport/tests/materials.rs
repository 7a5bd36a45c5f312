//! What each part of a material does to the pixels.

use limber_import::Wrap;

use super::*;

const RED: [u8; 4] = [255, 0, 0, 255];
const WHITE: [u8; 4] = [255; 4];
const GREY: Material = Material { base_color: [0.5, 0.5, 0.5, 1.0], ..Material::PLAIN };
const MIRROR: Mat4 = Mat4::from_diagonal(glam::Vec4::new(-1.0, 1.0, 1.0, 1.0));

/// A square as that of [`sign`], moved along Z, with the image's top left at its own.
fn square(z: f32, material: usize) -> Mesh {
    let mut mesh = sign().meshes.swap_remove(JOINTS - 1);
    mesh.positions.iter_mut().for_each(|position| position.z = z);
    mesh.bindings[0].joint = 0;
    Mesh { uv_sets: vec![vec![Vec2::Y, Vec2::ONE, Vec2::X, Vec2::ZERO]], material, ..mesh }
}

fn turned_round(mut mesh: Mesh) -> Mesh {
    mesh.indices.reverse();
    mesh.normals.iter_mut().for_each(|normal| *normal = -*normal);
    mesh
}

fn unlit(base_color: [f32; 4]) -> Material {
    Material { base_color, unlit: true, ..Material::PLAIN }
}

/// One viewport that shows one model after another, always from the same place.
struct Studio(Harness<'static, Stage>);

impl Studio {
    fn new() -> Self {
        Self(harness(sign(), Some(gpu())))
    }

    fn show(&mut self, meshes: &[Mesh], materials: &[Material], textures: &[Texture]) -> &mut Self {
        let mut model = sign();
        (model.meshes, model.materials, model.textures) = (meshes.into(), materials.into(), textures.into());
        self.0.state_mut().model = Arc::new(model);
        self.0.step();
        self.0.state_mut().viewport.camera = Some(Camera::framing(Bounds::PERSON, Vec3::ZERO));
        self
    }

    fn at(&mut self, x: f32) -> [u8; 4] {
        color_at(&mut self.0, MIDDLE + Vec3::X * x)
    }
}

#[track_caller]
fn assert_alike(one: [u8; 4], other: [u8; 4]) {
    assert!(one.iter().zip(other).all(|(one, other)| one.abs_diff(other) <= 3), "{one:?} and {other:?}");
}

#[test]
fn the_back_of_a_single_sided_surface_hides_nothing_even_in_a_mirror() {
    let mut studio = Studio::new();
    for joint in [Mat4::IDENTITY, MIRROR] {
        studio.0.state_mut().joints[0] = joint;
        for (double_sided, expected) in [(false, RED), (true, [0, 0, 0, 255])] {
            let hull = Material { double_sided, ..unlit([0.0, 0.0, 0.0, 1.0]) };
            let body = Material { double_sided: false, ..unlit([1.0, 0.0, 0.0, 1.0]) };
            studio.show(&[turned_round(square(0.05, 0)), square(0.0, 1)], &[hull, body], &[]);
            assert_eq!(studio.at(0.0), expected);
        }
    }
}

#[test]
fn a_mirrored_surface_a_flat_one_and_a_back_face_are_lit_like_their_twin() {
    let mut studio = Studio::new();
    let twin = studio.show(&[square(0.0, 0)], &[GREY], &[]).at(0.0);
    let flat = Mesh { normals: Vec::new(), ..square(0.0, 0) };
    for joint in [Mat4::IDENTITY, MIRROR] {
        studio.0.state_mut().joints[0] = joint;
        for mesh in [square(0.0, 0), flat.clone(), turned_round(square(0.0, 0)), turned_round(flat.clone())] {
            assert_alike(studio.show(&[mesh], &[GREY], &[]).at(0.0), twin);
        }
    }
}

#[test]
fn blended_surfaces_are_seen_through_from_the_back_in_any_order() {
    let glass = |color| Material { alpha_mode: AlphaMode::Blend, ..unlit(color) };
    let materials = [glass([0.0, 0.0, 1.0, 0.4]), glass([0.0, 1.0, 0.0, 0.5]), unlit([1.0, 0.0, 0.0, 1.0])];
    let (mut studio, mut meshes) = (Studio::new(), [square(0.1, 0), square(0.05, 1), square(0.0, 2)]);
    for _ in 0..2 {
        // The nearest has 0.4 of the pixel, and the other two halve the rest.
        assert_alike(studio.show(&meshes, &materials, &[]).at(0.0), [77, 77, 102, 255]);
        meshes.reverse();
    }
}

#[test]
fn a_texture_repeats_mirrors_or_clamps() {
    let (mut studio, mut mesh) = (Studio::new(), square(0.0, 0));
    mesh.uv_sets[0].iter_mut().for_each(|uv| uv.x *= 2.0);
    let material = Material { base_color_map: Some(Map::default()), ..unlit([1.0; 4]) };
    for (wrap, expected) in
        [(Wrap::Repeat, [RED, WHITE]), (Wrap::Mirror, [WHITE, RED]), (Wrap::Clamp, [WHITE; 2])]
    {
        let stripes = Texture { wrap: [wrap, Wrap::Repeat], ..texture(&[RED, WHITE]) };
        studio.show(&[mesh.clone()], &[material], &[stripes]);
        assert_eq!([-0.375, 0.125, 0.375].map(|x| studio.at(x)), [RED, expected[0], expected[1]]);
    }
}

#[test]
fn a_normal_map_lights_a_surface_as_those_normals_would() {
    let mut studio = Studio::new();
    let mapped = Material { normal_map: Some(Map::default()), ..GREY };
    // Each byte is 255 times half of one more than the normal's part.
    for (pixel, normal) in
        [([51, 128, 230, 255], vec3(-0.6, 0.0, 0.8)), ([128, 204, 230, 255], vec3(0.0, 0.6, 0.8))]
    {
        let expected =
            studio.show(&[Mesh { normals: vec![normal; 4], ..square(0.0, 0) }], &[GREY], &[]).at(0.0);
        assert_alike(studio.show(&[square(0.0, 0)], &[mapped], &[texture(&[pixel])]).at(0.0), expected);
        assert!(expected[0] > studio.show(&[square(0.0, 0)], &[GREY], &[]).at(0.0)[0] + 15);
    }
}

#[test]
fn metalness_roughness_and_emission_show_and_their_maps_multiply_them() {
    let mut studio = Studio::new();
    let mut color =
        |material, pixel| studio.show(&[square(0.0, 0)], &[material], &[texture(&[pixel])]).at(0.0);
    let finish = |metallic, roughness| Material { metallic, roughness, ..GREY };
    let mapped = Material { metallic_roughness_map: Some(Map::default()), ..finish(1.0, 1.0) };
    let polished = color(finish(1.0, 0.2), WHITE);
    assert_alike(color(mapped, [0, 51, 255, 255]), polished);
    assert_alike(color(mapped, [0, 51, 0, 255]), color(finish(0.0, 0.2), WHITE));
    // Seen from above, an upright mirror shows the dark ground.
    assert!(polished[0] + 15 < color(finish(0.0, 0.2), WHITE)[0].min(color(finish(1.0, 1.0), WHITE)[0]));

    let black = Material { base_color: [0.0, 0.0, 0.0, 1.0], ..finish(1.0, 1.0) };
    assert_alike(
        color(Material { emissive: [1.0; 3], emissive_map: Some(Map::default()), ..black }, RED),
        RED,
    );
}
