using System;
using UnityEngine;

namespace Anim.Unity
{
    /// <summary>
    /// Characters of one rig and one graph, updated in one call. A <see cref="Character"/> shows one
    /// through its Transforms, and a <see cref="CrowdRenderer"/> draws all the others.
    /// </summary>
    // Before other scripts' LateUpdate, so that they see this frame's poses, as with an Animator.
    [DefaultExecutionOrder(-100), DisallowMultipleComponent, AddComponentMenu("anim/Crowd")]
    public sealed class Crowd : MonoBehaviour
    {
        [Header("Read when the crowd is first used")]
        public RigAsset rig;
        public GraphAsset graph;
        [Tooltip("The model's prefab, in the rig's rest pose.")]
        public GameObject model;
        [Tooltip("0 for one per core."), Range(0, 256)]
        public int threads = 1;
        [Tooltip("Whether characters from Spawn walk where their root motion takes them.")]
        public bool applyRootMotion;
        [Tooltip("Whether the spring bones of a rig from a VRM file swing.")]
        public bool swingSprings;
        [Tooltip("By rising distance from the main camera.")]
        public LodLevel[] levelsOfDetail = Array.Empty<LodLevel>();
        [Tooltip("Feet are placed on these layers, if there are any. Leave the characters' own out.")]
        public LayerMask ground;

        [Header("Read in every frame")]
        [Tooltip("Turn this off to call Advance yourself.")]
        public bool updatesItself = true;

        Stage stage;

        /// <summary>Raised after an update for each of its events. <see cref="Graph"/> has their names.</summary>
        public event Action<AnimEvent> Event;

        /// <summary>Everything else that a crowd can do. It is right-handed: see <see cref="UnitySpace"/>.</summary>
        public AnimCrowd Core => Stage.Crowd;

        /// <summary>For finding parameters, slots and events.</summary>
        public AnimGraph Graph => Stage.Graph;

        /// <summary>For finding clips and joints.</summary>
        public AnimRig Rig => Stage.Rig;

        internal Stage Stage => stage ??= new Stage(this);

        /// <summary>Adds a character that has no GameObject.</summary>
        public AnimCharacter Spawn(Vector3 position, Quaternion rotation, float scale = 1)
        {
            var character = Core.Spawn();
            try
            {
                SetPlacement(character, position, rotation, scale);
            }
            catch
            {
                Core.Despawn(character);
                throw;
            }
            return character;
        }

        /// <summary>Removes a character that came from <see cref="Spawn"/>.</summary>
        public void Despawn(AnimCharacter character)
        {
            if (Stage.Followers.Find(character) != null)
                throw new InvalidOperationException("this character lasts as long as its Character is enabled");
            Core.Despawn(character);
        }

        /// <summary>Places a character that came from <see cref="Spawn"/>.</summary>
        public void SetPlacement(AnimCharacter character, Vector3 position, Quaternion rotation, float scale = 1) =>
            Core.SetPlacement(character, new AnimPlacement(position.ToAnim(), rotation.ToAnim(), scale));

        /// <summary>Where a character is.</summary>
        public Pose GetPlacement(AnimCharacter character) => Core.GetPlacement(character).ToUnity();

        /// <summary>One update of every character.</summary>
        public void Advance(double seconds)
        {
            var running = Stage;
            running.Update(seconds);
            foreach (var happened in running.Crowd.ReadEvents())
            {
                Event?.Invoke(happened);
                running.Followers.Find(happened.Character)?.Character.Raise(happened);
            }
        }

        void LateUpdate()
        {
            if (updatesItself && stage != null) Advance(Time.deltaTime);
            stage?.Draw();
        }

        void OnDestroy()
        {
            stage?.Dispose();
            stage = null;
        }
    }
}
