using System.Numerics;
using Limber.Interop;

namespace Limber
{
    /// <summary>One rigid part of a ragdoll, with the ball joint that holds it to its parent.</summary>
    public struct RagdollBody
    {
#pragma warning disable CS0649 // C writes them.
        private readonly int joint;
        private readonly int parent;
        private Vector3 ends0;
        private Vector3 ends1;
        private readonly float radius;
        private readonly float mass;
        private readonly float strength;
        private Quaternion axes0;
        private Quaternion axes1;
        private Vector3 lowerLimits;
        private Vector3 upperLimits;
        private readonly byte kinematic;
#pragma warning restore CS0649

        /// <summary>The skeleton's joint that it moves.</summary>
        public readonly int Joint => joint;

        /// <summary>The earlier body that it hangs from, at its own origin, or -1.</summary>
        public readonly int Parent => parent;

        /// <summary>The centre of one end of its capsule, in its own frame.</summary>
        public readonly Vector3 From => ends0;

        /// <summary>The centre of the other end.</summary>
        public readonly Vector3 To => ends1;

        /// <summary>Its capsule's radius.</summary>
        public readonly float Radius => radius;

        /// <summary>In kilograms.</summary>
        public readonly float Mass => mass;

        /// <summary>Multiplies the ragdoll's strength for this body, from 0 to 1.</summary>
        public readonly float Strength => strength;

        /// <summary>The ball joint's axes in the parent's frame.</summary>
        public readonly Quaternion AxesInParent => axes0;

        /// <summary>The ball joint's axes in this body's frame. The two coincide when no axis is turned.</summary>
        public readonly Quaternion AxesInBody => axes1;

        /// <summary>The least turn about the ball joint's X, Y and Z, in radians.</summary>
        public readonly Vector3 LowerLimits => lowerLimits;

        /// <summary>The greatest.</summary>
        public readonly Vector3 UpperLimits => upperLimits;

        /// <summary>It goes where the animation puts it, whatever pushes it, and carries the others.</summary>
        public readonly bool IsKinematic => kinematic != 0;

        internal readonly RagdollBody Mirrored()
        {
            RagdollBody mirrored = this;
            mirrored.ends0 = Handedness.Left.Convert(ends0);
            mirrored.ends1 = Handedness.Left.Convert(ends1);
            mirrored.axes0 = Handedness.Left.Convert(axes0);
            mirrored.axes1 = Handedness.Left.Convert(axes1);
            // Turns about Y and Z are reversed, so their limits change places.
            mirrored.lowerLimits = new Vector3(lowerLimits.X, -upperLimits.Y, -upperLimits.Z);
            mirrored.upperLimits = new Vector3(upperLimits.X, -lowerLimits.Y, -lowerLimits.Z);
            return mirrored;
        }
    }
}
