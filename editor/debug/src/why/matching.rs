//! Why motion matching plays the frame that it does.

use limber_runtime::parts::{Candidate, Candidates, Feature, Note, Occasion};
use limber_runtime::{Id, Instance};

use super::Verdict;
use crate::{FrameIx, Outcome};

/// What a node plays in a frame, unless it is not running.
pub(super) fn playing(instance: &Instance, node: Id) -> Option<Verdict> {
    let take = instance.played_takes().into_iter().find(|take| take.key == node)?;
    let blend = if take.is_blending { ", and is still blending in" } else { "" };
    let reason = format!("it runs at {:.2} times its own rate{blend}", take.rate);
    Some(Verdict { title: moment(take.clip, take.time), outcome: Outcome::Playing, reason, nearest: None })
}

/// The verdicts on the frames of a node's last search among these notes, which are of the frame `nearest`.
pub(super) fn searched(notes: &[Note], node: Id, nearest: Option<FrameIx>) -> Vec<Verdict> {
    let search = notes.iter().rev().find_map(|note| match note {
        Note::Searched { node: key, occasion, switched, candidates: Some(found) } if *key == node => {
            Some((*occasion, *switched, found))
        }
        _ => None,
    });
    let Some((occasion, switched, candidates)) = search else { return Vec::new() };
    let Candidates { current, limit, best } = &**candidates;
    let verdict = |candidate: &Candidate, outcome, why: String| Verdict {
        title: moment(&candidate.clip, candidate.time),
        outcome,
        reason: format!("{why}. {}", costs(candidate)),
        nearest,
    };
    let mut verdicts = Vec::new();
    let winner = if switched { best.first() } else { current.as_ref() };
    if let Some(winner) = winner {
        let why = match (switched, current) {
            (false, _) if *limit <= 0.0 => "it costs less than a switch does".to_owned(),
            (false, _) => format!("no other frame costs under {limit:.2}, which a switch takes"),
            (true, Some(current)) => {
                format!("it beat the take that was playing, {}", most_on(current, winner))
            }
            (true, None) => "it suits best".to_owned(),
        };
        let outcome = if switched { Outcome::Chosen } else { Outcome::Kept };
        verdicts.push(verdict(winner, outcome, format!("{}, and {why}", cause(occasion))));
    }
    let losers = current.iter().filter(|_| switched).chain(&best[usize::from(switched).min(best.len())..]);
    for loser in losers {
        let why = match winner {
            Some(winner) if total(loser) < total(winner) && switched => "its take ends too soon".to_owned(),
            Some(winner) if total(loser) < total(winner) => {
                "it saves too little to be worth a switch".to_owned()
            }
            Some(winner) if Some(loser) == current.as_ref() => {
                format!("it was playing, and lost {}", most_on(loser, winner))
            }
            Some(winner) => format!("it lost {}", most_on(loser, winner)),
            None => "it is out of step".to_owned(),
        };
        verdicts.push(verdict(loser, Outcome::NotChosen, why));
    }
    verdicts
}

fn cause(occasion: Occasion) -> &'static str {
    match occasion {
        Occasion::Start => "the node started",
        Occasion::Sync => "a place in the step was asked for",
        Occasion::Interval => "a search was due",
        Occasion::Wish => "the wish changed",
        Occasion::Tags => "other tags were asked for",
        Occasion::End => "the take that was playing could go no further",
    }
}

fn moment(clip: &str, time: f32) -> String {
    format!("{clip} at {time:.2} s")
}

fn name(feature: Feature) -> &'static str {
    match feature {
        Feature::Path => "path",
        Feature::Facings => "facing",
        Feature::Feet => "feet",
        Feature::FootVelocities => "foot velocity",
        Feature::HipsVelocity => "hips velocity",
    }
}

fn total(candidate: &Candidate) -> f32 {
    candidate.costs.iter().sum()
}

fn costs(candidate: &Candidate) -> String {
    let parts =
        Feature::ALL.map(|feature| format!("{} {:.2}", name(feature), candidate.costs[feature as usize]));
    format!("Cost {:.2}: {}", total(candidate), parts.join(", "))
}

/// Names the feature in which one frame is furthest behind another.
fn most_on(loser: &Candidate, winner: &Candidate) -> String {
    let behind = |feature: &Feature| loser.costs[*feature as usize] - winner.costs[*feature as usize];
    let worst = Feature::ALL.iter().max_by(|a, b| behind(a).total_cmp(&behind(b))).unwrap_or(&Feature::Path);
    format!("most of all on {}", name(*worst))
}
