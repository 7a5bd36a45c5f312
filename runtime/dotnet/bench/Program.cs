// Times a frame through C and through C#. The games take turns, and the best batch of each counts.
using System;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using System.Text;

namespace Limber.Bench
{
    internal static class Program
    {
        private const int Rounds = 2000;
        private const int UpdatesInABatch = 600;

        private static readonly string Export = Path.Combine(AppContext.BaseDirectory, "exports", "hero.default.limber");

        private static void Main()
        {
            Console.WriteLine("Nanoseconds for each character's frame");
            Console.WriteLine("characters       C  C#, right-handed  C#, left-handed");
            Compare(1);
            Compare(200);
        }

        private static void Compare(int count)
        {
            using Game right = new(Export, count, Handedness.Right), left = new(Export, count, Handedness.Left);
            IntPtr inC = game_new(Encoding.UTF8.GetBytes(Export + '\0'), count);
            Func<int, int>[] games = { frames => game_play(inC, frames), right.Play, left.Play };
            double[] best = games.Select(_ => double.MaxValue).ToArray();
            var steps = new int[games.Length];
            // Past the blend out of standing, which would be cheaper than running.
            Array.ForEach(games, play => play(120));
            for (int round = 0; round < Rounds; round++)
            {
                for (int game = 0; game < games.Length; game++)
                {
                    long start = Stopwatch.GetTimestamp();
                    steps[game] = games[game](UpdatesInABatch / count);
                    double nanoseconds = (Stopwatch.GetTimestamp() - start) * 1e9 / Stopwatch.Frequency;
                    best[game] = Math.Min(best[game], nanoseconds / UpdatesInABatch);
                }
            }
            if (steps.Distinct().Count() > 1 || steps[0] == 0)
            {
                throw new InvalidOperationException($"The games differ in their steps: {string.Join(", ", steps)}");
            }
            string Figure(int game) => $"{best[game],8:F0} ({best[game] / best[0]:F2}x)";
            Console.WriteLine($"{count,10} {best[0],7:F0}  {Figure(1)} {Figure(2)}");
        }

        [DllImport("game")]
        private static extern IntPtr game_new(byte[] path, int count);

        [DllImport("game")]
        private static extern int game_play(IntPtr game, int frames);
    }
}
