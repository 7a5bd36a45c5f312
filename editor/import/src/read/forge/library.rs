//! Finds and keeps the armatures and block models that a state machine names.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use super::armature::Armature;
use super::boxes::{self, Cuboid};
use super::json::{self, Node, quoted};
use super::{EXTENSION, Result, Signal};
use crate::{ImportError, in_any_case};

const MAX_ARMATURES: usize = 32;
const MAX_PARENTS: usize = 64;
const MAX_WARNINGS: usize = 100;

/// An armature, and the boxes that it moves.
pub(super) struct Part {
    /// The armature's file.
    pub path: PathBuf,
    pub armature: Armature,
    pub boxes: Vec<Cuboid>,
}

pub(super) struct Library {
    /// The folder that holds a folder for each mod.
    assets: PathBuf,
    /// The index of the part that each armature's file was read into.
    known: HashMap<PathBuf, usize>,
    /// In the order in which they were first named, which is that of their joints and clips in the model.
    pub parts: Vec<Part>,
    pub sought: Vec<PathBuf>,
    pub warnings: Warnings,
}

/// What was left out, in words that name each file from the `assets` folder.
pub(super) struct Warnings {
    assets: PathBuf,
    machine: PathBuf,
    pub lines: Vec<String>,
}

impl Warnings {
    pub fn add(&mut self, fault: ImportError) {
        let line = match self.lines.len() {
            // Whoever shows a model's warnings names its file.
            ..MAX_WARNINGS if fault.path == self.machine => fault.problem,
            ..MAX_WARNINGS => format!("{}: {}", self.short(&fault.path), fault.problem),
            MAX_WARNINGS => "there are more warnings. Correct these to see them.".to_owned(),
            _ => return,
        };
        self.lines.push(line);
    }

    fn short(&self, path: &Path) -> String {
        let outside = self.assets.parent().unwrap_or(&self.assets);
        path.strip_prefix(outside).unwrap_or(path).to_string_lossy().replace('\\', "/")
    }

    /// An event's text, unless it is dropped.
    pub fn event(&mut self, node: &Node<'_>) -> Result<Option<String>> {
        let text = node.text()?;
        if Signal::of(text) == Signal::Unknown {
            self.add(node.fault(format!(
                "the event {} is dropped. Write `!transition:STATE`, or a name without `!` for the game.",
                quoted(text)
            )));
            return Ok(None);
        }
        Ok(Some(text.to_owned()))
    }
}

/// The folder around `assets/MOD/asms`, or else the nearest called `assets`, or else one beside the file.
fn assets_folder(machine: &Path) -> PathBuf {
    let mut machine = std::path::absolute(machine).unwrap_or_else(|_| machine.to_owned());
    if machine.components().any(|part| part == Component::ParentDir) {
        machine = machine.canonicalize().unwrap_or(machine);
    }
    let named = |name: &str| machine.ancestors().find(|folder| folder.ends_with(name));
    let around = named("asms").and_then(|folder| folder.parent()?.parent()).or_else(|| named("assets"));
    around.map_or_else(|| machine.with_file_name("assets"), Path::to_owned)
}

impl Library {
    pub fn around(machine: &Path) -> Self {
        let assets = assets_folder(machine);
        let warnings = Warnings { assets: assets.clone(), machine: machine.to_owned(), lines: Vec::new() };
        Self { assets, known: HashMap::new(), parts: Vec::new(), sought: Vec::new(), warnings }
    }

    /// How many events each clip has, in the model's order.
    pub fn event_counts(&self) -> Vec<usize> {
        self.parts.iter().flat_map(|part| &part.armature.clips).map(|clip| clip.events.len()).collect()
    }

    /// The index in the model of the clip `location@name`. Without one, `node` gets a warning.
    pub fn clip(&mut self, node: &Node<'_>, location: &str, name: &str) -> Result<Option<usize>> {
        let found = self.part(node, location)?.and_then(|part| {
            let Part { path, armature, .. } = &self.parts[part];
            let before: usize = self.parts[..part].iter().map(|part| part.armature.clips.len()).sum();
            armature.clips.iter().position(|clip| clip.name == name).map(|clip| before + clip).ok_or_else(
                || {
                    (
                        format!("{} has no clip {}", self.warnings.short(path), quoted(name)),
                        "Add it, or correct the name",
                    )
                },
            )
        });
        let warn =
            |(why, cure)| self.warnings.add(node.fault(format!("{why}, so this is the rest pose. {cure}.")));
        Ok(found.map_err(warn).ok())
    }

    /// The index of a part, or why there is none and the cure.
    fn part(&mut self, node: &Node<'_>, location: &str) -> Result<std::result::Result<usize, Absence>> {
        let paths = match () {
            () if location.contains('#') => {
                Err(("a `#variant` is not supported".into(), "Name the model itself"))
            }
            () if location.ends_with(".b3d") => {
                Err(("B3D models are not supported".into(), "Use a JSON block model"))
            }
            () => self
                .find("armatures", location)
                .and_then(|armature| Ok((armature, self.find("models", location)?))),
        };
        let (path, model) = match paths {
            Ok(paths) => paths,
            Err(absence) => return Ok(Err(absence)),
        };
        if let Some(&part) = self.known.get(&path) {
            return Ok(Ok(part));
        }
        if self.parts.len() == MAX_ARMATURES {
            return Err(
                node.fault(format!("the machine names more than {MAX_ARMATURES} armatures. Split it."))
            );
        }
        let boxes = self.boxes(model)?;
        let armature =
            Armature::read(&Node::root(&path, &json::read(&path)?), boxes.len(), &mut self.warnings)?;
        self.known.insert(path.clone(), self.parts.len());
        self.parts.push(Part { path, armature, boxes });
        Ok(Ok(self.parts.len() - 1))
    }

    /// The file of `mod:path` in one of the mod's folders.
    fn find(&mut self, folder: &str, location: &str) -> std::result::Result<PathBuf, Absence> {
        let (owner, inside) = location.split_once(':').unwrap_or(("", location));
        let inside = inside.replace('\\', "/");
        let relative =
            format!("{}/{folder}/{inside}.{EXTENSION}", if owner.is_empty() { "minecraft" } else { owner });
        let is_plain = |part: Component<'_>| matches!(part, Component::Normal(_));
        if !Path::new(&relative).components().all(is_plain) {
            return Err((
                format!("{} leads out of the `assets` folder", quoted(location)),
                "Write it as `mod:block/name`",
            ));
        }
        let path = in_any_case(self.assets.join(&relative));
        if self.sought.len() < MAX_ARMATURES * MAX_PARENTS && !self.sought.contains(&path) {
            self.sought.push(path.clone());
        }
        let missing = || {
            (
                format!("{} does not exist", quoted(&self.warnings.short(&path))),
                "Add the file, or correct the name",
            )
        };
        if path.exists() { Ok(path) } else { Err(missing()) }
    }

    /// A model's boxes, or else those of its nearest parent that has some.
    fn boxes(&mut self, mut path: PathBuf) -> Result<Vec<Cuboid>> {
        let mut passed = Vec::new();
        loop {
            let value = json::read(&path)?;
            let model = Node::root(&path, &value);
            let parent = match (model.optional("elements")?, model.optional("parent")?) {
                (Some(elements), _) => return boxes::read(&elements, &mut self.warnings),
                (None, Some(parent)) => parent,
                (None, None) => return Ok(Vec::new()),
            };
            passed.push(path.clone());
            match self.find("models", parent.text()?) {
                Ok(next) if passed.contains(&next) => {
                    return Err(
                        parent.fault("the parents are a cycle of references. Give one of them `elements`.")
                    );
                }
                Ok(_) if passed.len() > MAX_PARENTS => {
                    return Err(parent.fault(format!(
                        "the model has more than {MAX_PARENTS} parents. Name a nearer one."
                    )));
                }
                Ok(next) => path = next,
                Err((why, cure)) => {
                    self.warnings.add(parent.fault(format!("{why}, so the model has no boxes. {cure}.")));
                    return Ok(Vec::new());
                }
            }
        }
    }
}

/// Why a file cannot be had, and the cure.
type Absence = (String, &'static str);
