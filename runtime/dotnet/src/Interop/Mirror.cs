using System;
using System.Numerics;
using System.Runtime.CompilerServices;

namespace Limber.Interop
{
    /// <summary>
    /// Between Limber's space and the game's. A mirror undoes itself, so each conversion serves both ways.
    /// </summary>
    internal static class Mirror
    {
        public static Vector3 Convert(this Handedness handedness, Vector3 vector) =>
            handedness == Handedness.Left ? new Vector3(-vector.X, vector.Y, vector.Z) : vector;

        /// <summary>A turn about the mirror's normal stays as it is, and the other two are reversed.</summary>
        public static Quaternion Convert(this Handedness handedness, Quaternion turn) =>
            handedness == Handedness.Left ? new Quaternion(turn.X, -turn.Y, -turn.Z, turn.W) : turn;

        public static RootMotion Convert(this Handedness handedness, RootMotion motion) =>
            handedness == Handedness.Left ? new RootMotion(handedness.Convert(motion.Translation), -motion.Yaw) : motion;

        public static Placement Convert(this Handedness handedness, in Placement body) =>
            new Placement(handedness.Convert(body.Position), handedness.Convert(body.Rotation));

        public static Target Convert(this Handedness handedness, in Target target) =>
            new Target(target.Space, target.Joint, handedness.Convert(target.Position), handedness.Convert(target.Rotation));

        public static RagdollBody Convert(this Handedness handedness, in RagdollBody body) =>
            handedness == Handedness.Left ? body.Mirrored() : body;

        /// <summary>In place, since Mono calls a function for each copy of a matrix.</summary>
        public static void Convert(this Handedness handedness, ref Matrix4x4 matrix)
        {
            if (handedness == Handedness.Left)
            {
                Flip(ref matrix);
            }
        }

        public static JointTransform Convert(this Handedness handedness, JointTransform transform)
        {
            if (handedness == Handedness.Left)
            {
                Flip(ref transform);
            }
            return transform;
        }

        public static void ConvertAll(this Handedness handedness, Span<Matrix4x4> matrices)
        {
            if (handedness == Handedness.Left)
            {
                foreach (ref Matrix4x4 matrix in matrices)
                {
                    Flip(ref matrix);
                }
            }
        }

        public static void ConvertAll(this Handedness handedness, Span<JointTransform> transforms)
        {
            if (handedness == Handedness.Left)
            {
                foreach (ref JointTransform transform in transforms)
                {
                    Flip(ref transform);
                }
            }
        }

        /// <summary>Refuses an object of the other handedness, which would give a mirrored character.</summary>
        public static void Expect(this Handedness handedness, Handedness other, string argument)
        {
            if (handedness != other)
            {
                throw new LimberException(
                    LimberStatus.Mismatch,
                    $"the {argument} has the handedness {other}, not {handedness}; open both graphs with the same one");
            }
        }

        /// <summary>Mirror, matrix, mirror: what mixes X with another axis changes its sign.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private static void Flip(ref Matrix4x4 matrix)
        {
            matrix.M12 = -matrix.M12;
            matrix.M13 = -matrix.M13;
            matrix.M21 = -matrix.M21;
            matrix.M31 = -matrix.M31;
            matrix.M41 = -matrix.M41;
        }

        private static void Flip(ref JointTransform transform)
        {
            transform.Translation = Handedness.Left.Convert(transform.Translation);
            transform.Rotation = Handedness.Left.Convert(transform.Rotation);
        }
    }
}
