//! Wording that the window and the command line share.

/// `1 error`, `2 errors`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// How a file's joints were matched to the model's, as a sentence.
pub fn matching(transfer: &limber_import::Transfer) -> String {
    let method = if transfer.retargets() { "Retargeted" } else { "Same skeleton" };
    let (matched, all) = (transfer.map().iter().flatten().count(), counted(transfer.map().len(), "joint"));
    match transfer.unused().len() {
        0 => format!("{method}: {matched} of {all} matched."),
        unused => format!("{method}: {matched} of {all} matched, {unused} of the file's unused."),
    }
}

/// `31 keys, 1.50 s`.
pub fn take(take: &limber_import::glb::Take<'_>) -> String {
    format!("{}, {:.2} s", counted(take.key_count(), "key"), take.duration())
}

/// What is wrong with an export that exporting all datasets has left over.
pub fn left_over_export(path: &std::path::Path) -> String {
    format!(
        "{}: no dataset has this name any more, so it is out of date. Delete it, and any use of it.",
        path.display()
    )
}

/// How far a search has come, as a sentence.
pub fn explored(exploration: &limber_debug::explore::Exploration) -> String {
    let (reached, total, frames) =
        (exploration.reached, exploration.total, counted(exploration.frames, "frame"));
    format!("Reached {reached} of {total} states and transitions in {frames}.")
}
