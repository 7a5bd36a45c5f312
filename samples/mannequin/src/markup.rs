//! Writes the clips' markup file.

use crate::clip::{Clip, Reference};

/// The text of `mannequin.clips.ron`.
pub fn write(clips: &[Clip]) -> String {
    let mut text = String::from("(\n    version: 1,\n    clips: {\n");
    // In the order in which the editor saves them.
    let mut clips = Vec::from_iter(clips);
    clips.sort_by_key(|clip| clip.name);
    for clip in clips {
        let mut fields = vec![format!("looping: {}", clip.looping)];
        fields.extend(clip.additive.map(|reference| match reference {
            Reference::FirstFrame => "additive: FirstFrame".to_owned(),
            Reference::Clip(name) => format!("additive: OtherClip, reference_clip: \"{name}\""),
        }));
        fields.extend(list("markers", &clip.markers));
        fields.extend(list("events", &clip.events));
        text += &format!("        \"{}\": ({}),\n", clip.name, fields.join(", "));
    }
    text + "    },\n)\n"
}

fn list(field: &str, moments: &[(&str, f32)]) -> Option<String> {
    let mut moments = moments.to_vec();
    moments.sort_by(|a, b| a.1.total_cmp(&b.1));
    let items: Vec<String> = moments
        .iter()
        .map(|(id, time)| format!("(id: \"{id}\", time: {:?})", (time * 1e4).round() / 1e4))
        .collect();
    (!items.is_empty()).then(|| format!("{field}: [{}]", items.join(", ")))
}
