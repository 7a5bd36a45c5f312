//! The clip that the pointer rests on, which plays for as long as it does.

use std::time::Duration;

use limber_project::Project;

use super::ClipPreview;
use crate::job::{Job, Poll};

#[derive(Default)]
pub(super) struct Hover {
    /// The clip that has been asked for since the last tick.
    pub wanted: Option<String>,
    pub clip: Option<ClipPreview>,
    /// The clip that was last started on, so that one which fails is not tried in every frame.
    started: Option<String>,
    /// There is one at a time, since compressing cannot be given up halfway.
    loading: Option<Job<ClipPreview>>,
}

impl Hover {
    pub fn is_moving(&self) -> bool {
        self.clip.is_some() || self.loading.is_some()
    }

    pub fn tick(&mut self, project: &Project, dt: f32) {
        let wanted = self.wanted.take();
        match self.loading.as_ref().map(|job| job.poll(Duration::ZERO)) {
            Some(Poll::Done(clip)) => (self.clip, self.loading) = (Some(clip), None),
            Some(Poll::Failed) => self.loading = None,
            Some(Poll::Working) | None => {}
        }
        self.clip.take_if(|clip| Some(&clip.name) != wanted.as_ref());
        self.started.take_if(|started| Some(&*started) != wanted.as_ref());
        if let (Some(name), Ok(assets), None, None) = (wanted, project.assets(), &self.started, &self.loading)
        {
            let (assets, markup) = (assets.clone(), project.document().markup_of(&name));
            self.started = Some(name.clone());
            self.loading = Some(Job::spawn(move |_| ClipPreview::of(&assets, &name, markup).ok()));
        }
        self.clip.iter_mut().for_each(|clip| clip.advance(dt));
    }
}
