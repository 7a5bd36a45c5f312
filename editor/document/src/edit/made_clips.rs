//! Cutting, mirroring, renaming and removing a model's clips.

use std::collections::HashSet;

use limber_import::mirrored_name;

use super::{Refusal, Renamed, Renamings, Transaction};
use crate::markup::{Additive, ClipMarkup};
use crate::sources::{ClipFile, MadeClip, NewNames, SourceEntry, own_names};
use crate::{AddedFile, Assets, Document};

impl Document {
    fn is_taken(&self, assets: &Assets, name: &str) -> bool {
        assets.model().find_clip(name).is_some() || self.sources().made.contains_key(name)
    }

    /// The clips that have been cut from a take. An additive copy of the whole of it is none.
    pub fn cuts_of<'a>(&'a self, take: &str) -> impl Iterator<Item = &'a String> {
        let whole = self.markup_of(take);
        let is_copy = move |it: ClipMarkup| {
            it.additive != whole.additive && (it.start, it.end) == (whole.start, whole.end)
        };
        let made = self.sources().made.iter().filter(move |(_, made)| made.of == take && !made.mirrored);
        made.map(|(name, _)| name).filter(move |name| !is_copy(self.markup_of(name)))
    }

    /// Says why a clip cannot be given a name, if it cannot.
    pub fn check_clip_name(&self, assets: &Assets, clip: &str, name: &str) -> Result<(), Refusal> {
        // Markup that a vanished clip has left behind keeps its name too.
        if name.trim().is_empty() || self.is_taken(assets, name) || self.markup().contains_key(name) {
            return Err(Refusal("A clip needs a name that no other has.".into()));
        }
        match assets.model().find_clip(clip).and_then(|index| assets.original().clips.get(index)) {
            Some(own) if !own.events.is_empty() => Err(Refusal(format!(
                "The model's file has events for {clip}, by that name. Rename it there."
            ))),
            _ => Ok(()),
        }
    }
}

fn duration_of(assets: &Assets, clip: &str) -> Result<f32, Refusal> {
    Ok(assets.model().clips[assets.model().find_clip(clip).ok_or_else(Refusal::gone)?].duration)
}

impl Transaction<'_> {
    fn make(&mut self, assets: &Assets, mut names: impl Iterator<Item = String>, made: MadeClip) -> String {
        // Markup that a vanished clip has left behind is not this one's.
        let is_free = |name: &String| !self.is_taken(assets, name) && !self.markup().contains_key(name);
        let name = names.find(is_free).unwrap_or_default();
        self.set_source_entry(SourceEntry::Made(name.clone(), Some(made)));
        name
    }

    /// Makes a clip of the part of `take` from where its last cut ends up to `time`, or to its end if `time`
    /// is not beyond that. Returns the new clip's name.
    pub fn cut_clip(&mut self, assets: &Assets, take: &str, time: f32) -> Result<String, Refusal> {
        let duration = duration_of(assets, take)?;
        let [first, last] = self.markup_of(take).span(duration);
        let ends: Vec<f32> = self.cuts_of(take).map(|cut| self.markup_of(cut).span(duration)[1]).collect();
        // A time that has been snapped to a frame stays on it.
        let frame = time * assets.frame_rate(take);
        let time = if (frame - frame.round()).abs() < 1e-3 { time } else { (time * 1000.0).round() / 1000.0 };
        let end = if time > first && time < last && !ends.contains(&time) { time } else { last };
        let start = ends.into_iter().filter(|&it| it < end).fold(first, f32::max);
        self.cut_stretch(assets, take, [start, end])
    }

    /// Makes a clip of the part of `take` between two times. Returns the new clip's name.
    pub fn cut_stretch(&mut self, assets: &Assets, take: &str, stretch: [f32; 2]) -> Result<String, Refusal> {
        let (duration, mut markup) = (duration_of(assets, take)?, self.markup_of(take));
        let last = duration.max(markup.span(duration)[1]);
        let [start, end] = [stretch[0], stretch[1].min(last)];
        if start > last {
            return Err(Refusal(format!("{take} ends before that stretch. Choose an earlier one.")));
        }
        markup.set_span([start, end], duration);
        markup.looping = None;
        markup.markers.retain(|marker| (start..=end).contains(&marker.time));
        markup.events.retain(|event| event.time <= end && event.time + event.length >= start);
        let names = (1..).map(|number| format!("{take}_{number}"));
        let name = self.make(assets, names, MadeClip { of: take.to_owned(), mirrored: false });
        self.set_markup(&name, markup);
        Ok(name)
    }

    /// Makes a clip's mirror image, unless it has one. Returns that one's name.
    pub fn mirror_clip(&mut self, assets: &Assets, clip: &str) -> Result<String, Refusal> {
        assets.model().find_clip(clip).ok_or_else(Refusal::gone)?;
        let image = self.add_mirror(assets, clip);
        // The image must be the difference from the image of the reference.
        let markup = self.markup_of(clip);
        if markup.additive == Additive::OtherClip
            && assets.model().find_clip(&markup.reference_clip).is_some()
        {
            self.add_mirror(assets, &markup.reference_clip);
        }
        Ok(image)
    }

    fn add_mirror(&mut self, assets: &Assets, clip: &str) -> String {
        self.sources().mirror_of(clip).cloned().unwrap_or_else(|| {
            let numbered = (2..).map(|number| format!("{clip}_mirrored_{number}"));
            let names = [mirrored_name(clip), format!("{clip}_mirrored")].into_iter().chain(numbered);
            self.make(assets, names, MadeClip { of: clip.to_owned(), mirrored: true })
        })
    }

    /// A clip that is the difference of `clip` from the start of `reference`. It is made unless there is one, and an
    /// additive clip serves as it is.
    pub(super) fn additive_copy(&mut self, assets: &Assets, clip: &str, reference: &str) -> String {
        if self.markup_of(clip).additive != Additive::No {
            return clip.to_owned();
        }
        let markup = ClipMarkup {
            additive: Additive::OtherClip,
            reference_clip: reference.to_owned(),
            reference_time: self.markup_of(reference).start.unwrap_or(0.0).max(0.0),
            ..self.markup_of(clip)
        };
        let copy = MadeClip { of: clip.to_owned(), mirrored: false };
        let mut made = self.sources().made.iter();
        if let Some((name, _)) = made.find(|&(name, it)| *it == copy && self.markup_of(name) == markup) {
            return name.clone();
        }
        let numbered = (2..).map(|number| format!("{clip}_additive_{number}"));
        let name = self.make(assets, [format!("{clip}_additive")].into_iter().chain(numbered), copy);
        self.set_markup(&name, markup);
        name
    }

    /// Renames any clip wherever this graph and the markup use it. Its file is left as it is.
    pub fn rename_clip(&mut self, assets: &Assets, from: &str, to: &str) -> Result<(), Refusal> {
        if self.sources().made.contains_key(from) {
            return self.rename_made_clip(assets, from, to);
        }
        let index = assets.model().find_clip(from).ok_or_else(Refusal::gone)?;
        self.check_clip_name(assets, from, to)?;
        let set = |names: &mut NewNames, own: &str, usual: &str| match to == usual {
            true => names.remove(own),
            false => names.insert(own.to_owned(), to.to_owned()),
        };
        if let Some(own) = assets.original().clips.get(index) {
            let mut import = self.sources().import.clone();
            set(&mut import.names, &own.name, &own.name);
            self.set_source_entry(SourceEntry::Import(import));
        } else {
            let mut files = assets.files().iter();
            let (path, added) =
                files.find(|(_, file)| file.clips.iter().any(|it| it == from)).ok_or_else(Refusal::gone)?;
            let mut file = self.sources().files.get(path).cloned().ok_or_else(Refusal::gone)?;
            let clips = &added.transfer.as_ref().map_err(|_| Refusal::gone())?.source().clips;
            let mut names = own_names(path, clips).into_iter().zip(file.clip_names(path, clips));
            let (own, _) = names.find(|(_, name)| name == from).ok_or_else(Refusal::gone)?;
            set(&mut file.names, &own, &format!("{}{own}", file.prefix));
            self.set_source_entry(SourceEntry::File(path.clone(), Some(file)));
        }
        self.follow_clips(&[(from.to_owned(), to.to_owned())].into())
    }

    /// Renames a made clip wherever this graph and the markup use it.
    pub fn rename_made_clip(&mut self, assets: &Assets, from: &str, to: &str) -> Result<(), Refusal> {
        let made = self.sources().made.get(from).cloned().ok_or_else(Refusal::gone)?;
        self.check_clip_name(assets, from, to)?;
        // A cut's first real name may tell whether it loops. Any later one must not change how it plays.
        let is_numbered =
            from.strip_prefix(&format!("{}_", made.of)).is_some_and(|it| it.parse::<u32>().is_ok());
        let is_fresh = is_numbered && !self.clip_uses().contains_key(from);
        let markup = self.markup_of(from);
        if !made.mirrored && !is_fresh && markup.looping.is_none() {
            let loops = assets.loops(from, &markup);
            if loops != assets.would_loop_if_called(to, from, &markup) {
                self.set_markup(from, ClipMarkup { looping: Some(loops), ..markup });
            }
        }
        self.set_source_entry(SourceEntry::Made(from.to_owned(), None));
        self.set_source_entry(SourceEntry::Made(to.to_owned(), Some(made)));
        self.follow_clips(&[(from.to_owned(), to.to_owned())].into())
    }

    /// Changes a file's settings. Whatever uses its clips follows them to their new names.
    pub fn set_clip_file(&mut self, assets: &Assets, path: &str, settings: ClipFile) -> Result<(), Refusal> {
        self.set_clip_files(assets, vec![(path.to_owned(), settings)])
    }

    /// The same for several files, each by its path.
    pub fn set_clip_files(&mut self, assets: &Assets, files: Vec<(String, ClipFile)>) -> Result<(), Refusal> {
        let mut renamed = NewNames::new();
        for (path, new) in &files {
            let old = self.sources().files.get(path).ok_or_else(Refusal::gone)?;
            let Some(AddedFile { transfer: Ok(transfer), clips, .. }) = assets.files().get(path) else {
                continue;
            };
            let [before, after] = [old, new].map(|file| file.clip_names(path, &transfer.source().clips));
            // A clip that was left out for its name has nothing to take along.
            let present: HashSet<&String> = clips.iter().collect();
            renamed.extend(
                before.into_iter().zip(after).filter(|(from, to)| from != to && present.contains(from)),
            );
        }
        let all = assets.model().clips.iter().map(|clip| &clip.name).chain(self.sources().made.keys());
        let mut taken: HashSet<&String> = all.filter(|name| !renamed.contains_key(*name)).collect();
        if let Some(name) = renamed.values().find(|name| !taken.insert(name)) {
            return Err(Refusal(format!("Another clip is called {name}. Choose another prefix.")));
        }
        for (path, settings) in files {
            self.set_source_entry(SourceEntry::File(path, Some(settings)));
        }
        if renamed.is_empty() { Ok(()) } else { self.follow_clips(&renamed) }
    }

    /// Moves the clips' markup, and all that names them, to their new names at once.
    fn follow_clips(&mut self, renamed: &NewNames) -> Result<(), Refusal> {
        let follow = |name: &mut String| {
            if let Some(new) = renamed.get(name) {
                name.clone_from(new);
            }
        };
        let mut markup = self.whole_markup();
        let moved: Vec<_> =
            renamed.iter().filter_map(|(from, to)| Some((to.clone(), markup.clips.remove(from)?))).collect();
        markup.clips.extend(moved);
        markup.clips.values_mut().for_each(|clip| follow(&mut clip.reference_clip));
        markup.sources.made.values_mut().for_each(|made| follow(&mut made.of));
        self.set_whole_markup(&markup);

        self.rename(Renamings::new(Renamed::Clip, renamed.clone()))
    }

    /// Drops a clip's own markup. A mirrored clip then follows its original's again.
    pub(crate) fn forget_markup(&mut self, clip: &str) {
        self.set_markup(clip, ClipMarkup::default());
    }

    /// Removes a made clip with its markup, and those made from it.
    pub fn remove_made_clip(&mut self, clip: &str) {
        self.remove_clips(&[clip.to_owned()]);
    }

    /// Removes a file of clips with their markup, and the clips made from them. The file is left on disk.
    pub fn remove_clip_file(&mut self, assets: &Assets, path: &str) {
        self.remove_clips(assets.files().get(path).map_or(&[], |file| &file.clips));
        self.set_source_entry(SourceEntry::File(path.to_owned(), None));
    }

    fn remove_clips(&mut self, clips: &[String]) {
        let sources = self.sources();
        let heirs =
            sources.made.keys().filter(|name| sources.making(name).any(|made| clips.contains(&made.of)));
        for clip in heirs.chain(clips).cloned().collect::<Vec<_>>() {
            self.forget_markup(&clip);
            self.set_source_entry(SourceEntry::Made(clip, None));
        }
    }
}
