//! Each workload as a graph file, compiled and exported.

use std::path::Path;

use limber_document::edit::Transaction;
use limber_document::markup::{Additive, ClipMarkup};
use limber_document::{Assets, Document, Key, compile};

use crate::Fallible;
use crate::work::Work;
use crate::workload::{Anatomy, Workload};

/// The nodes that a workload adds to those of the four clips, and the mask for them.
fn layers_and_solvers(work: &Work) -> Fallible<(String, String)> {
    let (anatomy, names) = (Anatomy::of(&work.model)?, work.skeleton().names());
    let masked = names.iter().zip(&anatomy.mask).filter(|joint| *joint.1 > 0.0);
    let weights: String = masked.map(|(name, _)| format!("{name:?}: 1.0,")).collect();
    let [head, spine @ ..] = anatomy.gaze.map(|joint| &names[joint]);
    let spine: String = spine.iter().rev().map(|joint| format!("(joint: {joint:?}),")).collect();
    let leg = |side: usize, key: &str, input: &str| {
        let [root, middle, end] = anatomy.legs[side].map(|joint| &names[joint]);
        format!(
            r#""{key}": TwoBoneIk(pose: "{input}", target: "get-{side}", end: {end:?}, middle: {middle:?}, root: {root:?}),"#
        )
    };
    let nodes = format!(
        r#""layers": LayerBlend(base: "first-row", layers: ["over", "added"]),
        "over": Layer(source: "clip-2", mask: "get-mask"), "get-mask": NamedMask(mask: "upper"),
        "added": Layer(source: "clip-3", mode: Additive),
        "gaze": LookAt(pose: "layers", target: "get-look", head: {head:?}, spine: [{spine}]),
        "get-look": Parameter(of: "look"), "get-0": Parameter(of: "left"), "get-1": Parameter(of: "right"),
        {} {}"#,
        leg(0, "left-leg", "gaze"),
        leg(1, "solvers", "left-leg"),
    );
    Ok((nodes, format!(r#"masks: {{"upper": Mask(name: "upper", weights: {{{weights}}})}},"#)))
}

pub fn export(work: &Work) -> Fallible<Vec<u8>> {
    let result = ["clip-0", "first-row", "rows", "layers", "solvers"][work.workload as usize];
    let mut text =
        include_str!("../blend.graph.ron").replace(r#"pose: "rows""#, &format!("pose: {result:?}"));
    for (index, clip) in work.clips.iter().enumerate() {
        text = text.replace(&format!("\"CLIP {index}\""), &format!("{:?}", clip.name));
    }
    if work.workload.has_layers() {
        let (nodes, masks) = layers_and_solvers(work)?;
        let targets =
            ["look", "left", "right"].map(|name| format!("{name:?}: Target(name: {name:?}),")).concat();
        for (place, added) in
            [(r#""root/pose": {"#, nodes), ("version: 1,", masks), ("parameters: {", targets)]
        {
            text = text.replace(place, &format!("{place}{added}"));
        }
    }
    // The other libraries leave the root's movement in the pose, and play the source with its seam.
    let markup = |index: usize| ClipMarkup {
        looping: Some(true),
        close_seam: false,
        root_motion: false,
        additive: if index == 3 && work.workload != Workload::Four {
            Additive::FirstFrame
        } else {
            Additive::No
        },
        ..ClipMarkup::default()
    };
    let mut document = Document::from_text(Path::new("blend.graph.ron"), &text)?;
    Transaction::apply(&mut document, |edit| {
        work.clips.iter().enumerate().for_each(|(index, clip)| edit.set_markup(&clip.name, markup(index)));
        Ok(())
    })?;
    let build = compile(&document, Ok(&Assets::new(work.model.clone())));
    build.export(&Key::default_dataset()).ok_or_else(|| format!("{:?}", build.problems).into())
}

/// The values of its target parameters.
pub fn targets(work: &Work) -> Fallible<Vec<(&'static str, limber_runtime::glam::Vec3)>> {
    if work.workload != Workload::Solvers {
        return Ok(Vec::new());
    }
    let Anatomy { look_target, foot_targets: [left, right], .. } = Anatomy::of(&work.model)?;
    Ok(vec![("look", look_target), ("left", left), ("right", right)])
}
