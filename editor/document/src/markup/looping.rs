//! Guessing whether a clip loops.

use limber_import::Ending;

use super::words;

/// What goes on for as long as a character does it. Each also counts with an ending such as `ing`.
const LASTING: [&str; 12] =
    ["idle", "walk", "jog", "run", "sprint", "strafe", "swim", "fly", "crawl", "sneak", "trot", "gallop"];

/// What is over once it is done, whatever the character does meanwhile.
const PASSING: [&str; 33] = [
    "to", "start", "stop", "end", "enter", "exit", "turn", "pivot", "jump", "land", "leap", "vault", "dive",
    "roll", "flip", "slide", "dodge", "attack", "kick", "punch", "slash", "stab", "throw", "cast", "hit",
    "tackle", "trip", "stumble", "death", "die", "dying", "reload", "skid",
];

/// Directions, which some names join to their gait: `walkfwd`.
const DIRECTIONS: [&str; 12] =
    ["fwd", "bwd", "forward", "back", "left", "right", "up", "down", "fast", "slow", "loop", "cycle"];

/// Whether `word` is `stem`, or that with an ending: `stops`, `stopping`, `sliding`.
fn is_form_of(word: &str, stem: &str) -> bool {
    let Some(rest) = word.strip_prefix(stem.strip_suffix('e').unwrap_or(stem)) else { return false };
    let endings = if stem.ends_with('e') { ["e", "es", "ing", "ed"] } else { ["", "s", "ing", "ed"] };
    let after_double = rest.strip_prefix(&stem[stem.len() - 1..]).filter(|rest| rest.len() > 1);
    endings.contains(&rest) || after_double.is_some_and(|rest| endings.contains(&rest))
}

fn is_lasting(word: &str) -> bool {
    let with_direction = |stem: &str| {
        word.strip_prefix(stem).is_some_and(|rest| DIRECTIONS.iter().any(|it| rest.starts_with(it)))
    };
    LASTING.iter().any(|stem| is_form_of(word, stem) || with_direction(stem))
}

/// Whether a name has a word for a one-off action.
pub(crate) fn names_an_action(name: &str) -> bool {
    words(name).iter().any(|word| PASSING.iter().any(|stem| is_form_of(word, stem)))
}

/// A name that says `loop` settles it. Otherwise a name counts unless the motion is clearly against it, and without
/// a telling name the motion does.
pub(crate) fn guess_looping(name: &str, ending: impl FnOnce() -> Ending) -> bool {
    // Between two gaits, as in `Run2Idle`, a 2 means `to`.
    let is_between_gaits = name.match_indices('2').any(|(at, _)| {
        let is_joined =
            name[..at].ends_with(char::is_alphabetic) && name[at + 1..].starts_with(char::is_alphabetic);
        is_joined && words(&name[at..]).first().is_some_and(|word| is_lasting(word))
    });
    let words = words(name);
    let says_loop = |word: &String| is_form_of(word, "loop") || is_form_of(word, "cycle");
    match words.last() {
        Some(last) if says_loop(last) => true,
        _ if is_between_gaits || words.iter().any(|word| word == "to") => false,
        // `Jump_Idle` is the wait in the middle of a jump.
        Some(last) if last == "idle" => ending() != Ending::Far,
        _ if names_an_action(name) => false,
        _ if words.iter().any(says_loop) => true,
        _ if words.iter().any(|word| is_lasting(word)) => ending() != Ending::Far,
        _ => ending() == Ending::Cycle,
    }
}
