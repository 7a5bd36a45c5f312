//! `limber merge` as Git's driver, set up as the manual says.

use std::process::Command;

use super::{Folder, Outcome};

const GRAPH: &str = "combat.graph.ron";
const MARKUP: &str = "mannequin.clips.ron";

/// A repository with the `combat` sample on the branches `main` and `other`.
struct Repository(Folder);

impl Repository {
    fn new() -> Self {
        let repository = Self(Folder::with_sample("combat"));
        repository
            .0
            .write(".gitattributes", "*.graph.ron merge=limber eol=lf\n*.clips.ron merge=limber eol=lf\n");
        repository.git("init -b main").success();
        repository.git("add .gitattributes combat.graph.ron mannequin.clips.ron").success();
        repository.git("commit -m Base").success();
        repository.git("branch other").success();
        repository
    }

    fn git(&self, words: &str) -> Outcome {
        let driver = format!("merge.limber.driver='{}' merge %O %A %B", env!("CARGO_BIN_EXE_limber"));
        let mut git = Command::new("git");
        git.current_dir(self.0.path("")).env("GIT_CONFIG_GLOBAL", self.0.path("none"));
        git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", &driver]);
        Outcome::of(git.args(words.split(' ')))
    }

    /// Commits replacements in files to a branch, and stays on it.
    fn commit(&self, branch: &str, edits: &[[&str; 3]]) {
        self.git(&format!("switch {branch}")).success();
        edits.iter().for_each(|[file, old, new]| self.0.edit(file, old, new));
        self.git(&format!("commit -am {branch}")).success();
    }

    fn text(&self, file: &str) -> String {
        String::from_utf8(self.0.read(file)).unwrap()
    }
}

#[test]
fn a_merge_and_a_rebase_keep_two_edits_of_one_line() {
    for command in ["merge other --no-edit", "rebase other"] {
        let it = Repository::new();
        it.commit("other", &[[GRAPH, "length: 0.0", "length: 0.5"], [MARKUP, "time: 0.34", "time: 0.4"]]);
        let add = "(id: \"whoosh\"), (id: \"hit\", time: 0.34";
        it.commit("main", &[[GRAPH, "0.0, forced: true", "0.0"], [MARKUP, "(id: \"hit\", time: 0.34", add]]);
        it.git(command).success();
        assert!(it.text(GRAPH).contains("\"c-e-is-e\", length: 0.5),"));
        assert!(it.text(MARKUP).contains("[(id: \"whoosh\"), (id: \"hit\", time: 0.4)]"));
    }
}

#[test]
fn a_clash_stops_a_merge_and_a_rebase_with_both_values_named() {
    for (command, words) in [
        ("merge other", "0.3 in ours, and 0.5 in theirs"),
        ("rebase other", "0.5 in ours, and 0.3 in theirs"),
    ] {
        let it = Repository::new();
        it.commit("other", &[[GRAPH, "length: 0.0", "length: 0.5"]]);
        it.commit("main", &[[GRAPH, "length: 0.0", "length: 0.3"]]);
        it.git(command).fails(1, &["C to E", words]);
        assert!(it.0.limber(&format!("check {GRAPH}")).fails(1, &[]).stdout.contains(words));
    }
}

#[test]
fn branches_that_merged_each_other_and_each_kept_their_value_conflict() {
    for (file, setting) in [(GRAPH, "length: 0.0"), (MARKUP, "time: 0.34")] {
        for [here, there] in [["main", "other"], ["other", "main"]] {
            let it = Repository::new();
            let with = |value: &str| format!("{}: {value}", setting.split_once(':').unwrap().0);
            it.commit("main", &[[file, setting, &with("0.3")]]);
            it.git("tag main-first").success();
            it.commit("other", &[[file, setting, &with("0.5")]]);
            it.git("tag other-first").success();
            for [branch, merged] in [[here, there], [there, here]] {
                it.git(&format!("switch {branch}")).success();
                it.git(&format!("merge {merged}-first")).fails(1, &["conflict"]);
                it.git(&format!("checkout --ours {file}")).success();
                it.git("commit -am Kept").success();
            }
            assert_eq!(it.git("merge-base --all main other").stdout.lines().count(), 2);
            it.git(&format!("merge {here}")).fails(1, &[]);
            let [ours, theirs] = if there == "main" { ["0.3", "0.5"] } else { ["0.5", "0.3"] };
            let text = it.text(file);
            assert!(text.contains(&format!("is {ours} in ours, and {theirs} in theirs")), "{text}");
            assert_eq!(text.matches("in theirs").count(), 1);
        }
    }
}
