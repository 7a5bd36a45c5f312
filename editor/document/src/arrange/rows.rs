//! The rows of a node, from its kind's description.

use crate::reflect::{Access, FieldInfo, List, PinType, Record, Socket, walk};
use crate::{Document, Scope, Spot};

/// The most letters of a choice that a node of the usual width has room for.
const LONGEST_CHOICE: usize = 16;

/// One line of a node.
#[derive(Clone, Debug)]
pub struct Row {
    /// The text at its left.
    pub label: String,
    /// The field that it is about.
    pub field: &'static FieldInfo,
    /// Its input pin.
    pub socket: Option<Socket>,
    /// The fields that it edits inline, numbered in the order of [`walk`].
    pub fields: Vec<usize>,
    /// What it shows at its right.
    pub widget: Widget,
}

/// What a row shows beside its label.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Widget {
    /// Its fields, if it has any.
    Plain,
    /// Fields that need a wide node.
    Wide,
    /// A choice whose name needs a little more than the usual width.
    LongChoice,
    /// The button that adds a row to the node's list.
    AddRow,
}

/// The rows of a node, or of a canvas's result node.
pub fn rows(document: &Document, scope: &Scope, spot: &Spot) -> Vec<Row> {
    let (key, inside) = match spot {
        Spot::Item(key) => (Some(key), None),
        Spot::Box(_) => (scope.owner(), scope.part()),
    };
    let Some((key, item)) = key.and_then(|key| Some((key, document.item(key)?))) else { return Vec::new() };
    let mut kind = item.kind.clone();
    let mut rows: Vec<Row> = Vec::new();
    let (mut number, mut pins, mut list_row, mut list_end) = (0, 0, None, None);
    let mut row_name = None;
    walk(&mut kind, &mut |field, in_list, access| {
        let (this, pin) = (number, pins);
        number += 1;
        pins += usize::from(matches!(access, Access::Pin(_)));
        let applies = field.hint.only_in.is_none_or(|only| Some(only) == item.scope.part());
        let own_name = if let Access::Pin(pin) = &access { pin.name().map(str::to_owned) } else { None };
        let is_long_choice =
            matches!(&access, Access::Choice(it) if it.labels()[it.chosen()].len() > LONGEST_CHOICE);
        let (socket, edits) = match access {
            Access::Text(name) if field.hint.names_row => return row_name = Some(name.clone()),
            Access::Pin(input) if field.hint.inside == inside => (
                Some(Socket { key: key.clone(), pin }),
                input.source().is_none() && input.constant().is_some(),
            ),
            _ if field.hint.on_node && inside.is_none() && applies => (None, true),
            _ => return,
        };
        if in_list.is_none() || in_list != list_row || socket.is_some() {
            let label = match (in_list, &socket) {
                _ if let Some(name) = own_name => name,
                (Some(_), Some(_)) if let Some(name) = &row_name => match field.name {
                    "pose" => name.clone(),
                    _ => format!("{name} {}", field.name),
                },
                (Some(row), Some(_)) => format!("{} {}", field.label().trim_end_matches('s'), row + 1),
                (Some(1..), None) => String::new(),
                _ => field.label(),
            };
            let vector = socket
                .as_ref()
                .and_then(|socket| document.pin(socket))
                .is_some_and(|pin| pin.takes == PinType::Vector);
            let widget = if vector && edits {
                Widget::Wide
            } else if is_long_choice {
                Widget::LongChoice
            } else {
                Widget::Plain
            };
            rows.push(Row { label, field, socket, fields: Vec::new(), widget });
        }
        list_row = in_list;
        list_end = in_list.map(|_| rows.len()).or(list_end);
        rows.last_mut().into_iter().filter(|_| edits).for_each(|row| row.fields.push(this));
    });

    let list = kind.fields().into_iter().find_map(|field| match field.access {
        Access::List(list) => Some((field.info, list.rows().is_empty() && would_show(field.info, list))),
        _ => None,
    });
    if let Some((field, _)) = list.filter(|&(_, empty)| inside.is_none() && (empty || list_end.is_some())) {
        let add =
            Row { label: "Add".into(), field, socket: None, fields: Vec::new(), widget: Widget::AddRow };
        rows.insert(list_end.unwrap_or(rows.len()), add);
    }
    rows
}

/// Whether a row added to an empty list would be on the node, and not only in the inspector.
fn would_show(field: &FieldInfo, list: &mut dyn List) -> bool {
    list.add_row();
    let shows = match &list.rows()[..] {
        [Access::Name(_)] => false,
        [Access::Group(fields)] => {
            fields.iter().any(|field| field.info.hint.on_node || matches!(field.access, Access::Pin(_)))
        }
        _ => true,
    };
    field.hint.on_node || (shows && !field.hint.hidden)
}
