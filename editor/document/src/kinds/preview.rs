//! How the preview stands in for the game.

use std::collections::BTreeMap;

use glam::Vec3;
use limber_runtime::flee;

use super::Describe;
use crate::Name;
use crate::reflect::{Access, Entry, Ref, Reflect, Section, Setting, Value, choice, kind, pin, record};

kind! {
    /// How the preview stands in for the game. It is saved with the graph, and not exported.
    PreviewSettings("Preview settings", Asset, Target) {
        /// What the character stands on.
        ground: Ground => [section(Section::Stage)];
        /// What sets the parameters, beside the sliders.
        driver: Driver => [section(Section::Stage)];
        /// The float that a driver sets to its speed, in metres a second.
        speed: Ref<pin::ToParameter> => [section(Section::Motion)];
        /// The float that it sets to its direction of travel, in degrees to the character's left. With one,
        /// the keyboard strafes; without, it turns the character.
        direction: Ref<pin::ToParameter> => [section(Section::Motion)];
        /// The float that it sets to where the character faces, in degrees from the world's +Z towards +X.
        heading: Ref<pin::ToParameter> => [section(Section::Motion)];
        /// The bool that is true while a key is held, or the character flees.
        moving: Ref<pin::ToParameter> => [section(Section::Motion)];
        /// The vector that the keyboard sets to the velocity that it wants, in the world. With one, root motion alone
        /// moves and turns the character, as motion matching needs.
        velocity: Ref<pin::ToParameter> => [section(Section::Keyboard)];
        /// The trigger that E fires.
        action: Ref<pin::ToParameter> => [section(Section::Keyboard)];
        /// The speed for W, A, S and D, and for a behaviour matrix's mobility.
        walk_speed: f32 = 1.4f32 => [range(0.0, 100.0), unit(" m/s"), section(Section::Walking)];
        /// The speed with Shift held.
        run_speed: f32 = 6.0f32 => [range(0.0, 100.0), unit(" m/s"), section(Section::Keyboard)];
        /// The keyboard moves the character at its speed, in place of root motion. That is for clips made in place.
        in_place: bool => [section(Section::Keyboard)];
        /// Where Speed, Direction, Velocity, Jump, Grounded or Vertical speed is not chosen, the keyboard takes the parameter of that name.
        find_parameters: bool = true => [section(Section::Keyboard)];
        /// The trigger that a jump fires, or the bool that is true from then until the landing.
        jump: Ref<pin::ToParameter> => [section(Section::Jump)];
        /// The bool that is true while the character stands on the ground.
        grounded: Ref<pin::ToParameter> => [section(Section::Jump)];
        /// The float that is set to how fast it rises, in metres a second. It is negative in a fall.
        vertical_speed: Ref<pin::ToParameter> => [section(Section::Jump)];
        /// The key that jumps.
        jump_key: String = "Space" => [hidden()];
        /// How high a jump goes. At 0 it only sets its parameter, for a clip that leaves the ground by itself.
        jump_height: f32 = 1.0f32 => [range(0.0, 100.0), unit(" m"), section(Section::Jump)];
        /// How fast a fall gathers speed.
        gravity: f32 = 9.81f32 => [range(0.1, 1000.0), unit(" m/s²"), section(Section::Jump)];
        /// Further keys, each of which sets a parameter.
        keys: Vec<KeyBinding> => [hidden()];
        /// The trigger that a click on the character fires.
        clicked: Ref<pin::ToParameter> => [section(Section::Pointer)];
        /// The bool that is true while the button is down on the character.
        pressed: Ref<pin::ToParameter> => [section(Section::Pointer)];
        /// The bool that is true while the character is dragged or falling. With one, it can be picked up.
        dragged: Ref<pin::ToParameter> => [section(Section::Pointer)];
        /// How many characters flee.
        herd: i32 = 6 => [range(1.0, 64.0), section(Section::Herd)];
        /// How many threats there are.
        threats: i32 = 2 => [range(0.0, 16.0), section(Section::Herd)];
        /// How fast a threat chases the nearest character. At 0 the threats move only when dragged.
        chase_speed: f32 = 1.5f32 => [range(0.0, 10.0), unit(" m/s"), section(Section::Herd)];
        /// The distance between opposite walls. At 0 there are none.
        arena: f32 = 12.0f32 => [range(0.0, 100.0), unit(" m"), section(Section::Herd)];
        /// The model's meshes that the preview leaves out.
        hidden_parts: Vec<String> => [hidden()];
        /// The settings of [flee steering](flee.md).
        steering: flee::Settings => [hidden()];
    }
}

impl Describe for PreviewSettings {}

record! {
    /// A key of the keyboard driver, and what it sets.
    KeyBinding {
        /// The key's name, such as `Q`, `1` or `Tab`.
        key: String => [row_id()];
        /// The parameter. A trigger or a request fires at each press, and a bool becomes true.
        parameter: Ref<pin::ToParameter> => [row_id()];
        /// How long the value lasts.
        mode: KeyMode;
        /// The value for a float or an int.
        number: f32 = 1.0f32;
        /// The value for an ID or a request.
        id: Name;
        /// The value for a vector, or the point in the world for a target.
        vector: Vec3;
    }
}

choice! {
    /// How long the value that a key sets lasts.
    KeyMode { Hold = "While held", Toggle = "Toggle", Set = "Set", }
}

impl Setting for flee::Settings {
    fn access(&mut self) -> Access<'_> {
        Access::Table
    }
}

impl Reflect for flee::Settings {
    fn to_value(&self) -> Value {
        let entry = |&setting: &flee::Setting| (Entry::Name(setting.name().into()), self[setting].to_value());
        Value::Table(flee::Setting::ALL.iter().map(entry).collect())
    }

    fn from_value(value: Value) -> Option<Self> {
        let numbers = BTreeMap::<String, f32>::from_value(value)?;
        let mut settings = Self::default();
        for &setting in flee::Setting::ALL {
            settings[setting] = *numbers.get(setting.name())?;
        }
        Some(settings)
    }
}

choice! {
    /// The ground of the preview.
    Ground { Flat = "Flat", Sloped = "Sloped", Stepped = "Stepped", }
}

choice! {
    /// What plays the game's part in the preview.
    Driver { Sliders = "Sliders", Keyboard = "Keyboard", Flee = "Flee", }
}
