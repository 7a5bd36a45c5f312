//! What holds for each field of each kind and of the markup. The fields come from the declarations.

use std::fmt::Debug;

use limber_document::kinds::Side;
use limber_document::markup::ClipMarkup;
use limber_document::reflect::{Reflect, Value};
use limber_document::sources::{ClipFile, ImportSettings, MadeClip};
use limber_document::{Document, Kind, Scope};
use limber_teams::{MarkupFile, diff, diff_markup, merge, open_conflicts};
use serde::de::DeserializeOwned;

use super::specimen::{Part, specimen};
use super::{edited, read, settled};

/// A file with one thing in it whose settings are a `T`.
trait Holder<T> {
    /// The result of a merge, and whether it has a conflict.
    fn merge(&self, versions: [T; 3]) -> (T, bool);
    fn diff(&self, versions: [T; 2]) -> String;
}

/// The outermost fields that are declared to mean something only together with a part's.
fn partners<T: Reflect>(settings: &T, part: &Part) -> Vec<&'static str> {
    let record = match settings.to_value() {
        Value::Variant { content, .. } => content[0].clone(),
        record => record,
    };
    let groups = record.members().chunk_by(|_, next| next.info.hint.with_previous);
    let mut groups = groups.map(|group| Vec::from_iter(group.iter().map(|it| it.info.name)));
    groups.find(|group| group.contains(&&*part.path[0])).expect("every field of a file is a member")
}

/// Returns how many parts it has tried.
fn check<T: DeserializeOwned + Reflect + PartialEq + Debug>(
    variant: usize,
    holder: &impl Holder<T>,
) -> usize {
    let with = |changes: &[(&Part, usize)]| specimen::<T>(variant, changes).0;
    let (base, parts) = specimen::<T>(variant, &[]);
    for (number, part) in parts.iter().enumerate() {
        let words = |text: &str| text.to_lowercase().replace('_', " ");
        for way in 1..=part.ways {
            let changed = with(&[(part, way)]);
            assert_ne!(changed, base, "{part:?}");
            assert_eq!(T::from_value(changed.to_value()).as_ref(), Some(&changed), "{part:?}");
            let told = words(&holder.diff([with(&[]), changed]));
            assert!(told.contains(words(&part.name).trim_end_matches('s')), "{part:?} of {base:?}: {told}");
        }
        if part.ways > 1 {
            let merged = holder.merge([with(&[]), with(&[(part, 1)]), with(&[(part, 2)])]);
            assert_eq!(merged, (with(&[(part, 1)]), true), "{part:?}");
        }

        // Alone, beside a change to another field, and beside one to its neighbour, which may depend on it.
        let later = || parts.iter().cycle().skip(number + 1).take(parts.len() - 1);
        let stranger = later().find(|it| !partners(&base, part).contains(&&*it.path[0]));
        let is_apart = |it: &&Part| {
            let is_same_pin =
                it.path[..it.path.len() - 1] == part.path[..part.path.len() - 1] && it.name == part.name;
            !it.path.starts_with(&part.path) && !part.path.starts_with(&it.path) && !is_same_pin
        };
        for (other, must_merge) in [(None, true), (stranger, true), (later().find(is_apart), false)] {
            let other = Vec::from_iter(other.map(|it| (it, 1)));
            let both = with(&[&other[..], &[(part, 1)]].concat());
            for [ours, theirs] in [[&[(part, 1)], &other[..]], [&other[..], &[(part, 1)]]] {
                let (merged, has_conflict) = holder.merge([with(&[]), with(ours), with(theirs)]);
                let holds = if has_conflict { !must_merge } else { merged == both };
                assert!(holds, "{ours:?} and {theirs:?} of {base:?} gave {merged:?}");
            }
        }
    }
    parts.len()
}

struct Graph;

impl Graph {
    fn with(kind: Kind) -> Document {
        let empty = read(r#"(version: 1, graphs: {"root/pose": {"it": Number()}})"#);
        edited(empty, |edit| edit.set(&limber_testing::key("it"), kind))
    }

    fn kind(document: &Document) -> Kind {
        document.children(&Scope::root()).next().unwrap().1.kind.clone()
    }
}

impl Holder<Kind> for Graph {
    fn merge(&self, versions: [Kind; 3]) -> (Kind, bool) {
        let [base, ours, theirs] = versions.map(Self::with);
        let merged = merge(&base, &ours, &theirs).document;
        if merged.has_conflicts() {
            let their_way = settled(merged.clone(), Side::Theirs);
            assert_ne!(Self::kind(&their_way), Self::kind(&merged));
            for conflict in open_conflicts(&merged) {
                let [ours, theirs] =
                    conflict.choices(&merged).map(|(side, words)| words.replace(side.name(), ""));
                assert!(ours != theirs || ours.contains('…'), "both choices are {ours}");
            }
        }
        (Self::kind(&merged), merged.has_conflicts())
    }

    fn diff(&self, versions: [Kind; 2]) -> String {
        let [old, new] = versions.map(Self::with);
        diff(&old, &new).into_iter().map(|change| change.what).collect()
    }
}

/// The way to one entry of a markup file.
struct Entry<T>(fn(&mut MarkupFile) -> &mut T);

impl<T: Clone> Entry<T> {
    fn with(&self, settings: T) -> MarkupFile {
        let text = r#"(version: 1, files: {"a.bvh": ()}, made: {"hop": (of: "walk")})"#;
        let mut file = MarkupFile::from_text("markup".as_ref(), text).unwrap();
        *self.0(&mut file) = settings;
        file
    }
}

impl<T: Clone> Holder<T> for Entry<T> {
    fn merge(&self, versions: [T; 3]) -> (T, bool) {
        let [base, ours, theirs] = versions.map(|it| self.with(it));
        let mut merged = MarkupFile::merge(&base, &ours, &theirs);
        (self.0(&mut merged).clone(), !merged.problems().is_empty())
    }

    fn diff(&self, versions: [T; 2]) -> String {
        let [old, new] = versions.map(|it| self.with(it));
        diff_markup(&old.markup, &new.markup).into_iter().map(|change| change.what).collect()
    }
}

#[test]
fn each_field_of_each_kind_conflicts_survives_and_is_named() {
    // A conflict is the record of a merge, and nobody edits one.
    let kinds = Kind::all().into_iter().enumerate().filter(|(_, kind)| !matches!(kind, Kind::Conflict(_)));
    let parts: usize = kinds.map(|(variant, _)| check::<Kind>(variant, &Graph)).sum();
    assert!(parts > 500, "only {parts}");
}

#[test]
fn each_field_of_the_markup_conflicts_survives_and_is_named() {
    let parts = check::<ClipMarkup>(0, &Entry(|it| it.markup.clips.entry("walk".into()).or_default()))
        + check::<ImportSettings>(0, &Entry(|it| &mut it.markup.sources.import))
        + check::<ClipFile>(0, &Entry(|it| it.markup.sources.files.get_mut("a.bvh").unwrap()))
        + check::<MadeClip>(0, &Entry(|it| it.markup.sources.made.get_mut("hop").unwrap()));
    assert!(parts > 40, "only {parts}");
}
