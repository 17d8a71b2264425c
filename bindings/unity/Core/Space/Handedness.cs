namespace Anim
{
    /// <summary>
    /// Between the runtime's right-handed space and Unity's left-handed one, in either direction.
    /// X is negated, as Unity's model importer does, so a character faces +Z in both.
    /// </summary>
    public static class Handedness
    {
        /// <summary>Negates X: the matrix of the change itself.</summary>
        internal static AnimMatrix3x4 Mirror => new AnimMatrix3x4 { M00 = -1, M11 = 1, M22 = 1 };

        /// <summary>A point, a direction, a velocity or a force.</summary>
        public static AnimVec3 Flip(AnimVec3 v) => new AnimVec3(-v.X, v.Y, v.Z);

        /// <summary>An angular velocity, a torque or an axis of rotation.</summary>
        public static AnimVec3 FlipAxial(AnimVec3 v) => new AnimVec3(v.X, -v.Y, -v.Z);

        /// <summary>A rotation.</summary>
        public static AnimQuat Flip(AnimQuat q) => new AnimQuat(q.X, -q.Y, -q.Z, q.W);

        /// <summary>A transform.</summary>
        public static AnimTransform Flip(in AnimTransform t) =>
            new AnimTransform(Flip(t.Translation), Flip(t.Rotation), t.Scale);

        /// <summary>A point far from the origin.</summary>
        public static AnimDVec3 Flip(AnimDVec3 v) => new AnimDVec3(-v.X, v.Y, v.Z);

        /// <summary>A placement.</summary>
        public static AnimPlacement Flip(in AnimPlacement p) => new AnimPlacement(Flip(p.Position), Flip(p.Rotation), p.Scale);

        /// <summary>A root motion.</summary>
        public static AnimRootMotion Flip(in AnimRootMotion m) =>
            new AnimRootMotion { Translation = Flip(m.Translation), Yaw = -m.Yaw };

        /// <summary>A matrix.</summary>
        public static AnimMatrix3x4 Flip(AnimMatrix3x4 m)
        {
            (m.M01, m.M02, m.M03, m.M10, m.M20) = (-m.M01, -m.M02, -m.M03, -m.M10, -m.M20);
            return m;
        }
    }
}
