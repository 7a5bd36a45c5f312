//! The searchable list of what can be added at a place.

use eframe::egui::{self, Popup, PopupCloseBehavior, Pos2, Ui};
use limber_document::edit::NewState;
use limber_document::kinds::{Comment, Kind};
use limber_document::reflect::{Access, walk};
use limber_document::{Category, Icon, Part, PinType, Scope};

use super::creation::{Attach, Making};
use crate::context::{Context, Dragged};
use crate::widgets::{self, ListRow, Picking};

const PARAMETERS: &str = "Parameters";

pub struct Palette {
    /// Where the new thing goes, on the canvas.
    pub at: Pos2,
    pub attach: Attach,
    on_screen: Pos2,
    picking: Picking,
}

pub enum Outcome {
    Open,
    Dismissed,
    Chose(Making),
}

struct Entry {
    group: &'static str,
    name: String,
    icon: Icon,
    help: &'static str,
    making: Making,
}

fn entries(cx: &Context<'_>, scope: &Scope) -> Vec<Entry> {
    let document = cx.document;
    let node = |kind: Kind| {
        let info = kind.info();
        Entry {
            group: info.category.title(),
            name: info.name.into(),
            icon: info.icon,
            help: info.help(),
            making: Making::Node(Box::new(kind)),
        }
    };
    let listed = |list: Scope, group, icon| {
        document.own_children(&list).map(move |(key, _)| Entry {
            group,
            name: document.title(key),
            icon,
            help: "",
            making: Making::dragged(document, &Dragged::Item(key.clone())),
        })
    };
    let mut entries = Vec::new();
    if scope.part() == Some(Part::States) {
        let states = [
            (
                "Blend tree state",
                Icon::Blend,
                "A state with an empty pose graph. Double-click it to fill it.",
                NewState::Tree,
            ),
            ("Nested machine", Icon::Machine, "A state that holds another state machine.", NewState::Machine),
            ("Off state", Icon::Off, "A state with no pose, which fades its layer out.", NewState::Off),
        ];
        entries.extend(states.map(|(name, icon, help, state)| Entry {
            group: "States",
            name: name.into(),
            icon,
            help,
            making: Making::State(state),
        }));
        entries.push(node(Comment::default().into()));
    } else {
        let mut kinds: Vec<Kind> = Kind::all()
            .into_iter()
            .filter(|kind| kind.fits(document, scope) && !matches!(kind, Kind::Parameter(_)))
            .collect();
        kinds.sort_by_key(|kind| kind.info().category);
        let values = kinds.split_off(kinds.partition_point(|kind| kind.info().category < Category::Input));
        entries.extend(kinds.into_iter().map(node));
        entries.extend(listed(Scope::Parameters, PARAMETERS, Icon::Parameter));
        entries.extend(listed(Scope::Masks, "This graph's masks", Icon::Mask));
        entries.extend(values.into_iter().map(node));
    }
    if matches!(scope.part(), Some(Part::States | Part::Pose)) {
        entries.extend(listed(Scope::Slots, "Slots", Icon::Slot));
        let clips = cx
            .model()
            .into_iter()
            .flat_map(|model| &model.clips)
            .filter(|clip| document.named(&Scope::Slots, &clip.name).is_none());
        entries.extend(clips.map(|clip| Entry {
            group: "Clips",
            name: clip.name.clone(),
            icon: Icon::Clip,
            help: "",
            making: Making::Clip(clip.name.clone()),
        }));
    }
    entries
}

/// Whether a new node would have a pin on its own canvas for this type.
fn takes(making: &Making, gives: PinType) -> bool {
    let Making::Node(kind) = making else { return false };
    let mut found = false;
    walk(&mut *kind.clone(), &mut |field, _, access| {
        found |= field.hint.inside.is_none()
            && matches!(access, Access::Pin(pin) if pin.takes().unwrap_or(PinType::Id).accepts(gives));
    });
    found
}

impl Palette {
    pub fn new(at: Pos2, on_screen: Pos2, attach: Attach) -> Self {
        Self { at, attach, on_screen, picking: Picking::default() }
    }

    fn matching(&self, cx: &Context<'_>, scope: &Scope) -> Vec<Entry> {
        let document = cx.document;
        let mut entries = entries(cx, scope);
        entries.retain(|entry| match &self.attach {
            Attach::Feeding(socket) => document
                .pin(socket)
                .zip(entry.making.output(document))
                .is_some_and(|(pin, gives)| pin.takes.accepts(gives)),
            Attach::FedBy(source) => document.output(source).is_some_and(|gives| takes(&entry.making, gives)),
            Attach::ReachedFrom(_) => !matches!(entry.making, Making::Node(_)),
            _ => true,
        });
        if let Attach::Feeding(socket) = &self.attach
            && let Some(kind) = document.parameter_for(socket)
        {
            let entry = Entry {
                group: PARAMETERS,
                name: "New parameter".into(),
                icon: Icon::Parameter,
                help: "Adds a parameter for the game to set, and wires it to this pin.",
                making: Making::Parameter(Box::new(kind)),
            };
            entries
                .insert(entries.iter().rposition(|it| it.group == PARAMETERS).map_or(0, |at| at + 1), entry);
        }
        entries.retain(|entry| widgets::matches(&self.picking.search, &entry.name));
        let search = self.picking.search.trim().to_lowercase();
        entries.sort_by_key(|entry| {
            (entry.name.to_lowercase() != search, !entry.name.to_lowercase().starts_with(&search))
        });
        entries
    }

    pub fn show(&mut self, ui: &Ui, cx: &Context<'_>, scope: &Scope) -> Outcome {
        let mut open = true;
        let popup = Popup::new(ui.id().with("palette"), ui.ctx().clone(), self.on_screen, ui.layer_id())
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
            .open_bool(&mut open);
        match popup.show(|ui| self.contents(ui, cx, scope)).and_then(|shown| shown.inner) {
            Some(making) => Outcome::Chose(making),
            None if open => Outcome::Open,
            None => Outcome::Dismissed,
        }
    }

    fn contents(&mut self, ui: &mut Ui, cx: &Context<'_>, scope: &Scope) -> Option<Making> {
        ui.set_width(250.0);
        let keys = self.picking.field(ui, "Search nodes");
        let entries = self.matching(cx, scope);
        let mut chosen = self.picking.steer(keys, entries.len()).map(|index| &entries[index]);
        egui::ScrollArea::vertical().max_height(280.0).min_scrolled_height(280.0).auto_shrink(false).show(
            ui,
            |ui| {
                ui.spacing_mut().item_spacing.y = 1.0;
                if entries.is_empty() {
                    ui.weak("Nothing of that name fits here.");
                }
                let searching = !self.picking.search.is_empty();
                for (index, entry) in entries.iter().enumerate() {
                    if !searching
                        && index.checked_sub(1).is_none_or(|before| entries[before].group != entry.group)
                    {
                        ui.add_space(4.0);
                        ui.label(egui::RichText::new(entry.group).small().weak());
                    }
                    let detail = if searching { entry.group } else { "" };
                    let row = ListRow {
                        selected: index == self.picking.cursor,
                        detail,
                        ..ListRow::new("Add", entry.icon, &entry.name)
                    }
                    .show(ui);
                    if index == self.picking.cursor && keys.moved {
                        row.scroll_to_me(None);
                    }
                    if row.clicked() {
                        chosen = Some(entry);
                    }
                    if !entry.help.is_empty() {
                        row.on_hover_text(entry.help);
                    }
                }
            },
        );
        chosen.map(|entry| entry.making.clone())
    }
}
