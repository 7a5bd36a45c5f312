//! This frame's tasks as a tree, with the buffers that they take.

use eframe::egui::Ui;
use limber_document::Icon;
use limber_runtime::Detail;
use limber_runtime::parts::{LayerMode, TaskKind};

use crate::context::Context;
use crate::preview::Control;
use crate::theme;
use crate::widgets::fields::{dropdown, options};
use crate::widgets::{self, ListRow};
use crate::words::counted;

pub(super) const DETAILS: [(Detail, &str); 6] = [
    (Detail::Full, "Everything"),
    (Detail::NoPhysics, "No physics"),
    (Detail::NoIk, "No physics or IK"),
    (Detail::FewerJoints, "Fewer joints"),
    (Detail::Far, "Far"),
    (Detail::NoPose, "No pose"),
];

fn describe(cx: &Context<'_>, task: &TaskKind) -> (Icon, String) {
    match task {
        TaskKind::Rest => (Icon::Pose, "Rest pose".into()),
        TaskKind::Sample { clip, time } => (Icon::Clip, format!("Sample {clip} at {time:.2} s")),
        TaskKind::Supplied => (Icon::PoseSlot, "The game's pose".into()),
        TaskKind::LoadCached => (Icon::Hold, "Load the cached pose".into()),
        TaskKind::StoreCached => (Icon::Hold, "Store a cached pose".into()),
        TaskKind::Solve { node, weight } => {
            let info =
                cx.checked.build.pose_node(*node).and_then(|key| Some(cx.document.item(key)?.kind.info()));
            let (icon, name) = info.map_or((Icon::TwoBone, "IK"), |info| (info.icon, info.name));
            // The only task of a machine or a selector is its inertial blend.
            match icon {
                Icon::Machine | Icon::Selector | Icon::Dataset if *weight == 1.0 => {
                    (Icon::Hold, "Keep the pose for an inertial blend".into())
                }
                Icon::Machine | Icon::Selector | Icon::Dataset => {
                    (Icon::Blend, format!("Inertial blend {:.0}%", weight * 100.0))
                }
                _ => (icon, format!("{name} {:.0}%", weight * 100.0)),
            }
        }
        TaskKind::DriveRagdoll => (Icon::Ragdoll, "Drive a ragdoll, before physics".into()),
        TaskKind::ReadRagdoll { weight } => {
            (Icon::Ragdoll, format!("Read a ragdoll {:.0}%, after physics", weight * 100.0))
        }
        TaskKind::Mask => (Icon::Mask, "Mask".into()),
        TaskKind::Blend { weight } => (Icon::Blend, format!("Blend {:.0}%", weight * 100.0)),
        TaskKind::Layer { mode, weight } => {
            let mode = match mode {
                LayerMode::Override => "Overriding layer",
                LayerMode::ModelSpace => "Model-space layer",
                LayerMode::Additive => "Additive layer",
                LayerMode::ModelAdditive => "Model-space additive layer",
            };
            (Icon::Layer, format!("{mode} {:.0}%", weight * 100.0))
        }
    }
}

pub fn show(ui: &mut Ui, cx: &mut Context<'_>) {
    let preview = cx.preview;
    let Some(instance) = &preview.character.instance else {
        return widgets::hint(
            ui,
            ui.max_rect(),
            "Once the graph compiles, the work that makes each pose is listed here.",
        );
    };
    let (tasks, skipped) = (instance.tasks(), preview.view.detail == Detail::NoPose);
    widgets::toolbar(ui, |ui| {
        ui.weak("Level of detail");
        let present =
            DETAILS.iter().find(|detail| detail.0 == preview.view.detail).map_or("", |detail| detail.1);
        let all = DETAILS.map(|(detail, text)| (text.to_owned(), detail == preview.view.detail, detail));
        if let Some(detail) = dropdown(ui, "Level of detail", present, 150.0, |ui| options(ui, all.into())) {
            cx.control(Control::Detail(detail));
        }
        ui.label(format!(
            "{} in {}",
            counted(tasks.len(), "task"),
            counted(instance.buffer_count(), "buffer")
        ));
        ui.weak(if tasks.is_empty() {
            "Nothing gives a pose yet."
        } else if skipped {
            "None of them runs; states, events and root motion go on."
        } else {
            "Click one to see its pose."
        });
    });
    widgets::body(ui, "tasks", |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.set_max_width(ui.available_width().min(560.0));
        let roots = (0..tasks.len())
            .filter(|&task| task + 1 == tasks.len() || tasks[task].kind == TaskKind::StoreCached);
        let mut waiting: Vec<(usize, usize)> = roots.map(|root| (root, 0)).collect();
        while let Some((place, depth)) = waiting.pop() {
            let (task, selected) = (&tasks[place], preview.view.shown_task == Some(place));
            let (icon, text) = describe(cx, &task.kind);
            let detail = format!("step {}, {}", place + 1, counted(task.buffers, "buffer"));
            ui.horizontal(|ui| {
                ui.add_space(depth.min(14) as f32 * 16.0);
                let color = if skipped { theme::colors().weak } else { theme::colors().text };
                if (ListRow { selected, detail: &detail, color, ..ListRow::new("Task", icon, &text) })
                    .show(ui)
                    .clicked()
                {
                    cx.control(Control::EndClip);
                    cx.control(Control::ShowTask((!selected).then_some(place)));
                }
            });
            waiting.extend(task.inputs.iter().rev().map(|&input| (input, depth + 1)));
        }
    });
}
