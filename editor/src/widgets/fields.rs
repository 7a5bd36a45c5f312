//! The control for one setting, from its description. Nodes and the inspector use the same ones.

use eframe::egui::{self, DragValue, Popup, PopupCloseBehavior, Response, Ui};
use egui_phosphor::regular as glyph;
use limber_document::kinds::Kind;
use limber_document::reflect::{Access, FieldInfo, Target};
use limber_document::{Key, Name};

use super::{joint_pick, matches, named, search, text};
use crate::context::{Action, Context};
use crate::theme;

/// The least width of a list that can be searched, the most of any, and what it needs beside its names.
const LIST_WIDTH: f32 = 240.0;
const WIDEST_LIST: f32 = 420.0;
const LIST_MARGINS: f32 = 32.0;
/// What marks the model's clips in a list of slots.
const CLIP_ENTRY: &str = "Clip: ";

/// What a control is for.
#[derive(Clone, Copy)]
pub struct Control<'a> {
    /// The item that has the field, unless it is a clip's.
    pub owner: Option<&'a Key>,
    pub field: &'static FieldInfo,
    /// The control's name for screen readers.
    pub label: &'a str,
    pub width: f32,
}

/// A button that shows the present choice, and drops down a list.
pub fn dropdown<T>(
    ui: &mut Ui,
    label: &str,
    text: &str,
    width: f32,
    list: impl FnOnce(&mut Ui) -> Option<T>,
) -> Option<T> {
    dropdown_among(ui, label, (text, Vec::<&str>::new), width, list)
}

/// The same for one of a list of `names`. If it is too long, it first loses the words that they share.
pub fn dropdown_among<T, N: AsRef<str>>(
    ui: &mut Ui,
    label: &str,
    (text, names): (&str, impl FnOnce() -> Vec<N>),
    width: f32,
    list: impl FnOnce(&mut Ui) -> Option<T>,
) -> Option<T> {
    let size = egui::vec2(width, ui.spacing().interact_size.y);
    let spacing = ui.spacing();
    // On a node, the font has the canvas's zoom.
    let font = ui.style().override_font_id.clone().unwrap_or(egui::FontId::proportional(theme::BODY_SIZE));
    let room = width - 2.0 * (spacing.button_padding.x + spacing.icon_spacing) - font.size;
    let is_cut = ui.is_rect_visible(egui::Rect::from_min_size(ui.next_widget_position(), size).expand(width))
        && text::width(ui.painter(), text, &font) > room;
    let names = if is_cut { names() } else { Vec::new() };
    let shown = match text::without_common_words(text, &names) {
        rest if text::width(ui.painter(), rest, &font) <= room => rest.into(),
        _ => text::fitted_among(ui.painter(), (text, || names), &font, room),
    };
    let button = egui::Button::new(&*shown).right_text(glyph::CARET_DOWN).truncate().min_size(size);
    let response = named(ui.allocate_ui(size, |ui| ui.add(button)).inner, label);
    ui.accesskit_node_builder(response.id, |node| node.set_value(&*shown));
    let response = if shown == text { response } else { response.on_hover_text(text) };
    menu(&response, list)
}

/// A list under a button, which closes when it returns a choice.
pub fn menu<T>(button: &Response, list: impl FnOnce(&mut Ui) -> Option<T>) -> Option<T> {
    let popup = Popup::menu(button).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let shown = popup.show(|ui| {
        ui.set_min_width(button.rect.width().max(120.0) - 12.0);
        list(ui).inspect(|_| ui.close())
    });
    shown?.inner
}

/// Options to click, with a search field if there are many. Enter takes the first match.
pub fn options<T>(ui: &mut Ui, options: Vec<(String, bool, T)>) -> Option<T> {
    let id = ui.id().with("search");
    let mut filter = String::new();
    let mut take_first = false;
    let names = || options.iter().map(|option| option.0.as_str());
    let own_names: Vec<&str> = names().filter(|name| !name.starts_with(CLIP_ENTRY)).collect();
    let prefix = text::shared_prefix(&own_names).to_owned();
    let font = egui::FontId::proportional(theme::BODY_SIZE);
    if options.len() > 12 {
        let longest = names().map(|name| text::without(name, &prefix)).max_by_key(|name| name.len());
        let wanted = text::width(ui.painter(), longest.unwrap_or_default(), &font) + LIST_MARGINS;
        ui.set_width(ui.min_rect().width().max(wanted.clamp(LIST_WIDTH, WIDEST_LIST)));
        filter = ui.data(|data| data.get_temp(id)).unwrap_or_default();
        let field = search(ui, &mut filter, "Search");
        take_first = super::entered(&field);
        field.request_focus();
    }
    if !prefix.is_empty() {
        ui.weak(format!("{prefix}…"));
    }
    let room = if options.len() > 12 { ui.available_width() } else { WIDEST_LIST }
        - 2.0 * ui.spacing().button_padding.x;
    let mut shown: Vec<_> =
        options.into_iter().enumerate().filter(|(_, option)| matches(&filter, &option.0)).collect();
    if shown.is_empty() && !filter.is_empty() {
        ui.weak("Nothing has that in its name.");
    }
    let list = egui::ScrollArea::vertical().max_height(260.0).min_scrolled_height(260.0).show(ui, |ui| {
        let mut picked = shown.first().filter(|_| take_first).map(|first| first.0);
        super::even_rows(ui, &shown, |ui, (index, (name, chosen, _))| {
            let (mark, rest) = name.split_at(if name.starts_with(CLIP_ENTRY) { CLIP_ENTRY.len() } else { 0 });
            let rest = if mark.is_empty() { text::without(rest, &prefix) } else { rest };
            let neighbours = || {
                let near = text::around(&shown, shown.partition_point(|option| option.0 < *index));
                near.iter().filter_map(|(_, option)| option.0.strip_prefix(mark)).collect()
            };
            let room = room - text::width(ui.painter(), mark, &font);
            let fitted = mark.to_owned() + &text::fitted_among(ui.painter(), (rest, neighbours), &font, room);
            let option = named(ui.selectable_label(*chosen, &*fitted), name);
            let option = if fitted == **name { option } else { option.on_hover_text(name) };
            if option.clicked() {
                picked = Some(*index);
            }
        });
        Some(shown.swap_remove(shown.iter().position(|option| Some(option.0) == picked)?).1.2)
    });
    ui.data_mut(|data| data.insert_temp(id, if list.inner.is_some() { String::new() } else { filter }));
    list.inner
}

fn names<'a>(
    ui: &mut Ui,
    known: impl ExactSizeIterator<Item = &'a str>,
    chosen: &str,
    if_none: &str,
) -> Option<String> {
    if known.len() == 0 {
        ui.weak(if_none);
    }
    options(ui, known.map(|name| (name.to_owned(), name == chosen, name.to_owned())).collect())
}

/// A text field that answers once it is left, if its text has changed.
pub fn name_field(ui: &mut Ui, label: &str, text: &str, width: f32, takes_focus: bool) -> Option<String> {
    let id = ui.id().with(label);
    let mut typed = ui.data(|data| data.get_temp(id)).unwrap_or_else(|| text.to_owned());
    let field =
        named(ui.add(egui::TextEdit::singleline(&mut typed).id(id).desired_width(width - 8.0)), label);
    if takes_focus {
        super::focus_and_select(&field, &typed);
    }
    match field.has_focus() {
        true => drop(ui.data_mut(|data| data.insert_temp(id, typed.clone()))),
        false => ui.data_mut(|data| data.remove::<String>(id)),
    }
    let is_cancelled = ui.input(|input| input.key_pressed(egui::Key::Escape));
    (field.lost_focus() && !is_cancelled && typed != text).then_some(typed)
}

#[derive(Clone, Default)]
struct NextText;

/// Gives the keyboard to the next control that is a text field.
pub fn focus_next_text(ui: &Ui) {
    ui.data_mut(|data| data.insert_temp(egui::Id::NULL, NextText));
}

/// A number to three decimals, without the zeros at its end.
pub fn short(number: f64) -> String {
    let text = format!("{:.3}", number + 0.0);
    if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.').to_owned() } else { text }
}

impl Control<'_> {
    /// Shows the control, and returns whether it changed the value.
    pub fn show(self, ui: &mut Ui, cx: &mut Context<'_>, access: Access<'_>) -> bool {
        let hint = self.field.hint;
        match access {
            Access::Bool(on) => named(ui.add(egui::Checkbox::without_text(on)), self.label).changed(),
            Access::Int(number) => self.number(ui, number, self.width, 0.05),
            Access::Float(number) => self.number(ui, number, self.width, 0.01),
            Access::Vector(vector) => ui.scope(|ui| self.vector(ui, vector)).inner,
            Access::Text(text) if hint.joint => self.joint(ui, cx, text),
            Access::Text(text) if hint.curve => self.curve(ui, cx, text),
            Access::Text(text) if hint.clip => self.pick_from_model(ui, cx, text),
            Access::Text(path) if hint.graph_file => self.graph_file(ui, cx, path),
            Access::Text(text) if hint.lines => {
                let edit = egui::TextEdit::multiline(text).desired_width(self.width).desired_rows(5);
                let response = named(ui.add(edit), self.label);
                if cx.focus.renaming && self.owner == cx.focus.inspected() {
                    super::focus_and_select(&response, text);
                }
                response.changed()
            }
            Access::Text(text) => self.text(ui, cx, text, self.width),
            Access::Name(name) => self.name(ui, cx, name),
            Access::EventValue(value) => super::event_value::show(self, ui, cx, value),
            Access::Choice(choice) => {
                let (labels, chosen) = (choice.labels(), choice.chosen());
                let all = || {
                    labels
                        .iter()
                        .zip(0..)
                        .map(|(label, index)| (label.to_string(), index == chosen, index))
                        .collect()
                };
                dropdown(ui, self.label, labels[chosen], self.width, |ui| options(ui, all()))
                    .map(|index| choice.choose(index))
                    .is_some()
            }
            Access::Ref(target, key) => self.reference(ui, cx, target, key),
            Access::Pin(pin) => pin.constant().is_some_and(|constant| self.show(ui, cx, constant)),
            Access::Optional(_) | Access::List(_) | Access::Group(_) | Access::Table => false,
        }
    }

    fn vector(self, ui: &mut Ui, vector: &mut glam::Vec3) -> bool {
        const PADDING: f32 = 1.0;
        let width = (self.width - 2.0 * ui.spacing().item_spacing.x) / 3.0;
        (ui.spacing_mut().interact_size.x, ui.spacing_mut().button_padding.x) = (0.0, PADDING);
        // Long numbers get smaller figures, since a field that grew would push the last one out of its panel.
        let mut font = egui::FontSelection::Default.resolve(ui.style());
        let widths = vector.to_array().map(|it| super::text::width(ui.painter(), &short(it.into()), &font));
        let share = (width - 2.0 * PADDING - 1.0) / widths.into_iter().fold(1.0, f32::max);
        if share < 1.0 {
            font.size = (font.size * share.max(0.7) * 2.0).floor().max(2.0) / 2.0;
            ui.style_mut().override_font_id = Some(font);
        }
        let mut parts = [("X", &mut vector.x), ("Y", &mut vector.y), ("Z", &mut vector.z)];
        if ui.layout().prefer_right_to_left() {
            parts.reverse();
        }
        let mut part = |(axis, number): (&str, &mut f32)| {
            let drag = DragValue::new(number)
                .speed(0.01)
                .max_decimals(2)
                .range(f32::MIN..=f32::MAX)
                .custom_formatter(|number, _| short(number))
                .update_while_editing(false);
            named(
                ui.add_sized([width, ui.spacing().interact_size.y], drag),
                &format!("{} {axis}", self.label),
            )
            .changed()
        };
        parts.into_iter().fold(false, |changed, axis| part(axis) | changed)
    }

    fn number<T: egui::emath::Numeric>(self, ui: &mut Ui, number: &mut T, width: f32, speed: f32) -> bool {
        let ([min, max], before) = (self.field.hint.range, *number);
        let drag = DragValue::new(number)
            .speed(speed)
            .max_decimals(3)
            .suffix(self.field.hint.unit)
            .update_while_editing(false);
        let drag =
            drag.range(min..=max).clamp_existing_to_range(false).custom_formatter(|number, _| short(number));
        let response = named(ui.add_sized([width, ui.spacing().interact_size.y], drag), self.label);
        // egui takes the typed text in the frame after Escape, which should have dropped it.
        let (id, frame) = (response.id.with("escaped"), ui.cumulative_frame_nr());
        if response.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Escape)) {
            ui.data_mut(|data| data.insert_temp(id, frame + 1));
        }
        let escaped = ui.data(|data| data.get_temp(id)) == Some(frame);
        if escaped {
            *number = before;
        }
        response.changed() && !escaped
    }

    fn text(self, ui: &mut Ui, cx: &Context<'_>, text: &mut String, width: f32) -> bool {
        let edit = egui::TextEdit::singleline(text)
            .margin(ui.spacing().button_padding)
            .vertical_align(egui::Align::Center);
        let response = named(ui.add_sized([width, ui.spacing().interact_size.y], edit), self.label);
        // A clip's events and markers belong to no item, and go by their IDs.
        let name_field = if self.owner.is_some() { "name" } else { "id" };
        let is_next = ui.data_mut(|data| data.remove_temp::<NextText>(egui::Id::NULL)).is_some();
        if is_next
            || (cx.focus.renaming && self.field.name == name_field && self.owner == cx.focus.inspected())
        {
            super::focus_and_select(&response, text);
        }
        response.changed()
    }

    /// A text field, with a list to pick its text from.
    fn text_with_list(
        self,
        ui: &mut Ui,
        cx: &mut Context<'_>,
        text: &mut String,
        list: impl FnOnce(&mut Ui, &mut Context<'_>, &str) -> Option<String>,
    ) -> bool {
        let side = ui.spacing().interact_size.y;
        let size = egui::vec2(self.width, side);
        let row = ui.allocate_ui_with_layout(size, egui::Layout::left_to_right(egui::Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 1.0;
            let typed = self.text(ui, cx, text, self.width - side - 1.0);
            ui.spacing_mut().button_padding.x = 0.0;
            let button = named(
                ui.add_sized([side, side], egui::Button::new(glyph::CARET_DOWN)),
                &format!("Known IDs for {}", self.label),
            );
            let picked = menu(&button, |ui| list(ui, cx, text));
            picked.map(|picked| *text = picked).is_some() || typed
        });
        row.inner
    }

    fn name(self, ui: &mut Ui, cx: &mut Context<'_>, name: &mut Name) -> bool {
        self.text_with_list(ui, cx, &mut name.0, |ui, cx, name| {
            if !name.is_empty() && ui.button(format!("Rename {name} everywhere…")).clicked() {
                cx.act(Action::RenameId(name.into()));
                ui.close();
            }
            let known = cx.document.names().into_iter().map(|known| known.0.as_str());
            names(ui, known, name, "The graph has no IDs yet. Type one.")
        })
    }

    fn curve(self, ui: &mut Ui, cx: &mut Context<'_>, name: &mut String) -> bool {
        self.text_with_list(ui, cx, name, |ui, cx, name| {
            let known = cx.document.curve_names(cx.model()?).into_iter();
            names(ui, known, name, "No clip has a curve yet. Add one in the Clips panel.")
        })
    }

    /// A list of the joints, and a button to pick one in the preview.
    fn joint(self, ui: &mut Ui, cx: &Context<'_>, text: &mut String) -> bool {
        let side = ui.spacing().interact_size.y;
        let size = egui::vec2(self.width, side);
        let row = ui.allocate_ui_with_layout(size, egui::Layout::left_to_right(egui::Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 1.0;
            let listed = Self { width: self.width - side - 1.0, ..self }.pick_from_model(ui, cx, text);
            ui.spacing_mut().button_padding.x = 2.0;
            let picked = joint_pick::button(ui, &format!("Pick {} in the preview", self.label));
            picked.map(|picked| *text = picked).is_some() || listed
        });
        row.inner
    }

    fn pick_from_model(self, ui: &mut Ui, cx: &Context<'_>, text: &mut String) -> bool {
        let nothing = if self.field.hint.joint && !self.field.hint.required { "Automatic" } else { "None" };
        let joints =
            cx.model().filter(|_| self.field.hint.joint).map_or(&[][..], |model| model.skeleton.names());
        let shown = if text.is_empty() { nothing } else { text::without(text, text::shared_prefix(joints)) };
        let names = || -> Vec<&String> {
            match self.field.hint.clip {
                true => {
                    cx.model().into_iter().flat_map(|model| &model.clips).map(|clip| &clip.name).collect()
                }
                false => cx.model().into_iter().flat_map(|model| model.skeleton.names()).collect(),
            }
        };
        let picked = dropdown_among(ui, self.label, (shown, names), self.width, |ui| {
            cx.model()?;
            let all = names().into_iter().map(|name| (name.clone(), name == text, name.clone()));
            options(
                ui,
                [(nothing.to_owned(), text.is_empty(), String::new())].into_iter().chain(all).collect(),
            )
        });
        picked.map(|picked| *text = picked).is_some()
    }

    fn graph_file(self, ui: &mut Ui, cx: &mut Context<'_>, path: &mut String) -> bool {
        if self.field.hint.required {
            let name = Some(limber_files::paths::file_name(path))
                .filter(|name| !name.is_empty())
                .unwrap_or("Choose…");
            let name = text::fitted_in(ui, name, self.width - 2.0 * ui.spacing().button_padding.x);
            let button =
                ui.add_sized([self.width, ui.spacing().interact_size.y], egui::Button::new(name).truncate());
            let help = format!("{path}\nClick to choose the graph file.");
            if named(button, self.label).on_hover_text(help.trim()).clicked() {
                cx.actions.extend(self.owner.cloned().map(Action::ChooseGraphFile));
            }
            return false;
        }
        let choices = vec![
            ("Choose a graph file…".to_owned(), false, true),
            ("None".to_owned(), path.is_empty(), false),
        ];
        let choice =
            dropdown(ui, self.label, if path.is_empty() { "None" } else { path }, self.width, |ui| {
                options(ui, choices)
            });
        match choice {
            Some(true) => cx.actions.extend(self.owner.cloned().map(Action::ChooseGraphFile)),
            Some(false) => path.clear(),
            None => {}
        }
        choice == Some(false)
    }

    fn reference(self, ui: &mut Ui, cx: &mut Context<'_>, target: Target, key: &mut Option<Key>) -> bool {
        enum Pick {
            Item(Key),
            Clip(String),
            Nothing,
        }
        let (Some(owner), document) = (self.owner, cx.document) else { return false };
        let optional = target == Target::Parameter && !self.field.hint.required;
        let text = key
            .as_ref()
            .map_or(if optional { "None" } else { "Choose…" }.to_owned(), |key| document.title(key));
        let titles = || document.candidates(owner, target).into_iter().map(|it| document.title(it)).collect();
        let picked = dropdown_among(ui, self.label, (&text, titles), self.width, |ui| {
            let item =
                |item: &Key| (document.title(item), Some(item) == key.as_ref(), Pick::Item(item.clone()));
            let mut all: Vec<_> = document.candidates(owner, target).into_iter().map(item).collect();
            let clips =
                cx.model().filter(|_| target == Target::Slot).into_iter().flat_map(|model| &model.clips);
            all.extend(
                clips
                    .map(|clip| (format!("{CLIP_ENTRY}{}", clip.name), false, Pick::Clip(clip.name.clone()))),
            );
            all.extend(optional.then(|| ("None".to_owned(), key.is_none(), Pick::Nothing)));
            if all.is_empty() {
                ui.weak(format!("There is no {} yet.", target.name()));
            }
            options(ui, all)
        });
        match picked {
            Some(Pick::Item(item)) => return key.replace(item.clone()) != Some(item),
            Some(Pick::Nothing) => return key.take().is_some(),
            Some(Pick::Clip(clip)) => {
                let owner = owner.clone();
                cx.edit("Choose clip", move |edit| {
                    let slot = edit.slot_for(&clip)?.into();
                    match edit.item(&owner).map(|item| item.kind.clone()) {
                        Some(Kind::Clip(node)) => {
                            edit.set(&owner, limber_document::kinds::Clip { slot, ..node })
                        }
                        Some(Kind::DrivenClip(node)) => {
                            edit.set(&owner, limber_document::kinds::DrivenClip { slot, ..node })
                        }
                        Some(Kind::Pose(node)) => {
                            edit.set(&owner, limber_document::kinds::Pose { slot, ..node })
                        }
                        _ => Ok(()),
                    }
                });
            }
            None => {}
        }
        false
    }
}
