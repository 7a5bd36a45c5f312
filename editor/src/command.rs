//! The editor's commands, each with its name and shortcut.

use eframe::egui::{Context, Key, KeyboardShortcut, ModifierNames, Modifiers};
use limber_document::edit::Alignment;

macro_rules! commands {
    (@shortcut) => { None };
    (@shortcut $modifiers:ident $key:ident) => { Some(KeyboardShortcut::new($modifiers, Key::$key)) };
    ($($name:ident $label:literal $($modifiers:ident + $key:ident)?;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Command {
            $($name,)*
        }

        impl Command {
            pub const ALL: &[Self] = &[$(Self::$name),*];

            pub fn label(self) -> &'static str {
                match self {
                    $(Self::$name => $label,)*
                }
            }

            pub fn shortcut(self) -> Option<KeyboardShortcut> {
                match self {
                    $(Self::$name => commands!(@shortcut $($modifiers $key)?),)*
                }
            }
        }
    };
}

const PLAIN: Modifiers = Modifiers::NONE;
const ALT: Modifiers = Modifiers::ALT;
const SHIFT: Modifiers = Modifiers::SHIFT;
const COMMAND: Modifiers = Modifiers::COMMAND;
const COMMAND_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

commands! {
    New "New from model…" COMMAND + N;
    Open "Open…" COMMAND + O;
    Import "Import Forge state machine…";
    Save "Save" COMMAND + S;
    SaveAs "Save as…" COMMAND_SHIFT + S;
    CloseGraph "Close the graph" COMMAND + W;
    LocateModel "Locate model…";
    AddClips "Add clips from files…" COMMAND + I;
    AddClipFolder "Add clips from a folder…";
    ImportSettings "Import settings";
    CompareWithCommit "Compare with the last commit";
    CompareWithFile "Compare with a file…";
    StopComparing "Stop comparing";
    Export "Export…" COMMAND + E;
    ExportAll "Export all datasets…" COMMAND_SHIFT + E;
    WriteRust "Write Rust bindings…";
    WriteC "Write C bindings…";
    WriteGdScript "Write GDScript bindings…";
    WriteTypeScript "Write TypeScript bindings…";
    WriteCSharp "Write C# bindings…";
    Bake "Bake to glTF…";
    Quit "Quit" COMMAND + Q;

    Undo "Undo" COMMAND + Z;
    Redo "Redo" COMMAND_SHIFT + Z;
    Cut "Cut" COMMAND + X;
    Copy "Copy" COMMAND + C;
    Paste "Paste" COMMAND + V;
    Duplicate "Duplicate" COMMAND + D;
    Delete "Delete" PLAIN + Delete;
    Rename "Rename" PLAIN + F2;
    RenameId "Rename an ID everywhere…";
    Find "Find by name" COMMAND + F;
    SelectAll "Select all" COMMAND + A;
    AddNode "Add…" SHIFT + A;
    MakeEntry "Make entry state";
    AddGlobal "Add global transition";
    AddOverride "Add entry override";
    AddLoop "Add conduit to itself";
    Fold "Fold states into a machine" COMMAND + G;
    MakeGlobal "Turn like conduits into a global transition";
    Extract "Extract to subgraph…";
    AddLayer "Add a layer";
    BuildStrafe "Build strafe blend…";
    BuildAim "Build aim blend…";
    BuildMatching "Motion matching";
    CutClip "Cut a clip from the take";
    MirrorClip "Mirror the clip";

    Tidy "Tidy layout" COMMAND + L;
    AlignLeft "Align left";
    AlignCentre "Align centres";
    AlignRight "Align right";
    AlignTop "Align tops";
    AlignMiddle "Align middles";
    AlignBottom "Align bottoms";
    DistributeAcross "Distribute across";
    DistributeDown "Distribute down";

    Back "Back" ALT + ArrowLeft;
    Forward "Forward" ALT + ArrowRight;
    Up "Up one level" ALT + ArrowUp;
    Frame "Frame selection or all" PLAIN + F;
    NextGraph "Next graph" COMMAND + PageDown;
    PreviousGraph "Previous graph" COMMAND + PageUp;
    FillWindow "Fill the window with a panel" SHIFT + Space;
    AuthoringLayout "Authoring layout" COMMAND + Num1;
    ClipsLayout "Clips layout" COMMAND + Num2;
    DebuggingLayout "Debugging layout" COMMAND + Num3;
    SaveLayout "Save the layout as…";
    ResetPanels "Reset panels";
    Theme "Switch between dark and light";
    Larger "Larger interface" COMMAND + Equals;
    Smaller "Smaller interface" COMMAND + Minus;
    NormalSize "Normal interface size" COMMAND + Num0;

    Play "Play or pause" PLAIN + Space;
    Step "Step one frame" PLAIN + Period;
    Restart "Restart preview" COMMAND + R;
    Solo "Solo the selection" PLAIN + S;
    StartHere "Start the preview from this state" SHIFT + S;

    StepBack "Step back one frame" PLAIN + Comma;
    GoLive "Go to the latest frame" PLAIN + End;
    OpenRecording "Open a recording…";
    SaveRecording "Save the recording…";
    SaveTest "Save as test…";
    Explore "Explore";
    Attach "Attach to a game…";
    Push "Push the graph to the game" COMMAND + U;

    Commands "All commands…" COMMAND + P;
    Shortcuts "Mouse and keys" PLAIN + F1;
}

const ALIGNMENTS: [(Command, Alignment); 8] = [
    (Command::AlignLeft, Alignment::Left),
    (Command::AlignCentre, Alignment::Centre),
    (Command::AlignRight, Alignment::Right),
    (Command::AlignTop, Alignment::Top),
    (Command::AlignMiddle, Alignment::Middle),
    (Command::AlignBottom, Alignment::Bottom),
    (Command::DistributeAcross, Alignment::DistributeAcross),
    (Command::DistributeDown, Alignment::DistributeDown),
];

/// What hints call the modifier keys. A Mac has Cmd in the place of Ctrl, and Option in that of Alt.
pub fn key_names(context: &Context) -> ModifierNames<'static> {
    let names = ModifierNames::NAMES;
    if context.os().is_mac() {
        ModifierNames { ctrl: names.mac_cmd, alt: names.mac_alt, ..names }
    } else {
        names
    }
}

impl Command {
    /// A second shortcut, which menus do not show.
    pub fn other_shortcut(self, context: &Context) -> Option<KeyboardShortcut> {
        match self {
            Self::Redo => Some(KeyboardShortcut::new(COMMAND, Key::Y)),
            // Most layouts but the English have a key for it, or put `=` behind Shift.
            Self::Larger => Some(KeyboardShortcut::new(COMMAND, Key::Plus)),
            // A Mac's key called delete is Backspace.
            Self::Delete if context.os().is_mac() => Some(KeyboardShortcut::new(PLAIN, Key::Backspace)),
            _ => None,
        }
    }

    /// The shortcut as people write it, or nothing.
    pub fn keys(self, context: &Context) -> String {
        let text = self.shortcut().map(|keys| context.format_shortcut(&keys)).unwrap_or_default();
        [("Period", "."), ("Comma", ","), ("Equals", "="), ("Minus", "-")]
            .iter()
            .fold(text, |text, (name, sign)| text.replace(name, sign))
    }

    /// The commands that align or distribute the selection.
    pub fn aligning() -> [Self; 8] {
        ALIGNMENTS.map(|(command, _)| command)
    }

    pub fn alignment(self) -> Option<Alignment> {
        ALIGNMENTS.into_iter().find(|&(command, _)| command == self).map(|(_, alignment)| alignment)
    }

    /// Whether it is about what plays, and so goes to the outer graph while that plays this one.
    pub fn is_transport(self) -> bool {
        matches!(self, Self::Play | Self::Step | Self::Restart | Self::StepBack | Self::GoLive)
    }

    /// Whether it is about what the preview plays: its export, its recording, or the game that it is attached to.
    pub fn is_about_preview(self) -> bool {
        matches!(
            self,
            Self::Export
                | Self::ExportAll
                | Self::SaveRecording
                | Self::SaveTest
                | Self::Bake
                | Self::Attach
                | Self::Push
        )
    }

    /// Whether its key could also begin a text.
    pub fn is_typed(self) -> bool {
        let is_letter =
            |keys: KeyboardShortcut| keys.logical_key.name().len() == 1 || keys.logical_key == Key::Period;
        self.shortcut().is_some_and(|keys| !keys.modifiers.command && !keys.modifiers.alt && is_letter(keys))
    }

    /// Whether a text field that has the keyboard gets these keys instead.
    pub fn yields_to_text(self) -> bool {
        !matches!(
            self,
            Self::New
                | Self::Open
                | Self::Save
                | Self::SaveAs
                | Self::Export
                | Self::ExportAll
                | Self::Quit
                | Self::CloseGraph
                | Self::NextGraph
                | Self::PreviousGraph
                | Self::AuthoringLayout
                | Self::ClipsLayout
                | Self::DebuggingLayout
                | Self::Commands
        )
    }
}
