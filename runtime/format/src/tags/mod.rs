//! The one table of the numbers that files store: each section's tag and version, and each kind of node's tag.
//!
//! A number that has been released keeps its meaning for ever. A new kind of node takes the next free tag, and an
//! earlier runtime then says that it needs a later Limber. A change to what a section holds raises the section's
//! version, and comes with a migration from the one before.

mod macros;

use self::macros::{sections, tags};
use crate::program::*;

/// The version of the three containers: exports, snapshots and recordings.
///
/// 1. Limber 0.1.0: one run of fields, with no sections.
/// 2. Tagged sections, each with its own version.
pub const FORMAT_VERSION: u32 = 2;

sections! {
    // An export.
    /// The parameters, and the names of the slots for clips, graphs and poses.
    Interface = 1, version 1;
    /// The named bone masks.
    Masks = 2, version 1;
    /// The value nodes.
    ValueNodes = 3, version 1;
    /// The pose nodes, and which of them is the root.
    PoseNodes = 4, version 1;
    /// The states of all machines, with their transitions.
    States = 5, version 1;
    /// The joints.
    Skeleton = 6, version 1;
    /// The dataset's name, and the clip in each slot.
    Dataset = 7, version 1;
    /// The compressed clips, with their markup.
    Clips = 8, version 1;
    /// The text of every ID.
    Names = 9, version 1;
    /// The metres in one unit of the model file. It is left out if that is 1.
    ImportScale = 10, version 1;
    /// The joints that another than their parent carries. It is left out if there are none.
    Carriers = 11, version 1;
    /// What the events of clips, states and nodes carry. It is left out if none has a value.
    EventValues = 12, version 1;
    /// The transitions that are inertial, or have blend times by joint. It is left out if there are none.
    BlendStyles = 14, version 1;
    /// The dataset's named places on joints. It is left out if there are none.
    Sockets = 15, version 1;
    /// The curves of blend shapes whose names an engine does not read. It is left out if there are none.
    BlendShapes = 16, version 1;
    /// What a far character goes without. It is left out if no joint is held and the rate is the usual one.
    Far = 17, version 1;
    /// The frames that each motion matching node searches. It is left out if there are none.
    MatchIndices = 20, version 1;

    // A snapshot.
    /// The export that plays, and those plugged into it.
    Lineup = 64, version 1;
    /// A character's time, place and seed.
    Clock = 65, version 1;
    /// Its parameters.
    Parameters = 66, version 1;
    /// What its nodes and states remember.
    NodeStates = 67, version 1;
    /// The values that its last update computed.
    Values = 68, version 1;
    /// The poses that its machines have frozen.
    FrozenPoses = 69, version 1;
    /// Its curves, as they are and as they were frozen.
    Curves = 70, version 1;
    /// The poses that the game has supplied, and the last one that it was given.
    GamePoses = 71, version 1;
    /// The last update's root motion and events.
    Results = 72, version 1;
    /// How to make that update's pose.
    Recipe = 73, version 1;

    // A recording.
    /// An export, which comes before the first frame that plays it.
    Export = 128, version 1;
    /// One update.
    Frame = 129, version 1;
}

tags! {
    PoseOp {
        0 => Clip(a),
        1 => Frame(a),
        2 => Blend(a),
        3 => Selector(a),
        4 => Speed(a),
        5 => RootOverride(a),
        6 => Machine(a),
        7 => Layers(a),
        8 => GraphSlot(a),
        9 => PoseSlot(a),
        10 => Ik(a),
        11 => Warp(a),
        12 => Ragdoll(a),
        13 => Random(a),
        14 => Matrix(a),
        15 => Driven(a),
        16 => Crossfade(a),
        17 => Emit(a),
        18 => Springs(a),
        19 => FootLock(a),
        20 => StrideWarp(a),
        21 => OneShot(a),
        22 => BlendSpace(a),
        23 => Switch(a),
        24 => DatasetBlend(a),
        25 => Matching(a),
    }
    ValueType { 0 => Bool, 1 => Int, 2 => Float, 3 => Id, 4 => Vector, 5 => Target, 6 => Mask }
    Owner { 0 => Graph, 1 => State(a), 2 => Machine(a) }
    ValueOp {
        0 => Constant(a),
        1 => Parameter(a),
        2 => Logic(a),
        3 => Float(a),
        4 => Ease(a),
        5 => Hold(a),
        6 => Spatial(a),
        7 => Mask(a),
        8 => State(a),
        9 => Event(a),
        10 => Clock(a),
        11 => Crossing(a),
        12 => Curve(a),
        13 => Spring(a),
    }
    Spacing { 0 => Thresholds { thresholds, period }, 1 => Velocity { slowest, fastest } }
    LayerMode { 0 => Override, 1 => ModelSpace, 2 => Additive, 3 => ModelAdditive }
    BlendAxes { 0 => Cartesian, 1 => Polar }
    SamplePlaces { 0 => Given(a), 1 => ByVelocity { forward, slowest, fastest } }
    WarpAim { 0 => Direction { degrees, target }, 1 => Landing(a) }
    Facing { 0 => AsTarget, 1 => AlongTheWay, 2 => AsClip }
    Solver { 0 => LookAt(a), 1 => TwoBone(a), 2 => Offset(a), 3 => Feet(a), 7 => Floor(a) }
    EndRotation { 0 => WithLimb, 1 => AsAnimated, 2 => AsTarget }
    ColliderShape { 0 => Capsule { ends, radius, inside }, 1 => Plane { point, normal } }
    StateMoment {
        0 => Tag,
        1 => Entry,
        2 => FullyIn,
        3 => Exit,
        4 => ElapsedBelow(a),
        5 => ElapsedAbove(a),
        6 => RemainingBelow(a),
        7 => RemainingAbove(a),
    }
    Easing { 0 => Linear, 1 => Smooth, 2 => In, 3 => Out }
    StartAt {
        0 => Beginning,
        1 => Fraction,
        2 => SyncIndex { keep_fraction },
        3 => SyncId { keep_fraction },
    }
    RootMotionFrom { 0 => Blend, 1 => Source, 2 => Target }
    LogicDef {
        0 => And(a),
        1 => Or(a),
        2 => Not(a),
        3 => Compare(a, b, c),
        4 => InRange { value, min, max },
        5 => IdIs(a, b),
        6 => Select { condition, when_true, when_false },
        7 => IdToFloat { id, table, otherwise },
        8 => GraphSlotFilled(a),
        9 => PoseSlotFilled(a),
    }
    Comparison { 0 => Less, 1 => AtMost, 2 => Equal, 3 => NotEqual, 4 => AtLeast, 5 => Greater }
    FloatDef {
        0 => Math(a, b, c),
        1 => Abs(a),
        2 => Clamp { value, min, max },
        3 => Remap { value, from, to, clamp },
        4 => Curve { value, points, easing },
        5 => WrapAngle(a),
    }
    MathOp {
        0 => Add,
        1 => Subtract,
        2 => Multiply,
        3 => Divide,
        4 => Min,
        5 => Max,
        6 => DivideUnbounded,
        7 => Round,
        8 => RoundDown,
        9 => RoundUp,
        10 => Remainder,
    }
    EaseStyle { 0 => Smooth, 1 => Steady }
    ClockDef { 0 => Now, 1 => Before }
    SpatialDef {
        0 => MakeVector(a),
        1 => Component(a, b),
        2 => Length(a),
        3 => VectorAngle { vector, in_world, upwards },
        4 => TargetIsSet(a),
        5 => TargetDistance(a),
        6 => TargetAngle { target, upwards },
        7 => TargetPoint { target, in_world },
        8 => OffsetTarget { target, offset },
        9 => PointTarget { point, in_world },
    }
    MaskDef { 0 => WholeBody, 1 => Named(a), 2 => Blend { a, b, weight }, 3 => Scale { mask, by } }
    StateRef { 0 => This(a), 1 => CurrentOf(a) }
    StateQuery { 0 => Elapsed, 1 => Remaining, 2 => Fraction, 3 => Finished, 4 => FullyIn, 5 => SyncId }
    EventQuery { 0 => Any, 1 => All, 2 => Fraction }
}
