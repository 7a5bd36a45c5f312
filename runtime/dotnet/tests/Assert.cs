using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using System.Runtime.CompilerServices;

namespace Limber.Tests
{
    internal static class Assert
    {
        public static void True(bool holds, string what = "the condition", [CallerLineNumber] int line = 0)
        {
            if (!holds)
            {
                throw new InvalidProgramException($"line {line}: expected {what}");
            }
        }

        public static void Equal<T>(T expected, T actual, [CallerLineNumber] int line = 0) =>
            True(EqualityComparer<T>.Default.Equals(expected, actual), $"{expected}, not {actual}", line);

        public static void Same<T>(IEnumerable<T> expected, IEnumerable<T> actual, [CallerLineNumber] int line = 0) =>
            True(expected.SequenceEqual(actual), $"{string.Join(", ", expected)}; not {string.Join(", ", actual)}", line);

        public static void Near(float expected, float actual, [CallerLineNumber] int line = 0) =>
            True(Math.Abs(expected - actual) < 1e-3f, $"{expected}, not {actual}", line);

        public static void Near(Vector3 expected, Vector3 actual, [CallerLineNumber] int line = 0) =>
            True(Vector3.Distance(expected, actual) < 1e-3f, $"{expected}, not {actual}", line);

        public static void Near(Matrix4x4 expected, Matrix4x4 actual, [CallerLineNumber] int line = 0)
        {
            foreach (Vector3 point in new[] { Vector3.Zero, Vector3.UnitX, Vector3.UnitY, Vector3.UnitZ })
            {
                Near(Vector3.Transform(point, expected), Vector3.Transform(point, actual), line);
            }
        }

        public static T Throws<T>(Action action, [CallerLineNumber] int line = 0) where T : Exception
        {
            try
            {
                action();
            }
            catch (T exception) when (exception.GetType() == typeof(T))
            {
                return exception;
            }
            throw new InvalidProgramException($"line {line}: expected {typeof(T).Name}");
        }

        public static void Refuses(LimberStatus status, string words, Action action, [CallerLineNumber] int line = 0)
        {
            LimberException refusal = Throws<LimberException>(action, line);
            Equal(status, refusal.Status, line);
            True(refusal.Message.Contains(words), $"`{words}` in `{refusal.Message}`", line);
        }
    }
}
