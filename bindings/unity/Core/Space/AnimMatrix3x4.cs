using System;
using System.Runtime.InteropServices;

namespace Anim
{
    /// <summary>
    /// An affine matrix as <see cref="AnimMatrixFormat.Matrix3x4"/> lays it out: three rows, each
    /// ending in its translation. It multiplies column vectors, so <c>a * b</c> applies b first.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct AnimMatrix3x4
    {
        /// <summary>By row, then column.</summary>
        public float M00, M01, M02, M03, M10, M11, M12, M13, M20, M21, M22, M23;

        /// <summary>From where it takes the three axes and the origin.</summary>
        public AnimMatrix3x4(AnimVec3 x, AnimVec3 y, AnimVec3 z, AnimVec3 translation)
        {
            M00 = x.X; M01 = y.X; M02 = z.X; M03 = translation.X;
            M10 = x.Y; M11 = y.Y; M12 = z.Y; M13 = translation.Y;
            M20 = x.Z; M21 = y.Z; M22 = z.Z; M23 = translation.Z;
        }

        /// <summary>Changes nothing.</summary>
        public static AnimMatrix3x4 Identity => new AnimMatrix3x4 { M00 = 1, M11 = 1, M22 = 1 };

        /// <summary>Where it takes the origin.</summary>
        public readonly AnimVec3 Translation => new AnimVec3(M03, M13, M23);

        readonly AnimVec3 X => new AnimVec3(M00, M10, M20);
        readonly AnimVec3 Y => new AnimVec3(M01, M11, M21);
        readonly AnimVec3 Z => new AnimVec3(M02, M12, M22);

        /// <summary>The matrix of a transform whose rotation has unit length.</summary>
        public static AnimMatrix3x4 From(in AnimTransform transform)
        {
            var (q, scale) = (transform.Rotation, transform.Scale);
            float x = q.X, y = q.Y, z = q.Z, w = q.W;
            return new AnimMatrix3x4(
                new AnimVec3(1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)).Times(scale.X),
                new AnimVec3(2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)).Times(scale.Y),
                new AnimVec3(2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)).Times(scale.Z),
                transform.Translation);
        }

        /// <summary>Drops the last row.</summary>
        public static implicit operator AnimMatrix3x4(in AnimMatrix m) => new AnimMatrix3x4(
            new AnimVec3(m.M0, m.M1, m.M2), new AnimVec3(m.M4, m.M5, m.M6),
            new AnimVec3(m.M8, m.M9, m.M10), new AnimVec3(m.M12, m.M13, m.M14));

        /// <summary>Adds the last row.</summary>
        public static implicit operator AnimMatrix(in AnimMatrix3x4 m) => new AnimMatrix
        {
            M0 = m.M00, M1 = m.M10, M2 = m.M20, M4 = m.M01, M5 = m.M11, M6 = m.M21,
            M8 = m.M02, M9 = m.M12, M10 = m.M22, M12 = m.M03, M13 = m.M13, M14 = m.M23, M15 = 1,
        };

        /// <summary>b, then a.</summary>
        public static AnimMatrix3x4 operator *(in AnimMatrix3x4 a, in AnimMatrix3x4 b) =>
            new AnimMatrix3x4(a.Vector(b.X), a.Vector(b.Y), a.Vector(b.Z), a.Point(b.Translation));

        /// <summary>Transforms a point.</summary>
        public readonly AnimVec3 Point(AnimVec3 p)
        {
            var v = Vector(p);
            return new AnimVec3(v.X + M03, v.Y + M13, v.Z + M23);
        }

        /// <summary>Transforms a direction.</summary>
        public readonly AnimVec3 Vector(AnimVec3 v) => new AnimVec3(
            M00 * v.X + M01 * v.Y + M02 * v.Z, M10 * v.X + M11 * v.Y + M12 * v.Z, M20 * v.X + M21 * v.Y + M22 * v.Z);

        /// <summary>False if an axis has collapsed.</summary>
        public readonly bool TryInvert(out AnimMatrix3x4 inverse)
        {
            var (a, b, c) = (Y.Cross(Z), Z.Cross(X), X.Cross(Y));
            float factor = 1 / X.Dot(a);
            (a, b, c) = (a.Times(factor), b.Times(factor), c.Times(factor));
            inverse = new AnimMatrix3x4
            {
                M00 = a.X, M01 = a.Y, M02 = a.Z, M03 = -a.Dot(Translation),
                M10 = b.X, M11 = b.Y, M12 = b.Z, M13 = -b.Dot(Translation),
                M20 = c.X, M21 = c.Y, M22 = c.Z, M23 = -c.Dot(Translation),
            };
            return Math.Abs(factor) <= float.MaxValue;
        }

        /// <summary>Splits it, dropping any shear. A mirror goes into the X scale.</summary>
        public readonly AnimTransform ToTransform()
        {
            var scale = new AnimVec3(X.Dot(Y.Cross(Z)) < 0 ? -X.Length : X.Length, Y.Length, Z.Length);
            var (x, y, z) = (Unit(X, scale.X), Unit(Y, scale.Y), Unit(Z, scale.Z));
            // A flattened joint still has a direction; one that is a line or a point shows none.
            if (scale.X == 0) x = y.Cross(z);
            if (scale.Y == 0) y = z.Cross(x);
            z = x.Cross(y);
            if (z.Length < 1e-6f) return new AnimTransform(Translation, AnimQuat.Identity, scale);
            z = Unit(z, z.Length);
            return new AnimTransform(Translation, Rotation(x, z.Cross(x), z), scale);
        }

        static AnimVec3 Unit(AnimVec3 axis, float length) => length == 0 ? default : axis.Times(1 / length);

        // Starts from a component that is sure to be large.
        static AnimQuat Rotation(AnimVec3 x, AnimVec3 y, AnimVec3 z)
        {
            AnimQuat q;
            if (z.Z < 0 && x.X > y.Y) q = new AnimQuat(1 + x.X - y.Y - z.Z, x.Y + y.X, z.X + x.Z, y.Z - z.Y);
            else if (z.Z < 0) q = new AnimQuat(x.Y + y.X, 1 - x.X + y.Y - z.Z, y.Z + z.Y, z.X - x.Z);
            else if (x.X < -y.Y) q = new AnimQuat(z.X + x.Z, y.Z + z.Y, 1 - x.X - y.Y + z.Z, x.Y - y.X);
            else q = new AnimQuat(y.Z - z.Y, z.X - x.Z, x.Y - y.X, 1 + x.X + y.Y + z.Z);
            float factor = 1 / MathF.Sqrt(q.X * q.X + q.Y * q.Y + q.Z * q.Z + q.W * q.W);
            return new AnimQuat(q.X * factor, q.Y * factor, q.Z * factor, q.W * factor);
        }
    }
}
