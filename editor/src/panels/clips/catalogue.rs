//! What the browser knows of each clip. What takes long to find out is measured on another thread.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use limber_document::markup::ClipMarkup;
use limber_document::{Assets, ClipCost, ClipMotion, Document};
use limber_project::Project;

use crate::job::{Job, Poll};

/// A measuring job gives its results after about this long, and takes at most this many clips.
const BATCH_TIME: Duration = Duration::from_millis(120);
const BATCH: usize = 400;

/// Where a clip comes from. The order is the browser's.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Group {
    /// Markup, or a made clip, that has lost its clip.
    Lost,
    Model,
    /// A folder's files of one clip each; or with a name, one of its files of several.
    Added {
        folder: String,
        file: Option<String>,
    },
}

pub struct Entry {
    pub name: String,
    /// An index into [`Catalogue::groups`].
    pub group: usize,
    /// In seconds, after the trim. A lost clip has none.
    pub length: Option<f32>,
    pub uses: usize,
    pub has_markers: bool,
    pub has_events: bool,
    pub is_made: bool,
    /// Its markup without the markers, events and curves, which is what the facts depend on.
    pub settings: ClipMarkup,
    pub facts: Facts,
    /// Its index in the model.
    index: Option<usize>,
}

/// Each is `None` until it has been measured.
#[derive(Clone, Copy, Default)]
pub struct Facts {
    pub loops: Option<bool>,
    /// It holds `None` if the markup is at fault.
    pub motion: Option<Option<ClipMotion>>,
    /// It holds `None` if the clip cannot be compressed.
    pub cost: Option<Option<ClipCost>>,
}

/// The facts, from the quickest to measure to the slowest. Whoever wants one gets those before it too.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fact {
    Loops,
    Motion,
    Cost,
}

impl Facts {
    fn first_lacking(&self) -> Option<Fact> {
        let known = [
            (Fact::Loops, self.loops.is_some()),
            (Fact::Motion, self.motion.is_some()),
            (Fact::Cost, self.cost.is_some()),
        ];
        known.into_iter().find(|(_, is_known)| !is_known).map(|(fact, _)| fact)
    }
}

type Batch = Vec<(usize, String, ClipMarkup, Facts)>;

#[derive(Default)]
pub struct Catalogue {
    pub entries: Vec<Entry>,
    pub groups: Vec<Group>,
    /// Changes whenever the entries do.
    pub version: u64,
    /// The revision of the document, and the clips, that the entries are for.
    listed: Option<(u64, Arc<Assets>)>,
    measuring: Option<(Job<Batch>, Arc<Assets>)>,
}

impl Catalogue {
    /// Follows edits, and takes what has been measured.
    pub fn follow(&mut self, project: &Project, assets: &Arc<Assets>) {
        let revision = project.history().logic_revision();
        if self.listed.as_ref().is_none_or(|listed| listed.0 != revision || !Arc::ptr_eq(&listed.1, assets)) {
            self.list(project.document(), assets);
            self.listed = Some((revision, assets.clone()));
            self.version += 1;
        }
        self.take_measured(Duration::ZERO);
    }

    /// Waits so long for the batch that is being measured. Returns whether it brought anything.
    pub fn take_measured(&mut self, patience: Duration) -> bool {
        let (Some((job, measured)), Some((_, assets))) = (&self.measuring, &self.listed) else {
            return false;
        };
        let batch = match job.poll(patience) {
            Poll::Working => return false,
            Poll::Done(batch) if Arc::ptr_eq(measured, assets) => batch,
            Poll::Done(_) | Poll::Failed => Vec::new(),
        };
        let has_any = !batch.is_empty();
        for (index, name, settings, facts) in batch {
            if let Some(entry) =
                self.entries.get_mut(index).filter(|it| it.name == name && it.settings == settings)
            {
                entry.facts = facts;
            }
        }
        (self.measuring, self.version) = (None, self.version + 1);
        has_any
    }

    fn list(&mut self, document: &Document, assets: &Assets) {
        let (model, sources, uses) = (assets.model(), document.sources(), document.clip_uses());
        self.groups = vec![Group::Lost, Group::Model];
        let mut places = HashMap::new();
        let mut group_of = HashMap::new();
        for (path, added) in assets.files() {
            let (folder, file) = path.rsplit_once('/').unwrap_or(("", path));
            let file = Some(file).filter(|_| added.clips.len() > 1);
            let place = *places.entry((folder, file)).or_insert_with(|| {
                self.groups.push(Group::Added { folder: folder.to_owned(), file: file.map(str::to_owned) });
                self.groups.len() - 1
            });
            group_of.extend(added.clips.iter().map(|clip| (clip.as_str(), place)));
        }

        let present: HashMap<&str, usize> =
            model.clips.iter().zip(0..).map(|(clip, index)| (&*clip.name, index)).collect();
        let marked = document.markup();
        let named = marked.keys().chain(sources.made.keys().filter(|clip| !marked.contains_key(*clip)));
        let lost = named.filter(|clip| !present.contains_key(clip.as_str())).map(|clip| (clip, None));
        let before = std::mem::take(&mut self.entries);
        let before: HashMap<&str, &Entry> = before.iter().map(|entry| (entry.name.as_str(), entry)).collect();
        for (name, index) in
            lost.chain(model.clips.iter().zip(0..).map(|(clip, index)| (&clip.name, Some(index))))
        {
            let markup = document.markup_of(name);
            let (has_markers, has_events) = (!markup.markers.is_empty(), !markup.events.is_empty());
            let settings =
                ClipMarkup { markers: Vec::new(), events: Vec::new(), curves: Vec::new(), ..markup };
            let has_same_keys = |old: &Entry| {
                let (old, listed) = old.index.zip(self.listed.as_ref())?;
                Some(listed.1.model().clips[old].shares_tracks_with(&model.clips[index?]))
            };
            let kept = before
                .get(name.as_str())
                .filter(|old| old.settings == settings && has_same_keys(old) == Some(true));
            let mut facts =
                kept.map_or(Facts { loops: settings.looping, ..Facts::default() }, |old| old.facts);
            // It also depends on the model's bound, its body and other clips. The assets keep what has not changed.
            facts
                .cost
                .take_if(|_| self.listed.as_ref().is_none_or(|listed| !std::ptr::eq(&*listed.1, assets)));
            let span = index.map(|index: usize| settings.span(model.clips[index].duration));
            self.entries.push(Entry {
                name: name.clone(),
                group: if index.is_some() {
                    group_of.get(sources.take_of(name)).copied().unwrap_or(1)
                } else {
                    0
                },
                length: span.map(|[start, end]| end - start),
                uses: uses.get(name.as_str()).copied().unwrap_or(0),
                has_markers,
                has_events,
                is_made: sources.made.contains_key(name),
                facts,
                settings,
                index,
            });
        }
    }

    pub fn is_measuring(&self) -> bool {
        self.measuring.is_some()
    }

    /// Starts on the first of these entries that lack a fact, each with the slowest fact that is wanted of it.
    pub fn measure(&mut self, wanted: impl Iterator<Item = (usize, Fact)>) {
        let (None, Some((_, assets))) = (&self.measuring, &self.listed) else { return };
        let lacking = wanted.filter(|&(index, fact)| {
            let Entry { facts, index, .. } = &self.entries[index];
            index.is_some() && facts.first_lacking().is_some_and(|lacking| lacking <= fact)
        });
        let (indices, wanted): (Vec<usize>, Vec<Fact>) = lacking.take(BATCH).unzip();
        let order = |index: usize| {
            let Entry { name, settings, facts, .. } = &self.entries[index];
            (index, name.clone(), settings.clone(), *facts)
        };
        let mut batch: Batch = indices.into_iter().map(order).collect();
        if batch.is_empty() {
            return;
        }
        let clips = assets.clone();
        let job = Job::spawn(move |_| {
            // The loops come first, since no clip has to be converted for them.
            let start = Instant::now();
            let has_time = || start.elapsed() < BATCH_TIME;
            for (_, name, settings, facts) in batch.iter_mut().take_while(|_| has_time()) {
                facts.loops.get_or_insert_with(|| clips.loops(name, settings));
            }
            let moving = batch.iter_mut().zip(&wanted).filter(|(_, fact)| **fact >= Fact::Motion);
            for ((_, name, settings, facts), _) in moving.take_while(|_| has_time()) {
                facts.motion.get_or_insert_with(|| clips.motion(name, settings));
            }
            let costed = batch.iter_mut().zip(&wanted).filter(|(_, fact)| **fact >= Fact::Cost);
            for ((_, name, settings, facts), _) in costed.take_while(|_| has_time()) {
                facts.cost.get_or_insert_with(|| clips.cost(name, settings));
            }
            Some(batch)
        });
        self.measuring = Some((job, assets.clone()));
    }
}
