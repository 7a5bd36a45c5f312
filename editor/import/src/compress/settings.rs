use glam::Vec3;

/// How to turn a source clip into a playable one. The default keeps it as it is.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CompressSettings {
    /// Where the compressed clip starts, in seconds from the first key. Before that key, it holds.
    pub start: Option<f32>,
    /// Where the compressed clip ends, in seconds from the first key. After the last key, it holds.
    pub end: Option<f32>,
    /// The motion to move from the pose to the root track. `None` leaves it all in the pose.
    pub root: Option<RootSettings>,
    /// Holds the root joint where it rests, facing as it does there, and not where the first key has it. Takes that
    /// start anywhere on a stage then all stand alike.
    pub root_at_rest: bool,
    /// Metres a second to add to the root track, for a clip that was made in place.
    pub travel: Vec3,
    /// Makes the clip end as it starts, so that it loops without a pop. If it lacks its closing key and has no `end`,
    /// it gets one frame longer.
    pub closes_seam: bool,
    /// Makes the keys hold the difference from this pose, to be added to other poses.
    pub additive: Option<AdditiveReference>,
    /// Makes that difference's rotations turns about the character's axes.
    pub in_model_space: bool,
    /// How far the compressed clip may be from its source, in metres, for a skeleton of up to 2 m. `None` is
    /// [`DEFAULT_ERROR_BOUND`](Self::DEFAULT_ERROR_BOUND).
    pub error_bound: Option<f32>,
}

impl CompressSettings {
    /// Half a millimetre.
    pub const DEFAULT_ERROR_BOUND: f32 = 0.0005;
}

/// What becomes root motion. Movement over the ground always does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RootSettings {
    /// The joint that the character follows.
    pub joint: usize,
    /// Whether rising and falling count too.
    pub height: bool,
    /// Whether turning about the vertical counts too.
    pub yaw: bool,
    /// Whether hips keep their sway about a straight path, and their crouch and bob in a climb.
    pub steady: bool,
}

/// The pose that an additive clip is the difference from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AdditiveReference {
    /// The skeleton's rest pose.
    Rest,
    /// The compressed clip's own first frame.
    FirstFrame,
    /// A frame of any clip of the model, with root motion taken out as for the compressed clip.
    Frame {
        /// An index into the model's clips.
        clip: usize,
        /// Seconds from that clip's first key.
        time: f32,
    },
}
