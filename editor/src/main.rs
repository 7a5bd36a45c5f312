//! The `limber` command.

fn main() {}
