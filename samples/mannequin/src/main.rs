//! Builds the sample character.

fn main() {}
