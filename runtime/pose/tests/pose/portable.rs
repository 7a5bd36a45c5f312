//! The portable operations agree with glam's in double precision.

use limber_pose::glam::{Affine3A, Vec3A};
use limber_pose::portable;

use super::*;

#[test]
fn each_gives_what_double_precision_does() {
    for seed in 0..200 {
        let random = &mut Random::new(seed);
        let (transform, other) = (random.transform(), random.transform());
        let (a, b, p, q) = (transform.translation, other.translation, transform.rotation, other.rotation);
        let near = |actual: Vec3, exact| actual.as_dvec3().abs_diff_eq(exact, 1e-5);
        assert!(near(portable::cross(Vec3A::from(a), b.into()).into(), a.as_dvec3().cross(b.as_dvec3())));
        assert!(near(portable::rotate(p, a), p.as_dquat() * a.as_dvec3()));
        assert!((f64::from(portable::dot(p, q)) - p.as_dquat().dot(q.as_dquat())).abs() < 1e-6);
        assert!(
            portable::lerp(p, q, 0.25).as_dquat().abs_diff_eq(p.as_dquat().lerp(q.as_dquat(), 0.25), 1e-6)
        );
        assert!(portable::try_normalize(p * 3.0).unwrap().abs_diff_eq(p, 1e-6));

        let (affine, Vec3 { x, y, z }) = (transform.to_affine(), transform.scale);
        assert!((portable::determinant(affine.matrix3) - x * y * z).abs() < 1e-5);
        assert!((portable::inverse_affine(affine) * affine).abs_diff_eq(Affine3A::IDENTITY, 1e-5));
    }
    assert_eq!(portable::try_normalize(Quat::IDENTITY * 0.0), None);
}
