//! Writes the clips' markup file.

use crate::clip::{Clip, Reference};

/// The text of `mannequin.clips.ron`.
pub fn write(clips: &[Clip]) -> String {
    let mut text = String::from("(\n    version: 2,\n    clips: {\n");
    // In the order in which the editor saves them.
    let mut clips = Vec::from_iter(clips);
    clips.sort_by_key(|clip| clip.name);
    for clip in clips {
        let mut fields = vec![format!("looping: {}", clip.looping)];
        fields.extend(clip.additive.map(|reference| match reference {
            Reference::FirstFrame => "additive: FirstFrame".to_owned(),
            Reference::Clip(name) => format!("additive: OtherClip, reference_clip: \"{name}\""),
        }));
        fields.extend(list("markers", &clip.markers, &[]));
        fields.extend(list("events", &clip.events, &clip.ranges));
        text += &format!("        \"{}\": ({}),\n", clip.name, fields.join(", "));
    }
    text + "    },\n)\n"
}

fn list(field: &str, moments: &[(&str, f32)], ranges: &[(&str, [f32; 2])]) -> Option<String> {
    let mut spans = Vec::from_iter(moments.iter().map(|&(id, time)| (id, [time; 2])));
    spans.extend(ranges);
    spans.sort_by(|a, b| a.1[0].total_cmp(&b.1[0]));
    let rounded = |time: f32| (time * 1e4).round() / 1e4;
    let item = |&(id, [start, end]): &(&str, [f32; 2])| {
        let length =
            if end > start { format!(", length: {:?}", rounded(end - start)) } else { String::new() };
        let time =
            if rounded(start) == 0.0 { String::new() } else { format!(", time: {:?}", rounded(start)) };
        format!("(id: \"{id}\"{time}{length})")
    };
    let items: Vec<String> = spans.iter().map(item).collect();
    (!items.is_empty()).then(|| format!("{field}: [{}]", items.join(", ")))
}
