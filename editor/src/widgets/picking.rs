//! The keyboard's part in a searchable list: typing, the arrow keys, and Enter.

use eframe::egui::{Key, Modifiers, Ui};

#[derive(Default)]
pub struct Picking {
    pub search: String,
    /// The entry that Enter takes.
    pub cursor: usize,
}

#[derive(Clone, Copy)]
pub struct Keys {
    step: isize,
    enter: bool,
    /// The cursor's entry should be scrolled into sight.
    pub moved: bool,
}

impl Picking {
    /// Shows the search field, which keeps the keyboard.
    pub fn field(&mut self, ui: &mut Ui, label: &str) -> Keys {
        let [down, up, enter] = [Key::ArrowDown, Key::ArrowUp, Key::Enter]
            .map(|key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
        let field = super::search(ui, &mut self.search, label);
        field.request_focus();
        if field.changed() {
            self.cursor = 0;
        }
        Keys { step: isize::from(down) - isize::from(up), enter, moved: up || down || field.changed() }
    }

    /// Moves the cursor among `count` entries, and returns the one that Enter took.
    pub fn steer(&mut self, keys: Keys, count: usize) -> Option<usize> {
        self.cursor = self.cursor.saturating_add_signed(keys.step).min(count.saturating_sub(1));
        (keys.enter && count > 0).then_some(self.cursor)
    }
}
