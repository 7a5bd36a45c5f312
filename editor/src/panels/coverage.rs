//! What the selected motion matching node has to choose from: a plot of speeds and turns, and a strip for each take.

use std::sync::{Arc, Weak};
use std::time::Duration;

use eframe::egui::{self, Align2, Color32, Rect, Sense, Stroke, Ui, vec2};
use glam::Vec2;
use limber_debug::{CoveredCell, CoveredTake, MatchCoverage};
use limber_document::{Build, Key, MatchingInputs};

use crate::context::{Action, Context};
use crate::job::{Job, Poll};
use crate::preview::Control;
use crate::theme;
use crate::widgets::dropping::Offer;
use crate::widgets::plane::{self, Across, Plane};
use crate::widgets::ruler::small;
use crate::widgets::{self, named};

const DIVISIONS: Vec2 = Vec2::new(20.0, 20.0);
/// The plot's share of the panel's width.
const PLOT: f32 = 0.5;

#[derive(Default)]
pub struct CoverageView {
    /// The build, the dataset and the node that were last looked at.
    subject: Option<(Weak<Build>, Key, Key)>,
    /// What the last trial was of.
    tried: Option<MatchingInputs>,
    measuring: Option<Job<Option<Measured>>>,
    measured: Option<Measured>,
}

struct Measured {
    coverage: MatchCoverage,
    cells: Vec<CoveredCell>,
    /// One for each take.
    strips: Vec<Strip>,
    played: usize,
}

struct Strip {
    /// The stretches of the take's frames that were all played, or all not.
    runs: Vec<(usize, bool)>,
    played: usize,
}

impl Measured {
    fn new(coverage: MatchCoverage) -> Self {
        let strip = |take: &CoveredTake| {
            let frames = &coverage.frames[take.frames.clone()];
            let runs = frames.chunk_by(|a, b| a.is_played == b.is_played);
            Strip {
                runs: runs.map(|run| (run.len(), run[0].is_played)).collect(),
                played: frames.iter().filter(|frame| frame.is_played).count(),
            }
        };
        let strips: Vec<Strip> = coverage.takes.iter().map(strip).collect();
        let played = strips.iter().map(|strip| strip.played).sum();
        Self { cells: coverage.cells(DIVISIONS), strips, played, coverage }
    }
}

fn tint(is_played: bool) -> Color32 {
    if is_played { theme::colors().good } else { theme::colors().warning }
}

impl CoverageView {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>, key: &Key) {
        self.follow(ui, cx, key);
        ui.painter().rect_filled(ui.max_rect(), 0.0, theme::colors().canvas);
        add_dropped(ui, cx, key);
        let Some(Measured { coverage, cells, strips, played }) = &self.measured else {
            let text = if self.measuring.is_some() {
                "Trying the takes…"
            } else {
                "Drag takes here from the Clips panel."
            };
            return widgets::hint(ui, ui.max_rect(), text);
        };
        widgets::toolbar(ui, |ui| caption(ui, *played, coverage.frames.len()));
        let playing = cx.live().character.instance.as_ref().and_then(|instance| {
            let id = cx.live_key(key).id();
            instance.played_takes().into_iter().find(|take| take.key == id).map(|take| take.frame as usize)
        });
        let whole = ui.available_rect_before_wrap();
        let (left, right) = whole.split_left_right_at_fraction(PLOT);
        let mut picked = plot(ui, left, (coverage, cells), playing);
        ui.scope_builder(egui::UiBuilder::new().max_rect(right), |ui| {
            widgets::body(ui, "takes", |ui| {
                let longest = coverage.takes.iter().map(|take| take.frames.len()).max().unwrap_or(1);
                let rows: Vec<_> = coverage.takes.iter().zip(strips).collect();
                widgets::even_rows(ui, &rows, |ui, &row| {
                    picked = picked.or(strip(ui, coverage, row, longest, playing));
                });
            });
        });
        if let Some(frame) = picked.map(|frame| coverage.frames[frame]) {
            let clip = &coverage.takes[frame.take].clip;
            let start = cx.document.markup_of(clip).start.unwrap_or(0.0);
            cx.act(Action::InspectClip(clip.clone()));
            cx.control(Control::Scrub(start + frame.time));
        }
    }

    /// Measures on another thread, again after a build that changes the node or its takes. The last result stays on show meanwhile.
    fn follow(&mut self, ui: &Ui, cx: &Context<'_>, key: &Key) {
        self.wait(Duration::ZERO);
        let (build, dataset) = (cx.checked.build.clone(), cx.preview.dataset.clone());
        let same_node = self.subject.as_ref().filter(|it| (&it.1, &it.2) == (&dataset, key));
        if same_node.is_none() {
            (self.measured, self.measuring, self.tried) = (None, None, None);
        }
        if self.measuring.is_none() && same_node.is_none_or(|it| it.0.as_ptr() != Arc::as_ptr(&build)) {
            let key = key.clone();
            self.subject = Some((Arc::downgrade(&build), dataset.clone(), key.clone()));
            let inputs = build.matching_inputs(&dataset, &key);
            if inputs != self.tried {
                self.tried = inputs;
                let try_out = move |_: &_| Some(MatchCoverage::of(&build, &dataset, &key).map(Measured::new));
                self.measuring = Some(Job::spawn(try_out));
            }
        }
        if self.measuring.is_some() {
            ui.request_repaint_after_secs(0.05);
        }
    }

    pub fn wait(&mut self, patience: Duration) {
        self.measured = match self.measuring.as_ref().map(|job| job.poll(patience)) {
            None | Some(Poll::Working) => return,
            Some(Poll::Done(measured)) => measured,
            Some(Poll::Failed) => None,
        };
        self.measuring = None;
    }
}

fn caption(ui: &mut Ui, played: usize, frames: usize) {
    let help = "In a trial of twenty minutes, with random wishes up to the takes' greatest speed.";
    for (is_played, count, words) in [(true, played, "played"), (false, frames - played, "never chosen")] {
        ui.colored_label(tint(is_played), format!("{} {words}", crate::words::counted(count, "frame")))
            .on_hover_text(help);
    }
    ui.weak("Click one to see it in its clip.");
}

/// Returns the frame that was clicked.
fn plot(
    ui: &Ui,
    whole: Rect,
    (coverage, cells): (&MatchCoverage, &[CoveredCell]),
    playing: Option<usize>,
) -> Option<usize> {
    let mirrored = |pace: Vec2| Vec2::new(-pace.x, pace.y);
    let corners = cells.iter().flat_map(|cell| cell.corners).flat_map(|corner| [corner, mirrored(corner)]);
    let area = Rect::from_min_max(whole.min + vec2(44.0, 8.0), whole.max - vec2(8.0, 26.0));
    let plane = Plane::new(area, plane::extent(corners, false), Across::Leftwards);
    let (colors, painter) = (theme::colors(), ui.painter_at(whole));
    if !area.is_positive() {
        return None;
    }
    plane.draw_grid(&painter);
    painter.text(area.left_top() + vec2(4.0, 0.0), Align2::LEFT_TOP, "m/s", small(), colors.weak);
    painter.text(
        area.left_bottom() + vec2(4.0, 0.0),
        Align2::LEFT_BOTTOM,
        "°/s to the left",
        small(),
        colors.weak,
    );

    let response = named(ui.interact(area, ui.id().with("coverage"), Sense::click()), "Coverage plot");
    let most = cells.iter().map(|cell| cell.frames).max().unwrap_or(1) as f32;
    let mut pointed = None;
    for cell in cells {
        let [one, other] = cell.corners.map(|corner| plane.on_screen(corner));
        let (rect, density) = (Rect::from_two_pos(one, other), (cell.frames as f32).ln_1p() / most.ln_1p());
        painter.rect_filled(rect.shrink(0.5), 0.0, tint(cell.played > 0).gamma_multiply(0.2 + 0.8 * density));
        pointed = pointed.or(response.hover_pos().filter(|at| rect.contains(*at)).map(|_| cell));
    }
    if let Some(frame) = playing.and_then(|frame| coverage.frames.get(frame)) {
        let at = plane.on_screen(Vec2::new(frame.turn, frame.speed));
        painter.circle(at, 4.0, colors.live, Stroke::new(1.5, colors.canvas));
    }
    let cell = pointed?;
    let (count, played) = (crate::words::counted(cell.frames, "frame"), cell.played);
    let text = format!("{count}, {played} played, such as {}", describe(coverage, cell.example));
    response.on_hover_text_at_pointer(text).clicked().then_some(cell.example)
}

fn describe(coverage: &MatchCoverage, frame: usize) -> String {
    let frame = coverage.frames[frame];
    let (name, side) = (&coverage.takes[frame.take].name, if frame.turn < 0.0 { "right" } else { "left" });
    format!("{name} at {:.2} s: {:.2} m/s, {:.0}°/s to the {side}", frame.time, frame.speed, frame.turn.abs())
}

/// Returns the frame that was clicked.
fn strip(
    ui: &mut Ui,
    coverage: &MatchCoverage,
    (take, Strip { runs, played }): (&CoveredTake, &Strip),
    longest: usize,
    playing: Option<usize>,
) -> Option<usize> {
    let (row, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), theme::ROW_HEIGHT), Sense::click());
    let (title, track) = row.split_left_right_at_fraction(0.4);
    let name = widgets::text::fitted(ui.painter(), &take.name, &small(), title.width() - 6.0);
    ui.painter().text(title.left_center(), Align2::LEFT_CENTER, name, small(), theme::colors().text);

    let (frames, width) = (&take.frames, track.width() / longest as f32);
    let (x, heights) = (|frame: usize| track.left() + frame as f32 * width, track.shrink(4.0).y_range());
    let mut first = 0;
    for &(length, is_played) in runs {
        let bar = Rect::from_x_y_ranges(x(first)..=x(first + length), heights);
        ui.painter().rect_filled(bar, 0.0, tint(is_played).gamma_multiply(0.7));
        first += length;
    }
    if let Some(frame) = playing.filter(|frame| take.frames.contains(frame)) {
        ui.painter().vline(x(frame - take.frames.start), row.y_range(), (2.0, theme::colors().live));
    }
    let response =
        named(response, &format!("Take {}: {played} of {} frames played", take.name, frames.len()));
    let pointed = ((response.hover_pos()?.x - track.left()) / width) as usize;
    let frame = take.frames.start + pointed.min(frames.len() - 1);
    response.on_hover_text_at_pointer(describe(coverage, frame)).clicked().then_some(frame)
}

fn add_dropped(ui: &Ui, cx: &mut Context<'_>, key: &Key) {
    let Some(offer) = Offer::over(ui, ui.max_rect()).filter(|it| !it.dragged.clips().is_empty()) else {
        return;
    };
    ui.painter().rect_stroke(ui.max_rect(), 0.0, (2.0, theme::colors().good), egui::StrokeKind::Inside);
    if offer.take_if_dropped(ui) {
        let (key, clips) = (key.clone(), offer.dragged.clips().to_vec());
        cx.edit("Add takes", move |edit| edit.add_takes(&key, &clips));
    }
}
