//! Puts a model together from its file, its import settings, its other files of clips and its made clips.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use glam::{EulerRot, Quat, Vec3};
use limber_import::{
    BodyCorrections, BodyMap, Mirror, Misfit, Model, SourceClip, Transfer, TransferSettings,
};
use rayon::prelude::*;

use crate::sources::{BodyJoints, ClipFile, ImportSettings, Sources};

/// A file of clips as it was read, or why it could not be.
pub type ReadFile = Result<Arc<Model>, String>;

/// What has become of a file of clips.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AddedFile {
    /// How its joints were matched, or why it could not be read.
    pub transfer: Result<Transfer, String>,
    /// The names that its clips have in the model.
    pub clips: Vec<String>,
    pub(super) converted: Vec<SourceClip>,
}

/// The parts of an assembled model. Those that an edit leaves alone are used again, with their keys.
#[derive(Debug)]
pub(super) struct Library {
    pub original: Arc<Model>,
    pub sources: Arc<Sources>,
    /// The original with its import settings applied.
    character: Arc<Model>,
    pub misfits: Vec<Misfit>,
    pub files: BTreeMap<String, AddedFile>,
    /// For each clip of those, by its name in the model: its file's path, and its index there.
    pub places: HashMap<String, (String, usize)>,
    /// Clips, each with its mirror image.
    mirrored: Vec<[SourceClip; 2]>,
    /// Once a clip has been mirrored.
    pub mirror: Option<Mirror>,
    pub warnings: Vec<String>,
    /// The clip names that two files have, each with those files.
    pub ambiguous: HashMap<String, [String; 2]>,
}

impl Library {
    pub fn new(model: Arc<Model>) -> Self {
        let misfits = model.misfits();
        Self {
            original: model.clone(),
            sources: Arc::default(),
            character: model,
            warnings: misfits.iter().map(|&misfit| describe(misfit, &ImportSettings::default())).collect(),
            misfits,
            files: BTreeMap::new(),
            places: HashMap::new(),
            mirrored: Vec::new(),
            mirror: None,
            ambiguous: HashMap::new(),
        }
    }

    /// The parts for other sources, and the whole model. `read` gives the file at a stored path.
    pub fn arranged(
        &self,
        sources: &Arc<Sources>,
        mut read: impl FnMut(&str) -> ReadFile,
    ) -> (Self, Arc<Model>) {
        let mut next = Self {
            original: self.original.clone(),
            sources: sources.clone(),
            character: self.character.clone(),
            misfits: self.misfits.clone(),
            files: BTreeMap::new(),
            places: HashMap::new(),
            mirrored: Vec::new(),
            mirror: self.mirror.clone(),
            warnings: Vec::new(),
            ambiguous: HashMap::new(),
        };
        let is_placed_alike = sources.import.places_like(&self.sources.import);
        if !is_placed_alike {
            next.place();
        }
        next.warnings.extend(next.misfits.iter().map(|&misfit| describe(misfit, &sources.import)));
        next.warnings.extend(lost_parts("the model", &next.original, &sources.import.body));
        if sources.files.is_empty() && sources.made.is_empty() && sources.import.names.is_empty() {
            let model = next.character.clone();
            return (next, model);
        }

        let mut model = Model::clone(&next.character);
        let mut taken: HashSet<String> = model.clips.iter().map(|clip| clip.name.clone()).collect();
        next.rename_own_clips(&mut taken, &mut model);
        let files: Vec<_> =
            sources.files.iter().map(|(path, settings)| (path, settings, read(path))).collect();
        let converted = files.into_par_iter().map(|(path, settings, source)| {
            let is_same_file = |added: &&AddedFile| {
                let both = added.transfer.as_ref().ok().zip(source.as_ref().ok());
                both.is_some_and(|(a, b)| std::ptr::eq(a.source(), &**b))
            };
            let kept = self.files.get(path).filter(is_same_file);
            let before = self.sources.files.get(path).map(|before| before.named_like(settings));
            let kept = kept.filter(|_| is_placed_alike && before.as_ref() == Some(settings));
            (path, kept.cloned().unwrap_or_else(|| next.convert(source, settings)))
        });
        for (path, added) in converted.collect::<Vec<_>>() {
            next.add(path, added, &mut taken, &mut model);
        }
        next.make_clips(&self.mirrored, &mut model);
        (next, Arc::new(model))
    }

    fn rename_own_clips(&mut self, taken: &mut HashSet<String>, model: &mut Model) {
        let names = &self.sources.import.names;
        taken.retain(|own| !names.contains_key(own));
        for clip in &mut model.clips {
            let Some(new) = names.get(&clip.name) else { continue };
            if new.is_empty() || !taken.insert(new.clone()) {
                clip.name = crate::free_name(&clip.name, '_', |name| taken.insert(name.to_owned()));
                self.warnings.push(format!(
                    "The clip `{}` cannot be called `{new}`, as another has that name. Rename it in the Clips panel.",
                    clip.name
                ));
            } else {
                clip.name.clone_from(new);
            }
        }
    }

    fn place(&mut self) {
        let import = &self.sources.import;
        let mut character = self.original.placed(import.scale, import.axes()).unwrap_or_else(|error| {
            self.warnings.push(format!("The import settings are not applied, as {error}. Lower the scale."));
            Model::clone(&self.original)
        });
        character.correct_body(&corrections(&character, &import.body));
        self.character = Arc::new(character);
        (self.misfits, self.mirror) = (self.character.misfits(), None);
    }

    fn convert(&self, source: ReadFile, settings: &ClipFile) -> AddedFile {
        let transfer = source.map(|source| {
            let pair = |(ours, theirs): (&String, &String)| {
                Some((self.character.skeleton.find(ours)?, source.skeleton.find(theirs)))
            };
            let turn = |(joint, degrees): (&String, &Vec3)| {
                let [x, y, z] = degrees.to_array().map(f32::to_radians);
                Some((self.character.skeleton.find(joint)?, Quat::from_euler(EulerRot::YXZ, y, x, z)))
            };
            let settings = TransferSettings {
                retarget: settings.retarget,
                axes: settings.axes(),
                character_axes: self.sources.import.axes(),
                joints: settings.joints.iter().filter_map(pair).collect(),
                body: corrections(&source, &settings.body),
                pose: settings.pose.iter().filter_map(turn).collect(),
                without_ik: settings.without_ik,
            };
            Transfer::new(source, &self.character, &settings)
        });
        AddedFile {
            converted: transfer.iter().flat_map(Transfer::clips).collect(),
            clips: Vec::new(),
            transfer,
        }
    }

    fn add(&mut self, path: &str, mut added: AddedFile, taken: &mut HashSet<String>, model: &mut Model) {
        let settings = &self.sources.files[path];
        added.clips.clear();
        let names = settings.clip_names(path, &added.converted);
        for (index, (clip, name)) in added.converted.iter().zip(names).enumerate() {
            if !taken.insert(name.clone()) {
                if let Some((first, _)) = self.places.get(&name) {
                    self.ambiguous.insert(name.clone(), [first.clone(), path.to_owned()]);
                }
                self.warnings.push(format!(
                    "The clip `{name}` of `{path}` is left out, as another has that name. Give the file a prefix."
                ));
                continue;
            }
            let mut clip = clip.clone();
            clip.name.clone_from(&name);
            model.clips.push(clip);
            self.places.insert(name.clone(), (path.to_owned(), index));
            added.clips.push(name);
        }
        match &added.transfer {
            Err(why) => self.warnings.push(format!("The clips of `{path}` are missing: {why}.")),
            Ok(transfer) if transfer.hardly_matches() => self.warnings.push(format!(
                "`{path}` hardly matches the model: its clips move {} of {} joints. \
                 Correct the file's parts in the Body panel, or its joint map in the Clips panel.",
                transfer.map().iter().flatten().count(),
                transfer.map().len()
            )),
            Ok(transfer) if is_other_creature(transfer.body(), model.body()) => self.warnings.push(format!(
                "Of `{path}` and the model, one stands on four legs and the other on two. Use clips of the model's \
                 own kind, or correct their parts in the Body panel."
            )),
            Ok(transfer) => {
                let lost = settings.joints.iter().flat_map(|(ours, theirs)| {
                    let lacks = |model: &Model, name: &String| {
                        !name.is_empty() && model.skeleton.find(name).is_none()
                    };
                    [lacks(model, ours).then_some(ours), lacks(transfer.source(), theirs).then_some(theirs)]
                });
                let unposed = settings.pose.keys().filter(|joint| model.skeleton.find(joint).is_none());
                self.warnings.extend(lost_parts(&format!("`{path}`"), transfer.source(), &settings.body));
                self.warnings.extend(lost.flatten().chain(unposed).map(|joint| {
                    format!("The joint map of `{path}` names `{joint}`, which is gone. Correct it in the Clips panel.")
                }));
            }
        }
        self.files.insert(path.to_owned(), added);
    }

    fn make_clips(&mut self, earlier: &[[SourceClip; 2]], model: &mut Model) {
        let from_files: HashMap<String, usize> =
            model.clips.iter().enumerate().map(|(index, clip)| (clip.name.clone(), index)).collect();
        for (name, made) in &self.sources.made {
            let (of, mirrored) = self
                .sources
                .making(name)
                .fold((&made.of, false), |(_, mirrored), it| (&it.of, mirrored != it.mirrored));
            let original = match from_files.get(of) {
                _ if from_files.contains_key(name) => {
                    Err("a file has a clip of that name. Rename it".to_owned())
                }
                Some(&index) => Ok(&model.clips[index]),
                None => {
                    Err(format!("the model has no clip `{of}` to make it from. Restore that, or delete it"))
                }
            };
            let warn = |why| {
                self.warnings.push(format!("The clip `{name}` cannot be made: {why} in the Clips panel."))
            };
            let Ok(original) = original.map_err(warn) else { continue };
            let mut clip = original.clone();
            if mirrored {
                let mirror = self.mirror.get_or_insert_with(|| Mirror::new(&self.character));
                let known =
                    self.mirrored.iter().chain(earlier).find(|[it, _]| it.shares_tracks_with(original));
                clip = known.map(|[_, image]| image.clone()).unwrap_or_else(|| mirror.clip(original));
                self.mirrored.push([original.clone(), clip.clone()]);
            }
            clip.name.clone_from(name);
            model.clips.push(clip);
        }
    }
}

/// A part whose joint is gone keeps its guess.
fn corrections(model: &Model, joints: &BodyJoints) -> BodyCorrections {
    let joint = |name: &str| if name.is_empty() { Some(None) } else { model.skeleton.find(name).map(Some) };
    joints.iter().filter_map(|(&part, name)| Some((part, joint(name)?))).collect()
}

fn lost_parts(owner: &str, model: &Model, joints: &BodyJoints) -> Vec<String> {
    let lost = joints.iter().filter(|(_, name)| !name.is_empty() && model.skeleton.find(name).is_none());
    lost.map(|(part, name)| {
        format!(
            "The body map of {owner} has `{name}` as its {part}, which is gone. Correct it in the Body panel."
        )
    })
    .collect()
}

impl ImportSettings {
    /// The settings that cure a misfit which shows with these.
    #[must_use]
    pub(crate) fn curing(&self, misfit: Misfit) -> Self {
        match misfit {
            Misfit::Size { factor, .. } => Self {
                scale: (self.scale * factor).clamp(*Self::SCALES.start(), *Self::SCALES.end()),
                ..self.clone()
            },
            Misfit::Lying(axes) => self.with_axes(self.axes().then(axes)),
        }
    }
}

/// What is wrong, and the setting that cures it.
pub(super) fn describe(misfit: Misfit, import: &ImportSettings) -> String {
    let cured = import.curing(misfit);
    match misfit {
        Misfit::Size { metres, factor } => {
            let size =
                if factor < 1.0 { format!("large: {metres:.0} m") } else { format!("small: {metres:.3} m") };
            format!(
                "The character is absurdly {size}. Try a scale of {} in the import settings.",
                cured.scale
            )
        }
        Misfit::Lying(_) => format!(
            "The character is lying down or upside down. Try {} as the up axis in the import settings.",
            cured.up
        ),
    }
}

fn is_other_creature(one: &BodyMap, other: &BodyMap) -> bool {
    one.on_four_legs != other.on_four_legs && [one, other].iter().all(|body| body.limbs().count() == 4)
}
