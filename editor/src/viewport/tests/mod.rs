//! The viewport as a user meets it: through pointer events, and in the pixels that it draws.

mod materials;

use eframe::egui::{Pos2, pos2, vec2};
use egui_kittest::Harness;
use egui_kittest::wgpu::{WgpuTestRenderer, create_render_state, default_wgpu_setup};
use glam::{Vec2, vec3};
use limber_import::{AlphaMode, Binding, Image, Map, Material, Mesh, Morph, MorphOffset, Texture};
use limber_runtime::{Id, Skeleton, Transform};

use super::*;

const COLORS: SceneColors = SceneColors {
    sky: Color32::from_gray(40),
    ground: Color32::from_gray(120),
    grid: Color32::from_gray(120),
    bone: Color32::WHITE,
    trail: Color32::BLUE,
    heat: Color32::GREEN,
    axes: [Color32::RED, Color32::GREEN, Color32::BLUE],
};
const JOINTS: usize = 900;
/// The middle of the sign that [`sign`] builds.
const MIDDLE: Vec3 = vec3(0.0, 1.0, 0.0);

struct Stage {
    viewport: Viewport,
    model: Arc<Model>,
    joints: Vec<Mat4>,
    world: Affine3A,
    weights: Option<Vec<f32>>,
    curves: Vec<(Id, f32)>,
    target: Vec3,
    onion_skins: Vec<(Affine3A, f32)>,
    fill_light: bool,
}

/// A texture of one row.
fn texture(pixels: &[[u8; 4]]) -> Texture {
    let image = Image { width: pixels.len() as u32, height: 1, rgba: pixels.concat() };
    Texture { image: image.into(), nearest: true, wrap: Default::default() }
}

/// An upright red square, 1 m wide, that the last of many joints moves.
fn sign() -> Model {
    let joints = (0..JOINTS).map(|joint| (joint.to_string(), None, Transform::IDENTITY));
    let mut model = Model::new(Skeleton::new(joints).unwrap(), Vec::new()).unwrap();
    model.textures.push(texture(&[[255, 0, 0, 200]; 2]));
    model.materials.push(Material { base_color_map: Some(Map::default()), ..Material::default() });
    // One mesh for each joint fills several rows of the palette. Only the last has triangles.
    let mesh = |joint: usize| Mesh {
        positions: vec![vec3(-0.5, 0.5, 0.0), vec3(0.5, 0.5, 0.0), vec3(0.5, 1.5, 0.0), vec3(-0.5, 1.5, 0.0)],
        normals: vec![Vec3::Z; 4],
        uv_sets: vec![vec![Vec2::ZERO; 4]],
        joints: vec![[0; 4]; 4],
        weights: vec![[1.0, 0.0, 0.0, 0.0]; 4],
        indices: if joint == JOINTS - 1 { vec![0, 1, 2, 0, 2, 3] } else { Vec::new() },
        bindings: vec![Binding { joint, inverse_bind: Mat4::IDENTITY }],
        ..Mesh::default()
    };
    model.meshes = (0..JOINTS).map(mesh).collect();
    model
}

fn gpu() -> RenderState {
    create_render_state(default_wgpu_setup(), Default::default())
}

fn harness(model: Model, gpu: Option<RenderState>) -> Harness<'static, Stage> {
    let stage = Stage {
        viewport: Viewport::new(gpu.as_ref()),
        joints: vec![Mat4::IDENTITY; model.skeleton.len()],
        model: Arc::new(model),
        world: Affine3A::IDENTITY,
        weights: None,
        curves: Vec::new(),
        target: vec3(0.3, 1.4, 0.0),
        onion_skins: Vec::new(),
        fill_light: false,
    };
    let mut builder = Harness::builder().with_size(vec2(320.0, 240.0));
    if let Some(gpu) = gpu {
        builder = builder.renderer(WgpuTestRenderer::from_render_state(gpu));
    }
    let show = |ui: &mut egui::Ui, stage: &mut Stage| {
        let skin = |&(world, when)| OnionSkin { world, joints: &stage.joints, when };
        let scene = Scene {
            model: &stage.model,
            joints: &stage.joints,
            curves: &stage.curves,
            world: stage.world,
            crowd: &[],
            props: &[],
            onion_skins: &stage.onion_skins.iter().map(skin).collect::<Vec<_>>(),
            fill_light: stage.fill_light,
            terrain: Terrain::default(),
            landmarks: &[],
            holds_camera: false,
            show_skeleton: false,
            trail: &[],
            joint_weights: stage.weights.as_deref(),
            highlighted_joint: None,
            colors: COLORS,
        };
        stage.viewport.show(ui, &scene);
        let handle = Handle {
            id: egui::Id::new("target"),
            label: "target",
            tagged: true,
            grip: Grip::Free,
            color: COLORS.heat,
        };
        stage.viewport.pen(ui).unwrap().handle(ui, &handle, &mut stage.target, None);
    };
    builder.build_ui_state(show, stage)
}

fn on_screen(harness: &Harness<Stage>, point: Vec3) -> Pos2 {
    harness.state().viewport.shown.unwrap().0.project(point).unwrap()
}

fn color_at(harness: &mut Harness<Stage>, point: Vec3) -> [u8; 4] {
    harness.step();
    let place = on_screen(harness, point);
    harness.render().unwrap().get_pixel(place.x as u32, place.y as u32).0
}

fn is_red([red, green, ..]: [u8; 4]) -> bool {
    red / 2 > green
}

fn drag(harness: &mut Harness<Stage>, from: Pos2, to: Pos2) {
    harness.hover_at(from);
    harness.drag_at(from);
    harness.hover_at(from.lerp(to, 0.5));
    harness.hover_at(to);
    harness.drop_at(to);
    harness.run();
}

#[test]
fn the_last_of_900_joints_moves_its_skin() {
    let mut harness = harness(sign(), Some(gpu()));
    let (left, right) = (MIDDLE - Vec3::X * 0.3, MIDDLE + Vec3::X * 0.8);
    assert!(is_red(color_at(&mut harness, left)) && !is_red(color_at(&mut harness, right)));
    harness.state_mut().joints[JOINTS - 1] = Mat4::from_translation(Vec3::X * 0.6);
    assert!(!is_red(color_at(&mut harness, left)) && is_red(color_at(&mut harness, right)));
}

#[test]
fn a_morph_target_follows_its_curve_and_without_one_has_its_own_weight() {
    let mut model = sign();
    let offsets = (0..4).map(|vertex| MorphOffset { vertex, position: Vec3::X * 1.2, normal: Vec3::ZERO });
    model.meshes[JOINTS - 1].morphs.push(Morph {
        name: "slide".into(),
        weight: 0.5,
        index_for_engines: None,
        offsets: offsets.collect(),
    });
    let mut harness = harness(model, Some(gpu()));
    let (left, right) = (MIDDLE - Vec3::X * 0.3, MIDDLE + Vec3::X * 0.8);
    for (curve, value, has_slid) in [("other", 0.0, true), ("slide", 0.0, false), ("slide", 0.5, true)] {
        harness.state_mut().curves = vec![(Id::new(curve), value)];
        assert_eq!([left, right].map(|point| is_red(color_at(&mut harness, point))), [!has_slid, has_slid]);
    }
}

#[test]
fn a_mask_paints_the_skin() {
    let mut harness = harness(sign(), Some(gpu()));
    harness.state_mut().weights = Some(vec![1.0; JOINTS]);
    let [red, green, ..] = color_at(&mut harness, MIDDLE);
    assert!(green / 2 > red);
}

#[test]
fn a_surface_casts_a_shadow_unless_it_is_cut_out() {
    // The light comes from (-0.5, 0.84, 0.21), so this is where the sign's middle falls.
    let in_shadow = vec3(0.5 / 0.84, 0.0, -0.21 / 0.84);
    let mut harness = harness(sign(), Some(gpu()));
    harness.state_mut().viewport.camera = Some(Camera::framing(bounds::Bounds::PERSON, Vec3::ZERO));
    let shaded = color_at(&mut harness, in_shadow)[0];

    let mut cut_out = sign();
    cut_out.materials[0].alpha_mode = AlphaMode::Mask(0.9);
    harness.state_mut().model = Arc::new(cut_out);
    assert!(!is_red(color_at(&mut harness, MIDDLE)));
    assert!(color_at(&mut harness, in_shadow)[0] > shaded + 20);
}

#[test]
fn the_sky_is_the_colour_that_the_theme_gave() {
    let mut harness = harness(sign(), Some(gpu()));
    assert!(harness.render().unwrap().get_pixel(30, 12)[0].abs_diff(40) <= 1);
}

#[test]
fn a_still_scene_is_drawn_once_and_its_texture_is_freed() {
    let gpu = gpu();
    let mut harness = harness(sign(), Some(gpu.clone()));
    let frames = |harness: &Harness<Stage>| harness.state().viewport.renderer.as_ref().unwrap().frames_drawn;
    harness.run_steps(5);
    assert_eq!(frames(&harness), 1);
    harness.set_size(vec2(200.0, 200.0));
    harness.run_steps(5);
    assert_eq!(frames(&harness), 2);

    let is_registered = |id: u64| gpu.renderer.read().texture(&egui::TextureId::User(id)).is_some();
    assert!(is_registered(0) && !is_registered(1));
    drop(harness);
    assert!(!is_registered(0));
}

#[test]
fn the_camera_follows_only_while_asked_to() {
    let mut harness = harness(sign(), None);
    let start = on_screen(&harness, MIDDLE);
    harness.state_mut().world = Affine3A::from_translation(Vec3::Z * 40.0);
    harness.step();
    assert!(on_screen(&harness, MIDDLE + Vec3::Z * 40.0).distance(start) < 0.01);

    harness.state_mut().viewport.follow = false;
    harness.state_mut().world = Affine3A::IDENTITY;
    harness.step();
    assert!(on_screen(&harness, MIDDLE + Vec3::Z * 40.0).distance(start) < 0.01);

    harness.state_mut().viewport.frame_character();
    harness.step();
    assert!(on_screen(&harness, MIDDLE).distance(start) < 0.01);
}

#[test]
fn a_drag_moves_a_handle_under_it_and_orbits_anywhere_else() {
    let mut harness = harness(sign(), None);
    let origin = on_screen(&harness, Vec3::X);
    let from = on_screen(&harness, harness.state().target);
    drag(&mut harness, from, from + vec2(-50.0, 30.0));
    let target = harness.state().target;
    assert!(on_screen(&harness, target).distance(from + vec2(-50.0, 30.0)) < 0.01);
    assert_eq!(on_screen(&harness, Vec3::X), origin);

    drag(&mut harness, pos2(30.0, 30.0), pos2(120.0, 30.0));
    assert_eq!(harness.state().target, target);
    assert!(on_screen(&harness, Vec3::X).distance(origin) > 10.0);
}

#[test]
fn a_model_with_no_mesh_shows_solid_bones() {
    let at = |height: f32| Transform { translation: Vec3::Y * height, ..Transform::IDENTITY };
    let joints = [("root", None, at(0.0)), ("hips", Some(0), at(1.0)), ("head", Some(1), at(1.0))];
    let mut harness = harness(Model::new(Skeleton::new(joints).unwrap(), Vec::new()).unwrap(), Some(gpu()));
    harness.state_mut().joints =
        [0.0, 1.0, 2.0].map(|height| Mat4::from_translation(Vec3::Y * height)).into();
    // The bone is 26 cm thick at this height, and thin at its end.
    let [beside_the_end, within] = [1.95, 1.2].map(|height| color_at(&mut harness, vec3(0.07, height, 0.0)));
    assert_eq!(beside_the_end, color_at(&mut harness, vec3(0.5, 1.95, 0.0)));
    assert_ne!(within, color_at(&mut harness, vec3(0.5, 1.2, 0.0)));
}

#[test]
fn a_right_drag_pans_and_the_wheel_zooms() {
    let mut harness = harness(sign(), None);
    let focus = harness.state().viewport.shown.unwrap().0.focus;
    let start = on_screen(&harness, focus);
    let (from, shift) = (pos2(30.0, 30.0), vec2(40.0, 20.0));
    let button = |pos: Pos2, pressed: bool| egui::Event::PointerButton {
        pos,
        button: egui::PointerButton::Secondary,
        pressed,
        modifiers: egui::Modifiers::NONE,
    };
    harness.hover_at(from);
    harness.event(button(from, true));
    harness.hover_at(from + shift);
    harness.event(button(from + shift, false));
    harness.run();
    assert!(on_screen(&harness, focus).distance(start + shift) < 0.01);

    let height = |harness: &Harness<Stage>| on_screen(harness, Vec3::ZERO).y - on_screen(harness, MIDDLE).y;
    let before = height(&harness);
    harness.event(egui::Event::MouseWheel {
        unit: egui::MouseWheelUnit::Point,
        delta: vec2(0.0, 100.0),
        phase: egui::TouchPhase::Move,
        modifiers: egui::Modifiers::NONE,
    });
    harness.run_steps(10);
    assert!(height(&harness) > 1.1 * before);
}

#[test]
fn the_fill_light_parts_a_black_character_from_the_sky_and_leaves_a_red_one_alone() {
    let lit = |color: [u8; 4]| {
        let mut model = sign();
        model.textures[0] = texture(&[color; 2]);
        let mut harness = harness(model, Some(gpu()));
        [false, true].map(|fill_light| {
            harness.state_mut().fill_light = fill_light;
            color_at(&mut harness, MIDDLE)
        })
    };
    let ([dark, lifted], [red, same]) = (lit([0, 0, 0, 255]), lit([255, 0, 0, 255]));
    assert!(dark[1] < COLORS.sky.g() && lifted[1] > COLORS.sky.g() + 15, "{dark:?} {lifted:?}");
    assert_eq!(red, same);
}

#[test]
fn an_onion_skin_is_tinted_and_never_covers_the_character() {
    let mut harness = harness(sign(), Some(gpu()));
    let (beside, alone) = (MIDDLE + Vec3::X * 0.75, color_at(&mut harness, MIDDLE + Vec3::X * 0.25));
    let bare = color_at(&mut harness, beside);
    harness.state_mut().onion_skins = vec![(Affine3A::from_translation(vec3(0.5, 0.0, 0.01)), -0.3)];
    let [red, _, blue, _] = color_at(&mut harness, beside);
    assert!(red > bare[0] && blue < bare[2], "an earlier pose has the colour of the first axis");
    assert_eq!(color_at(&mut harness, MIDDLE + Vec3::X * 0.25), alone);
}
