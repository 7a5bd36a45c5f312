//! What the user is looking at: the open canvases, the selection and the way back.

use std::collections::BTreeSet;

use limber_document::kinds::{Emit, Graph, Kind, NamedMask, State};
use limber_document::{Document, Key, Part, Scope, Spot};

/// One half of the dual view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pane {
    Primary,
    Secondary,
}

/// What the inspector shows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Subject {
    Spot(Spot),
    Clip(String),
}

#[derive(Clone, Debug)]
pub struct Focus {
    pub primary: Scope,
    pub secondary: Option<Scope>,
    /// The pane that keyboard commands go to.
    pub active: Pane,
    pub subject: Option<Subject>,
    /// Something to bring into sight, and whether to start renaming the subject. Both last one frame.
    pub sought: Option<Spot>,
    pub renaming: bool,
    /// The clips that are chosen in the Clips panel.
    pub clips: Vec<String>,

    selected: [BTreeSet<Spot>; 2],
    back: Vec<Scope>,
    forward: Vec<Scope>,
}

fn top(document: &Document) -> Scope {
    // An event that is added to a machine's pose is not what the graph is about.
    let result = document.get::<Graph>(&Key::root()).and_then(|graph| graph.pose.get());
    let emitting = result.and_then(|result| document.entrance(document.get::<Emit>(result)?.pose.get()?));
    emitting.or_else(|| document.entrance(&Key::root())).unwrap_or_else(Scope::root)
}

/// Few states have a weight or a mask, so Logic opens by itself only for those.
fn has_content(document: &Document, logic: &Scope) -> bool {
    let state = logic.owner().and_then(|owner| document.get::<State>(owner));
    state.is_none_or(|state| state.layer_weight != 1.0.into() || document.children(logic).next().is_some())
}

impl Focus {
    pub fn new(document: &Document) -> Self {
        Self {
            primary: top(document),
            secondary: None,
            active: Pane::Primary,
            subject: None,
            sought: None,
            renaming: false,
            clips: Vec::new(),

            selected: Default::default(),
            back: Vec::new(),
            forward: Vec::new(),
        }
    }

    pub fn scope(&self, pane: Pane) -> Option<&Scope> {
        if pane == Pane::Primary { Some(&self.primary) } else { self.secondary.as_ref() }
    }

    pub fn selected(&self, pane: Pane) -> &BTreeSet<Spot> {
        &self.selected[pane as usize]
    }

    /// The item in the inspector.
    pub fn inspected(&self) -> Option<&Key> {
        if let Some(Subject::Spot(spot)) = &self.subject { spot.key() } else { None }
    }

    /// The inspected item or box, whose decisions the Timeline explains.
    pub fn questioned(&self) -> Option<&Spot> {
        if let Some(Subject::Spot(spot)) = &self.subject { Some(spot) } else { None }
    }

    /// The items that Delete and Copy act on.
    pub fn chosen(&self, document: &Document) -> Vec<Key> {
        match self
            .inspected()
            .filter(|key| document.item(key).is_some_and(|item| item.scope.owner().is_none()))
        {
            Some(listed) => vec![listed.clone()],
            None if matches!(self.subject, Some(Subject::Clip(_))) => Vec::new(),
            None => self.selected(self.active).iter().filter_map(Spot::key).cloned().collect(),
        }
    }

    /// The mask to paint on the character.
    pub fn mask<'a>(&'a self, document: &'a Document) -> Option<&'a Key> {
        let key = self.inspected()?;
        match &document.item(key)?.kind {
            Kind::Mask(_) => Some(key),
            Kind::NamedMask(NamedMask { mask }) => mask.get(),
            _ => None,
        }
    }

    pub fn select(&mut self, document: &Document, pane: Pane, spots: BTreeSet<Spot>) {
        let only = spots.first().filter(|_| spots.len() == 1);
        if pane == Pane::Primary {
            self.show_below(only.and_then(|spot| match spot {
                Spot::Item(key) => document.logic_of(key).filter(|logic| has_content(document, logic)),
                Spot::Box(scope) => Some(scope.clone()).filter(|scope| *scope != self.primary),
            }));
        }
        let above =
            self.selected(Pane::Primary).first().filter(|_| pane == Pane::Secondary && spots.is_empty());
        self.subject = only.or(above).cloned().map(Subject::Spot);
        (self.selected[pane as usize], self.active) = (spots, pane);
    }

    fn show_below(&mut self, scope: Option<Scope>) {
        self.selected[Pane::Secondary as usize].clear();
        self.secondary = scope;
    }

    pub fn open(&mut self, scope: Scope) {
        if scope != self.primary {
            self.forward.clear();
            let left = self.switch(scope);
            self.back.push(left);
        }
    }

    fn switch(&mut self, scope: Scope) -> Scope {
        (self.selected, self.secondary, self.subject, self.active) =
            (Default::default(), None, None, Pane::Primary);
        std::mem::replace(&mut self.primary, scope)
    }

    pub fn can_go(&self, forward: bool) -> bool {
        !if forward { &self.forward } else { &self.back }.is_empty()
    }

    pub fn go(&mut self, forward: bool) {
        let Some(scope) = if forward { &mut self.forward } else { &mut self.back }.pop() else { return };
        let left = self.switch(scope);
        if forward { &mut self.back } else { &mut self.forward }.push(left);
    }

    /// Shows a canvas in the pane where it belongs.
    pub fn reveal_scope(&mut self, document: &Document, scope: &Scope) {
        match scope {
            Scope::In(_, Part::Pose | Part::States) => self.open(scope.clone()),
            Scope::In(machine, Part::Entry | Part::Global) => {
                self.open(machine.scope(Part::States));
                self.select(document, Pane::Primary, [Spot::Box(scope.clone())].into());
            }
            Scope::In(owner, _) => {
                // Only a hand-written file can put an owner anywhere but on a primary canvas or in a list.
                match document.item(owner).map(|item| &item.scope) {
                    Some(above @ Scope::In(_, Part::Pose | Part::States)) => {
                        self.open(above.clone());
                        self.select(document, Pane::Primary, [owner.clone().into()].into());
                    }
                    _ => self.subject = Some(Subject::Spot(owner.clone().into())),
                }
                self.show_below(Some(scope.clone()));
            }
            _ => {}
        }
    }

    /// Goes to an item and selects it.
    pub fn reveal(&mut self, document: &Document, key: &Key) {
        let Some(item) = document.item(key) else { return };
        if document.has_canvas(&item.scope) {
            self.reveal_scope(document, &item.scope);
            let pane = if item.scope == self.primary { Pane::Primary } else { Pane::Secondary };
            self.select(document, pane, [key.clone().into()].into());
            self.sought = Some(key.clone().into());
        } else {
            self.subject = Some(Subject::Spot(key.clone().into()));
            if let Some(logic) = document.logic_of(key) {
                self.selected[Pane::Primary as usize].clear();
                self.show_below(Some(logic));
            }
        }
    }

    /// Lets go of whatever an edit or an undo has removed. `trail` is where the primary view was, from the top.
    pub fn repair(&mut self, document: &Document, trail: &[Scope]) {
        let exists = |spot: &Spot| match spot {
            Spot::Item(key) => document.item(key).is_some(),
            Spot::Box(scope) => document.has_canvas(scope),
        };
        if !document.has_canvas(&self.primary) {
            self.switch(
                trail
                    .iter()
                    .rev()
                    .find(|scope| document.has_canvas(scope))
                    .cloned()
                    .unwrap_or_else(|| top(document)),
            );
        }
        self.secondary.take_if(|scope| !document.has_canvas(scope));
        self.selected.iter_mut().for_each(|spots| spots.retain(exists));
        self.subject.take_if(|subject| matches!(subject, Subject::Spot(spot) if !exists(spot)));
        self.back.retain(|scope| document.has_canvas(scope));
        self.forward.retain(|scope| document.has_canvas(scope));
        if self.secondary.is_none() {
            self.active = Pane::Primary;
        }
    }
}
