using System;
using System.Linq;
using System.Reflection;

namespace Limber.Tests
{
    /// <summary>
    /// Runs each public method of each class whose name ends in Tests. With exports, it plays the hero instead.
    /// </summary>
    internal static class Program
    {
        private static int Main(string[] exports)
        {
            if (exports.Length > 0)
            {
                HeroGame.Run(exports[0], exports[1]);
                return 0;
            }
            MethodInfo[] tests = typeof(Program).Assembly.GetTypes()
                .Where(type => type.Name.EndsWith("Tests", StringComparison.Ordinal))
                .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
                .ToArray();
            int failures = tests.Count(Fails);
            Console.WriteLine($"{tests.Length - failures} passed, {failures} failed");
            return tests.Length > 0 && failures == 0 ? 0 : 1;
        }

        private static bool Fails(MethodInfo test)
        {
            try
            {
                test.Invoke(null, null);
                return false;
            }
            catch (TargetInvocationException failure)
            {
                Console.WriteLine($"{test.DeclaringType.Name}.{test.Name} failed: {failure.InnerException}\n");
                return true;
            }
        }
    }
}
