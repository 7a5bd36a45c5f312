//! Cutting, mirroring, renaming and removing the clips that are added to a model.

use limber_import::mirrored_name;

use super::{Refusal, Transaction};
use crate::kinds::{Dataset, Fill, PoseSlot};
use crate::markup::{Additive, ClipMarkup};
use crate::sources::{ClipFile, MadeClip, SourceEntry};
use crate::{Assets, Item, Key, Kind, Scope};

impl Transaction<'_> {
    fn is_taken(&self, assets: &Assets, name: &str) -> bool {
        assets.model().find_clip(name).is_some() || self.sources().made.contains_key(name)
    }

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
        let duration =
            assets.model().clips[assets.model().find_clip(take).ok_or_else(Refusal::gone)?].duration;
        let mut markup = self.markup_of(take);
        let [first, last] = markup.span(duration);
        let cuts = self.sources().made.iter().filter(|(_, made)| made.of == take && !made.mirrored);
        let ends: Vec<f32> = cuts.map(|(cut, _)| self.markup_of(cut).span(duration)[1]).collect();
        let time = (time * 1000.0).round() / 1000.0;
        let end = if time > first && time < last && !ends.contains(&time) { time } else { last };
        let start = ends.into_iter().filter(|&it| it < end).fold(first, f32::max);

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

    /// Renames a made clip wherever this graph and the markup use it.
    pub fn rename_made_clip(&mut self, assets: &Assets, from: &str, to: &str) -> Result<(), Refusal> {
        let made = self.sources().made.get(from).cloned().ok_or_else(Refusal::gone)?;
        if to.trim().is_empty() || self.is_taken(assets, to) {
            return Err(Refusal("A clip needs a name that no other has.".into()));
        }
        self.set_source_entry(SourceEntry::Made(from.to_owned(), None));
        self.set_source_entry(SourceEntry::Made(to.to_owned(), Some(made)));
        self.follow_clip(from, to)
    }

    /// Changes a file's settings. Whatever uses its clips follows them to their new names.
    pub fn set_clip_file(&mut self, assets: &Assets, path: &str, settings: ClipFile) -> Result<(), Refusal> {
        let old = self.sources().files.get(path).ok_or_else(Refusal::gone)?.prefix.clone();
        let clips = assets.files().get(path).into_iter().flat_map(|file| &file.clips);
        for from in clips.filter(|_| old != settings.prefix) {
            let to = format!("{}{}", settings.prefix, from.strip_prefix(&old).unwrap_or(from));
            if self.is_taken(assets, &to) {
                return Err(Refusal(format!("Another clip is called {to}. Choose another prefix.")));
            }
            self.follow_clip(from, &to)?;
        }
        self.set_source_entry(SourceEntry::File(path.to_owned(), Some(settings)));
        Ok(())
    }

    fn follow_clip(&mut self, from: &str, to: &str) -> Result<(), Refusal> {
        let mut markup = self.whole_markup();
        markup.follow_clip(from, to);
        self.set_whole_markup(&markup);
        let datasets: Vec<Key> = self.children(&Scope::Datasets).map(|(key, _)| key.clone()).collect();
        let previews =
            |(_, item): &(&Key, &Item)| matches!(&item.kind, Kind::PoseSlot(slot) if slot.preview == from);
        let pose_slots: Vec<Key> = self.own_items().filter(previews).map(|(key, _)| key.clone()).collect();
        for key in &datasets {
            self.update(key, |dataset: &mut Dataset| {
                for fill in dataset.slots.values_mut().filter(|fill| **fill == Fill::Clip(from.to_owned())) {
                    *fill = Fill::Clip(to.to_owned());
                }
            })?;
        }
        pose_slots
            .iter()
            .try_for_each(|key| self.update(key, |slot: &mut PoseSlot| slot.preview = to.to_owned()))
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
