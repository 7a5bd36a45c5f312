//! An export: a graph with one dataset's clips and the skeleton.

use std::borrow::{Borrow, Cow};

use crate::clip::{ClipData, JointDef};
use crate::container::{self, EXPORT_MAGIC, Sealed};
use crate::encoding::{Nodes, read, read_optional, write};
use crate::error::require;
use crate::matching::MatchIndexData;
use crate::program::Program;
use crate::{
    BlendShapeDef, Error, FORMAT_VERSION, FarDef, Id, Section, Sections, SocketDef, event_values, v1,
};

/// About what a node takes in a file.
const NODE_BYTES: usize = 32;

/// A graph with the clips of one dataset.
#[derive(Clone, Debug)]
pub struct Export<P = Program> {
    /// The same for every dataset. One that is being written can be a reference.
    pub program: P,
    /// Parents come before their children. Whoever unpacks it checks it.
    pub skeleton: Vec<JointDef>,
    /// The dataset's name.
    pub dataset: String,
    /// For each of the program's slots, an index into `clips`.
    pub slots: Vec<Option<u32>>,
    /// The clips that the slots use.
    pub clips: Vec<ClipData>,
    /// The text of every ID in the program and the clips, sorted.
    pub names: Vec<String>,
    /// The metres in one unit of the model file, with its import settings applied.
    pub import_scale: f32,
    /// Joints that solvers move with another joint than their parent, each with that.
    pub carriers: Vec<[u16; 2]>,
    /// The dataset's named places on joints.
    pub sockets: Vec<SocketDef>,
    /// The blend shapes that an engine cannot find by name.
    pub blend_shapes: Vec<BlendShapeDef>,
    /// What a far character goes without.
    pub far: FarDef,
    /// The frames that each motion matching node searches.
    pub match_indices: Vec<MatchIndexData>,
}

/// What tells an export from others.
#[derive(Clone, Debug)]
pub struct Identity {
    /// Equal only for equal exports, whichever version they were read from.
    pub export: Id,
    /// Equal for all the datasets of one graph.
    pub program: Id,
    /// What it takes to read the snapshots that were saved with a file of version 1.
    pub(crate) v1: Option<v1::Layout>,
}

/// An export that has been migrated, decoded and validated.
#[derive(Debug)]
pub struct Decoded<'a> {
    /// Its content.
    pub export: Export,
    /// What tells it from others.
    pub identity: Identity,
    /// The file in the current version.
    pub bytes: Cow<'a, [u8]>,
}

impl<P: Borrow<Program>> Export<P> {
    /// The file. Equal exports give equal bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let Program {
            parameters,
            slots,
            graph_slots,
            pose_slots,
            masks,
            values,
            poses,
            states,
            root,
            blend_styles,
        } = self.program.borrow();
        let keys: usize = self.clips.iter().map(|clip| clip.keys.keys.0.len()).sum();
        let mut file = container::unsealed(EXPORT_MAGIC);
        file.reserve(2 * keys + NODE_BYTES * (values.len() + poses.len() + states.len()));
        let to = &mut file;
        write(Section::Interface, &(parameters, slots, graph_slots, pose_slots), to);
        write(Section::Masks, masks, to);
        write(Section::ValueNodes, values, to);
        write(Section::PoseNodes, &(poses, root), to);
        write(Section::States, states, to);
        if !blend_styles.is_empty() {
            write(Section::BlendStyles, blend_styles, to);
        }
        write(Section::Skeleton, &self.skeleton, to);
        write(Section::Dataset, &(&self.dataset, &self.slots), to);
        write(Section::Clips, &self.clips, to);
        write(Section::Names, &self.names, to);
        if self.import_scale != 1.0 {
            write(Section::ImportScale, &self.import_scale, to);
        }
        if !self.carriers.is_empty() {
            write(Section::Carriers, &self.carriers, to);
        }
        let event_values = event_values::gather(self.program.borrow(), &self.clips);
        if !event_values.is_empty() {
            write(Section::EventValues, &event_values, to);
        }
        if !self.sockets.is_empty() {
            write(Section::Sockets, &self.sockets, to);
        }
        if !self.blend_shapes.is_empty() {
            write(Section::BlendShapes, &self.blend_shapes, to);
        }
        if self.far != FarDef::default() {
            write(Section::Far, &self.far, to);
        }
        if !self.match_indices.is_empty() {
            write(Section::MatchIndices, &self.match_indices, to);
        }
        container::seal(EXPORT_MAGIC, FORMAT_VERSION, file)
    }
}

impl Export {
    /// Reads a file of any version, and checks every index and size in its program and its markup.
    pub fn decode(bytes: &[u8]) -> Result<Decoded<'_>, Error> {
        let sealed = Sealed::open(EXPORT_MAGIC, bytes)?;
        require(sealed.rest.is_empty(), || "its length".into())?;
        if sealed.version == 1 {
            let (migrated, layout) = v1::migrate_export(&sealed)?;
            let Decoded { export, mut identity, .. } = Self::decode(&migrated)?;
            identity.v1 = Some(layout);
            return Ok(Decoded { export, identity, bytes: migrated.into() });
        }

        let from = &mut Sections::new(sealed.content)?;
        let mut program = read_program(from)?;
        let fingerprint = container::fingerprint(&sealed.content[..sealed.content.len() - from.0.len()]);
        let skeleton: Vec<JointDef> = read(Section::Skeleton, from)?;
        let (dataset, slots) = read(Section::Dataset, from)?;
        let mut clips: Vec<ClipData> = read(Section::Clips, from)?;
        let names = read(Section::Names, from)?;
        let import_scale = read_optional(Section::ImportScale, from)?.unwrap_or(1.0);
        let carriers = read_optional(Section::Carriers, from)?.unwrap_or_default();
        let event_values = read_optional(Section::EventValues, from)?.unwrap_or_default();
        event_values::scatter(event_values, &mut program, &mut clips, skeleton.len())?;
        let sockets = read_optional(Section::Sockets, from)?.unwrap_or_default();
        let blend_shapes = read_optional(Section::BlendShapes, from)?.unwrap_or_default();
        let far = read_optional(Section::Far, from)?.unwrap_or_default();
        let match_indices = read_optional(Section::MatchIndices, from)?.unwrap_or_default();
        require(from.is_empty(), || "the list of sections".into())?;

        let export = Self {
            program,
            skeleton,
            dataset,
            slots,
            clips,
            names,
            import_scale,
            carriers,
            sockets,
            blend_shapes,
            far,
            match_indices,
        };
        export.validate()?;
        let identity =
            Identity { export: container::identity(fingerprint, &sealed), program: fingerprint, v1: None };
        Ok(Decoded { export, identity, bytes: bytes.into() })
    }

    fn validate(&self) -> Result<(), Error> {
        let joints = self.skeleton.len();
        for clip in &self.clips {
            require(clip.is_valid(joints), || format!("the clip `{}`", clip.name))?;
        }
        for socket in &self.sockets {
            require(socket.is_valid(joints), || format!("the socket `{}`", socket.name))?;
        }
        require(self.match_indices.iter().all(MatchIndexData::is_valid), || {
            "the frames for motion matching".into()
        })?;
        let filled = self.slots.iter().flatten().all(|&clip| (clip as usize) < self.clips.len());
        require(filled && self.slots.len() == self.program.slots.len(), || "the dataset".into())?;
        require(self.import_scale.is_normal(), || "the import scale".into())?;
        require(self.far.is_valid(joints), || "the settings for far characters".into())?;
        self.program.validate(joints)
    }
}

fn read_program(from: &mut Sections<'_>) -> Result<Program, Error> {
    let (parameters, slots, graph_slots, pose_slots) = read(Section::Interface, from)?;
    let masks = read(Section::Masks, from)?;
    let Nodes(values) = read(Section::ValueNodes, from)?;
    let (Nodes(poses), root) = read(Section::PoseNodes, from)?;
    let Nodes(states) = read(Section::States, from)?;
    let blend_styles = read_optional(Section::BlendStyles, from)?.unwrap_or_default();
    Ok(Program {
        parameters,
        slots,
        graph_slots,
        pose_slots,
        masks,
        values,
        poses,
        states,
        root,
        blend_styles,
    })
}
