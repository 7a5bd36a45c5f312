//! What tests and benchmarks need to drive the window and see what it shows.

use super::App;

impl App {
    /// Waits for a file that is being opened or baked, and for the graph to compile. For driving the editor by script.
    pub fn finish_background_work(&mut self) {
        while self.is_busy() {
            self.poll_opening();
            self.poll_baking();
            self.session.rebuild_if_changed();
            std::thread::sleep(std::time::Duration::from_micros(200));
        }
    }

    /// Whether the preview plays the graph as it stands, or has given up on it.
    pub fn is_up_to_date(&self) -> bool {
        !self.is_busy()
    }

    /// The character in the preview, while the graph has compiled.
    pub fn instance(&self) -> Option<&limber_runtime::Instance> {
        self.session.preview.character.instance.as_ref()
    }

    /// The second character, while two datasets are shown side by side.
    pub fn instance_beside(&self) -> Option<&limber_runtime::Instance> {
        self.session.preview.side_by_side.as_ref()?.instance.as_ref()
    }

    /// Where each character in the preview stands: the first one, and then the rest of a fleeing herd.
    pub fn shown_places(&self) -> Vec<glam::Affine3A> {
        let preview = &self.session.preview;
        let others =
            preview.scene.herd.iter().flat_map(|herd| &herd.others).map(|member| member.pawn.world());
        [preview.character.world].into_iter().chain(others).collect()
    }

    /// The model-space matrices of the joints, as the preview shows them.
    pub fn shown_joints(&self) -> &[glam::Mat4] {
        &self.session.preview.poser.joints
    }

    /// The same for the recorded pose, while it is shown as a ghost beside the edited graph's.
    pub fn shown_ghost(&self) -> Option<&[glam::Mat4]> {
        self.session.preview.past.ghost.as_ref().map(|ghost| &ghost.joints[..])
    }
}
