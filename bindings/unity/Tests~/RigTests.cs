using System;
using System.IO;
using System.Linq;
using System.Numerics;

namespace Anim.Tests
{
    static class RigTests
    {
        const int Shoulder = 0, Elbow = 1, Hand = 2;

        /// <summary>An arm along +X. Its clip turns the shoulder and the elbow a quarter about Z.</summary>
        static AnimRig Arm()
        {
            var along = new AnimTransform(new AnimVec3(1, 0, 0), AnimQuat.Identity);
            var joints = new[]
            {
                new JointSource("手", 2, along),
                new JointSource("shoulder", AnimRig.None, AnimTransform.Identity),
                new JointSource("elbow", 1, along),
            };
            using var builder = AnimBuilder.Create("arm", joints, new[] { new MorphInfo("flex", 0.25f) });
            int clip = builder.AddClip("curl", 1);
            float half = MathF.Sqrt(0.5f);
            foreach (int joint in new[] { 1, 2 })
                builder.AddTrack(clip, AnimTrackKind.Rotation, joint, new[] { 0f, 1 }, new[] { 0, 0, 0, 1, 0, 0, half, half });
            builder.AddEvent(clip, "strain", 0.5, 0.25, "grunt");
            builder.AddMarker(clip, "top", 1);
            builder.AddCurve(clip, "effort", new[] { 0f, 1 }, new[] { 0f, 2 });
            builder.AddSkin("sleeve", new[] { 0, 2 });
            Expect.True(builder.GetJoints().SequenceEqual(new[] { Hand, Shoulder, Elbow }), "joints go depth first");
            return builder.Build();
        }

        public static void A_baked_graph_loads_by_name_and_a_wrong_name_is_logged()
        {
            string path = Path.Combine(Path.GetTempPath(), $"{Guid.NewGuid()}.anim"), logged = "";
            using var rig = Arm();
            using var source = AnimGraph.Looping(rig, 0);
            rig.Save(path, new[] { source }, new[] { "curl" });
            var content = File.ReadAllBytes(path);
            using var fromFile = AnimGraph.LoadBaked(rig, path);
            using var fromMemory = AnimGraph.FromBaked(rig, content, "curl");
            File.Delete(path);
            foreach (var graph in new[] { fromFile, fromMemory })
                Expect.Equal(source.Write(AnimGraphText.Program), graph.Write(AnimGraphText.Program));

            AnimLog.Set((_, line) => logged = line);
            try { AnimGraph.FromBaked(rig, content, "hurl"); }
            catch (AnimException) { }
            AnimLog.Set(null);
            Expect.True(logged.Contains("hurl"), "the failure is logged");
        }

        public static void A_rig_tells_what_it_was_built_from_after_saving_and_loading()
        {
            string path = Path.Combine(Path.GetTempPath(), $"é-{Guid.NewGuid()}.animrig");
            using (var built = Arm()) built.Save(path);
            var rigs = new[] { AnimRig.Load(path), AnimRig.FromMemory(("arm.animrig", File.ReadAllBytes(path))) };
            File.Delete(path);
            foreach (var rig in rigs)
            {
                Expect.Equal(("arm", "手", Elbow), (rig.Name, rig.Joints[Hand].Name, rig.Joints[Hand].Parent));
                Expect.Equal((Hand, 0, 0), (rig.FindJoint("手"), rig.FindClip("curl"), rig.FindMorph("flex")));
                Expect.Equal((0.25f, AnimRig.None), (rig.Morphs[0].Rest, rig.Joints[Shoulder].Parent));
                Expect.Equal((Hand, -2f), (rig.Skins[0].Joints[0], rig.Skins[0].InverseBinds[0].M12));
                var strain = rig.Clips[0].Events.Single();
                Expect.Equal(("strain", "grunt", 0.5, 0.25), (strain.Name, strain.Payload, strain.Time, strain.Duration));
                var channels = new AnimChannels[3];
                rig.GetClipChannels(0, channels);
                Expect.Equal((AnimChannels.Rotation, (AnimChannels)0), (channels[Elbow], channels[Hand]));
                rig.Dispose();
            }
        }

        public static void Poses_sample_blend_mix_and_add_as_arithmetic_says()
        {
            using var rig = Arm();
            using AnimPose pose = AnimPose.Create(rig), rest = AnimPose.Create(rig), curled = AnimPose.Create(rig);
            using var forearm = AnimMask.Create(rig);
            forearm.SetSubtree(Elbow, 1);
            void HandIs(float x, float y) => Expect.Near(new Vector3(x, y, 0), Oracle.Models(rig, pose)[Hand].Translation, 1e-3);

            curled.Sample(rig, 0, 1);
            pose.Blend(rest, curled, 1, forearm);
            HandIs(1, 1);
            pose.Add(pose, curled, 1);
            HandIs(0, 0);
            pose.Mix(new[] { rest, curled }, new[] { 2f, 2 });
            HandIs(MathF.Sqrt(0.5f), 1 + MathF.Sqrt(0.5f));
            pose.Reset();
            pose[Elbow] = rig.SampleJoint(0, Elbow, 1);
            HandIs(1, 1);
        }

        public static void A_failure_carries_the_librarys_status_and_message()
        {
            using var rig = Arm();
            using var pose = AnimPose.Create(rig);
            using var layout = AnimLayout.Model(rig);
            Expect.Fails(AnimStatus.NotFound, "elbow", () => rig.FindJoint("elbw"));
            Expect.Fails(AnimStatus.Io, "nöne.glb", () => AnimRig.Load("nöne.glb"));
            Expect.Fails(AnimStatus.InvalidArgument, "NUL", () => rig.FindJoint("elbow\0"));
            Expect.Fails(AnimStatus.InvalidArgument, "name", () => rig.FindJoint(null));
            Expect.Fails(AnimStatus.InvalidArgument, "weights", () => pose.Mix(new[] { pose, pose }, new[] { 1f }));
            Expect.Fails(AnimStatus.InvalidArgument, "#1", () => pose.Mix(new[] { pose, null }, new[] { 1f, 1 }));
            Expect.Fails(AnimStatus.BufferTooSmall, "", () => layout.Write<float>(new[] { pose }, new float[35]));
        }

        public static void Handles_go_in_any_order_and_a_disposed_one_throws()
        {
            var rig = Arm();
            var (pose, layout) = (AnimPose.Create(rig), AnimLayout.Model(rig));
            rig.Dispose();
            rig.Dispose();
            Expect.Equal(2f, Oracle.Write<AnimMatrix3x4>(layout, pose)[Hand].M03);
            Expect.Throws<ObjectDisposedException>(() => rig.FindJoint("elbow"));
            pose.Dispose();
            Expect.Throws<ObjectDisposedException>(() => Oracle.Write<float>(layout, pose));
            layout.Dispose();
        }

        public static void Posing_makes_no_garbage()
        {
            using var rig = Arm();
            using var layout = AnimLayout.Skin(rig, 0);
            var poses = new[] { AnimPose.Create(rig), AnimPose.Create(rig) };
            var (weights, matrices) = (new[] { 1f, 2 }, new AnimMatrix3x4[4]);
            Expect.NoGarbage(() =>
            {
                poses[0].Sample(rig, 0, 0.3);
                poses[1].Mix(poses, weights);
                poses[1].Blend(poses[0], poses[1], 0.5f);
                layout.Write<AnimMatrix3x4>(poses, matrices);
            });
        }
    }
}
