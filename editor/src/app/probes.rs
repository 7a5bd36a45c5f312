//! What tests and benchmarks need to drive the window and see what it shows.

use super::App;
use super::dialogs::Dialog;

impl App {
    /// Waits for a file that is being opened or written, for footsteps, props and plugged-in graphs, and for the graph to
    /// compile. For driving the editor by script.
    pub fn finish_background_work(&mut self) {
        self.session.panels.clips.wait_for_measurements();
        self.session.panels.dual_view.logic.wait_for_measurements();
        match &mut self.dialog {
            Some(Dialog::Builder(builder)) => builder.wait(std::time::Duration::MAX),
            Some(Dialog::Part(choice)) => choice.wait(std::time::Duration::MAX),
            _ => {}
        }
        loop {
            self.session.preview.take_loaded(&self.session.project);
            if !self.is_busy() && !self.session.preview.is_loading() {
                break;
            }
            self.poll_opening();
            self.poll_work();
            self.rebuild();
            std::thread::sleep(std::time::Duration::from_micros(200));
        }
    }

    /// Whether the preview plays the graph as it stands, or has given up on it.
    pub fn is_up_to_date(&self) -> bool {
        !self.is_busy()
    }

    /// The character in the preview, while the graph has compiled.
    pub fn instance(&self) -> Option<&limber_runtime::Instance> {
        self.playing().preview.character.instance.as_ref()
    }

    /// The second character, while two datasets are shown side by side.
    pub fn instance_beside(&self) -> Option<&limber_runtime::Instance> {
        self.playing().preview.side_by_side.as_ref()?.instance.as_ref()
    }

    /// Where each character in the preview stands: the first one, and then the rest of a fleeing herd.
    pub fn shown_places(&self) -> Vec<glam::Affine3A> {
        let preview = &self.playing().preview;
        let others =
            preview.scene.herd.iter().flat_map(|herd| &herd.others).map(|member| member.pawn.world());
        [preview.character.world].into_iter().chain(others).collect()
    }

    /// The model-space matrices of the joints, as the preview shows them.
    pub fn shown_joints(&self) -> &[glam::Mat4] {
        &self.playing().preview.poser.joints
    }

    /// The same for the recorded pose, while it is shown as a ghost beside the edited graph's.
    pub fn shown_ghost(&self) -> Option<&[glam::Mat4]> {
        self.playing().preview.past.ghost.as_ref().map(|ghost| &ghost.joints[..])
    }

    /// The trails of the chosen joints, in the world.
    pub fn shown_trails(&self) -> Vec<Vec<glam::Vec3>> {
        self.playing().panels.stage.trails()
    }

    /// Where the preview draws the vertices of the meshes with this name, in model space. A prop's is `Prop SOCKET`.
    pub fn shown_vertices(&self, name: &str) -> Vec<glam::Vec3> {
        let preview = &self.playing().preview;
        let outfit = preview.outfit(&preview.dataset);
        let props =
            outfit.iter().flat_map(|outfit| outfit.placements(self.project().document(), &preview.dataset));
        let props = props.map(|(joint, offset)| preview.poser.joints[joint] * offset);
        let joints: Vec<glam::Mat4> = preview.poser.joints.iter().copied().chain(props).collect();
        let model = outfit.map(|outfit| &outfit.model).or(preview.poser.model.as_ref());
        let mut vertices = Vec::new();
        for mesh in model.iter().flat_map(|model| &model.meshes).filter(|mesh| mesh.name == name) {
            for ((&position, bindings), weights) in mesh.positions.iter().zip(&mesh.joints).zip(&mesh.weights)
            {
                let moved = |(&binding, &weight): (&u16, &f32)| {
                    let binding = mesh.bindings[usize::from(binding)];
                    (joints[binding.joint] * binding.inverse_bind).transform_point3(position) * weight
                };
                vertices.push(bindings.iter().zip(weights).map(moved).sum());
            }
        }
        vertices
    }
}
