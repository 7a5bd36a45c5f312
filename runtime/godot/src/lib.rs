//! Plays Limber animation graphs in Godot 4. `docs/godot.md` is the manual, and the doc comments of the classes are
//! written for Godot's own help.

mod animator;
mod events;
mod graph;
#[cfg(feature = "link")]
mod link;
mod math;
mod parameters;
mod rig;
mod root_motion;
mod socket;

use godot::prelude::*;

struct Limber;

#[gdextension]
// SAFETY: `Gd` does not check that an object is alive here. So a node that is kept from one call to the next is an
// `InstanceId`, or is asked `is_instance_valid` before each use, with no script running in between.
unsafe impl ExtensionLibrary for Limber {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Scene {
            graph::register_loader();
            #[cfg(feature = "link")]
            link::declare_settings();
        }
    }

    fn on_main_loop_frame() {
        graph::reload_changed_files();
    }

    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::Scene {
            #[cfg(feature = "link")]
            link::close();
            graph::unregister_loader();
        }
    }
}
