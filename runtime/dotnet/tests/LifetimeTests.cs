using System;
using System.Linq;
using System.Numerics;
using System.Threading;
using System.Threading.Tasks;
using Limber.Interop;
using static Limber.Tests.Assert;

namespace Limber.Tests
{
    internal static class LifetimeTests
    {
        public static void ADisposedObjectIsRefusedWhereverItIsUsed()
        {
            using var live = new Character("stick");
            var gone = new Character("stick");
            (Skin skin, Rig rig) = (gone.NewSkin(), gone.NewRig());
            foreach (IDisposable disposable in new IDisposable[] { gone, skin, rig, gone })
            {
                disposable.Dispose();
            }
            Action[] uses =
            {
                () => gone.Graph.FindJoint("body"),
                () => new Instance(gone.Graph).Dispose(),
                () => live.Instance.Reload(gone.Graph),
                () => gone.Instance.Update(0),
                () => gone.Instance.Events.GetEnumerator(),
                () => live.Instance.Plug(new GraphSlotName("any"), gone.Instance),
                () => live.Instance.RunTasks(gone.Scratch, live.Pose),
                () => live.Instance.RunTasks(live.Scratch, gone.Pose),
                () => Crowd.Update(default, gone.Scratch),
                () => gone.Locals(),
                () => live.Pose.GetSkinningMatrices(skin, new Matrix4x4[1]),
                () => live.Pose.GetRigTransforms(rig, new JointTransform[2]),
            };
            Array.ForEach(uses, use => Throws<ObjectDisposedException>(use));
            Near(Vector3.UnitY, live.Matrices()[1].Translation);
        }

        public static void AGuestKeepsItsHostAliveAndEndsWithIt()
        {
            Instance orphan = OnAnotherThread(() => GuestOf(new Character("bench").Instance));
            Collect();
            orphan.Dispose();
            orphan.Set(SittingGraph.Parameters.STAND, true);
            True(orphan.Get(SittingGraph.Parameters.STAND));

            var bench = new Character("bench");
            Instance guest = GuestOf(bench.Instance);
            bench.Dispose();
            Throws<ObjectDisposedException>(() => guest.Set(SittingGraph.Parameters.STAND, true));
        }

        public static void ACollectionInTheMiddleOfTheLastCallFreesNothing()
        {
            var physics = new ShiftingPhysics { OnCall = _ => Collect() };
            (Instance?, Scratch?)[] only = OnAnotherThread(() =>
            {
                Character body = PhysicsTests.Dying();
                body.Instance.Update(0.25f);
                return new (Instance?, Scratch?)[] { (body.Instance, body.Scratch) };
            });
            Interlocked.Exchange(ref only[0].Item1, null)!
                .BeforePhysics(Interlocked.Exchange(ref only[0].Item2, null)!, physics);
            Near(new Vector3(10, 0, -60), physics.Impulse);
        }

        public static void AFinalizerThatRunsDuringACallLeavesTheFreeingToIt()
        {
            int frees = 0;
            LimberStatus Free(IntPtr pointer)
            {
                frees++;
                return LimberStatus.Ok;
            }

            // A game's own finalizer can bring an object back while that of its handle is still waiting to run.
            WeakReference revived = OnAnotherThread(() =>
            {
                var entered = new Handle((IntPtr)8, Free, typeof(Instance));
                entered.EnterAsWriter();
                return new WeakReference(entered, trackResurrection: true);
            });
            GC.Collect();
            var handle = (Handle)revived.Target;
            GC.WaitForPendingFinalizers();
            Equal((true, 0), (handle.IsClosed, frees));
            handle.Leave();
            Equal(1, frees);
            Throws<ObjectDisposedException>(handle.EnterAsReader);
        }

        public static void ThreadsThatRaceToUpdateAndDisposeGetExceptions()
        {
            using var hero = new Character("hero");
            for (int round = 0; round < 50; round++)
            {
                Instance shared = hero.Instance.Clone();
                int updates = 0;
                Task[] racers = Enumerable.Range(0, 2).Select(_ => Task.Run(() => Throws<ObjectDisposedException>(() =>
                {
                    while (true)
                    {
                        Interlocked.Add(ref updates, TryUpdate(shared) ? 1 : 0);
                    }
                }))).ToArray<Task>();
                SpinWait.SpinUntil(() => Volatile.Read(ref updates) > 200 || racers.Any(racer => racer.IsCompleted));
                shared.Dispose();
                Task.WaitAll(racers);
            }
        }

        public static void ReadersShareAndKeepAWriterOut()
        {
            using var stick = new Character("stick");
            using Lease reader = stick.Instance.Read();
            Equal(0, stick.Instance.Time);
            True(!TryUpdate(stick.Instance));
        }

        /// <summary>Mono takes whatever is left on a stack for a reference, so garbage is made on one that ends.</summary>
        internal static T OnAnotherThread<T>(Func<T> make)
        {
            T made = default!;
            var thread = new Thread(() => made = make());
            thread.Start();
            thread.Join();
            return made;
        }

        internal static void Collect()
        {
            GC.Collect();
            GC.WaitForPendingFinalizers();
        }

        private static Instance GuestOf(Instance host)
        {
            using var sitter = new Character("sitting");
            host.Plug(BenchGraph.GraphSlots.BENCH, sitter.Instance);
            return host.GetGuest(BenchGraph.GraphSlots.BENCH);
        }

        private static bool TryUpdate(Instance instance)
        {
            try
            {
                instance.Update(0.01f);
                return true;
            }
            catch (InvalidOperationException busy) when (busy is not ObjectDisposedException)
            {
                return false;
            }
        }
    }
}
