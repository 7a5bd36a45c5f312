//! What exploring has found, and the findings that the graph accepts. A click plays one in the Timeline.

use eframe::egui::{self, Ui};
use limber_debug::explore::{Exploration, Finding};
use limber_debug::test::{Step, finding_script};
use limber_debug::{Bench, place_title};
use limber_document::kinds::{Acceptance, FindingKind};
use limber_document::{Document, Key, Scope};

use crate::command::Command;
use crate::context::{Action, Context};
use crate::preview::{Control, DebugControl};
use crate::tab::Tab;
use crate::widgets::named;
use crate::words::{counted, explored};
use crate::{theme, widgets};

const MAX_LISTED: usize = 300;
/// The Timeline gets so many frames after a finding's, to show how it ends.
const AFTERWARDS: usize = 45;

/// An exploration, with what it was made of.
pub struct Explored {
    pub exploration: Exploration,
    pub dataset: Key,
    pub document: Document,
}

#[derive(Default)]
pub struct Findings {
    pub seed: u64,
    explored: Option<Explored>,
    /// The finding that was clicked last.
    chosen: Option<(FindingKind, Key)>,
    /// Whether the graph has changed since it was explored, with the revision that this is known for.
    is_stale: Option<(u64, bool)>,
}

impl Findings {
    pub fn show_result(&mut self, explored: Explored) {
        (self.explored, self.chosen, self.is_stale) = (Some(explored), None, None);
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        let is_stale = self.is_stale(cx);
        let findings = self.explored.as_ref().map_or(&[][..], |explored| &explored.exploration.findings);
        let open: Vec<&Finding> =
            findings.iter().filter(|finding| !finding.is_accepted(cx.document)).collect();
        widgets::toolbar(ui, |ui| {
            let help = "Play the previewed dataset with many inputs, and list its faults.";
            if named(ui.button("Explore"), "Explore the graph").on_hover_text(help).clicked() {
                cx.act(Action::Command(Command::Explore));
            }
            let seed = ui.add(egui::DragValue::new(&mut self.seed).range(0..=9999).prefix("Seed "));
            named(seed, "Seed of exploring").on_hover_text("Another seed tries other inputs.");
            if let Some(explored) = &self.explored {
                ui.label(format!(
                    "{} in {}",
                    counted(open.len(), "finding"),
                    cx.document.title(&explored.dataset)
                ));
            }
        });
        widgets::body(ui, "findings", |ui| {
            match &self.explored {
                Some(_) if is_stale => {
                    ui.weak("The graph has changed since. Explore again to see what is left.")
                }
                Some(done) => ui.weak(explored(&done.exploration)),
                None => ui.weak("Exploring looks for pops, sliding feet, dead ends and more."),
            };
            for finding in open.iter().take(MAX_LISTED) {
                open_row(ui, cx, finding, &mut self.chosen);
            }
            if open.len() > MAX_LISTED {
                ui.weak(format!("And {} more.", open.len() - MAX_LISTED));
            }
            let mut accepted = cx.document.all::<Acceptance>(&Scope::Accepted).take(MAX_LISTED).peekable();
            if accepted.peek().is_some() {
                ui.separator();
                ui.strong("Accepted");
            }
            for (key, acceptance) in accepted {
                let is_it = |it: &&Finding| {
                    it.kind == acceptance.finding && Some(&it.place) == acceptance.place.as_ref()
                };
                accepted_row(ui, cx, (key, acceptance), findings.iter().find(is_it), &mut self.chosen);
            }
        });
    }

    /// Accepting a finding changes nothing that plays.
    fn is_stale(&mut self, cx: &Context<'_>) -> bool {
        let (Some(explored), revision) = (&self.explored, cx.project.history().logic_revision()) else {
            return false;
        };
        if self.is_stale.is_none_or(|known| known.0 != revision) {
            let differs = |one: &Document, other: &Document| {
                let mut items = one.items().filter(|(_, item)| item.scope != Scope::Accepted);
                items.any(|(key, item)| {
                    other.item(key).is_none_or(|it| it.rank != item.rank || it.kind != item.kind)
                })
            };
            let (then, now) = (&explored.document, cx.document);
            self.is_stale =
                Some((revision, differs(then, now) || differs(now, then) || then.markup() != now.markup()));
        }
        self.is_stale.is_some_and(|known| known.1)
    }
}

/// A row with a button at its right. Returns whether the text was clicked, and whether the button was.
fn row(ui: &mut Ui, [heading, text]: [&str; 2], is_chosen: bool, button: &str, hover: &str) -> [bool; 2] {
    let row = ui.with_layout(egui::Layout::right_to_left(egui::Align::Min), |ui| {
        let pressed = named(ui.button(button), &format!("{button} {heading}")).clicked();
        let (mut job, font) =
            (egui::text::LayoutJob::default(), egui::FontId::proportional(theme::BODY_SIZE));
        job.append(heading, 0.0, egui::TextFormat::simple(font.clone(), theme::colors().strong));
        if !text.is_empty() {
            job.append(&format!("\n{text}"), 0.0, egui::TextFormat::simple(font, theme::colors().weak));
        }
        let label = egui::Button::selectable(is_chosen, (job, egui::Atom::grow()));
        let label =
            ui.vertical(|ui| ui.add(label.wrap().min_size(egui::vec2(ui.available_width(), 0.0)))).inner;
        [named(label, heading).on_hover_text(hover).clicked(), pressed]
    });
    row.inner
}

fn heading(document: &Document, kind: FindingKind, place: &Key) -> String {
    format!("{} at {}", kind.label(), place_title(document, place))
}

fn inputs(document: &Document, finding: &Finding) -> String {
    let steps: Vec<String> = finding_script(document, finding).iter().map(Step::text).collect();
    format!("Frame {} of {}", finding.frame, steps.join(", "))
}

fn open_row(ui: &mut Ui, cx: &mut Context<'_>, finding: &Finding, chosen: &mut Option<(FindingKind, Key)>) {
    let (kind, place) = (finding.kind, finding.place.clone());
    let (heading, is_chosen) = (heading(cx.document, kind, &place), *chosen == Some((kind, place.clone())));
    let [plays, accepts] =
        row(ui, [&heading, &finding.message], is_chosen, "Accept", &inputs(cx.document, finding));
    if plays {
        *chosen = Some((kind, place));
        play(cx, finding);
    } else if accepts {
        cx.edit("Accept a finding", move |edit| edit.accept(kind, &place));
    }
}

fn accepted_row(
    ui: &mut Ui,
    cx: &mut Context<'_>,
    (key, acceptance): (&Key, &Acceptance),
    finding: Option<&Finding>,
    chosen: &mut Option<(FindingKind, Key)>,
) {
    let (kind, place) = (acceptance.finding, acceptance.place.clone().unwrap_or_else(Key::root));
    let (heading, is_chosen) = (heading(cx.document, kind, &place), *chosen == Some((kind, place.clone())));
    let hover = finding.map_or("Go to its place.".into(), |finding| inputs(cx.document, finding));
    let [plays, withdraws] = row(ui, [&heading, ""], is_chosen, "Withdraw", &hover);
    let (key, mut reason) = (key.clone(), acceptance.reason.clone());
    let field = egui::TextEdit::singleline(&mut reason).id_salt(&key).hint_text("Why it is meant");
    let field = ui.add_enabled(!key.is_included(), field.desired_width(f32::INFINITY));
    if named(field, &format!("Reason for {heading}")).changed() {
        cx.edit("Give a reason", move |edit| edit.update(&key, |it: &mut Acceptance| it.reason = reason));
    } else if withdraws {
        cx.edit("Withdraw an acceptance", move |edit| edit.remove(&[key]));
    } else if plays {
        *chosen = Some((kind, place.clone()));
        match finding {
            Some(finding) => play(cx, finding),
            None => cx.act(Action::Reveal(place)),
        }
    }
}

/// The inputs go through the graph as it stands, so a mended finding shows as mended.
fn play(cx: &mut Context<'_>, finding: &Finding) {
    let bench =
        Bench { project: cx.project, build: &cx.checked.build, physics: &crate::physics::on_flat_ground };
    match bench.record(finding, AFTERWARDS) {
        Ok(recording) => {
            if cx.preview.dataset != finding.dataset {
                cx.control(Control::Dataset(finding.dataset.clone()));
            }
            let name = heading(cx.document, finding.kind, &finding.place);
            cx.control(Control::Debug(DebugControl::Open(name, recording)));
            cx.control(Control::Debug(DebugControl::Seek(finding.frame)));
            cx.act(Action::Reveal(finding.place.clone()));
            cx.act(Action::ShowTab(Tab::Timeline));
        }
        Err(why) => cx.act(Action::Notice(format!("The finding cannot be played: {why}"))),
    }
}
