//! The Limber editor.
