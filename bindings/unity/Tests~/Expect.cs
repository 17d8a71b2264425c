using System;
using System.Numerics;

namespace Anim.Tests
{
    static class Expect
    {
        public static void True(bool holds, string what)
        {
            if (!holds) throw new Exception($"expected that {what}");
        }

        public static void Equal<T>(T expected, T actual) => True(Equals(expected, actual), $"{actual} is {expected}");

        public static void Near(double expected, double actual, double tolerance = 1e-4) =>
            True(Math.Abs(expected - actual) <= tolerance, $"{actual} is within {tolerance} of {expected}");

        public static void Near(Vector3 expected, AnimVec3 actual, double tolerance = 1e-4) =>
            True(Vector3.Distance(expected, Oracle.Of(actual)) <= tolerance, $"{actual} is near {expected}");

        public static void Near(Matrix4x4 expected, AnimMatrix3x4 actual, double tolerance = 1e-4)
        {
            foreach (var point in new[] { Vector3.Zero, Vector3.UnitX, Vector3.UnitY, Vector3.UnitZ })
                Near(Vector3.Transform(point, expected), actual.Point(Oracle.Of(point)), tolerance);
        }

        public static T Throws<T>(Action action) where T : Exception
        {
            try
            {
                action();
            }
            catch (T expected)
            {
                return expected;
            }
            throw new Exception($"expected a {typeof(T).Name}");
        }

        public static void Fails(AnimStatus status, string words, Action action)
        {
            var failure = Throws<AnimException>(action);
            Equal(status, failure.Status);
            True(failure.Message.Contains(words), $"'{failure.Message}' holds '{words}'");
        }

        public static void NoGarbage(Action frame)
        {
            True(Garbage(() => GC.KeepAlive(new byte[8])) > 0, "the runtime counts allocations");
            Equal(0L, Garbage(frame));
        }

        static long Garbage(Action frame)
        {
            for (int i = 0; i < 100; i++) frame();
            long before = GC.GetAllocatedBytesForCurrentThread();
            for (int i = 0; i < 100; i++) frame();
            return GC.GetAllocatedBytesForCurrentThread() - before;
        }
    }
}
