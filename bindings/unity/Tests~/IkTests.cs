using System;
using System.Collections.Generic;
using System.Numerics;

namespace Anim.Tests
{
    static class IkTests
    {
        public static void A_hand_reaches_a_target_in_global_space()
        {
            using var rig = AnimRig.Mannequin();
            using var pose = AnimPose.Create(rig);
            var arm = rig.GetHumanoid().Arms0;
            Expect.Equal(arm.End, rig.FindHumanJoint("leftHand"));
            var target = AnimTarget.Default;
            target.Position = new AnimVec3(10.3f, 1.2f, 0.3f);
            var world = AnimMatrix3x4.From(new AnimTransform(new AnimVec3(10, 0, 0), AnimQuat.Identity));
            foreach (var solver in new[] { AnimSolver.TwoBone(rig, arm), AnimSolver.Chain(rig, arm.Upper, arm.End) })
            {
                pose.Reset();
                Expect.True(solver.Solve(pose, target, world), "it reaches");
                Expect.Near(new Vector3(0.3f, 1.2f, 0.3f), Oracle.Models(rig, pose)[arm.End].Translation, 2e-3);
                solver.Dispose();
            }
        }

        public static void Both_hands_reach_the_floor_by_full_body_ik()
        {
            using var rig = AnimRig.Mannequin();
            using var pose = AnimPose.Create(rig);
            using var solver = AnimSolver.FullBody(rig);
            var targets = new[] { AnimTarget.Default, AnimTarget.Default };
            targets[0].Position = new AnimVec3(0.2f, 0.3f, 0.5f);
            targets[1].Position = new AnimVec3(-0.2f, 0.3f, 0.5f);
            Expect.True(solver.Solve(pose, new ReadOnlySpan<AnimTarget>(targets)), "they reach");
            var hand = rig.GetHumanoid().Arms0.End;
            Expect.Near(new Vector3(0.2f, 0.3f, 0.5f), Oracle.Models(rig, pose)[hand].Translation, 2e-3);
        }

        public static void A_role_that_the_host_gives_overrides_detection()
        {
            using var rig = AnimRig.Mannequin();
            int neck = rig.FindHumanJoint("neck");
            using var mapped = rig.WithHumanJoints(new Dictionary<string, int> { ["head"] = neck });
            Expect.Equal(neck, mapped.GetHumanoid().Head);
        }

        public static void Feet_stand_on_the_ground_that_a_query_reports_without_garbage()
        {
            using var rig = AnimRig.Mannequin();
            using var pose = AnimPose.Create(rig);
            using var feet = AnimFeet.Create(rig);
            var (state, ankle) = (feet.CreateState(), feet.GetLegs()[0].End);
            GroundQuery ground = (rays, hits) =>
            {
                for (int i = 0; i < rays.Length; i++)
                    hits[i] = new AnimGroundHit { IsHit = true, Point = new AnimVec3(rays[i].Origin.X, -0.1f, rays[i].Origin.Z) };
            };
            Expect.NoGarbage(() =>
            {
                pose.Reset();
                feet.Place(pose, state, AnimFootStep.Default, ground);
            });
            Expect.Near(rig.Joints[ankle].RestModel.M13 - 0.1, Oracle.Models(rig, pose)[ankle].M13, 5e-3);
            Expect.Throws<TimeoutException>(() => feet.Place(pose, state, AnimFootStep.Default, (_, _) => throw new TimeoutException()));
        }

        public static void A_slack_spring_hangs_down()
        {
            var tip = new AnimTransform(new AnimVec3(1, 0, 0), AnimQuat.Identity);
            using var builder = AnimBuilder.Create(
                "tail", new[] { new JointSource("base", AnimRig.None, AnimTransform.Identity), new JointSource("tip", 0, tip) });
            using var rig = builder.Build();
            using var pose = AnimPose.Create(rig);
            var bone = new SpringBone { Tail = tip.Translation, Stiffness = 0, Gravity = new AnimVec3(0, -2, 0) };
            using var springs = AnimSprings.Create(rig, new[] { bone });
            var state = springs.CreateState();
            for (int frame = 0; frame < 300; frame++)
            {
                pose.Reset();
                springs.Solve(pose, state, AnimMatrix3x4.Identity, 1 / 60f);
            }
            Expect.Near(-Vector3.UnitY, Oracle.Models(rig, pose)[1].Translation, 1e-2);
        }
    }
}
