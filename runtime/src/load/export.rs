//! An export with its skeleton and its clips unpacked: the step between `limber-format` and `limber-pose`.

#![allow(missing_docs, reason = "only `parts` shows it, and `limber_format::Export` describes its fields")]

use std::borrow::Borrow;
use std::sync::Arc;

use limber_format::clip::{self, Bytes, ClipData, JointDef, Keys};
use limber_format::program::Program;
use limber_format::{BlendShapeDef, FarDef, MatchIndexData, SocketDef};
use limber_pose::matching::{FeatureIndex, RawIndex};
use limber_pose::{ClipKeys, PoseDataError, RawKeys, RootTrack, Skeleton, Span, Transform};

use crate::clip::{Clip, MatchIndex};
use crate::error::LoadError;

/// A graph with the clips of one dataset.
#[derive(Clone, Debug)]
pub struct Export<P = Program> {
    pub program: P,
    pub skeleton: Skeleton,
    pub dataset: String,
    pub slots: Vec<Option<u32>>,
    pub clips: Vec<Clip>,
    pub names: Vec<String>,
    pub import_scale: f32,
    pub sockets: Vec<SocketDef>,
    pub blend_shapes: Vec<BlendShapeDef>,
    pub far: FarDef,
    pub match_indices: Vec<Arc<MatchIndex>>,
}

impl<P: Borrow<Program>> Export<P> {
    pub fn to_bytes(&self) -> Vec<u8> {
        let stored = limber_format::Export {
            program: self.program.borrow(),
            skeleton: pack_skeleton(&self.skeleton),
            dataset: self.dataset.clone(),
            slots: self.slots.clone(),
            clips: self.clips.iter().map(pack_clip).collect(),
            names: self.names.clone(),
            import_scale: self.import_scale,
            carriers: self.skeleton.carriers().to_vec(),
            sockets: self.sockets.clone(),
            blend_shapes: self.blend_shapes.clone(),
            far: self.far.clone(),
            match_indices: self.match_indices.iter().map(|index| pack_index(index)).collect(),
        };
        stored.to_bytes()
    }
}

impl Export {
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, LoadError> {
        Self::unpack(limber_format::Export::decode(bytes).map_err(super::load_error)?.export)
    }

    pub(super) fn unpack(stored: limber_format::Export) -> Result<Self, LoadError> {
        let damaged = |error: PoseDataError| LoadError::Damaged(error.to_string());
        let limber_format::Export {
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
        } = stored;
        let skeleton =
            unpack_skeleton(skeleton).and_then(|it| it.with_carriers(carriers)).map_err(damaged)?;
        let clips = clips.into_iter().map(unpack_clip).collect::<Result<_, _>>().map_err(damaged)?;
        let match_indices =
            match_indices.into_iter().map(unpack_index).collect::<Result<_, _>>().map_err(damaged)?;
        Ok(Self {
            program,
            skeleton,
            dataset,
            slots,
            clips,
            names,
            import_scale,
            sockets,
            blend_shapes,
            far,
            match_indices,
        })
    }
}

fn pack_skeleton(skeleton: &Skeleton) -> Vec<JointDef> {
    let joint = |joint: usize| JointDef {
        name: skeleton.names()[joint].clone(),
        parent: skeleton.parent(joint).map(|parent| parent as u16),
        rest: skeleton.rest_pose().joint(joint).to_channels(),
    };
    (0..skeleton.len()).map(joint).collect()
}

fn unpack_skeleton(joints: Vec<JointDef>) -> Result<Skeleton, PoseDataError> {
    let joint =
        |joint: JointDef| (joint.name, joint.parent.map(usize::from), Transform::from_channels(joint.rest));
    Skeleton::new(joints.into_iter().map(joint))
}

/// Keys as an export stores them.
pub fn pack_keys(keys: &ClipKeys) -> Keys {
    let RawKeys { joints, duration, spans, forms, constants, channels, windows, keys } = RawKeys::from(keys);
    let span = |Span { begins, first_time, frames_per_second, first_frame, last_frame }| clip::Span {
        begins,
        first_time,
        frames_per_second,
        first_frame,
        last_frame,
    };
    let spans = spans.into_iter().map(span).collect();
    let [constants, channels, windows, keys] = [constants, channels, windows, keys].map(Bytes);
    Keys { joints, duration, spans, forms, constants, channels, windows, keys }
}

fn pack_clip(clip: &Clip) -> ClipData {
    ClipData {
        name: clip.name.clone(),
        keys: pack_keys(&clip.keys),
        root: clip.root.samples().collect(),
        looping: clip.looping,
        markers: clip.markers.clone(),
        events: clip.events.clone(),
        curves: clip.curves.clone(),
    }
}

/// The reverse of [`pack_keys`].
pub fn unpack_keys(keys: Keys) -> Result<ClipKeys, PoseDataError> {
    let Keys {
        joints,
        duration,
        spans,
        forms,
        constants: Bytes(constants),
        channels: Bytes(channels),
        windows: Bytes(windows),
        keys: Bytes(keys),
    } = keys;
    let span = |clip::Span { begins, first_time, frames_per_second, first_frame, last_frame }| Span {
        begins,
        first_time,
        frames_per_second,
        first_frame,
        last_frame,
    };
    let spans = spans.into_iter().map(span).collect();
    ClipKeys::try_from(RawKeys { joints, duration, spans, forms, constants, channels, windows, keys })
}

fn unpack_clip(
    ClipData { name, keys, root, looping, markers, events, curves }: ClipData,
) -> Result<Clip, PoseDataError> {
    let (keys, root) = (unpack_keys(keys)?, RootTrack::from_timed_samples(root)?);
    Ok(Clip { name, keys, root, looping, markers, events, curves })
}

fn pack_index(index: &MatchIndex) -> MatchIndexData {
    let RawIndex { lowest, steps, spreads, codes, groups } = RawIndex::from(&index.features);
    MatchIndexData {
        node: index.node,
        tags: index.tags.clone(),
        stretches: index.stretches.clone(),
        scales: [lowest, steps],
        spreads,
        codes: Bytes(codes),
        groups,
    }
}

fn unpack_index(stored: MatchIndexData) -> Result<Arc<MatchIndex>, PoseDataError> {
    let MatchIndexData {
        node,
        tags,
        stretches,
        scales: [lowest, steps],
        spreads,
        codes: Bytes(codes),
        groups,
    } = stored;
    let features = FeatureIndex::try_from(RawIndex { lowest, steps, spreads, codes, groups })?;
    Ok(Arc::new(MatchIndex::new(node, tags, stretches, features)))
}
