using System;
using System.Collections.Generic;
using System.Numerics;

namespace Anim.Tests
{
    /// <summary>Expected values from System.Numerics, in which <c>a * b</c> applies a first.</summary>
    static class Oracle
    {
        public static readonly Matrix4x4 Mirror = Matrix4x4.CreateScale(-1, 1, 1);

        public static Vector3 Of(AnimVec3 v) => new Vector3(v.X, v.Y, v.Z);

        public static AnimVec3 Of(Vector3 v) => new AnimVec3(v.X, v.Y, v.Z);

        public static Quaternion Of(AnimQuat q) => new Quaternion(q.X, q.Y, q.Z, q.W);

        public static AnimQuat Of(Quaternion q) => new AnimQuat(q.X, q.Y, q.Z, q.W);

        public static Matrix4x4 Of(AnimTransform t) => Matrix4x4.CreateScale(Of(t.Scale))
            * Matrix4x4.CreateFromQuaternion(Of(t.Rotation)) * Matrix4x4.CreateTranslation(Of(t.Translation));

        public static Matrix4x4 Of(AnimMatrix m) => new Matrix4x4(
            m.M0, m.M1, m.M2, m.M3, m.M4, m.M5, m.M6, m.M7, m.M8, m.M9, m.M10, m.M11, m.M12, m.M13, m.M14, m.M15);

        public static AnimMatrix3x4 Of(Matrix4x4 m) => new AnimMatrix3x4(new AnimVec3(m.M11, m.M12, m.M13),
            new AnimVec3(m.M21, m.M22, m.M23), new AnimVec3(m.M31, m.M32, m.M33), Of(m.Translation));

        public static Matrix4x4 Inverse(Matrix4x4 m) => Matrix4x4.Invert(m, out var inverse) ? inverse : default;

        public static AnimQuat Turn(Vector3 axis, double angle) => Of(Quaternion.CreateFromAxisAngle(axis, (float)angle));

        public static Vector3 RandomVector(Random random) =>
            new Vector3((float)random.NextDouble(), (float)random.NextDouble(), (float)random.NextDouble()) * 2 - Vector3.One;

        public static AnimTransform RandomTransform(Random random) => new AnimTransform(Of(RandomVector(random)),
            Turn(Vector3.Normalize(RandomVector(random)), random.NextDouble() * 2 * Math.PI));

        /// <summary>What a scene graph makes of local transforms.</summary>
        public static Matrix4x4[] Models(IReadOnlyList<JointSource> nodes, Func<int, AnimTransform> local)
        {
            var models = new Matrix4x4[nodes.Count];
            for (int i = 0; i < models.Length; i++)
                models[i] = Of(local(i)) * (nodes[i].Parent < 0 ? Matrix4x4.Identity : models[nodes[i].Parent]);
            return models;
        }

        public static T[] Write<T>(AnimLayout layout, AnimPose pose) where T : unmanaged
        {
            var matrices = new T[layout.Size / System.Runtime.InteropServices.Marshal.SizeOf<T>()];
            layout.Write<T>(new[] { pose }, matrices);
            return matrices;
        }

        public static AnimMatrix3x4[] Models(AnimRig rig, AnimPose pose)
        {
            using var layout = AnimLayout.Model(rig);
            return Write<AnimMatrix3x4>(layout, pose);
        }
    }
}
