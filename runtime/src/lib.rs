//! Plays Limber animation graphs.
