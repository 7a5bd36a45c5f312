use limber_pose::RootTrack;
use limber_pose::glam::Vec3;

#[test]
fn a_track_is_interpolated_linearly_and_clamped() {
    let track = RootTrack::from_samples(&[(Vec3::ZERO, 0.0), (Vec3::Z, 4.0), (Vec3::Z * 4.0, 8.0)]).unwrap();
    for (fraction, z, yaw) in
        [(-1.0, 0.0, 0.0), (0.25, 0.5, 2.0), (0.75, 2.5, 6.0), (1.0, 4.0, 8.0), (3.0, 4.0, 8.0)]
    {
        assert_eq!(track.at(fraction), (Vec3::Z * z, yaw));
    }
    assert_eq!(track.at(f32::NAN), (Vec3::ZERO, 0.0));
    assert_eq!(RootTrack::still().at(0.6), (Vec3::ZERO, 0.0));
    assert!(RootTrack::still().is_still() && !track.is_still());
}

#[test]
fn a_track_can_jump() {
    let samples = [(0.0, 0.0), (0.3, 0.0), (0.3, 2.0), (1.0, 2.0)];
    let track =
        RootTrack::from_timed_samples(samples.map(|(fraction, z)| (fraction, Vec3::Z * z, 0.0))).unwrap();
    assert_eq!((track.at(0.2999).0.z, track.at(0.3).0.z), (0.0, 2.0));
}

#[test]
fn bad_samples_are_refused() {
    let refusal = |samples: &[(Vec3, f32)]| RootTrack::from_samples(samples).unwrap_err().to_string();
    assert!(refusal(&[]).contains("start to its end"));
    assert!(refusal(&[(Vec3::X, 0.0), (Vec3::X, 0.0)]).contains("origin"));
    assert!(refusal(&[(Vec3::ZERO, 0.0), (Vec3::X, f32::NAN)]).contains("out of range"));
}
