"""Usage: drag.py FILE

Opens a window from which FILE can be dragged, as from a file manager.
"""

import sys
from pathlib import Path

import gi

gi.require_version("Gdk", "3.0")
gi.require_version("Gtk", "3.0")
from gi.repository import Gdk, Gtk

uri = Path(sys.argv[1]).resolve().as_uri()
button = Gtk.Button(label=uri)
button.drag_source_set(Gdk.ModifierType.BUTTON1_MASK, [], Gdk.DragAction.COPY)
button.drag_source_add_uri_targets()
button.connect("drag-data-get", lambda _button, _context, data, *_: data.set_uris([uri]))

window = Gtk.Window(title="Files")
window.add(button)
window.show_all()
Gtk.main()
