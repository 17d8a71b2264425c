using System;
using UnityEngine;

namespace Anim.Unity
{
    /// <summary>A running crowd, with the Transforms and meshes that show it.</summary>
    internal sealed class Stage : IDisposable
    {
        internal readonly AnimRig Rig;
        internal readonly AnimGraph Graph;
        internal readonly AnimCrowd Crowd;
        internal readonly ModelNodes Nodes;
        internal readonly ModelBinding Binding;
        internal readonly Followers Followers;

        readonly Crowd owner;
        readonly bool hasLod;
        readonly Ground ground = new Ground();
        Instances instances;

        internal Stage(Crowd owner)
        {
            this.owner = owner;
            if (owner.rig == null || owner.graph == null || owner.model == null)
                throw new InvalidOperationException($"crowd \"{owner.name}\" needs a rig, a graph and a model");
            try
            {
                Rig = owner.rig.Load();
                Graph = owner.graph.Compile(Rig);
                var options = AnimCrowdOptions.Default;
                (options.Threads, options.AppliesRootMotion) = (owner.threads, owner.applyRootMotion);
                Crowd = AnimCrowd.Create(Graph, options);
                if (owner.ground != 0)
                {
                    using var feet = AnimFeet.Create(Rig);
                    Crowd.SetFeet(feet);
                }
                if (owner.swingSprings)
                {
                    using var springs = AnimSprings.Create(Rig);
                    Crowd.SetSprings(springs);
                }
                hasLod = owner.levelsOfDetail.Length > 0;
                if (hasLod) Crowd.SetLod(owner.levelsOfDetail, keepsBuffers: true);
                Nodes = new ModelNodes(owner.model.transform);
                Binding = new ModelBinding(Rig, Nodes.Sources);
                Followers = new Followers(this);
            }
            catch
            {
                Dispose();
                throw;
            }
        }

        internal void Update(double seconds)
        {
            var renderer = ActiveRenderer();
            if (renderer != null) instances ??= new Instances(owner.model, Nodes, Binding);
            int rows = Crowd.RowCount;
            Followers.BeforeUpdate();
            if (owner.ground != 0) ground.Answer(Crowd, owner.gameObject.scene.GetPhysicsScene(), owner.ground);
            FindCamera();
            Crowd.Update(seconds, Followers.Bones(rows), Followers.Morphs(rows),
                renderer != null ? instances.Buffer(rows) : default);
            Followers.AfterUpdate();
            if (renderer != null) instances.Upload(Crowd, Followers.Ids);
        }

        internal void Draw()
        {
            var renderer = ActiveRenderer();
            if (renderer != null) instances?.Draw(renderer);
        }

        public void Dispose()
        {
            instances?.Dispose();
            ground.Dispose();
            Followers?.Dispose();
            Crowd?.Dispose();
            Graph?.Dispose();
            Rig?.Dispose();
        }

        void FindCamera()
        {
            var camera = hasLod ? Camera.main : null;
            if (camera != null) Crowd.MeasureDistances(stackalloc AnimDVec3[] { camera.transform.position.ToAnim() });
        }

        CrowdRenderer ActiveRenderer() =>
            owner.TryGetComponent(out CrowdRenderer renderer) && renderer.enabled ? renderer : null;
    }
}
