//! The manual: its generated page, and its links.

use std::fs;
use std::path::{Path, PathBuf};

#[test]
fn the_node_reference_is_up_to_date() {
    assert!(
        include_str!("../../../../docs/nodes.md") == limber_document::reference::markdown(),
        "docs/nodes.md is stale. Run `cargo run -p limber-document --example reference`."
    );
}

fn pages() -> Vec<PathBuf> {
    let top = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let docs = fs::read_dir(top.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    pages.chain(["README.md", "CONTRIBUTING.md"].map(|name| top.join(name))).collect()
}

/// What a link to a heading ends in.
fn anchor(heading: &str) -> String {
    let kept = heading.trim().chars().filter(|&letter| letter.is_alphanumeric() || " -_".contains(letter));
    kept.collect::<String>().to_lowercase().replace(' ', "-")
}

#[test]
fn every_link_and_picture_in_the_manual_leads_somewhere() {
    let (mut count, mut broken) = (0, Vec::new());
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.starts_with("https://")) {
            let (file, wanted) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_heading = |text: String| {
                text.lines()
                    .any(|line| line.starts_with('#') && anchor(line.trim_start_matches('#')) == wanted)
            };
            count += 1;
            if !target.exists() || !(wanted.is_empty() || fs::read_to_string(&target).is_ok_and(has_heading))
            {
                broken.push(format!("{}: {link}", page.file_name().unwrap().display()));
            }
        }
    }
    assert!(count > 100 && broken.is_empty(), "{broken:#?}");
}
