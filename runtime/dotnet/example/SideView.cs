using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;

namespace Limber.Example
{
    /// <summary>Draws a skeleton in text, from a camera that keeps beside it.</summary>
    internal static class SideView
    {
        public const int Width = 72;
        public const string Clear = "\u001b[2J";

        private const string Home = "\u001b[H";
        private const int Ground = 20;
        private const float RowsPerMetre = 8;
        private const float ColumnsPerMetre = 16;
        private const int DotsPerBone = 8;

        public static string Draw(IReadOnlyList<JointInfo> joints, Matrix4x4[] matrices, Matrix4x4 world)
        {
            char[][] rows = Enumerable.Range(0, Ground).Select(_ => new string(' ', Width).ToCharArray()).ToArray();
            for (int joint = 0; joint < joints.Count; joint++)
            {
                // The root lies on the ground, and no bone joins it to the hips.
                int parent = joints[joint].Parent;
                for (int dot = 0; dot <= DotsPerBone && parent > 0; dot++)
                {
                    Vector3 onBone =
                        Vector3.Lerp(matrices[parent].Translation, matrices[joint].Translation, (float)dot / DotsPerBone);
                    Vector3 point = Vector3.Transform(onBone, world);
                    int row = Ground - 1 - (int)(point.Y * RowsPerMetre);
                    int column = (int)(Width / 2 + (point.Z - world.Translation.Z) * ColumnsPerMetre);
                    rows[Math.Clamp(row, 0, Ground - 1)][Math.Clamp(column, 0, Width - 1)] = '#';
                }
            }
            int travelled = (int)(world.Translation.Z * ColumnsPerMetre);
            string ground = string.Concat(Enumerable.Range(travelled, Width).Select(column =>
                column % ColumnsPerMetre == 0 ? '+' : '-'));
            return Home + string.Join('\n', rows.Select(row => new string(row))) + $"\n{ground}\n";
        }
    }
}
