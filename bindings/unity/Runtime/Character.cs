using System;
using UnityEngine;

namespace Anim.Unity
{
    /// <summary>On a copy of a crowd's model: makes it one of the crowd's characters while it is enabled.</summary>
    [DisallowMultipleComponent, AddComponentMenu("anim/Character")]
    public sealed class Character : MonoBehaviour
    {
        [SerializeField] Crowd crowd;
        [Tooltip("Whether root motion moves this Transform.")]
        public bool applyRootMotion;
        [Tooltip("Another copy of the model, outside this one, with Rigidbodies. While it is active, they are blended in.")]
        public Transform ragdoll;
        [Range(0, 1)]
        public float physicsWeight = 1;

        Stage stage;

        /// <summary>The crowd's event, for this character alone.</summary>
        public event Action<AnimEvent> Event;

        /// <summary>Setting it starts the character afresh in that crowd.</summary>
        public Crowd Crowd
        {
            get => crowd;
            set
            {
                OnDisable();
                crowd = value;
                if (isActiveAndEnabled) OnEnable();
            }
        }

        /// <summary>For the crowd's calls; 0 while it is in none.</summary>
        public AnimCharacter Id { get; internal set; }

        /// <summary>How far the last update took it, in its own frame at scale 1.</summary>
        public Pose RootMotion
        {
            get
            {
                var motion = Handedness.Flip(Core.GetRootMotion(Id));
                var turn = Quaternion.AngleAxis((float)motion.Yaw * Mathf.Rad2Deg, Vector3.up);
                return new Pose(UnitySpace.Copy((AnimVec3)motion.Translation), turn);
            }
        }

        /// <summary>Sets a float or an int, by its id from <see cref="AnimGraph.FindParameter"/>.</summary>
        public void Set(int parameter, float value) => Core.Set(Id, parameter, value);

        /// <summary>Sets a bool, or fires a trigger.</summary>
        public void Set(int parameter, bool value) => Core.Set(Id, parameter, value);

        /// <summary>Sets a vector, given in Unity's space.</summary>
        public void Set(int parameter, Vector3 value) => Core.Set(Id, parameter, value.ToAnim());

        /// <summary>Sets a rotation, given in Unity's space.</summary>
        public void Set(int parameter, Quaternion value) => Core.Set(Id, parameter, value.ToAnim());

        /// <summary>Activates <see cref="ragdoll"/> in the pose that is shown.</summary>
        public void StartRagdoll() => Follower.Ragdoll.Start(Follower.Bones);

        /// <summary>Deactivates it. The character blends back to its animation from where it lies.</summary>
        public void StopRagdoll() => Follower.Ragdoll.Stop(stage.Nodes);

        internal void Raise(in AnimEvent happened) => Event?.Invoke(happened);

        AnimCrowd Core => Joined.Crowd;

        Follower Follower => Joined.Followers.Find(Id);

        Stage Joined => Id != default ? stage : throw new InvalidOperationException($"\"{name}\" is in no crowd");

        void OnEnable()
        {
            if (crowd == null || Id != default) return;
            stage = crowd.Stage;
            stage.Followers.Add(this);
        }

        void OnDisable()
        {
            if (Id != default) stage.Followers.Remove(this);
        }
    }
}
