//! The editor's look: colours, text sizes, margins and the spacing of controls.

use std::cell::Cell;
use std::sync::{Arc, OnceLock};

use eframe::egui::{self, Color32, CornerRadius, FontId, Margin, Stroke, TextStyle, vec2};
use limber_document::{Category, PinType, Severity};
use limber_runtime::ParameterKind;

/// The colours of everything in the preview but the model.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct SceneColors {
    /// The background, which the ground fades into.
    pub sky: Color32,
    /// The ground, where it is lit most.
    pub ground: Color32,
    /// The grid's main lines.
    pub grid: Color32,
    /// The skeleton.
    pub bone: Color32,
    /// The root-motion trail.
    pub trail: Color32,
    /// Full mask weight, the highlighted joint, and handles.
    pub heat: Color32,
    /// X, Y and Z.
    pub axes: [Color32; 3],
}

const fn hex(rgb: u32) -> Color32 {
    Color32::from_rgb((rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8)
}

pub struct Colors {
    /// Behind the panels, and under badges.
    pub frame: Color32,
    pub panel: Color32,
    pub canvas: Color32,
    pub grid: Color32,
    pub field: Color32,
    pub raised: Color32,
    pub hovered: Color32,
    pub node: Color32,
    pub state: Color32,
    pub outline: Color32,
    pub text: Color32,
    pub strong: Color32,
    pub weak: Color32,
    pub selected: Color32,
    pub selected_fill: Color32,
    /// What is playing now.
    pub live: Color32,
    pub good: Color32,
    pub warning: Color32,
    pub error: Color32,
    pub conduit: Color32,
    pub overriding: Color32,
    /// Around the white of an overriding conduit.
    pub casing: Color32,
    pub global: Color32,
    pub comment: Color32,
    pub marker: Color32,
    pub event: Color32,
    pub curve: Color32,
    pub shadow: Color32,
    pub scene: SceneColors,
}

static DARK: Colors = Colors {
    frame: hex(0x131417),
    panel: hex(0x1e2025),
    canvas: hex(0x17191d),
    grid: hex(0x1f2228),
    field: hex(0x15161a),
    raised: hex(0x2d3038),
    hovered: hex(0x3a3e48),
    node: hex(0x262930),
    state: hex(0x2d3038),
    outline: hex(0x40444e),
    text: hex(0xd9dce2),
    strong: hex(0xffffff),
    weak: hex(0x969ca8),
    selected: hex(0x62a8ff),
    selected_fill: hex(0x2a4a75),
    live: hex(0xf0a640),
    good: hex(0x6fcf8f),
    warning: hex(0xe8c550),
    error: hex(0xf0605c),
    conduit: hex(0x7c828e),
    overriding: hex(0xffffff),
    casing: hex(0x17191d),
    global: hex(0xf2d45c),
    comment: hex(0x8fa3c0),
    marker: hex(0x5ccfc0),
    event: hex(0xe58ac8),
    curve: hex(0x9bd46a),
    shadow: Color32::from_black_alpha(90),
    scene: SceneColors {
        sky: hex(0x1a1c21),
        ground: hex(0x454a55),
        grid: hex(0x6a7180),
        bone: hex(0x7fd0f0),
        trail: hex(0xf0a640),
        heat: hex(0xf0a640),
        axes: [hex(0xe26a6a), hex(0x86c46a), hex(0x6a9ce8)],
    },
};

static LIGHT: Colors = Colors {
    frame: hex(0xd9dbe0),
    panel: hex(0xf1f2f4),
    canvas: hex(0xe6e8ec),
    grid: hex(0xdcdfe4),
    field: hex(0xffffff),
    raised: hex(0xdde0e6),
    hovered: hex(0xcbd0d9),
    node: hex(0xf6f7f9),
    state: hex(0xfafbfc),
    outline: hex(0xaab0bb),
    text: hex(0x25282e),
    strong: hex(0x0b0c0e),
    weak: hex(0x5d636f),
    selected: hex(0x1c6fdc),
    selected_fill: hex(0xb7d3f7),
    live: hex(0xc96a00),
    good: hex(0x1d8347),
    warning: hex(0x93700a),
    error: hex(0xd0302b),
    conduit: hex(0x7c828e),
    overriding: hex(0xffffff),
    casing: hex(0x3c414b),
    global: hex(0x9c7a00),
    comment: hex(0x44597a),
    marker: hex(0x0d8577),
    event: hex(0xb0358a),
    curve: hex(0x3f7d16),
    shadow: Color32::from_black_alpha(36),
    scene: SceneColors {
        sky: hex(0xdfe3ea),
        ground: hex(0xaab0bb),
        grid: hex(0x7f8694),
        bone: hex(0x1769b0),
        trail: hex(0xc96a00),
        heat: hex(0xf0a640),
        axes: [hex(0xa81f1f), hex(0x1f6b12), hex(0x1447a8)],
    },
};

thread_local! {
    /// Set by `apply`. All drawing is on one thread, so colours need not be handed to every call.
    static IS_LIGHT: Cell<bool> = const { Cell::new(false) };
}

pub fn is_light() -> bool {
    IS_LIGHT.get()
}

pub fn colors() -> &'static Colors {
    if is_light() { &LIGHT } else { &DARK }
}

pub const BODY_SIZE: f32 = 13.0;
pub const NODE_TEXT_SIZE: f32 = 12.0;
pub const SMALL_SIZE: f32 = 11.0;
pub const TINY_SIZE: f32 = 9.0;
pub const STATE_TITLE_SIZE: f32 = 14.0;
/// For titles on a canvas that is zoomed too far out for detail.
pub const DISTANT_TITLE_SIZE: f32 = 20.0;
pub const DISTANT_ROW_SIZE: f32 = 19.0;

pub const ROW_HEIGHT: f32 = 20.0;
pub const SIDEBAR_WIDTH: f32 = 218.0;
pub const WIDE_SIDEBAR_WIDTH: f32 = 290.0;
pub const MENU_MARGIN: Margin = Margin::symmetric(6, 4);
pub const TOOLBAR_MARGIN: Margin = Margin::symmetric(6, 3);
pub const PANEL_MARGIN: Margin = Margin::symmetric(8, 4);
pub const DIALOG_MARGIN: Margin = Margin::same(14);

pub fn parameter_color(kind: ParameterKind) -> Color32 {
    pin(match kind {
        ParameterKind::Int => PinType::Int,
        ParameterKind::Float => PinType::Float,
        ParameterKind::Id => PinType::Id,
        ParameterKind::Vector => PinType::Vector,
        ParameterKind::Target => PinType::Target,
        _ => PinType::Bool,
    })
}

/// One of a row of fills that text can be read on, each unlike its neighbours.
pub fn state_tint(index: usize) -> Color32 {
    const TINTS: [u32; 7] = [0x4f8fd9, 0x45b08c, 0xc9904a, 0x9a7bd6, 0xcf6f8c, 0x8fae4e, 0x4fb0c4];
    colors().canvas.lerp_to_gamma(hex(TINTS[index % TINTS.len()]), if is_light() { 0.45 } else { 0.58 })
}

pub fn pin(of: PinType) -> Color32 {
    let bright = hex(match of {
        PinType::Pose => 0xc9d1e0,
        PinType::Layer => 0x8f9cf5,
        PinType::Bool => 0xf07f9a,
        PinType::Int => 0x4fd1b5,
        PinType::Float => 0x8fd16a,
        PinType::Id => 0xc792ea,
        PinType::Vector => 0xe8d060,
        PinType::Target => 0x5cc8f0,
        PinType::Mask => 0xd99a6c,
    });
    if is_light() { bright.lerp_to_gamma(Color32::BLACK, 0.38) } else { bright }
}

/// The colour of a node's heading.
pub fn category(of: Category) -> Color32 {
    let deep = hex(match of {
        Category::Pose => 0x35527d,
        Category::Procedural => 0x7a4468,
        Category::Machine => 0x54467e,
        Category::Input | Category::Parameter => 0x2f6058,
        Category::Logic => 0x703c50,
        Category::Float => 0x41602f,
        Category::Spatial => 0x5f5a2a,
        Category::Mask => 0x6e4a30,
        Category::State | Category::Event => 0x2f5a6b,
        Category::Asset | Category::Note => 0x474b56,
    });
    if is_light() { deep.lerp_to_gamma(Color32::WHITE, 0.68) } else { deep }
}

pub fn severity(of: Severity) -> Color32 {
    if of == Severity::Error { colors().error } else { colors().warning }
}

/// `color` as it looks at this opacity over the canvas, so that overlapping strokes do not add up.
pub fn faded(color: Color32, opacity: f32) -> Color32 {
    colors().canvas.lerp_to_gamma(color, opacity)
}

pub fn install(context: &egui::Context) {
    context.set_fonts(fonts());
}

/// Changes to the light or the dark look.
pub fn apply(context: &egui::Context, light: bool) {
    IS_LIGHT.set(light);
    let theme = if light { egui::Theme::Light } else { egui::Theme::Dark };
    context.set_theme(theme);
    context.all_styles_mut(|style| {
        style.visuals = theme.default_visuals();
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
        (visuals.panel_fill, visuals.window_fill) = (colors().panel, colors().panel);
        (visuals.extreme_bg_color, visuals.faint_bg_color) = (colors().field, colors().node);
        (visuals.window_stroke, visuals.weak_text_color) =
            (Stroke::new(1.0, colors().outline), Some(colors().weak));
        (visuals.selection.bg_fill, visuals.selection.stroke) =
            (colors().selected_fill, Stroke::new(1.0, colors().strong));
        (visuals.hyperlink_color, visuals.warn_fg_color, visuals.error_fg_color) =
            (colors().selected, colors().warning, colors().error);
        visuals.slider_trailing_fill = true;
        let widgets = &mut visuals.widgets;
        let looks = [
            (&mut widgets.noninteractive, colors().panel, colors().text),
            (&mut widgets.inactive, colors().raised, colors().text),
            (&mut widgets.hovered, colors().hovered, colors().strong),
            (&mut widgets.active, colors().selected_fill, colors().strong),
            (&mut widgets.open, colors().hovered, colors().strong),
        ];
        for (widget, fill, text) in looks {
            (widget.bg_fill, widget.weak_bg_fill, widget.fg_stroke.color) = (fill, fill, text);
            (widget.corner_radius, widget.expansion, widget.bg_stroke) =
                (CornerRadius::same(3), 0.0, Stroke::NONE);
        }
        widgets.noninteractive.bg_stroke = Stroke::new(1.0, colors().raised);
    });
}

pub fn dock(style: &egui::Style) -> egui_dock::Style {
    let mut dock = egui_dock::Style::from_egui(style);
    dock.main_surface_border_stroke = Stroke::NONE;
    (dock.separator.width, dock.separator.extra) = (3.0, 60.0);
    (dock.separator.color_idle, dock.separator.color_hovered, dock.separator.color_dragged) =
        (colors().frame, colors().outline, colors().selected);
    (dock.tab_bar.bg_fill, dock.tab_bar.hline_color, dock.tab_bar.height) =
        (colors().frame, colors().frame, 22.0);
    dock.tab_bar.corner_radius = CornerRadius::ZERO;
    let tab = &mut dock.tab;
    tab.tab_body.inner_margin = Margin::ZERO;
    (tab.tab_body.stroke, tab.tab_body.bg_fill, tab.tab_body.corner_radius) =
        (Stroke::NONE, colors().panel, CornerRadius::ZERO);
    let looks = [
        (&mut tab.active, colors().panel, colors().text),
        (&mut tab.focused, colors().panel, colors().text),
        (&mut tab.active_with_kb_focus, colors().panel, colors().strong),
        (&mut tab.focused_with_kb_focus, colors().panel, colors().strong),
        (&mut tab.inactive, colors().frame, colors().weak),
        (&mut tab.inactive_with_kb_focus, colors().frame, colors().strong),
        (&mut tab.hovered, colors().node, colors().strong),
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
