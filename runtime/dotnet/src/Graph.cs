using System;
using System.Collections.Generic;
using Limber.Interop;
using static Limber.Interop.Native;

namespace Limber
{
    /// <summary>
    /// A loaded export: the logic, the skeleton and one dataset's clips. It never changes, and characters share it. What
    /// is made from it plays on after it has been disposed.
    /// </summary>
    public sealed unsafe partial class Graph : NativeObject
    {
        private Graph(IntPtr graph, Handedness handedness) : base(graph, limber_graph_free)
        {
            Handedness = handedness;
            using Lease self = Read();
            byte* dataset;
            limber_graph_dataset(self, &dataset).Check();
            Dataset = Utf8.Decode(dataset);
            float scale;
            limber_graph_import_scale(self, &scale).Check();
            ImportScale = scale;

            Joints = List(limber_graph_joint_count, limber_graph_joint_name, (name, index) =>
            {
                int parent;
                limber_graph_joint_parent(graph, index, &parent).Check();
                return new JointInfo(name, parent);
            });
            Parameters = List(limber_graph_parameter_count, limber_graph_parameter_name, (name, index) =>
            {
                ParameterKind kind;
                limber_graph_parameter_kind(graph, index, &kind).Check();
                return new ParameterInfo(name, kind);
            });
            Sockets = List(limber_graph_socket_count, limber_graph_socket_name, (name, _) => new SocketName(name));
        }

        private delegate LimberStatus Counter(IntPtr graph, nuint* count);

        private delegate LimberStatus Namer(IntPtr graph, nuint index, byte** name);

        private delegate LimberStatus Finder<T>(IntPtr graph, byte* name, T* found) where T : unmanaged;

        /// <summary>The game's space, which everything made from this graph takes on.</summary>
        public Handedness Handedness { get; }

        /// <summary>The name of the dataset that was exported.</summary>
        public string Dataset { get; }

        /// <summary>The metres in one unit of the model file, with its import settings applied.</summary>
        public float ImportScale { get; }

        /// <summary>The skeleton, in the order of a pose. Parents come first, and there may be several roots.</summary>
        public IReadOnlyList<JointInfo> Joints { get; }

        /// <summary>The parameters, in the editor's order.</summary>
        public IReadOnlyList<ParameterInfo> Parameters { get; }

        /// <summary>The sockets of the dataset that was exported.</summary>
        public IReadOnlyList<SocketName> Sockets { get; }

        /// <summary>Loads an export file.</summary>
        /// <exception cref="LimberException">It cannot be read, is damaged or needs a later Limber.</exception>
        public static Graph Open(string path, Handedness handedness = Handedness.Right)
        {
            NativeLibraryInfo.ExpectCompatible();
            IntPtr graph;
            fixed (byte* text = Utf8.Encode(path, nameof(path)))
            {
                limber_graph_open(text, &graph).Check();
            }
            return new Graph(graph, handedness);
        }

        /// <summary>Loads an export from memory, which is not needed afterwards.</summary>
        /// <exception cref="LimberException">It is damaged or needs a later Limber.</exception>
        public static Graph Load(ReadOnlySpan<byte> export, Handedness handedness = Handedness.Right)
        {
            NativeLibraryInfo.ExpectCompatible();
            IntPtr graph;
            fixed (byte* bytes = &Guard.StartOf(export))
            {
                limber_graph_load(Guard.OrEmpty(bytes), (nuint)export.Length, &graph).Check();
            }
            return new Graph(graph, handedness);
        }

        /// <summary>The index of the joint with exactly this name.</summary>
        public int FindJoint(string name) => (int)Find<nuint>(name, limber_graph_find_joint);

        /// <summary>The index of the joint that carries a socket.</summary>
        public int GetSocketJoint(SocketName socket) => (int)Find<nuint>(socket.Text, limber_graph_socket_joint);

        /// <summary>A socket's place in its joint's space, for a game that makes a prop the child of that joint.</summary>
        public JointTransform GetSocketOffset(SocketName socket) =>
            Handedness.Convert(Find<JointTransform>(socket.Text, limber_graph_socket_offset));

        private T Find<T>(string name, Finder<T> find) where T : unmanaged
        {
            using Lease self = Read();
            T found;
            fixed (byte* text = Utf8.Encode(name, nameof(name)))
            {
                find(self, text, &found).Check();
            }
            return found;
        }

        private T[] List<T>(Counter countOf, Namer nameOf, Func<string, nuint, T> describe)
        {
            using Lease self = Read();
            nuint count;
            countOf(self, &count).Check();
            var items = new T[count];
            for (nuint index = 0; index < count; index++)
            {
                byte* name;
                nameOf(self, index, &name).Check();
                items[index] = describe(Utf8.Decode(name), index);
            }
            return items;
        }
    }

    /// <summary>One joint of a skeleton.</summary>
    public readonly struct JointInfo
    {
        internal JointInfo(string name, int parent) => (Name, Parent) = (name, parent);

        /// <summary>Its name in the model.</summary>
        public string Name { get; }

        /// <summary>The index of its parent, or -1 for a root.</summary>
        public int Parent { get; }
    }

    /// <summary>One parameter of a graph, for tools that do not know them beforehand.</summary>
    public readonly struct ParameterInfo
    {
        internal ParameterInfo(string name, ParameterKind kind) => (Name, Kind) = (name, kind);

        /// <summary>Its name in the editor.</summary>
        public string Name { get; }

        /// <summary>Its type.</summary>
        public ParameterKind Kind { get; }
    }
}
