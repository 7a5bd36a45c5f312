//! The editor's commands, each with its name and shortcut.

use eframe::egui::{Key, KeyboardShortcut, Modifiers};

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
    Save "Save" COMMAND + S;
    SaveAs "Save as…" COMMAND_SHIFT + S;
    LocateModel "Locate model…";
    Export "Export…" COMMAND + E;
    ExportAll "Export all datasets…" COMMAND_SHIFT + E;
    Quit "Quit" COMMAND + Q;

    Undo "Undo" COMMAND + Z;
    Redo "Redo" COMMAND_SHIFT + Z;
    Cut "Cut" COMMAND + X;
    Copy "Copy" COMMAND + C;
    Paste "Paste" COMMAND + V;
    Duplicate "Duplicate" COMMAND + D;
    Delete "Delete" PLAIN + Delete;
    Rename "Rename" PLAIN + F2;
    SelectAll "Select all" COMMAND + A;
    AddNode "Add…" SHIFT + A;
    Tidy "Tidy layout" COMMAND + L;

    Back "Back" ALT + ArrowLeft;
    Forward "Forward" ALT + ArrowRight;
    Up "Up one level" ALT + ArrowUp;
    Frame "Frame selection or all" PLAIN + F;
    ResetPanels "Reset panels";

    Play "Play or pause" PLAIN + Space;
    Step "Step one frame" PLAIN + Period;
    Restart "Restart preview" COMMAND + R;

    Shortcuts "Mouse and keys" PLAIN + F1;
}

impl Command {
    /// Whether a text field that has the keyboard gets these keys instead.
    pub fn yields_to_text(self) -> bool {
        !matches!(
            self,
            Self::New | Self::Open | Self::Save | Self::SaveAs | Self::Export | Self::ExportAll | Self::Quit
        )
    }
}
