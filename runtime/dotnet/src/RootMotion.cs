using System.Numerics;
using Limber.Interop;

namespace Limber
{
    /// <summary>A move and a turn, in the character's own frame at the start of the move.</summary>
    public readonly struct RootMotion
    {
        /// <summary>A motion from its parts.</summary>
        public RootMotion(Vector3 translation, float yaw) => (Translation, Yaw) = (translation, yaw);

        /// <summary>In metres.</summary>
        public Vector3 Translation { get; }

        /// <summary>
        /// The turn in radians from +Z towards +X: to the left if right-handed, and to the right if left-handed.
        /// </summary>
        public float Yaw { get; }

        /// <summary>
        /// A world transform after this motion. The two can be of either handedness, if they are of the same.
        /// </summary>
        public unsafe Matrix4x4 ApplyTo(Matrix4x4 world)
        {
            Native.limber_apply_root_motion(this, &world).Check();
            return world;
        }
    }
}
