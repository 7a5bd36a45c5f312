using System;
using System.Linq;
using System.Numerics;
using static Limber.Tests.Assert;

namespace Limber.Tests
{
    internal static class PhysicsTests
    {
        public static void TheEngineGetsTheSamplesBodiesAndThePoseFollowsThem()
        {
            using Character body = Dying();
            var physics = new ShiftingPhysics { Shift = new Vector3(1, 2, 3) };
            Step(body, physics);
            Step(body, physics);

            RagdollBody hips = physics.Bodies[0], shin = physics.Bodies[11];
            Equal((body.Graph.FindJoint("hips"), -1, 0.106f, 10.4f, false),
                (hips.Joint, hips.Parent, hips.Radius, hips.Mass, hips.IsKinematic));
            Equal((body.Graph.FindJoint("shin_l"), 10), (shin.Joint, shin.Parent));
            Near(0.08f, Vector3.Distance(hips.From, hips.To));
            Equal(2, physics.ImpulseBody);
            Near(new Vector3(10, 0, -60), physics.Impulse);
            Near(physics.Targets[0].Position + physics.Shift, body.Matrices()[hips.Joint].Translation);

            True(body.Instance.HasRagdolls);
            body.Instance.RemoveRagdolls(physics);
            Equal((false, 0, 0), (body.Instance.HasRagdolls, physics.Live.Count, physics.Strays));
        }

        public static void AnExceptionInAnyCallbackReachesTheGameAndLeavesNoBodies()
        {
            foreach (string method in typeof(IPhysics).GetMethods().Select(method => method.Name))
            {
                using Character body = Dying();
                var thrown = new ArithmeticException();
                var physics = new ShiftingPhysics { Shift = 9 * Vector3.UnitY };
                physics.OnCall = called => _ = called == method ? throw thrown : 0;
                Equal(thrown, Throws<ArithmeticException>(() =>
                {
                    Step(body, physics);
                    body.Instance.RemoveRagdolls(physics);
                }));
                True(thrown.StackTrace.Contains($"On{method}"), "the stack trace of the callback");
                Equal((false, 0, 0), (body.Instance.HasRagdolls, physics.Live.Count, physics.Strays));
                int hips = body.Graph.FindJoint("hips");
                True(body.Matrices()[hips].M42 is > 0.8f and < 1.2f, "the animated pose");

                physics.OnCall = null;
                Step(body, physics);
                True(body.Matrices()[hips].M42 > 9, "a new ragdoll");
            }
        }

        public static void ACallbackCannotUseWhatItServes()
        {
            using Character body = Dying();
            using Instance other = body.Instance.Clone();
            Action[] misuses =
            {
                () => body.Instance.Update(0),
                () => _ = body.Instance.Time,
                () => other.RunTasks(body.Scratch, body.Pose),
            };
            foreach (Action misuse in misuses)
            {
                var physics = new ShiftingPhysics { OnCall = _ => misuse() };
                True(Throws<InvalidOperationException>(() => Step(body, physics)).Message.Contains("in use"));
            }
        }

        public static void DisposingInACallbackWaitsForTheCallToEnd()
        {
            using Character body = Dying();
            var physics = new ShiftingPhysics { OnCall = _ => body.Dispose() };
            body.Instance.Update(0.25f);
            body.Instance.BeforePhysics(body.Scratch, physics);
            Near(new Vector3(10, 0, -60), physics.Impulse);
            Throws<ObjectDisposedException>(() => body.Instance.AfterPhysics(physics));
        }

        internal static Character Dying(Handedness handedness = Handedness.Right)
        {
            var body = new Character("ragdoll", handedness);
            body.Instance.Update(0.25f);
            body.Instance.Fire(RagdollGraph.Parameters.DIE);
            body.Instance.Update(0);
            return body;
        }

        internal static void Step(Character body, IPhysics physics)
        {
            body.Instance.Update(0.25f);
            body.Instance.BeforePhysics(body.Scratch, physics);
            body.Instance.AfterPhysics(physics);
        }
    }
}
