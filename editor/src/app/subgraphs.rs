//! Choosing a subgraph's file, going there to edit it, and coming back to the graph that uses it.

use std::path::{Path, PathBuf};

use limber_document::{Key, Project};

use super::App;

use crate::focus::{Caller, Focus};

/// Where to go in a graph once it has opened.
pub struct Arrival {
    path: PathBuf,
    focus: Destination,
    callers: Vec<Caller>,
}

enum Destination {
    /// The item with this key in the file itself.
    Item(Key),
    /// Where the user was before.
    Back(Box<Focus>),
}

impl App {
    /// Opens the file that an included item comes from, at that item.
    pub(super) fn edit_origin(&mut self, key: &Key) {
        let (project, focus) = (self.project(), &self.session.focus);
        let Some(origin) = project.document().origin(key) else { return };
        let caller =
            |path: &Path| Caller { name: project.name(), path: path.to_owned(), focus: focus.clone() };
        let callers = focus.callers.iter().cloned().chain(project.path().map(caller)).collect();
        self.go(Arrival {
            path: project.resolve(origin.file),
            focus: Destination::Item(origin.key),
            callers,
        });
    }

    pub(super) fn return_to_caller(&mut self) {
        let mut callers = self.session.focus.callers.clone();
        let Some(Caller { path, focus, .. }) = callers.pop() else { return };
        self.go(Arrival { path, focus: Destination::Back(Box::new(focus)), callers });
    }

    fn go(&mut self, arrival: Arrival) {
        let path = arrival.path.clone();
        self.start_opening(move |report| Project::open_with(&path, report));
        self.arrival = Some(arrival);
    }

    /// Called when another graph has opened.
    pub(super) fn arrive(&mut self) {
        let (document, focus) = (self.session.project.document(), &mut self.session.focus);
        let Some(arrival) = self.arrival.take().filter(|it| Some(&*it.path) == self.session.project.path())
        else {
            return;
        };
        match arrival.focus {
            Destination::Item(key) => match document.entrance(&key) {
                Some(inside) => focus.open(inside),
                None => focus.reveal(document, &key),
            },
            Destination::Back(before) => {
                *focus = *before;
                focus.repair(document, &[]);
            }
        }
        focus.callers = arrival.callers;
    }

    pub(super) fn use_graph_file(&mut self, node: &Key, path: &Path) {
        if let Err(refusal) = self.session.change(|project| project.choose_graph_file(node, path)) {
            self.notices.warn(refusal.0);
        }
    }
}
