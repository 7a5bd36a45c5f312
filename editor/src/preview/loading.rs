//! Giving the preview a build, and starting it afresh.

use std::sync::Arc;

use glam::Vec3;
use limber_document::kinds::Kind;
use limber_document::{Build, Key, Scope};
use limber_project::Project;
use limber_runtime::{Instance, Target, Value};

use super::character::Character;
use super::isolation::IsolatedPart;
use super::pawn::Pawn;
use super::poser::Poser;
use super::scene::Scene;
use super::{Preview, Source};

impl Preview {
    /// Changes to the latest build and carries on. If it has errors, the last good one plays on.
    pub fn load(&mut self, project: &Project, build: &Build) {
        self.leave_past();
        let document = project.document();
        if document.item(&self.dataset).is_none() {
            self.dataset = Key::default_dataset();
        }
        let model = project.assets().ok().map(|assets| assets.model());
        if model.map(Arc::as_ptr) != self.poser.model.as_ref().map(Arc::as_ptr) {
            (self.poser, self.moments, self.hover) =
                (Poser::new(model), Default::default(), Default::default());
            self.character.instance.take_if(|instance| {
                model.is_none_or(|model| model.skeleton.names() != instance.graph().skeleton().names())
            });
        }
        self.clip = self.clip.take().and_then(|previewed| previewed.reloaded(project));

        self.revision += 1;
        self.side_by_side.take_if(|second| document.item(&second.dataset).is_none());
        self.watch.invalidate();
        let whole = build.loaded(&self.dataset);
        let part = self.isolated.as_mut().and_then(|isolated| isolated.reload(build, &self.dataset));
        self.isolated.take_if(|_| whole.is_some() && part.is_none());
        let graph = part.or(whole);
        self.stale = graph.is_none();
        match (graph, &mut self.character.instance) {
            (None, _) => return,
            (Some(graph), Some(instance)) => {
                instance.set_dataset(graph.clone()).unwrap_or_else(|_| instance.reload(graph))
            }
            (Some(graph), None) => {
                self.character.instance = Some(Instance::new(graph));
                self.debugger.restart();
            }
        }
        self.character.instance.iter().for_each(|instance| self.debugger.set_graph(instance.graph().clone()));
        if self.debugger.game().is_some_and(|game| game.pushes_edits) {
            self.push(project, build).ok();
        }
        self.connect(project);
        self.set_scene(project);
        if !self.transport.playing && self.watch.activity.nodes.is_empty() {
            self.update(0.0);
        }
        self.pair(build);
    }

    /// Takes the props and the plugged-in graphs that other threads have read, and asks for those that are now needed.
    pub fn take_loaded(&mut self, project: &Project) {
        let datasets: Vec<Key> = self.datasets().cloned().collect();
        self.outfits.follow(project, self.poser.model.as_ref(), &datasets);
        if self.guests.take_loaded() {
            self.leave_past();
            self.connect(project);
        }
    }

    fn set_scene(&mut self, project: &Project) {
        if let Some(instance) = &self.character.instance {
            let forward = project.assets().map_or(Vec3::Z, |assets| assets.model().body().forward());
            self.scene.arrange(project.document(), forward, instance, &self.pawn);
        }
    }

    pub(super) fn give_inputs(&self, project: &Project, instance: &mut Instance) {
        for (key, item) in project.document().children(&Scope::Parameters) {
            if let Some(info) = item
                .kind
                .control_parameter()
                .filter(|info| info.kind != limber_runtime::ParameterKind::Trigger)
            {
                let at_first = match &item.kind {
                    Kind::Target(target) if let Some(at) = target.preview => Value::Target(Target::at(at)),
                    _ => info.default,
                };
                instance.set_value(&info.name, self.inputs.get(key).copied().unwrap_or(at_first)).ok();
            }
        }
    }

    /// Gives the instance its parameters' values, and its guests.
    pub(super) fn connect(&mut self, project: &Project) {
        let Some(mut instance) = self.character.instance.take() else { return };
        self.give_inputs(project, &mut instance);
        self.guests.connect(project, &mut instance);
        self.character.instance = Some(instance);
    }

    /// Starts the graph afresh where the character stands.
    pub(super) fn start_again(&mut self, project: &Project) {
        self.character.instance =
            self.character.instance.take().map(|old| Instance::new(old.graph().clone()));
        self.debugger.restart();
        self.connect(project);
        if let Some(second) = &mut self.side_by_side {
            let graph = second.instance.take().map(|old| old.graph().clone());
            second.instance = self
                .character
                .instance
                .clone()
                .zip(graph)
                .and_then(|(mut new, graph)| new.set_dataset(graph).is_ok().then_some(new));
        }
        self.update(0.0);
    }

    pub fn restart(&mut self, project: &Project) {
        self.leave_past();
        if matches!(self.debugger.source, Source::File(_)) {
            return self.debugger.seek(0);
        }
        self.character = Character { instance: self.character.instance.take(), ..Character::default() };
        self.clip = None;
        self.pawn = Pawn::default();
        self.scene = Scene::default();
        if let Some(second) = &mut self.side_by_side {
            second.pawn = Pawn::default();
        }
        self.set_scene(project);
        self.guests.reread();
        self.isolated.iter_mut().for_each(IsolatedPart::rewind);
        self.start_again(project);
    }
}
