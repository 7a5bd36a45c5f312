//! The generated node reference.

#[test]
fn the_node_reference_is_up_to_date() {
    assert!(
        include_str!("../../../../docs/nodes.md") == limber_document::reference::markdown(),
        "docs/nodes.md is stale. Run `cargo run -p limber-document --example reference`."
    );
}
