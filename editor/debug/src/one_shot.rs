//! Why a one-shot started a clip or did not.

use limber_runtime::parts::{Answer, Note};
use limber_runtime::{Graph, Id, Value};

use super::{FrameIx, Outcome, Verdict, value_text};

/// The verdict on the one-shot with this key, from a frame's notes.
pub(super) fn verdict(graph: &Graph, notes: &[Note], key: Id, nearest: Option<FrameIx>) -> Verdict {
    let name = |id: Id| value_text(graph, Value::Id(id));
    let noted = notes.iter().rev().find_map(|note| match *note {
        Note::Asked { node, asked, answer, playing } if node == key => {
            Some((asked, answer, playing.map(name)))
        }
        _ => None,
    });
    let refusal =
        |title: String, reason: String| Verdict { title, outcome: Outcome::NotChosen, reason, nearest };
    let Some((asked, answer, playing)) = noted else {
        return refusal("A shot".into(), "the node is not running".into());
    };
    let title = graph.name_of(asked).filter(|_| asked != Id::NONE).unwrap_or("A shot").to_owned();
    let reason = match (answer, playing) {
        (Answer::Started(_), playing) => {
            let replaced = playing.map(|it| format!(", and takes over from {it}")).unwrap_or_default();
            return Verdict {
                title,
                outcome: Outcome::Chosen,
                reason: format!("it was asked for{replaced}"),
                nearest,
            };
        }
        (Answer::NotAsked, None) => "nothing was asked for".into(),
        (Answer::NotAsked, Some(playing)) => format!("nothing was asked for, and {playing} plays on"),
        (Answer::Unchanged, _) => "the ID has not changed since it started. A request can ask again".into(),
        (Answer::Unknown, _) => "none of the node's slots has the name that was asked for".into(),
        (Answer::NoClip, _) => format!("its slot has no clip in this dataset ({})", graph.dataset()),
        (Answer::Outgoing, _) => "a state around the node is being left".into(),
        (Answer::Busy, playing) => {
            format!("{} is playing, and Interruptible is off", playing.unwrap_or_default())
        }
    };
    refusal(title, reason)
}
