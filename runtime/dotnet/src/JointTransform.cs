using System.Numerics;

namespace Limber
{
    /// <summary>A joint's place relative to its parent: scaled first, then rotated, then moved.</summary>
    public struct JointTransform
    {
        /// <summary>The move.</summary>
        public Vector3 Translation;

        /// <summary>The rotation, of unit length.</summary>
        public Quaternion Rotation;

        /// <summary>The scale along each axis.</summary>
        public Vector3 Scale;

        /// <summary>A transform from its parts.</summary>
        public JointTransform(Vector3 translation, Quaternion rotation, Vector3 scale) =>
            (Translation, Rotation, Scale) = (translation, rotation, scale);

        /// <summary>The transform that changes nothing.</summary>
        public static JointTransform Identity => new JointTransform(Vector3.Zero, Quaternion.Identity, Vector3.One);
    }
}
