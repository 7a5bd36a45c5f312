//! A behaviour matrix as a heat map, in the secondary view, with each state's share in the long run beside the
//! share that it has had so far.

use eframe::egui::{self, Align2, DragValue, FontId, RichText, Ui, vec2};
use egui_phosphor::regular as glyph;
use limber_document::Key;
use limber_document::kinds::{Behaviour, BehaviourMatrix, Behaviours, Mobility};
use limber_document::reflect::{Input, List};
use limber_runtime::parts::{MatrixActivity, MatrixDef};

use crate::context::Context;
use crate::theme;
use crate::widgets::fields::{dropdown, menu, options};
use crate::widgets::{self, cell, named, tool};
use crate::words::counted;

const NAME_WIDTH: f32 = 84.0;
const SHARE_WIDTH: f32 = 58.0;
const SETTINGS: [(&str, f32, &str); 3] = [
    ("On", 22.0, "Whether the state can be entered."),
    ("Scale", 42.0, "Multiplies the state's column."),
    ("Walks", 56.0, "The mobility that the game is given in this state."),
];

/// What the cells show.
#[derive(Clone, Copy, Default, PartialEq)]
enum Reading {
    #[default]
    Weights,
    Chances,
    Observed,
}

#[derive(Default)]
pub struct MatrixView {
    reading: Reading,
    /// The long run, with the states and the factors that it was worked out for.
    long_run: Option<(Behaviours, Vec<f64>, Vec<f64>)>,
}

/// What is known of the matrix in this frame.
struct Figures {
    /// Each column's factor, and whether it is enabled.
    factors: Vec<f64>,
    enabled: Vec<bool>,
    counts: Vec<u32>,
    long_run: Vec<f64>,
    current: Option<usize>,
    cell_width: f32,
}

/// The columns of a matrix that is not playing, from what is typed into its pins.
fn columns_as_typed(matrix: &BehaviourMatrix) -> Vec<(f64, bool)> {
    let column = |(index, state): (usize, &Behaviour)| {
        let enabled = state.pose.get().is_some()
            && state.enabled.as_ref().is_none_or(|it| it.source.is_some() || it.constant);
        let scale =
            state.scale.as_ref().filter(|it| it.source.is_none()).map_or(1.0, |it| f64::from(it.constant));
        let lively = if index == matrix.states.rest() {
            MatrixDef::activation_factor(matrix.activation.constant.into())
        } else {
            1.0
        };
        (if enabled { scale * lively } else { 0.0 }, enabled)
    };
    matrix.states.iter().enumerate().map(column).collect()
}

impl MatrixView {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>, key: &Key, matrix: &BehaviourMatrix) {
        let count = matrix.states.len();
        let live = cx.preview.character.instance.as_ref().and_then(|instance| instance.matrix(key.id()));
        let live = live.filter(|live| live.columns.len() == count);
        let mut states = matrix.states.clone();
        ui.painter().rect_filled(ui.max_rect(), 0.0, theme::colors().canvas);
        widgets::toolbar(ui, |ui| self.toolbar(ui, &mut states, live.as_ref()));

        if states.len() == count && (1..=MatrixDef::MAX_BEHAVIOURS).contains(&count) {
            let figures = self.figures(matrix, live, ui.available_width());
            egui::ScrollArea::both().id_salt("matrix").auto_shrink(false).show(ui, |ui| {
                ui.spacing_mut().item_spacing = vec2(2.0, 1.0);
                ui.spacing_mut().button_padding.x = 2.0;
                ui.horizontal(|ui| header(ui, &matrix.states, &figures));
                for row in 0..count {
                    ui.push_id(row, |ui| ui.horizontal(|ui| self.row(ui, &mut states, row, &figures)));
                    if states.len() != count {
                        break;
                    }
                }
            });
        }
        if states != matrix.states {
            let (key, matrix) = (key.clone(), BehaviourMatrix { states, ..matrix.clone() });
            cx.edit("Change matrix", move |edit| edit.set(&key, matrix));
        }
    }

    fn figures(&mut self, matrix: &BehaviourMatrix, live: Option<MatrixActivity>, width: f32) -> Figures {
        let (states, count) = (&matrix.states, matrix.states.len());
        let columns = live.as_ref().map_or_else(|| columns_as_typed(matrix), |live| live.columns.clone());
        let (factors, enabled): (Vec<f64>, Vec<bool>) = columns.into_iter().unzip();
        self.long_run.take_if(|known| known.0 != *states || known.1 != factors);
        let from = (states.start()..count).chain(0..count).find(|&state| enabled[state]);
        let work_out = || {
            (
                states.clone(),
                factors.clone(),
                from.map_or(vec![0.0; count], |from| states.long_run(from, &factors)),
            )
        };
        let others =
            NAME_WIDTH + 2.0 * SHARE_WIDTH + SETTINGS.iter().map(|column| column.1).sum::<f32>() + 116.0;
        Figures {
            long_run: self.long_run.get_or_insert_with(work_out).2.clone(),
            current: live.as_ref().map(|live| live.current),
            counts: live.map_or(vec![0; count * count], |live| live.counts),
            cell_width: ((width - others) / count as f32 - 2.0).clamp(40.0, 72.0),
            factors,
            enabled,
        }
    }

    fn toolbar(&mut self, ui: &mut Ui, states: &mut Behaviours, live: Option<&MatrixActivity>) {
        let readings = [
            (Reading::Weights, "Weights", "The weights as authored. Drag or click one to change it."),
            (Reading::Chances, "Chances", "What follows each state, with scales and activation counted in."),
            (Reading::Observed, "Drawn", "What has followed each state since the preview restarted."),
        ];
        for (reading, text, help) in readings {
            ui.selectable_value(&mut self.reading, reading, text).on_hover_text(help);
        }
        ui.separator();
        let room = states.len() < MatrixDef::MAX_BEHAVIOURS;
        if named(
            ui.add_enabled(room, egui::Button::new(format!("{} State", glyph::PLUS))),
            "Add state to the matrix",
        )
        .clicked()
        {
            states.add_row();
        }
        widgets::at_right(ui, |ui| {
            let status = live.map_or("Not playing".to_owned(), |live| {
                let draws = counted(live.counts.iter().map(|&count| count as usize).sum(), "draw");
                match states.get(live.current) {
                    Some(state) => format!("{} for {:.1} s more, after {draws}", state.name, live.hold_left),
                    None => format!("In a hook, after {draws}"),
                }
            });
            widgets::text::label(ui, &status, theme::colors().weak);
        });
    }

    fn row(&self, ui: &mut Ui, states: &mut Behaviours, row: usize, figures: &Figures) {
        let (name, count, current) = (states[row].name.clone(), states.len(), figures.current == Some(row));
        cell(ui, 14.0, |ui| {
            ui.label(RichText::new(if current { glyph::CARET_RIGHT } else { "" }).color(theme::colors().live))
        });
        let color = if current { theme::colors().live } else { theme::colors().text };
        let field = egui::TextEdit::singleline(&mut states[row].name)
            .text_color(color)
            .vertical_align(egui::Align::Center);
        named(ui.add_sized([NAME_WIDTH, theme::ROW_HEIGHT], field), &format!("Name of state {}", row + 1));

        let (chances, seen) =
            (states.chances(row, &figures.factors), &figures.counts[row * count..][..count]);
        for to in 0..count {
            let observed = f64::from(seen[to]) / f64::from(seen.iter().sum::<u32>().max(1));
            let share = if self.reading == Reading::Observed { observed } else { chances[to] };
            let heat = theme::colors().field.lerp_to_gamma(theme::colors().live, 0.8 * share.sqrt() as f32);
            let (fill, text) = match figures.enabled[to] {
                true => (heat, theme::colors().strong),
                false => (theme::colors().raised, theme::colors().weak),
            };
            let label = format!("From {name} to {}", states[to].name);
            let mut weight = states[row].weights.0.get(to).copied().unwrap_or(0.0);
            if self.reading != Reading::Weights && figures.enabled[to] {
                let response = figure(ui, figures.cell_width, &label, share, fill, None);
                response.on_hover_text(format!("{label}: drawn {}", counted(seen[to] as usize, "time")));
            } else if weight_field(ui, figures.cell_width, &label, &mut weight, [fill, text]) {
                states.make_square(0.0);
                states[row].weights.0[to] = weight;
            }
        }

        ui.add_space(6.0);
        let entered = f64::from(figures.counts.iter().skip(row).step_by(count).sum::<u32>());
        let observed = entered / figures.counts.iter().map(|&count| f64::from(count)).sum::<f64>().max(1.0);
        for (what, share, bar) in [
            ("Long run", figures.long_run[row], theme::colors().selected),
            ("Observed", observed, theme::colors().live),
        ] {
            figure(ui, SHARE_WIDTH, &format!("{what} of {name}"), share, theme::colors().field, Some(bar));
        }
        ui.add_space(6.0);
        settings(ui, &mut states[row], figures.enabled[row]);
        row_menu(ui, states, row);
    }
}

fn header(ui: &mut Ui, states: &Behaviours, figures: &Figures) {
    let title = |ui: &mut Ui, width: f32, text: &str, help: &str, lit: bool| {
        let color = if lit { theme::colors().text } else { theme::colors().weak };
        let shown =
            widgets::text::fitted(ui.painter(), text, &FontId::proportional(theme::SMALL_SIZE), width);
        let label = egui::Label::new(RichText::new(shown).small().color(color)).extend();
        ui.add_sized([width, 14.0], label).on_hover_text(help);
    };
    ui.set_max_height(14.0);
    title(
        ui,
        NAME_WIDTH + 16.0,
        "From \\ to",
        "Each row is the state that ends, and each column one that may follow it.",
        false,
    );
    states
        .iter()
        .zip(&figures.enabled)
        .for_each(|(state, &on)| title(ui, figures.cell_width, &state.name, &state.name, on));
    ui.add_space(6.0);
    title(ui, SHARE_WIDTH, "Long run", "The share of all draws that the state gets in the long run.", false);
    title(
        ui,
        SHARE_WIDTH,
        "Observed",
        "The share of the draws that it has had since the preview restarted.",
        false,
    );
    ui.add_space(6.0);
    SETTINGS.into_iter().for_each(|(text, width, help)| title(ui, width, text, help, false));
}

fn weight_field(
    ui: &mut Ui,
    width: f32,
    label: &str,
    weight: &mut f32,
    [fill, text]: [egui::Color32; 2],
) -> bool {
    let tinted = |ui: &mut Ui| {
        let look = &mut ui.visuals_mut().widgets.inactive;
        (look.weak_bg_fill, look.fg_stroke.color) = (fill, text);
        let field = DragValue::new(weight).range(0.0..=f32::MAX).clamp_existing_to_range(false).speed(0.3);
        let field = field
            .custom_formatter(|number, _| widgets::fields::short(number))
            .max_decimals(0)
            .update_while_editing(false);
        named(ui.add_sized([width, theme::ROW_HEIGHT], field), label).on_hover_text(label).changed()
    };
    ui.scope(tinted).inner
}

/// A share as a percentage, over a bar if that has a colour.
fn figure(
    ui: &mut Ui,
    width: f32,
    label: &str,
    share: f64,
    fill: egui::Color32,
    bar: Option<egui::Color32>,
) -> egui::Response {
    let (area, response) = ui.allocate_exact_size(vec2(width, theme::ROW_HEIGHT), egui::Sense::hover());
    let text = format!("{:.*}%", usize::from(bar.is_some()), 100.0 * share);
    response
        .widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Other, true, format!("{label}: {text}")));
    ui.painter().rect_filled(area, 2.0, fill);
    if let Some(color) = bar {
        ui.painter().rect_filled(
            area.with_max_x(area.left() + width * share as f32),
            2.0,
            color.gamma_multiply(0.55),
        );
    }
    ui.painter().text(
        area.center(),
        Align2::CENTER_CENTER,
        text,
        FontId::proportional(theme::NODE_TEXT_SIZE),
        theme::colors().strong,
    );
    response
}

/// A setting that is wired cannot be typed here.
fn settings(ui: &mut Ui, state: &mut Behaviour, is_enabled: bool) {
    let name = state.name.clone();
    let wired = state.enabled.as_ref().is_some_and(|input| input.source.is_some());
    let mut on = if wired { is_enabled } else { state.enabled.as_ref().is_none_or(|input| input.constant) };
    let switch = cell(ui, SETTINGS[0].1, |ui| ui.add_enabled(!wired, egui::Checkbox::without_text(&mut on)));
    if named(switch, &format!("Enable {name}")).on_disabled_hover_text("It is wired on the node.").changed() {
        state.enabled = (!on).then(|| on.into());
    }
    match &state.scale {
        Some(Input { source: Some(_), .. }) => {
            drop(cell(ui, SETTINGS[1].1, |ui| ui.label(RichText::new("wired").small().italics())))
        }
        typed => {
            let mut scale = typed.as_ref().map_or(1.0, |input| input.constant);
            let field = DragValue::new(&mut scale)
                .range(0.0..=f32::MAX)
                .clamp_existing_to_range(false)
                .speed(0.01)
                .max_decimals(2);
            let field = field
                .custom_formatter(|number, _| widgets::fields::short(number))
                .suffix("×")
                .update_while_editing(false);
            if named(ui.add_sized([SETTINGS[1].1, theme::ROW_HEIGHT], field), &format!("Scale of {name}"))
                .changed()
            {
                state.scale = (scale != 1.0).then(|| scale.into());
            }
        }
    }
    let ways =
        Mobility::ALL.iter().map(|&way| (way.label().to_owned(), way == state.mobility, way)).collect();
    let way = dropdown(ui, &format!("Mobility of {name}"), state.mobility.label(), SETTINGS[2].1, |ui| {
        options(ui, ways)
    });
    state.mobility = way.unwrap_or(state.mobility);
}

fn row_menu(ui: &mut Ui, states: &mut Behaviours, row: usize) {
    type Change = fn(&mut Behaviours, usize);
    let (state, last) = (&states[row], states.len() - 1);
    let entries: [(&str, bool, Change); 7] = [
        ("Start here", states.start() != row, |states, row| {
            (0..).zip(states.iter_mut()).for_each(|(at, it)| it.start = at == row)
        }),
        ("Make it the rest state", states.rest() != row, |states, row| {
            (0..).zip(states.iter_mut()).for_each(|(at, it)| it.rest = at == row)
        }),
        ("Give On a pin", state.enabled.is_none(), |states, row| states[row].enabled = Some(true.into())),
        ("Give Scale a pin", state.scale.is_none(), |states, row| states[row].scale = Some(1.0.into())),
        ("Move up", row > 0, |states, row| states.swap_rows(row - 1, row)),
        ("Move down", row < last, |states, row| states.swap_rows(row, row + 1)),
        ("Delete state", last > 0, |states, row| states.remove_row(row)),
    ];
    let button = tool(ui, glyph::DOTS_THREE, &format!("More for {}", state.name));
    let roles = [(states.start(), "start"), (states.rest(), "rest")].into_iter().filter(|role| role.0 == row);
    ui.label(
        RichText::new(roles.map(|role| role.1).collect::<Vec<_>>().join(", ")).size(theme::TINY_SIZE).weak(),
    );
    let chosen = menu(&button, |ui| {
        entries.into_iter().find(|entry| ui.add_enabled(entry.1, egui::Button::new(entry.0)).clicked())
    });
    chosen.inspect(|entry| entry.2(states, row));
}
