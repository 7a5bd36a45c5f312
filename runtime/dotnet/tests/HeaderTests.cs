using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Numerics;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using Limber.Interop;

namespace Limber.Tests
{
    /// <summary>Holds the declarations in C# to limber.h.</summary>
    internal static class HeaderTests
    {
        private const BindingFlags Fields = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;

        private static readonly string Header =
            Regex.Replace(File.ReadAllText(Path.Combine(AppContext.BaseDirectory, "limber.h")), @"//.*|\bconst\b", "");

        /// <summary>Any other type has its name in C without "Limber", or with "Native" instead.</summary>
        private static readonly Dictionary<string, Type> Types = new Dictionary<string, Type>
        {
            ["void"] = typeof(void),
            ["bool"] = typeof(byte),
            ["char"] = typeof(byte),
            ["uint8_t"] = typeof(byte),
            ["uint16_t"] = typeof(ushort),
            ["int32_t"] = typeof(int),
            ["uint32_t"] = typeof(uint),
            ["uint64_t"] = typeof(ulong),
            ["size_t"] = typeof(nuint),
            ["float"] = typeof(float),
            ["double"] = typeof(double),
            ["LimberStatus"] = typeof(LimberStatus),
            ["LimberVec3"] = typeof(Vector3),
            ["LimberQuat"] = typeof(Quaternion),
            ["LimberMatrix"] = typeof(Matrix4x4),
            ["LimberTransform"] = typeof(JointTransform),
            ["LimberEvent"] = typeof(GraphEvent),
            ["LimberBody"] = typeof(RagdollBody),
            ["LimberSpace"] = typeof(TargetSpace),
        };

        /// <summary>What each family of constants starts with. The first match counts.</summary>
        private static readonly (string Prefix, Type Type)[] Enums =
        {
            ("PARAMETER_", typeof(ParameterKind)), ("DETAIL_", typeof(Detail)), ("EVENT_VALUE_", typeof(EventValueKind)),
            ("EVENT_", typeof(EventKind)), ("SPACE_", typeof(TargetSpace)), ("ERROR_", typeof(LimberStatus)),
            ("", typeof(LimberStatus)),
        };

        public static void EveryFunctionIsDeclaredWithItsTypes()
        {
            var inC = Matches(@"(?m)^([\w *]+?)(limber_\w+)\(([^)]*)\);")
                .ToDictionary(it => it[2], it => Signature(it[1], it[3]));
            var declared = typeof(Native).GetMethods(BindingFlags.Public | BindingFlags.Static).ToDictionary(it => it.Name);
            Assert.Same(Array.Empty<string>(), inC.Keys.Except(declared.Keys).Concat(declared.Keys.Except(inC.Keys)));
            foreach ((string name, MethodInfo method) in declared)
            {
                Assert.Equal($"{name}: {inC[name]}", $"{name}: {Signature(method)}");
            }
        }

        public static void EveryCallbackIsDeclaredWithItsTypes()
        {
            string[][] callbacks = Matches(@"(\w+) \(\*(\w+)\)\(([^)]*)\);").ToArray();
            Assert.Equal(typeof(NativePhysics).GetFields().Length - 1, callbacks.Length);
            foreach (string[] callback in callbacks)
            {
                Type type = typeof(PhysicsCall).GetNestedType(Plain(callback[2]) + "callback",
                    BindingFlags.NonPublic | BindingFlags.IgnoreCase);
                Assert.Equal(Signature(callback[1], callback[3]), Signature(type.GetMethod("Invoke")));
            }
        }

        public static void EveryConstantHasItsValue()
        {
            var constants = Matches(@"#define LIMBER_(\w+) (\d+)").ToDictionary(it => it[1], it => it[2]);
            Assert.True(constants.Remove("API_VERSION", out string version));
            Assert.Equal(version, $"{Native.ApiVersion}");
            foreach ((string name, string value) in constants)
            {
                (string prefix, Type type) =
                    Enums.First(family => name.StartsWith(family.Prefix, StringComparison.Ordinal));
                Assert.Equal($"{name} {value}",
                    $"{name} {Enum.Parse(type, Plain(name[prefix.Length..]), ignoreCase: true):D}");
            }
            Assert.Equal(constants.Count,
                Enums.Select(family => family.Type).Distinct().Sum(type => Enum.GetValues(type).Length));
        }

        public static void EveryStructHasTheLayoutThatACCompilerGivesIt()
        {
            var claims = new List<string>();
            foreach (string[] declared in Matches(@"typedef struct \{([^}]*)\} (\w+);"))
            {
                (string name, Type type) = (declared[2], TypeOf(declared[2]));
                claims.Add($"sizeof({name}) == {Marshal.SizeOf(type)}");
                FieldInfo[] fields =
                    type.GetFields(Fields).OrderBy(field => (int)Marshal.OffsetOf(type, field.Name)).ToArray();
                (string Name, Type Type)[] members = declared[1].Split(';')[..^1].SelectMany(Members).ToArray();
                Assert.Equal($"{name} {members.Length}", $"{name} {fields.Length}");
                foreach (var (member, field) in members.Zip(fields, ValueTuple.Create))
                {
                    Assert.True(type == typeof(Matrix4x4) || Plain(member.Name) == Plain(field.Name),
                        $"{name}.{member.Name}, not {field.Name}");
                    // C# counts and indexes with int.
                    bool isIndex = member.Type == typeof(uint) && field.FieldType == typeof(int);
                    Assert.True(isIndex || member.Type == field.FieldType, $"{member.Type} for {name}.{member.Name}");
                    claims.Add($"offsetof({name}, {member.Name}) == {Marshal.OffsetOf(type, field.Name)}");
                }
            }
            Assert.True(claims.Count > 0);
            foreach (string[] alias in Matches(@"typedef u?int\d+_t (\w+);"))
            {
                claims.Add($"sizeof({alias[1]}) == {Marshal.SizeOf(Enum.GetUnderlyingType(TypeOf(alias[1])))}");
            }
            Compile(claims.Select(claim => $"_Static_assert({claim}, \"{claim}\");").Prepend("#include \"limber.h\""));
        }

        private static IEnumerable<string[]> Matches(string pattern) =>
            Regex.Matches(Header, pattern).Select(match =>
                Enumerable.Range(0, match.Groups.Count).Select(at => match.Groups[at].Value).ToArray());

        private static string Plain(string name) => Regex.Replace(name, @"k__BackingField|[\W_]", "").ToLowerInvariant();

        private static Type TypeOf(string inC)
        {
            inC = inC.Trim();
            if (inC.EndsWith('*'))
            {
                bool isObject = Header.Contains($"typedef struct {inC[..^1].Trim()} ");
                return isObject ? typeof(IntPtr) : TypeOf(inC[..^1]).MakePointerType();
            }
            string name = inC.Replace("Limber", "");
            return Types.GetValueOrDefault(inC)
                ?? typeof(Graph).Assembly.GetType($"Limber.Interop.Native{name}")
                ?? typeof(Graph).Assembly.GetType($"Limber.{name}")
                ?? throw new InvalidProgramException($"C# has no type for {inC}");
        }

        /// <summary>A struct's member or a function's argument, or each element if it is an array.</summary>
        private static IEnumerable<(string Name, Type Type)> Members(string declaration)
        {
            Match untyped = Regex.Match(declaration, @"\(\*(\w+)\)|void \*(user)");
            if (untyped.Success)
            {
                return new[] { (untyped.Groups[1].Value + untyped.Groups[2].Value, typeof(IntPtr)) };
            }
            GroupCollection parts = Regex.Match(declaration.Trim(), @"^(.*?)(\w+)(?:\[(\d+)\])?$").Groups;
            (Type type, string name) = (TypeOf(parts[1].Value), parts[2].Value);
            return int.TryParse(parts[3].Value, out int length)
                ? Enumerable.Range(0, length).Select(index => ($"{name}[{index}]", type))
                : new[] { (name, type) };
        }

        private static string Signature(string result, string arguments) =>
            Signature(TypeOf(result), arguments.Split(',').Where(argument => argument != "void").SelectMany(Members));

        private static string Signature(MethodInfo method) =>
            Signature(method.ReturnType,
                method.GetParameters().Select(argument => (argument.Name, argument.ParameterType)));

        private static string Signature(Type result, IEnumerable<(string Name, Type Type)> arguments) =>
            $"({string.Join(", ", arguments.Select(argument => $"{argument.Type} {Plain(argument.Name)}"))}) {result}";

        private static void Compile(IEnumerable<string> lines)
        {
            string program = Environment.GetEnvironmentVariable("CC") ?? "cc";
            var start = new ProcessStartInfo(program, "-std=c11 -fsyntax-only -I. -xc -")
            {
                WorkingDirectory = AppContext.BaseDirectory,
                RedirectStandardInput = true,
                UseShellExecute = false,
            };
            using Process compiler = Process.Start(start);
            compiler.StandardInput.WriteLine(string.Join("\n", lines));
            compiler.StandardInput.Close();
            compiler.WaitForExit();
            Assert.Equal(0, compiler.ExitCode);
        }
    }
}
