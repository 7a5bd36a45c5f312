//! Giving the preview a build, and starting it afresh.

use std::sync::Arc;

use glam::{Affine3A, Mat4, Vec3Swizzles};
use limber_document::kinds::{Driver, Kind};
use limber_document::{Build, Key, Scope};
use limber_project::Project;
use limber_runtime::{Instance, Scratch, Target, Value};

use super::driver::Wiring;
use super::footing::Land;
use super::rehearsal::{Rehearsing, loaded};
use super::watch::Watch;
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
        if model.map(Arc::as_ptr) != self.model.as_ref().map(Arc::as_ptr) {
            self.scratch = model.map(|model| Scratch::new(&model.skeleton));
            self.joints = vec![Mat4::IDENTITY; model.map_or(0, |model| model.skeleton.len())];
            self.instance.take_if(|instance| {
                model.is_none_or(|model| model.skeleton.names() != instance.graph().skeleton().names())
            });
            self.model = model.cloned();
        }
        self.audition = self.audition.take().and_then(|audition| audition.reloaded(project));

        self.revision += 1;
        self.twin.take_if(|twin| document.item(&twin.dataset).is_none());
        self.watch = Watch::default();
        let whole = build.loaded(&self.dataset);
        let part = self
            .rehearsing
            .as_ref()
            .and_then(|rehearsing| loaded(build.export_isolated(&self.dataset, &rehearsing.what)));

        self.rehearsing.take_if(|_| whole.is_some() && part.is_none());
        let graph = part.or(whole);
        self.stale = graph.is_none();
        match (graph, &mut self.instance) {
            (None, _) => return,
            (Some(graph), Some(instance)) => {
                instance.set_dataset(graph.clone()).unwrap_or_else(|_| instance.reload(graph))
            }
            (Some(graph), None) => {
                self.instance = Some(Instance::new(graph));
                self.debugger.restart();
            }
        }
        self.instance.iter().for_each(|instance| self.debugger.set_graph(instance.graph().clone()));
        if self.debugger.game().is_some_and(|game| game.pushes_edits) {
            self.push(project, build).ok();
        }
        self.connect(project);
        self.set_scene(project);
        if !self.playing && self.activity.nodes.is_empty() {
            self.update(0.0);
        }
        self.pair(build);
    }

    /// Follows the graph's preview settings.
    pub(super) fn set_scene(&mut self, project: &Project) {
        let (document, Some(instance)) = (project.document(), &self.instance) else { return };
        self.settings = document.preview_settings();
        self.wiring = Wiring::new(document, &self.settings);
        self.land = Land::new(document, instance.graph().skeleton(), self.settings.ground);
        self.herd = (self.settings.driver == Driver::Flee).then(|| self.herd.take().unwrap_or_default());
        self.herd
            .iter_mut()
            .for_each(|herd| herd.arrange(&self.settings, instance, self.world.translation.xz()));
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
        let Some(mut instance) = self.instance.take() else { return };
        self.give_inputs(project, &mut instance);
        self.guests.connect(project, &mut instance);
        self.instance = Some(instance);
    }

    /// Starts the graph afresh where the character stands.
    pub(super) fn start_again(&mut self, project: &Project) {
        self.instance = self.instance.take().map(|old| Instance::new(old.graph().clone()));
        self.debugger.restart();
        self.connect(project);
        if let Some(twin) = &mut self.twin {
            let graph = twin.instance.take().map(|old| old.graph().clone());
            twin.instance = self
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
        (self.world, self.speed, self.audition) = (Affine3A::IDENTITY, 0.0, None);
        self.trail.clear();
        (self.footing, self.hands, self.warp_path, self.herd) = Default::default();
        self.twin.iter_mut().for_each(|twin| (twin.world, twin.footing) = Default::default());
        self.set_scene(project);
        self.guests.reread();
        self.rehearsing.iter_mut().for_each(Rehearsing::rewind);
        self.start_again(project);
    }
}
