using System;
using System.Numerics;
using Limber.Interop;
using static Limber.Interop.Native;

namespace Limber
{
    /// <summary>One character's parameters, states and clocks, with the results of its last update.</summary>
    public sealed unsafe partial class Instance : NativeObject
    {
        /// <summary>
        /// A character that starts in its first update. Give each of a crowd its own seed, for random choices.
        /// </summary>
        public Instance(Graph graph, ulong seed = 0) : this(Create(graph, seed), graph.Handedness)
        {
        }

        private Instance(IntPtr instance, Handedness handedness) : base(instance, limber_instance_free)
        {
            Handedness = handedness;
            physicsCall = new PhysicsCall(handedness);
        }

        private Instance(IntPtr guest, Instance host) : base(guest, host)
        {
            Handedness = host.Handedness;
            physicsCall = host.physicsCall;
        }

        /// <summary>That of the graph that it was made from, or of its host.</summary>
        public Handedness Handedness { get; }

        /// <summary>Where the character stands, for graphs that read the world. An update does not move it.</summary>
        public Matrix4x4 WorldTransform
        {
            get
            {
                using Lease self = Read();
                Matrix4x4 world;
                limber_instance_world_transform(self, &world).Check();
                Handedness.Convert(ref world);
                return world;
            }
            set
            {
                using Lease self = Write();
                Handedness.Convert(ref value);
                limber_instance_set_world_transform(self, &value).Check();
            }
        }

        /// <summary>A number of bytes that holds any snapshot, until the graph or its guests change.</summary>
        public int SnapshotSize
        {
            get
            {
                using Lease self = Read();
                nuint size;
                limber_instance_snapshot_size(self, &size).Check();
                return (int)size;
            }
        }

        /// <summary>
        /// Advances by some seconds, which may be 0. It gives root motion, events and curves, but no pose yet.
        /// </summary>
        public void Update(float deltaTime)
        {
            using Lease self = Write();
            limber_instance_update(self, deltaTime).Check();
        }

        /// <summary>Runs the last update's tasks into a pose. Skip it for a character that nobody sees.</summary>
        public void RunTasks(Scratch scratch, SkeletonPose pose, Detail detail = Detail.Full)
        {
            using Lease self = Write();
            using Lease buffers = Guard.NotNull(scratch, nameof(scratch)).Write();
            using Lease result = Guard.NotNull(pose, nameof(pose)).Write();
            Handedness.Expect(pose.Handedness, nameof(pose));
            limber_instance_run_tasks(self, buffers, detail, result).Check();
        }

        /// <summary>
        /// Whether the last update has a pose at this level of detail. At <see cref="Detail.Far"/> it has one when it is
        /// the character's turn. Without one, keep showing the last.
        /// </summary>
        public bool GivesPose(Detail detail)
        {
            using Lease self = Read();
            byte gives;
            limber_instance_gives_pose(self, detail, &gives).Check();
            return gives != 0;
        }

        /// <summary>A second character in the same state, with copies of the guests and no ragdoll bodies.</summary>
        public Instance Clone()
        {
            using Lease self = Read();
            IntPtr clone;
            limber_instance_clone(self, &clone).Check();
            return new Instance(clone, Handedness);
        }

        /// <summary>
        /// Changes to another dataset of the same graph, in mid-blend too. States and sync times are kept.
        /// </summary>
        public void SetDataset(Graph graph)
        {
            using Lease self = Write();
            using Lease dataset = Guard.NotNull(graph, nameof(graph)).Read();
            limber_instance_set_dataset(self, dataset).Check();
        }

        /// <summary>Changes to any other graph, usually an edited one. Whatever has no match there starts afresh.</summary>
        public void Reload(Graph graph)
        {
            using Lease self = Write();
            using Lease edited = Guard.NotNull(graph, nameof(graph)).Read();
            limber_instance_reload(self, edited).Check();
        }

        /// <summary>Writes the whole state, and returns how many bytes that took. Equal states give equal bytes.</summary>
        public int Save(Span<byte> snapshot)
        {
            using Lease self = Read();
            nuint length;
            fixed (byte* bytes = snapshot)
            {
                limber_instance_save(self, Guard.OrEmpty(bytes), (nuint)snapshot.Length, &length).Check();
            }
            return (int)length;
        }

        /// <summary>Goes back to a snapshot of any instance of the same export, with the same guests.</summary>
        public void Restore(ReadOnlySpan<byte> snapshot)
        {
            using Lease self = Write();
            fixed (byte* bytes = &Guard.StartOf(snapshot))
            {
                limber_instance_restore(self, Guard.OrEmpty(bytes), (nuint)snapshot.Length).Check();
            }
        }

        private static IntPtr Create(Graph graph, ulong seed)
        {
            using Lease source = Guard.NotNull(graph, nameof(graph)).Read();
            IntPtr instance;
            limber_instance_new(source, seed, &instance).Check();
            return instance;
        }
    }
}
