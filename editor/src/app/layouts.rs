//! Where the panels stand: the named layouts, and the one panel that can fill the window.

use std::collections::BTreeMap;

use eframe::egui::{self, Ui};
use egui_dock::{DockArea, DockState, NodeIndex, TabViewer};
use egui_phosphor::regular as glyph;
use serde::{Deserialize, Serialize};

use crate::command::Command;
use crate::context::{Action, Context};
use crate::panels::Viewer;
use crate::tab::Tab;
use crate::theme;
use crate::widgets::{self, command_entry, named};

const KEY: &str = "layouts";
/// Limber 0.1.0 kept its one layout here.
const FIRST_KEY: &str = "panels";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum BuiltIn {
    Authoring,
    Clips,
    Debugging,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Name {
    BuiltIn(BuiltIn),
    Own(String),
}

impl From<BuiltIn> for Name {
    fn from(layout: BuiltIn) -> Self {
        Self::BuiltIn(layout)
    }
}

impl BuiltIn {
    fn dock(self) -> DockState<Tab> {
        use Tab::*;
        let (left_width, graph_height, preview_height, bottom) = match self {
            Self::Authoring => {
                (0.685, 0.78, 0.715, vec![Clips, Datasets, Masks, Ragdolls, Timeline, Tasks, Problems])
            }
            Self::Clips => {
                (0.685, 0.42, 0.5, vec![Clips, Datasets, Masks, Ragdolls, Timeline, Tasks, Problems])
            }
            Self::Debugging => {
                (0.72, 0.58, 0.58, vec![Timeline, Tasks, Problems, Clips, Datasets, Masks, Ragdolls])
            }
        };
        let mut dock = DockState::new(vec![Graph]);
        let tree = dock.main_surface_mut();
        let [rest, right] = tree.split_right(NodeIndex::root(), left_width, vec![Preview]);
        if self == Self::Clips {
            tree.split_below(right, preview_height, vec![Inspector, Body, Scene, Findings]);
            let [upper, _] = tree.split_below(rest, graph_height, bottom);
            tree.split_left(upper, 0.25, vec![Parameters, Outline, Changes]);
        } else {
            tree.split_below(right, preview_height, vec![Parameters, Findings]);
            let [upper, _] = tree.split_below(rest, graph_height, bottom);
            let [_, left] = tree.split_left(upper, 0.265, vec![Outline, Changes]);
            tree.split_below(left, 0.27, vec![Inspector, Scene, Body]);
        }
        dock
    }
}

/// Adds the panels that a stored layout lacks, behind the inspector. Logic belongs to the graph's panel.
fn completed(mut dock: DockState<Tab>) -> Option<DockState<Tab>> {
    dock.retain_tabs(|tab| *tab != Tab::Logic);
    let inspector = dock.find_tab(&Tab::Inspector)?;
    let missing: Vec<Tab> =
        Tab::all().filter(|tab| *tab != Tab::Logic && dock.find_tab(tab).is_none()).collect();
    dock[inspector.surface][inspector.node].get_leaf_mut()?.tabs.extend(missing);
    Some(dock)
}

/// Each layout stays as the user last left it.
#[derive(Serialize, Deserialize)]
pub struct Layouts {
    chosen: Name,
    docks: BTreeMap<Name, DockState<Tab>>,
    /// The panel that fills the window.
    #[serde(skip)]
    filling: Option<Tab>,
    /// The panel that the pointer was last over.
    #[serde(skip)]
    pointed: Option<Tab>,
}

impl Layouts {
    pub fn load(storage: Option<&dyn eframe::Storage>) -> Self {
        let mut layouts = storage.and_then(|storage| eframe::get_value(storage, KEY)).unwrap_or_else(|| {
            let first = storage.and_then(|storage| eframe::get_value(storage, FIRST_KEY));
            let docks = first.map(|dock| (Name::Own("From Limber 0.1".into()), dock)).into_iter().collect();
            Self { chosen: BuiltIn::Authoring.into(), docks, filling: None, pointed: None }
        });
        let stored = std::mem::take(&mut layouts.docks).into_iter();
        layouts.docks = stored.filter_map(|(name, dock)| Some((name, completed(dock)?))).collect();
        layouts
    }

    pub fn save(&self, storage: &mut dyn eframe::Storage) {
        eframe::set_value(storage, KEY, self);
    }

    fn dock(&mut self) -> &mut DockState<Tab> {
        let start = if let Name::BuiltIn(layout) = self.chosen { layout } else { BuiltIn::Authoring };
        self.docks.entry(self.chosen.clone()).or_insert_with(|| start.dock())
    }

    pub fn choose(&mut self, name: Name) {
        (self.chosen, self.filling) = (name, None);
    }

    /// Goes on in a copy of the present layout.
    pub fn save_as(&mut self, name: String) {
        let dock = self.dock().clone();
        self.choose(Name::Own(name));
        *self.dock() = dock;
    }

    /// Brings a built-in layout back as it came. One of the user's own is left for the authoring one.
    pub fn reset(&mut self) {
        if matches!(self.chosen, Name::Own(_)) {
            self.chosen = BuiltIn::Authoring.into();
        }
        self.docks.remove(&self.chosen);
        self.filling = None;
    }

    pub fn toggle_filling(&mut self) {
        self.filling = self.filling.xor(self.filling.or(self.pointed).or(Some(Tab::Graph)));
    }

    pub fn show_tab(&mut self, tab: Tab) {
        self.filling.take_if(|filling| *filling != tab);
        let (dock, docked) = (self.dock(), if tab == Tab::Logic { Tab::Graph } else { tab });
        if let Some(path) = dock.find_tab(&docked) {
            _ = dock.set_active_tab(path);
        }
    }

    pub fn raise_inspector(&mut self) {
        let [inspector, graph] = [Tab::Inspector, Tab::Graph]
            .map(|tab| self.dock().find_tab(&tab).map(|it| (it.surface, it.node)));
        if self.filling.is_none() && inspector != graph {
            self.show_tab(Tab::Inspector);
        }
    }

    pub fn show(&mut self, ui: &mut Ui, viewer: &mut Viewer<'_, '_>) {
        match self.filling {
            None => DockArea::new(self.dock())
                .style(theme::dock(ui.style()))
                .show_close_buttons(false)
                .show_leaf_close_all_buttons(false)
                .show_leaf_collapse_buttons(false)
                .tab_context_menus(false)
                .show_inside(ui, viewer),
            Some(mut tab) => {
                ui.painter().rect_filled(ui.available_rect_before_wrap(), 0.0, theme::colors().panel);
                widgets::toolbar(ui, |ui| {
                    ui.strong(tab.title());
                    let back = format!(
                        "{} Back to all panels ({})",
                        glyph::CORNERS_IN,
                        Command::FillWindow.keys(ui)
                    );
                    if named(ui.button(back), "Back to all panels").clicked() {
                        viewer.cx.act(Action::Command(Command::FillWindow));
                    }
                });
                let area =
                    egui::UiBuilder::new().id(viewer.id(&mut tab)).max_rect(ui.available_rect_before_wrap());
                viewer.ui(&mut ui.new_child(area), &mut tab);
            }
        }
        self.pointed = viewer.pointed.or(self.pointed);
    }

    /// The entries of the View menu.
    pub fn menu(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        for command in [Command::AuthoringLayout, Command::ClipsLayout, Command::DebuggingLayout] {
            command_entry(ui, cx, command);
        }
        for name in self.docks.keys().cloned().collect::<Vec<_>>() {
            let Name::Own(title) = &name else { continue };
            ui.horizontal(|ui| {
                if ui.selectable_label(name == self.chosen, title).clicked() {
                    self.choose(name.clone());
                }
                if widgets::at_right(ui, |ui| {
                    widgets::tool(ui, glyph::TRASH, &format!("Delete the layout {title}"))
                })
                .clicked()
                {
                    self.docks.remove(&name);
                    if self.chosen == name {
                        self.choose(BuiltIn::Authoring.into());
                    }
                }
            });
        }
        ui.separator();
        command_entry(ui, cx, Command::SaveLayout);
        command_entry(ui, cx, Command::ResetPanels);
    }
}
