using System;
using System.Collections.Generic;
using System.Linq;
using Unity.Collections;
using UnityEngine;
using UnityEngine.Jobs;

namespace Anim.Unity
{
    /// <summary>The characters that Transforms show. One job writes all their bones.</summary>
    internal sealed class Followers : IDisposable
    {
        readonly Stage stage;
        readonly AnimLayout layout;
        readonly Dictionary<AnimCharacter, int> indices = new Dictionary<AnimCharacter, int>();

        // These four are in the same order, with a run of `transforms` for each character.
        readonly List<Follower> all = new List<Follower>();
        AnimCharacter[] ids;
        NativeArray<int> rows;
        TransformAccessArray transforms;

        NativeArray<Bone> bones;
        NativeArray<AnimMatrix3x4> matrices;
        AnimPlacement[] placements;
        AnimLodOutcome[] outcomes;
        float[] morphs;

        internal Followers(Stage stage)
        {
            this.stage = stage;
            layout = stage.Binding.CreateBoneLayout();
            bones = new NativeArray<Bone>(stage.Binding.Bones.ToArray(), Allocator.Persistent);
            transforms = new TransformAccessArray(bones.Length);
        }

        internal Span<AnimCharacter> Ids => Arrays.Reserve(ref ids, all.Count);

        internal Follower Find(AnimCharacter id) => indices.TryGetValue(id, out int index) ? all[index] : null;

        internal void Add(Character character)
        {
            var follower = new Follower(character, stage);
            character.Id = stage.Crowd.Spawn();
            indices.Add(character.Id, all.Count);
            all.Add(follower);
            Ids[all.Count - 1] = character.Id;
            foreach (var bone in follower.Bones) transforms.Add(bone);
        }

        internal void Remove(Character character)
        {
            var (id, index, last) = (character.Id, indices[character.Id], all.Count - 1);
            // From the end of the run, so that the last run takes its place in order.
            for (int bone = bones.Length - 1; bone >= 0; bone--) transforms.RemoveAtSwapBack(index * bones.Length + bone);
            (all[index], ids[index]) = (all[last], ids[last]);
            indices[ids[index]] = index;
            indices.Remove(id);
            all.RemoveAt(last);
            character.Id = default;
            stage.Crowd.Despawn(id);
        }

        internal void BeforeUpdate()
        {
            var places = Arrays.Reserve(ref placements, all.Count);
            for (int i = 0; i < places.Length; i++) places[i] = all[i].BeforeUpdate();
            stage.Crowd.SetPlacements(Ids, places);
        }

        internal AnimBuffer Bones(int rowCount) =>
            all.Count == 0 ? default : AnimBuffer.Matrices(layout, NativeArrays.Reserve(ref matrices, rowCount * bones.Length).AsSpan());

        internal AnimBuffer Morphs(int rowCount) =>
            all.Count == 0 || MorphCount == 0 ? default : AnimBuffer.Morphs(Arrays.Reserve(ref morphs, rowCount * MorphCount));

        internal void AfterUpdate()
        {
            if (all.Count == 0) return;
            stage.Crowd.GetPlacements(Ids, placements.AsSpan(0, all.Count));
            stage.Crowd.GetLodOutcomes(Ids, Arrays.Reserve(ref outcomes, all.Count));
            NativeArrays.Reserve(ref rows, all.Count);
            for (int i = 0; i < all.Count; i++)
            {
                bool isWritten = outcomes[i] == AnimLodOutcome.Posed || outcomes[i] == AnimLodOutcome.Interpolated;
                rows[i] = isWritten ? ids[i].Row() : AnimRig.None;
                all[i].AfterUpdate(placements[i]);
                if (isWritten) all[i].SetBlendShapes(morphs.AsSpan(rows[i] * MorphCount, MorphCount));
            }
            new WriteBones { Bones = bones, Matrices = matrices, Rows = rows }.Schedule(transforms).Complete();
        }

        public void Dispose()
        {
            foreach (var follower in all) follower.Character.Id = default;
            transforms.Dispose();
            bones.Dispose();
            if (rows.IsCreated) rows.Dispose();
            if (matrices.IsCreated) matrices.Dispose();
            layout.Dispose();
        }

        int MorphCount => stage.Rig.Morphs.Count;

        struct WriteBones : IJobParallelForTransform
        {
            [ReadOnly] public NativeArray<Bone> Bones;
            [ReadOnly] public NativeArray<AnimMatrix3x4> Matrices;
            [ReadOnly] public NativeArray<int> Rows;

            public void Execute(int index, TransformAccess transform)
            {
                int count = Bones.Length, bone = index % count;
                if (Rows[index / count] == AnimRig.None) return;
                var row = Matrices.AsReadOnlySpan().Slice(Rows[index / count] * count, count);
                if (!transform.isValid || !Bones[bone].TryGetLocal(row, bone, out var local)) return;
                transform.localPosition = UnitySpace.Copy(local.Translation);
                transform.localRotation = UnitySpace.Copy(local.Rotation);
                transform.localScale = UnitySpace.Copy(local.Scale);
            }
        }
    }
}
