using System;
using static Anim.Native;

namespace Anim
{
    public unsafe partial struct AnimImpact
    {
        /// <summary>A preset, to use or to change.</summary>
        public static AnimImpact Of(AnimImpactPreset preset)
        {
            AnimImpact impact;
            Check(anim_impact_init(&impact, sizeof(AnimImpact), preset));
            return impact;
        }
    }

    public sealed unsafe partial class AnimRagdoll
    {
        /// <summary>A ragdoll for a pose of your own. A crowd's come from <see cref="AnimCrowd.GetRagdoll"/>.</summary>
        public static AnimRagdoll Create(AnimRagdollRig rig, ulong seed = 0)
        {
            IntPtr ragdoll;
            Check(anim_ragdoll_create(rig, seed, &ragdoll));
            return new AnimRagdoll(ragdoll);
        }

        /// <summary>What it is doing.</summary>
        public AnimRagdollInfo Info
        {
            get
            {
                AnimRagdollInfo info;
                Check(anim_ragdoll_get_info(this, &info));
                return info;
            }
        }

        /// <summary>Changes the fields of the tuning that a JSON object names.</summary>
        public void Tune(string json) => Check(anim_ragdoll_tune(this, Utf8(json)));

        /// <summary>Changes one field of the tuning. A switch is off at 0.</summary>
        public void Tune(string name, float value) => Check(anim_ragdoll_set_tuning(this, Utf8(name), value));

        /// <summary>Whether a host that moves the character itself should go on doing so.</summary>
        public bool FollowsRootMotion
        {
            get
            {
                int follows;
                Check(anim_ragdoll_follows_root_motion(this, &follows));
                return follows != 0;
            }
        }

        /// <summary>Multiplies one body's strength, by 0 to 1.</summary>
        public void SetStrength(int body, float scale) => Check(anim_ragdoll_set_strength(this, body, scale));

        /// <summary>Hits the body that carries a joint, in the world; by default at its centre of mass.</summary>
        public void Hit(int joint, AnimVec3 direction, AnimImpact impact, AnimVec3? point = null)
        {
            var at = point.GetValueOrDefault();
            Check(anim_ragdoll_hit(this, joint, &direction, point.HasValue ? &at : null, &impact));
        }

        /// <summary>Goes limp, settles and gets up.</summary>
        public void KnockDown() => Check(anim_ragdoll_knock_down(this));

        /// <summary>Goes limp and stays so.</summary>
        public void Kill() => Check(anim_ragdoll_kill(this));

        /// <summary>Lets a dead character get up.</summary>
        public void Revive() => Check(anim_ragdoll_revive(this));

        /// <summary>Outside a crowd: decides the commands for a step that ends in this pose.</summary>
        public void Drive(float dt, AnimPose animated, AnimTransform world) => Check(anim_ragdoll_drive(this, dt, animated, &world));

        /// <summary>Outside a crowd: turns the pose that it was driven with into the pose to show.</summary>
        public void Blend(AnimPose pose) => Check(anim_ragdoll_blend(this, pose));

        /// <summary>Its orders for this physics step, with those of each body.</summary>
        public AnimRagdollCommand GetCommands(Span<AnimBodyCommand> bodies)
        {
            using var held = new Held(this);
            var address = held.Address;
            AnimRagdollCommand command;
            Check(anim_ragdoll_get_commands(&address, 1, &command, 0));
            fixed (AnimBodyCommand* to = bodies) Check(anim_ragdoll_get_body_commands(&address, 1, to, bodies.Length, 0));
            return command;
        }

        /// <summary>The states that <see cref="AnimBodyAction.Place"/> asks for.</summary>
        public void GetBodies(Span<AnimBodyState> states)
        {
            using var held = new Held(this);
            var address = held.Address;
            fixed (AnimBodyState* to = states) Check(anim_ragdoll_get_bodies(&address, 1, to, states.Length, 0));
        }

        /// <summary>For an engine without joint motors: the commands as velocities, for a step of this length.</summary>
        public void GetVelocities(float dt, Span<AnimBodyState> states)
        {
            using var held = new Held(this);
            var address = held.Address;
            fixed (AnimBodyState* to = states) Check(anim_ragdoll_get_velocities(&address, 1, dt, to, states.Length, 0));
        }

        /// <summary>Takes every body's state after a physics step.</summary>
        public void SetBodies(ReadOnlySpan<AnimBodyState> states)
        {
            using var held = new Held(this);
            var address = held.Address;
            fixed (AnimBodyState* from = states) Check(anim_ragdoll_set_bodies(&address, 1, from, states.Length, 0));
        }

        /// <summary>Copies the rays that look for the ground in this physics step, at most 33, and gives their number.</summary>
        public int GetGroundRays(Span<AnimGroundRay> rays)
        {
            int count;
            fixed (AnimGroundRay* to = rays) Check(anim_ragdoll_get_ground_rays(this, to, rays.Length, &count));
            return count;
        }

        /// <summary>Takes what each of those rays met.</summary>
        public void SetGround(ReadOnlySpan<AnimGroundHit> hits)
        {
            fixed (AnimGroundHit* from = hits) Check(anim_ragdoll_set_ground(this, from, hits.Length));
        }

        /// <summary>In place of rays: takes the height of level ground under the pelvis. With null its lowest body serves.</summary>
        public void SetGroundHeight(float? height)
        {
            float given = height.GetValueOrDefault();
            Check(anim_ragdoll_set_ground_height(this, height.HasValue ? &given : null));
        }

        /// <summary>Takes the torque that each body's motor applied. Only traces read it.</summary>
        public void SetTorques(ReadOnlySpan<AnimVec3> torques)
        {
            fixed (AnimVec3* from = torques) Check(anim_ragdoll_set_torques(this, from, torques.Length));
        }
    }

    public sealed unsafe partial class AnimTrace
    {
        /// <summary>Creates or empties the file.</summary>
        public static AnimTrace Create(string path, AnimRagdollRig rig, string engine)
        {
            IntPtr trace;
            Check(anim_trace_create(Utf8(path), rig, Utf8(engine), &trace));
            return new AnimTrace(trace);
        }

        /// <summary>Records a ragdoll after a step of <paramref name="dt"/> that ended at <paramref name="time"/>.</summary>
        public void Record(AnimRagdoll ragdoll, AnimCharacter character, double time, float dt, float frameTime = 0) =>
            Check(anim_trace_record(this, ragdoll, (ulong)character, time, dt, frameTime));
    }
}
