//! Choosing a subgraph's file, going there to edit it, and coming back to the graph that uses it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use limber_document::edit::History;
use limber_document::{Document, Key};
use limber_project::Project;
use limber_runtime::Value;

use super::App;
use crate::focus::Focus;
use crate::preview::Control;

/// A graph as it was left to edit one of its subgraphs. Its files are read again on the way back, since any of
/// them may have changed.
#[derive(Clone)]
pub struct Caller {
    pub name: String,
    path: PathBuf,
    document: Document,
    history: History,
    focus: Focus,
    dataset: Key,
    inputs: HashMap<Key, Value>,
}

/// Where to go in a graph once it has opened.
pub struct Arrival {
    path: PathBuf,
    destination: Destination,
    callers: Vec<Caller>,
}

enum Destination {
    /// The item with this key in the file itself.
    Item(Key),
    Back(Box<Caller>),
}

impl App {
    pub(super) fn use_graph_file(&mut self, node: &Key, path: &Path) {
        if let Err(refusal) = self.session.change(|project| project.choose_graph_file(node, path)) {
            self.notices.warn(refusal.0);
        }
    }

    /// Opens the file that an included item comes from, at that item.
    pub(super) fn edit_origin(&mut self, key: &Key) {
        let (session, project) = (&self.session, self.project());
        let Some(origin) = project.document().origin(key) else { return };
        let caller = |path: &Path| Caller {
            name: project.name(),
            path: path.to_owned(),
            document: project.document().clone(),
            history: project.history().clone(),
            focus: session.focus.clone(),
            dataset: session.preview.dataset.clone(),
            inputs: session.preview.inputs.clone(),
        };
        let callers = session.callers.iter().cloned().chain(project.path().map(caller)).collect();
        self.go(Arrival {
            path: project.resolve(origin.file),
            destination: Destination::Item(origin.key),
            callers,
        });
    }

    pub(super) fn return_to_caller(&mut self) {
        let mut callers = self.session.callers.clone();
        let Some(caller) = callers.pop() else { return };
        self.go(Arrival {
            path: caller.path.clone(),
            destination: Destination::Back(Box::new(caller)),
            callers,
        });
    }

    fn go(&mut self, arrival: Arrival) {
        let path = arrival.path.clone();
        self.start_opening(move |report| Project::open_with(&path, report));
        self.arrival = Some(arrival);
    }

    /// Called when another graph has opened.
    pub(super) fn arrive(&mut self) {
        let session = &mut self.session;
        let Some(arrival) = self.arrival.take().filter(|it| Some(&*it.path) == session.project.path()) else {
            return;
        };
        session.callers = arrival.callers;
        match arrival.destination {
            Destination::Item(key) => match session.project.document().entrance(&key) {
                Some(inside) => session.focus.open(inside),
                None => session.focus.reveal(session.project.document(), &key),
            },
            Destination::Back(caller) => {
                let Caller { document, history, focus, dataset, inputs, .. } = *caller;
                (session.focus, session.preview.inputs) = (focus, inputs);
                session.change(|project| project.resume_history(&document, history));
                session.control(Control::Dataset(dataset)).ok();
            }
        }
    }
}
