//! A graph as authored.
