//! Hands libFuzzer's inputs to the reader that `LIMBER_READER` names.

#![no_main]

#[path = "../../document/tests/document/random/readers.rs"]
mod readers;

use std::sync::LazyLock;

static READER: LazyLock<readers::Reader> = LazyLock::new(|| {
    let name = std::env::var("LIMBER_READER").unwrap_or_default();
    readers::named(&name).unwrap_or_else(|| panic!("there is no reader `{name}`"))
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    READER(bytes);
});
