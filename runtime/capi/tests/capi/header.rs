//! The committed header against the crate.

use std::path::Path;

#[test]
fn the_header_is_not_stale() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(folder.join("cbindgen.toml")).unwrap();
    let mut fresh = Vec::new();
    let builder = cbindgen::Builder::new().with_config(config).with_src(folder.join("src/lib.rs"));
    builder.generate().unwrap().write(&mut fresh);

    let path = folder.join("include/limber.h");
    if std::env::var_os("LIMBER_UPDATE_HEADER").is_some() {
        std::fs::write(&path, &fresh).unwrap();
    }
    let (committed, fresh) = (std::fs::read_to_string(path).unwrap(), String::from_utf8(fresh).unwrap());
    assert!(
        committed.lines().eq(fresh.lines()),
        "limber.h is stale. Run: LIMBER_UPDATE_HEADER=1 cargo test -p limber-capi"
    );
}
