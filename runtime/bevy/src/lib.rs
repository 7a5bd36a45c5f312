//! Plays Limber animation graphs on Bevy's glTF scenes.
//!
//! Add [`LimberPlugin`], and put an [`Animator`] on the entity that holds the scene:
//!
//! ```
//! use bevy::prelude::*;
//! use limber_bevy::{Animator, LimberEvent};
//!
//! fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
//!     commands
//!         .spawn((
//!             WorldAssetRoot(assets.load("mannequin.glb#Scene0")),
//!             Animator::new(assets.load("hero.default.limber")),
//!         ))
//!         .observe(|event: On<LimberEvent>| {
//!             if event.is("step_left") && event.weight > 0.5 {
//!                 info!("footstep");
//!             }
//!         });
//! }
//!
//! fn steer(mut hero: Single<&mut Animator>, keys: Res<ButtonInput<KeyCode>>) {
//!     hero.set("speed", if keys.pressed(KeyCode::KeyW) { 3.0 } else { 0.0 });
//!     if keys.just_pressed(KeyCode::Space) {
//!         hero.fire("jump");
//!     }
//! }
//! # App::new().add_systems(Startup, spawn).add_systems(Update, steer);
//! ```

mod animator;
mod asset;
mod event;
mod input;
#[cfg(feature = "link")]
mod link;
mod math;
mod play;
mod rig;
mod socket;

use bevy::app::AnimationSystems;
use bevy::prelude::*;
pub use limber_runtime as runtime;

pub use self::animator::{Animator, RootMotionMode};
pub use self::asset::LimberGraph;
pub use self::event::LimberEvent;
pub use self::input::{Input, ParameterName};
#[cfg(feature = "link")]
pub use self::link::LimberLink;
pub use self::socket::Socket;

/// Loads `.limber` exports, and plays every [`Animator`]. Add it after Bevy's `DefaultPlugins`.
#[derive(Debug, Default)]
pub struct LimberPlugin;

/// The plugin's systems. They run in `PostUpdate`, in this order, before transforms are propagated.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LimberSystems {
    /// Updates the graphs, applies root motion and sends events. Correct for collisions after this.
    Update,
    /// Writes joints' transforms and morph weights, and moves sockets. Adjust joints after this.
    Pose,
}

impl Plugin for LimberPlugin {
    fn build(&self, app: &mut App) {
        let update = (
            play::start,
            play::place,
            #[cfg(feature = "link")]
            link::serve,
            play::update,
            rig::bind,
            event::send,
        )
            .chain();
        let pose = (play::place, rig::run_tasks, rig::apply, socket::follow).chain();
        let sets = (LimberSystems::Update, LimberSystems::Pose).chain();
        app.init_asset::<LimberGraph>()
            .register_asset_loader(asset::Loader)
            .add_message::<LimberEvent>()
            .configure_sets(PostUpdate, sets.in_set(AnimationSystems).before(TransformSystems::Propagate))
            .add_systems(
                PostUpdate,
                (update.in_set(LimberSystems::Update), pose.in_set(LimberSystems::Pose)),
            );
    }
}
