using System;
using System.Collections.Generic;
using System.Linq;
using static Limber.Tests.Assert;

namespace Limber.Tests
{
    /// <summary>That this program compiles shows that the bindings do.</summary>
    internal static class BindingsTests
    {
        public static void EveryOddNameMeansItself()
        {
            using var odd = new Character("odd");
            string[] names = odd.Graph.Parameters.Select(parameter => parameter.Name).ToArray();
            Equal(20, names.Length);
            True(names.Contains("a\"; } //") && names.Contains("a\u2028b") && names.Contains("\\u0041") && names.Contains("🦀"));

            SameSet(names.Select(name => odd.Graph.FindInt(name).Id),
                Values<IntParameter>(typeof(OddGraph.Parameters)).Select(it => it.Id));
            SameSet(names, Values<Id>(typeof(OddGraph.Events)).Select(odd.Instance.GetName));
            SameSet(names, Values<PoseSlotName>(typeof(OddGraph.PoseSlots)).Select(slot => slot.Text));
        }

        public static void IdentifiersAreThoseOfTheManual() => Same(
            new[] { "speed", "Speed", "SPEED", "move speed", "Events", "Equals" }.Select(name => name.ToId()),
            new[]
            {
                OddGraph.Events.SPEED, OddGraph.Events.Speed, OddGraph.Events.SPEED_, OddGraph.Events.MOVE_SPEED_xa18dc8b7,
                OddGraph.Events.Events_, OddGraph.Events.Equals,
            });

        private static IEnumerable<T> Values<T>(Type group) => group.GetFields().Select(field => (T)field.GetValue(null));

        private static void SameSet<T>(IEnumerable<T> expected, IEnumerable<T> actual) =>
            True(expected.ToHashSet().SetEquals(actual));
    }
}
