//! The field in which a condition is typed, with its completions and its mistakes.

use std::ops::Range;

use eframe::egui::text::{CCursor, CCursorRange, LayoutJob};
use eframe::egui::{self, Key, Modifiers, Rect, Response, TextEdit, TextFormat, Ui};
use limber_document::edit::Socket;
use limber_document::{Completions, Kind, Mistake, Scope};

use crate::context::Context;
use crate::theme;
use crate::widgets::fields::menu;
use crate::widgets::{self, named};

const MOST_OFFERED: usize = 8;

/// It holds the one text that is not yet a condition.
#[derive(Default)]
pub struct ConditionField {
    draft: Option<Draft>,
}

struct Draft {
    socket: Socket,
    /// The condition that it began as. If an undo changes that, the draft is given up.
    base: String,
    text: String,
    is_typing: bool,
    /// The completion that the arrow keys have come to.
    chosen: Option<usize>,
    popup: Rect,
}

fn id_of(socket: &Socket) -> egui::Id {
    egui::Id::new(("condition", socket))
}

impl ConditionField {
    /// Gives a new transition's field the keyboard.
    pub fn await_typing(ui: &Ui, socket: &Socket) {
        ui.memory_mut(|memory| memory.request_focus(id_of(socket)));
    }

    /// Says what is wrong with a text on this canvas that the user has left.
    pub fn show_left_mistake(&self, ui: &mut Ui, cx: &mut Context<'_>, canvas: &Scope) {
        let left = self
            .draft
            .as_ref()
            .filter(|it| !it.is_typing && cx.document.canvas_of(&it.socket).as_ref() == Some(canvas));
        let Some(draft) = left else { return };
        let Some(mistake) = cx.document.mistake_in(&draft.socket, &draft.text) else { return };
        ui.horizontal_wrapped(|ui| {
            ui.colored_label(theme::colors().error, format!("Not applied. {mistake}"));
            let Some((name, types)) = &mistake.unknown_parameter else { return };
            let button = named(ui.button("Add it as…"), &format!("Add the parameter {name}"));
            let mut kinds = types.iter().flat_map(|&fitting| {
                Kind::all()
                    .into_iter()
                    .filter(move |kind| kind.control_parameter().is_some_and(|it| it.kind == fitting))
            });
            if let Some(mut kind) =
                menu(&button, |ui| kinds.find(|kind| ui.button(kind.info().name).clicked()))
            {
                kind.rename(name);
                // An empty ID is not `none`, so `attack is not none` would hold from the start.
                if let Kind::Id(id) = &mut kind
                    && compares_with_none(&draft.text[mistake.span.end..])
                {
                    id.default = "none".into();
                }
                cx.edit("Add parameter", move |edit| {
                    edit.add(&Scope::Parameters, kind);
                    Ok(())
                });
            }
        });
    }

    /// Returns whether the user has just turned to it.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: &mut Context<'_>,
        socket: &Socket,
        label: &str,
        width: f32,
    ) -> bool {
        let id = id_of(socket);
        let base = cx.document.formula(socket).filter(|text| text != "never").unwrap_or_default();
        let mut draft = self
            .draft
            .take_if(|draft| draft.socket == *socket)
            .filter(|draft| draft.base == base)
            .unwrap_or_else(|| Draft {
                socket: socket.clone(),
                text: base.clone(),
                base,
                is_typing: false,
                chosen: None,
                popup: Rect::NOTHING,
            });
        let has_focus = ui.memory(|memory| memory.has_focus(id));
        let [down, up, tab, enter] = [Key::ArrowDown, Key::ArrowUp, Key::Tab, Key::Enter]
            .map(|key| has_focus && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));

        let is_edited = draft.text != draft.base;
        let mistake = |text: &str| cx.document.mistake_in(socket, text);
        let mut layouter = |ui: &Ui, text: &dyn egui::TextBuffer, _: f32| {
            let wrong = is_edited.then(|| mistake(text.as_str())).flatten();
            ui.painter().layout_job(underlined(text.as_str(), wrong.map_or(0..0, |mistake| mistake.span)))
        };
        let field = TextEdit::singleline(&mut draft.text).id(id).lock_focus(true).layouter(&mut layouter);
        let output = field.hint_text("Never. Type a condition, or always").desired_width(width).show(ui);
        let response = named(output.response.response, label);
        let began = response.clicked() || (response.changed() && !is_edited);
        let is_in_popup = ui.input(|input| {
            input
                .pointer
                .latest_pos()
                .is_some_and(|at| draft.popup.contains(at) && input.pointer.any_pressed())
        });
        if response.changed() {
            draft.chosen = None;
        }

        if response.has_focus() || (draft.is_typing && is_in_popup) {
            draft.is_typing = true;
            let is_blank = draft.text.is_empty() && !is_edited;
            if is_blank {
                widgets::lend_shortcuts(&response);
            }
            let letters =
                output.state.cursor.char_range().map_or(usize::MAX, |range| range.primary.index.into());
            let cursor = draft.text.char_indices().nth(letters).map_or(draft.text.len(), |(at, _)| at);
            let mut offer = cx.document.completions(socket, &draft.text, cursor);
            offer.words.retain(|word| *word != draft.text[offer.span.clone()]);
            offer.words.truncate(if is_blank && !down && draft.chosen.is_none() { 0 } else { MOST_OFFERED });
            if let Some(last) = offer.words.len().checked_sub(1).filter(|_| down || up) {
                draft.chosen = Some(
                    draft.chosen.map_or(0, |at| if down { (at + 1).min(last) } else { at.saturating_sub(1) }),
                );
            }
            let wrong = mistake(&draft.text);
            // While a word is being finished, its being wrong is no news.
            let told = wrong
                .as_ref()
                .filter(|wrong| offer.words.is_empty() || enter || wrong.span.end < offer.span.start);
            let clicked = draft.popup(&response, &offer, told);
            let taken = clicked.or(draft.chosen.filter(|_| enter)).or(tab.then(|| draft.chosen.unwrap_or(0)));
            if let Some(word) = taken.and_then(|index| offer.words.get(index)) {
                draft.complete(&response, offer.span.clone(), word);
            } else if enter && wrong.is_none() {
                response.surrender_focus();
                draft.commit(cx);
                return false;
            } else if enter {
                response.surrender_focus();
                draft.is_typing = false;
            }
        } else if std::mem::take(&mut draft.is_typing) {
            if ui.input(|input| input.key_pressed(Key::Escape)) {
                return false;
            } else if mistake(&draft.text).is_none() {
                draft.commit(cx);
                return false;
            }
        } else if !is_edited {
            response.on_hover_ui(|ui| {
                drop(ui.label(if draft.base.is_empty() { "It never starts." } else { &draft.base }))
            });
            return false;
        } else if mistake(&draft.text).is_none() {
            // The parameter that it lacked has been added.
            draft.commit(cx);
            return false;
        }
        self.draft = Some(draft);
        began
    }
}

impl Draft {
    fn commit(self, cx: &mut Context<'_>) {
        if self.text != self.base {
            cx.edit("Change condition", move |edit| edit.type_condition(&self.socket, &self.text));
        }
    }

    fn complete(&mut self, field: &Response, span: Range<usize>, word: &str) {
        let word = if word == "(" || self.text[span.end..].starts_with(' ') {
            word.to_owned()
        } else {
            format!("{word} ")
        };
        let letters = self.text[..span.start].chars().count() + word.chars().count();
        self.text.replace_range(span, &word);
        self.chosen = None;
        let mut state = TextEdit::load_state(&field.ctx, field.id).unwrap_or_default();
        state.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(letters))));
        state.store(&field.ctx, field.id);
        field.request_focus();
    }

    /// Returns the completion that was pressed. A press takes the keyboard from the field, so no click is waited for.
    fn popup(&mut self, field: &Response, offer: &Completions, mistake: Option<&Mistake>) -> Option<usize> {
        let is_open = mistake.is_some() || !offer.words.is_empty();
        let popup = egui::Popup::from_response(field)
            .open(is_open)
            .layout(egui::Layout::top_down_justified(egui::Align::Min));
        let shown = popup.width(field.rect.width().min(320.0)).show(|ui| {
            if let Some(mistake) = mistake {
                ui.colored_label(theme::colors().error, &mistake.message);
            }
            let mut pressed = None;
            for (index, word) in offer.words.iter().enumerate() {
                let entry = egui::Button::selectable(self.chosen == Some(index), word);
                let entry = ui.add(if index == self.chosen.unwrap_or(0) {
                    entry.shortcut_text("Tab")
                } else {
                    entry
                });
                if named(entry, &format!("Complete {word}")).contains_pointer()
                    && ui.input(|input| input.pointer.primary_pressed())
                {
                    pressed = Some(index);
                }
            }
            pressed
        });
        self.popup = shown.as_ref().map_or(Rect::NOTHING, |shown| shown.response.rect);
        shown?.inner
    }
}

/// Whether the comparison that a text starts with names the ID `none`.
fn compares_with_none(text: &str) -> bool {
    let words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    words.take_while(|word| !["and", "or"].contains(word)).any(|word| word == "none")
}

fn underlined(text: &str, wrong: Range<usize>) -> LayoutJob {
    let plain = TextFormat::simple(egui::FontId::proportional(theme::BODY_SIZE), theme::colors().text);
    let error = theme::colors().error;
    let mut job = LayoutJob::default();
    job.append(&text[..wrong.start], 0.0, plain.clone());
    job.append(
        &text[wrong.clone()],
        0.0,
        TextFormat { color: error, underline: (1.0, error).into(), ..plain.clone() },
    );
    job.append(&text[wrong.end..], 0.0, plain);
    job
}
