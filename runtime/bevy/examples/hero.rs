//! The `hero` sample, steered with the keyboard. Export it again while this runs, and the character carries on.
//!
//! ```sh
//! cargo run -- export samples/hero/hero.graph.ron --all-datasets -o samples/hero
//! cargo run --manifest-path runtime/bevy/Cargo.toml --example hero
//! ```

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use limber_bevy::{Animator, LimberEvent, LimberPlugin, LimberSystems};

const HELP: &str =
    "Limber: W walks, Shift runs, A and D turn, Space jumps, C crouches, E waves, 1 to 3 choose a dataset";
const DATASETS: [(KeyCode, &str); 3] = [
    (KeyCode::Digit1, "hero/hero.default.limber"),
    (KeyCode::Digit2, "hero/hero.soldier.limber"),
    (KeyCode::Digit3, "hero/hero.heavy.limber"),
];

fn main() -> AppExit {
    let assets =
        AssetPlugin { file_path: concat!(env!("CARGO_MANIFEST_DIR"), "/../../samples").into(), ..default() };
    let window =
        WindowPlugin { primary_window: Some(Window { title: HELP.into(), ..default() }), ..default() };
    App::new()
        .add_plugins((DefaultPlugins.set(assets).set(window), LimberPlugin))
        .add_systems(Startup, (spawn_hero, spawn_stage))
        .add_systems(Update, steer)
        .add_systems(PostUpdate, follow.after(LimberSystems::Update).before(TransformSystems::Propagate))
        .run()
}

fn spawn_hero(mut commands: Commands, assets: Res<AssetServer>) {
    let scene = WorldAssetRoot(assets.load(GltfAssetLabel::Scene(0).from_asset("mannequin.glb")));
    commands.spawn((scene, Animator::new(assets.load(DATASETS[0].1)))).observe(|event: On<LimberEvent>| {
        if (event.is("step_left") || event.is("step_right")) && event.weight > 0.5 {
            info!("footstep");
        }
    });
}

fn steer(
    hero: Single<(&mut Animator, &mut Transform)>,
    keys: Res<ButtonInput<KeyCode>>,
    assets: Res<AssetServer>,
    time: Res<Time>,
    mut speed: Local<f32>,
) {
    let (mut hero, mut place) = hero.into_inner();
    let held = |key| f32::from(keys.pressed(key));
    speed.smooth_nudge(
        &(held(KeyCode::KeyW) * (1.5 + 3.5 * held(KeyCode::ShiftLeft))),
        5.0,
        time.delta_secs(),
    );
    place.rotate_y((held(KeyCode::KeyA) - held(KeyCode::KeyD)) * 2.5 * time.delta_secs());

    hero.set("speed", *speed);
    hero.set("crouch", keys.pressed(KeyCode::KeyC));
    hero.set("action", if keys.pressed(KeyCode::KeyE) { "wave" } else { "none" });
    if keys.just_pressed(KeyCode::Space) {
        hero.fire("jump");
    }
    if let Some((_, path)) = DATASETS.into_iter().find(|dataset| keys.just_pressed(dataset.0)) {
        hero.graph = assets.load(path);
    }
}

fn follow(
    hero: Single<&Transform, With<Animator>>,
    mut camera: Single<&mut Transform, (With<Camera>, Without<Animator>)>,
) {
    let chest = hero.translation.with_y(1.0);
    **camera = Transform::from_translation(chest + vec3(2.6, 0.8, 3.0)).looking_at(chest, Vec3::Y);
}

fn spawn_stage(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    // The usual tone mapping needs a feature that this crate leaves out.
    commands.spawn((Camera3d::default(), Tonemapping::AcesFitted));
    let sun = DirectionalLight { illuminance: 4000.0, shadow_maps_enabled: true, ..default() };
    commands.spawn((sun, Transform::from_xyz(1.0, 3.0, 2.0).looking_at(Vec3::ZERO, Vec3::Y)));

    // Tiles, against which the root motion shows.
    let tile = meshes.add(Plane3d::new(Vec3::Y, Vec2::splat(1.0)));
    let shades = [0.36, 0.44].map(|grey| materials.add(Color::srgb(grey, grey, grey)));
    for (x, z) in (-20..20).flat_map(|x| (-20..20).map(move |z| (x, z))) {
        let shade = MeshMaterial3d(shades[((x + z) & 1) as usize].clone());
        commands.spawn((
            Mesh3d(tile.clone()),
            shade,
            Transform::from_xyz(2.0 * x as f32, 0.0, 2.0 * z as f32),
        ));
    }
}
