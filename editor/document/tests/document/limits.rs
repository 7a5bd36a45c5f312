//! The deepest and widest graphs, on a small stack.

use limber_document::{Document, Severity, arrange};
use limber_runtime::parts::{MAX_INPUTS, MAX_POSE_DEPTH, MAX_VALUE_DEPTH};
use limber_testing::{Player, Sketch, assert_mentions, assert_near, key};

fn on_two_megabytes(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(2 << 20).spawn(test).unwrap().join().unwrap();
}

/// Machines inside each other around a clip, whose speed comes down a chain of `values` nodes.
/// The trigger `go` restarts every level.
fn nested(machines: usize, values: usize) -> Sketch {
    let mut script =
        String::from("clip A 0 10 1\n Trigger go\n result #m0\n item S/pose v1 Number(value: 1)\n");
    for value in 2..=values {
        script += &format!("item S/pose v{value} Abs(value: 'v{}')\n", value - 1);
    }
    for level in 1..machines {
        script += &format!(
            "state m{} S{level} pose: #m{level}\n way S{level} S{level} condition: $go\n",
            level - 1
        );
    }
    Sketch::new(&format!(
        "{script} state m{} S pose: <SpeedScale(pose: @A, scale: 'v{values}')>",
        machines - 1
    ))
}

#[test]
fn graphs_up_to_the_limits_compile_and_play() {
    for (machines, values) in [(200, 1), (MAX_POSE_DEPTH - 2, MAX_VALUE_DEPTH)] {
        on_two_megabytes(move || {
            let sketch = nested(machines, values);
            let graph = sketch.graph("default");
            let mut it = Player::new(graph.clone());
            assert_near(it.step(0.3).on("go").step(0.3).step(0.1).x(), 3.5);
            assert_eq!(it.states().len(), machines);
            assert!(it.activity().nodes.len() > machines);
            it.reload(graph);
            assert_near(it.step(0.1).x(), 2.0);

            let text = sketch.document.to_text();
            assert_eq!(Document::from_text("deep".as_ref(), &text).unwrap().to_text(), text);
            assert_eq!(arrange::tidy(&sketch.document, &"S/pose".parse().unwrap()).len(), values + 3);
        });
    }
}

#[test]
fn synchronised_blends_nest_to_the_limit() {
    on_two_megabytes(|| {
        let mut script = String::from("clip A 0 10 1\n item root/pose b1 RangeBlend(inputs: [(pose: @A)])\n");
        for level in 2..MAX_POSE_DEPTH {
            let inputs = format!("(pose: 'b{}'), (pose: @A, at: 1)", level - 1);
            script += &format!("item root/pose b{level} RangeBlend(value: 0.5, inputs: [{inputs}])\n");
        }
        let graph = Sketch::new(&format!("{script} result 'b{}'", MAX_POSE_DEPTH - 1)).graph("default");
        assert_near(Player::new(graph).step(0.3).x(), 3.0);
    });
}

#[test]
fn beyond_the_limits_is_an_error_that_states_them() {
    on_two_megabytes(|| {
        let inputs: String = (0..=MAX_INPUTS).map(|at| format!("(pose: @A, at: {at}), ")).collect();
        for (sketch, limit) in [
            (nested(MAX_POSE_DEPTH - 1, 1), MAX_POSE_DEPTH),
            (nested(3000, 1), MAX_POSE_DEPTH),
            (nested(1, MAX_VALUE_DEPTH + 1), MAX_VALUE_DEPTH),
            (nested(1, 5000), MAX_VALUE_DEPTH),
            (Sketch::new(&format!("result <RangeBlend(inputs: [{inputs}])>")), MAX_INPUTS),
        ] {
            let build = sketch.build();
            assert_eq!((build.problems[0].severity, build.export(&key("default"))), (Severity::Error, None));
            assert_mentions(&build.problems[0].message, &[&limit.to_string()]);
        }
    });
}
