//! The editor's look: every colour and text size has its name here.

use std::sync::{Arc, OnceLock};

use eframe::egui::{self, Color32, CornerRadius, FontId, Margin, Stroke, TextStyle, vec2};
use limber_document::{Category, PinType, Severity};

use crate::viewport::SceneColors;

const fn hex(rgb: u32) -> Color32 {
    Color32::from_rgb((rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8)
}

pub const FRAME: Color32 = hex(0x131417);
pub const PANEL: Color32 = hex(0x1e2025);
pub const CANVAS: Color32 = hex(0x17191d);
pub const GRID: Color32 = hex(0x1f2228);
pub const FIELD: Color32 = hex(0x15161a);
pub const RAISED: Color32 = hex(0x2d3038);
pub const HOVERED: Color32 = hex(0x3a3e48);
pub const NODE: Color32 = hex(0x262930);
pub const OUTLINE: Color32 = hex(0x40444e);
pub const SHADOW: Color32 = Color32::from_black_alpha(90);

pub const TEXT: Color32 = hex(0xd9dce2);
pub const STRONG: Color32 = hex(0xffffff);
pub const WEAK: Color32 = hex(0x969ca8);

pub const SELECTED: Color32 = hex(0x62a8ff);
pub const SELECTED_FILL: Color32 = hex(0x2a4a75);
/// What is playing now.
pub const LIVE: Color32 = hex(0xf0a640);
pub const GOOD: Color32 = hex(0x6fcf8f);
pub const WARNING: Color32 = hex(0xe8c550);
pub const ERROR: Color32 = hex(0xf0605c);

pub const CONDUIT: Color32 = hex(0x7c828e);
pub const BLOCKING: Color32 = ERROR;
pub const OVERRIDING: Color32 = STRONG;
pub const GLOBAL: Color32 = hex(0xf2d45c);
pub const ENTRY: Color32 = GOOD;
pub const COMMENT: Color32 = hex(0x8fa3c0);
pub const MARKER: Color32 = hex(0x5ccfc0);
pub const EVENT: Color32 = hex(0xe58ac8);

pub const SCENE: SceneColors = SceneColors {
    sky: hex(0x1a1c21),
    ground: hex(0x454a55),
    grid: hex(0x6a7180),
    bone: hex(0x7fd0f0),
    trail: LIVE,
    heat: LIVE,
};

pub const BODY_SIZE: f32 = 13.0;
pub const NODE_TEXT_SIZE: f32 = 12.0;
pub const SMALL_SIZE: f32 = 11.0;
pub const ROW_HEIGHT: f32 = 20.0;

pub fn pin(of: PinType) -> Color32 {
    hex(match of {
        PinType::Pose => 0xc9d1e0,
        PinType::Layer => 0x8f9cf5,
        PinType::Bool => 0xf07f9a,
        PinType::Int => 0x4fd1b5,
        PinType::Float => 0x8fd16a,
        PinType::Id => 0xc792ea,
        PinType::Vector => 0xe8d060,
        PinType::Target => 0x5cc8f0,
        PinType::Mask => 0xd99a6c,
    })
}

/// The colour of a node's heading.
pub fn category(of: Category) -> Color32 {
    hex(match of {
        Category::Pose => 0x35527d,
        Category::Machine => 0x54467e,
        Category::Input | Category::Parameter => 0x2f6058,
        Category::Logic => 0x703c50,
        Category::Float => 0x41602f,
        Category::Spatial => 0x5f5a2a,
        Category::Mask => 0x6e4a30,
        Category::State | Category::Event => 0x2f5a6b,
        Category::Asset | Category::Note => 0x474b56,
    })
}

pub fn severity(of: Severity) -> Color32 {
    if of == Severity::Error { ERROR } else { WARNING }
}

/// `color` as it looks at this opacity over the canvas, so that overlapping strokes do not add up.
pub fn faded(color: Color32, opacity: f32) -> Color32 {
    CANVAS.lerp_to_gamma(color, opacity)
}

pub fn install(context: &egui::Context) {
    context.set_fonts(fonts());
    context.set_theme(egui::Theme::Dark);
    context.all_styles_mut(|style| {
        let sizes = [
            (TextStyle::Body, BODY_SIZE),
            (TextStyle::Button, BODY_SIZE),
            (TextStyle::Small, SMALL_SIZE),
            (TextStyle::Heading, 15.0),
        ];
        style.text_styles.extend(sizes.map(|(text, size)| (text, FontId::proportional(size))));
        style.drag_value_text_style = TextStyle::Body;
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.45;
        let spacing = &mut style.spacing;
        (spacing.item_spacing, spacing.button_padding) = (vec2(6.0, 4.0), vec2(6.0, 2.0));
        (spacing.interact_size, spacing.tooltip_width) = (vec2(44.0, ROW_HEIGHT), 320.0);
        spacing.combo_height = 320.0;

        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill) = (PANEL, PANEL);
        (visuals.extreme_bg_color, visuals.faint_bg_color) = (FIELD, NODE);
        (visuals.window_stroke, visuals.weak_text_color) = (Stroke::new(1.0, OUTLINE), Some(WEAK));
        (visuals.selection.bg_fill, visuals.selection.stroke) = (SELECTED_FILL, Stroke::new(1.0, STRONG));
        (visuals.hyperlink_color, visuals.warn_fg_color, visuals.error_fg_color) = (SELECTED, WARNING, ERROR);
        visuals.slider_trailing_fill = true;
        let widgets = &mut visuals.widgets;
        let looks = [
            (&mut widgets.noninteractive, PANEL, TEXT),
            (&mut widgets.inactive, RAISED, TEXT),
            (&mut widgets.hovered, HOVERED, STRONG),
            (&mut widgets.active, SELECTED_FILL, STRONG),
            (&mut widgets.open, HOVERED, STRONG),
        ];
        for (widget, fill, text) in looks {
            (widget.bg_fill, widget.weak_bg_fill, widget.fg_stroke.color) = (fill, fill, text);
            (widget.corner_radius, widget.expansion, widget.bg_stroke) =
                (CornerRadius::same(3), 0.0, Stroke::NONE);
        }
        widgets.noninteractive.bg_stroke = Stroke::new(1.0, RAISED);
    });
}

pub fn dock(style: &egui::Style) -> egui_dock::Style {
    let mut dock = egui_dock::Style::from_egui(style);
    dock.main_surface_border_stroke = Stroke::NONE;
    (dock.separator.width, dock.separator.extra) = (3.0, 60.0);
    (dock.separator.color_idle, dock.separator.color_hovered, dock.separator.color_dragged) =
        (FRAME, OUTLINE, SELECTED);
    (dock.tab_bar.bg_fill, dock.tab_bar.hline_color, dock.tab_bar.height) = (FRAME, FRAME, 22.0);
    dock.tab_bar.corner_radius = CornerRadius::ZERO;
    let tab = &mut dock.tab;
    tab.tab_body.inner_margin = Margin::ZERO;
    (tab.tab_body.stroke, tab.tab_body.bg_fill, tab.tab_body.corner_radius) =
        (Stroke::NONE, PANEL, CornerRadius::ZERO);
    let looks = [
        (&mut tab.active, PANEL, TEXT),
        (&mut tab.focused, PANEL, TEXT),
        (&mut tab.active_with_kb_focus, PANEL, STRONG),
        (&mut tab.focused_with_kb_focus, PANEL, STRONG),
        (&mut tab.inactive, FRAME, WEAK),
        (&mut tab.inactive_with_kb_focus, FRAME, STRONG),
        (&mut tab.hovered, NODE, STRONG),
    ];
    for (look, fill, text) in looks {
        (look.bg_fill, look.outline_color, look.text_color) = (fill, fill, text);
    }
    dock
}

fn fonts() -> egui::FontDefinitions {
    let mut fonts = egui::FontDefinitions::default();
    egui_phosphor::add_to_fonts(&mut fonts, egui_phosphor::Variant::Regular);
    if let Some(font) = east_asian_font() {
        fonts.font_data.insert("east-asian".into(), font);
        fonts.families.values_mut().for_each(|family| family.push("east-asian".into()));
    }
    fonts
}

/// The bundled fonts have no Chinese or Japanese, so one of the system's is the last fallback.
fn east_asian_font() -> Option<Arc<egui::FontData>> {
    static FONT: OnceLock<Option<Arc<egui::FontData>>> = OnceLock::new();
    let find = || {
        let names = [
            "Noto Sans CJK SC",
            "Source Han Sans SC",
            "WenQuanYi Micro Hei",
            "Microsoft YaHei",
            "PingFang SC",
            "Hiragino Sans GB",
            "Yu Gothic",
            "Droid Sans Fallback",
        ];
        let mut system = fontdb::Database::new();
        system.load_system_fonts();
        let face = system
            .query(&fontdb::Query { families: &names.map(fontdb::Family::Name), ..Default::default() })?;
        system.with_face_data(face, |bytes, index| {
            Arc::new(egui::FontData { index, ..egui::FontData::from_owned(bytes.to_vec()) })
        })
    };
    FONT.get_or_init(find).clone()
}
