using System;
using System.Linq;
using System.Threading.Tasks;

namespace Anim.Tests
{
    /// <summary>Scenes, sockets, bounds and meshes.</summary>
    static class SceneTests
    {
        public static void Crowds_in_a_scene_give_the_matrices_that_they_give_alone_and_roll_back_together()
        {
            using Walkers alone = new Walkers(70), many = new Walkers(70), few = new Walkers(3, idSpace: 2);
            using var scene = AnimScene.Create();
            using var outputs = new AnimSceneOutputs();
            outputs.AddMatrices(scene.Add("many", many.Crowd), many.Layout, many.Matrices);
            outputs.AddMatrices(scene.Add("few", few.Crowd), few.Layout, few.Matrices);
            byte[] saved = null;
            int size = scene.SaveLean(ref saved);
            Expect.NoGarbage(() => scene.Update(1.0 / 60, outputs));

            scene.Restore(saved.AsSpan(0, size));
            scene.Scheduler = (own, jobs) => Parallel.For(0, jobs, _ => own.RunJobs(1));
            int footsteps = 0;
            for (int frame = 0; frame < 60; frame++)
            {
                scene.Update(1.0 / 60, outputs);
                foreach (var fired in scene.ReadEvents()) footsteps += fired.Crowd == scene.Find("few") ? 1 : 0;
            }
            alone.Run(60);
            Expect.True(alone.Matrices.SequenceEqual(many.Matrices), "the matrices are the same");
            Expect.True(footsteps >= 3 && footsteps <= 9, $"three walkers take {footsteps} steps in a second");
            Expect.Equal(few.Crowd, scene[scene.Find(few.All[2])]);
        }

        public static void What_the_scenes_ground_throws_comes_out_of_either_update()
        {
            using var w = new Walkers(1);
            using var scene = AnimScene.Create();
            using var feet = AnimFeet.Create(w.Rig);
            w.Crowd.SetFeet(feet);
            scene.Ground = (_, _) => throw new InvalidOperationException();
            int id = scene.Add("walkers", w.Crowd);
            Expect.Throws<InvalidOperationException>(() => scene.Update(0.1));
            Expect.Throws<InvalidOperationException>(() => w.Run(1));
            scene.Remove(id);
            w.Run(1);
        }

        public static void A_hat_sits_above_the_head_and_the_bounds_end_at_the_skull()
        {
            using var bare = AnimRig.Mannequin();
            var above = new AnimTransform(new AnimVec3(0, 0.25f, 0), AnimQuat.Identity);
            using var rig = bare.WithSockets(new SocketInfo("hat", bare.FindJoint("head"), above));
            using var graph = AnimGraph.Compile(rig, @"{""version"": 2, ""nodes"": {""root"": {""type"": ""rest""}}}");
            using var crowd = AnimCrowd.Create(graph);
            var who = crowd.Spawn();
            var (hats, bounds) = (new AnimMatrix[1], new AnimBounds[1]);
            crowd.Update(0.1, AnimBuffer.Sockets(hats), AnimBuffer.Bounds(bounds));
            Expect.Near(rig.Joints[rig.Sockets[0].Joint].RestModel.M13 + 0.25, hats[0].M13);
            Expect.Equal(hats[0], crowd.GetSocket(who, rig.FindSocket("hat")));
            Expect.Near(1.8, bounds[0].Max.Y, 1e-3);
            Expect.Equal(bounds[0], crowd.GetBounds(who));
        }

        public static void A_mesh_has_its_vertices_weights_and_colour()
        {
            using var rig = AnimRig.Mannequin();
            var body = rig.ReadMesh(0);
            Expect.Equal(body.Positions.Length / 3 - 1, body.Indices.Max());
            Expect.Near(body.Positions.Length / 3, body.Weights.Sum(), 0.01);
            Expect.Near(0.62, body.Material.BaseColor.X);
            Expect.Equal(AnimRig.None, body.Material.Textures[(int)AnimTextureRole.BaseColor].Image);
        }
    }
}
