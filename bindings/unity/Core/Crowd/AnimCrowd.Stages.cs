using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Threading;
using static Anim.Native;

namespace Anim
{
    /// <summary>Changes a tile's poses, on several threads at once if the update has them.</summary>
    public delegate void StageFunction(StageTile tile);

    /// <summary>A member of a stage's state. A saved game keeps those whose names are still there.</summary>
    public struct StateField
    {
        /// <summary>No other field of the stage has it.</summary>
        public string Name;
        /// <summary>Of its numbers.</summary>
        public AnimStateType Kind;
        /// <summary>How many numbers it has; at least 1.</summary>
        public int Count;
        /// <summary>In bytes.</summary>
        public int Offset;
    }

    /// <summary>A function that every pose goes through, and the state that it keeps for each character.</summary>
    public sealed class CustomStage
    {
        /// <summary>Saved games know it by this.</summary>
        public string Name;
        /// <summary>Where it runs among the crowd's own.</summary>
        public AnimStagePlace Place = AnimStagePlace.Last;
        /// <summary>If it throws, the next update to end throws that.</summary>
        public StageFunction Run;
        /// <summary>A new character's state, up to 4096 bytes.</summary>
        public byte[] FreshState = Array.Empty<byte>();
        /// <summary>The members of the state.</summary>
        public StateField[] Fields = Array.Empty<StateField>();
    }

    /// <summary>One to eight characters. Each span has at least one value for each.</summary>
    public readonly unsafe ref struct StageTile
    {
        readonly AnimTile* tile;
        readonly int stateSize;

        internal StageTile(AnimTile* tile, int stateSize)
        {
            this.tile = tile;
            this.stateSize = stateSize;
        }

        /// <summary>How many characters it has.</summary>
        public int Count => tile->Count;

        /// <summary>Whose pose it is.</summary>
        public AnimCharacter Character(int index) => At(index)->Character;

        /// <summary>Where it is, after this update's root motion.</summary>
        public AnimPlacement Placement(int index) => At(index)->Placement;

        /// <summary>Seconds of its own clock since the stage last ran for it.</summary>
        public double Dt(int index) => At(index)->Dt;

        /// <summary>Whether it was spawned, culled or teleported since then.</summary>
        public bool IsFirst(int index) => At(index)->IsFirst;

        /// <summary>Whether to make its last pose again. Changes to its state are then not kept.</summary>
        public bool IsReplay(int index) => At(index)->IsReplay;

        /// <summary>Its state, to read and change.</summary>
        public ref T State<T>(int index) where T : unmanaged
        {
            CheckLength("state", sizeof(T), stateSize);
            return ref *(T*)At(index)->State;
        }

        /// <summary>One joint's transform, relative to its parent.</summary>
        public void GetJoint(int joint, Span<AnimTransform> transforms)
        {
            fixed (AnimTransform* to = transforms.Slice(0, Count)) Check(anim_tile_get_joint(tile, joint, to));
        }

        /// <summary>Sets it.</summary>
        public void SetJoint(int joint, ReadOnlySpan<AnimTransform> transforms)
        {
            fixed (AnimTransform* given = transforms.Slice(0, Count)) Check(anim_tile_set_joint(tile, joint, given));
        }

        /// <summary>One joint's matrix in model space.</summary>
        public void GetModelMatrix(int joint, Span<AnimMatrix> matrices)
        {
            fixed (AnimMatrix* to = matrices.Slice(0, Count)) Check(anim_tile_get_model_matrix(tile, joint, to));
        }

        /// <summary>One morph target's weight.</summary>
        public void GetMorph(int morph, Span<float> weights)
        {
            fixed (float* to = weights.Slice(0, Count)) Check(anim_tile_get_morph(tile, morph, to));
        }

        /// <summary>Sets it.</summary>
        public void SetMorph(int morph, ReadOnlySpan<float> weights)
        {
            fixed (float* given = weights.Slice(0, Count)) Check(anim_tile_set_morph(tile, morph, given));
        }

        AnimStageCharacter* At(int index)
        {
            if ((uint)index >= (uint)Count) throw Invalid($"no character #{index} in a tile of {Count}");
            return tile->Characters + index;
        }
    }

    public sealed unsafe partial class AnimCrowd
    {
        StageCall[] stageCalls = Array.Empty<StageCall>();

        /// <summary>Replaces your own stages. Characters keep their state by the names of stages and fields.</summary>
        public void SetStages(IReadOnlyList<CustomStage> stages)
        {
            using var pins = new Pins();
            var calls = new StageCall[stages.Count];
            var native = new AnimStage[stages.Count];
            for (int i = 0; i < stages.Count; i++)
            {
                var stage = stages[i];
                var fields = new AnimStateField[stage.Fields.Length];
                for (int f = 0; f < fields.Length; f++)
                {
                    var field = stage.Fields[f];
                    fields[f] = new AnimStateField { Name = pins.Add(field.Name), Kind = field.Kind, Count = field.Count, Offset = field.Offset };
                }
                calls[i] = new StageCall(stage);
                var own = AnimStage.Default;
                own.Name = pins.Add(stage.Name);
                own.Place = stage.Place;
                own.Run = stage.Run == null ? IntPtr.Zero : StageCall.Function;
                own.User = calls[i].User;
                own.StateSize = stage.FreshState.Length;
                own.FreshState = pins.Add(stage.FreshState);
                own.Fields = pins.Add(fields);
                own.FieldCount = fields.Length;
                native[i] = own;
            }
            Check(anim_crowd_set_stages(this, pins.Add(native), native.Length));
            stageCalls = calls;
        }

        /// <summary>A character's state in the stage at this index of <see cref="SetStages"/>.</summary>
        public T GetStageState<T>(AnimCharacter character, int stage) where T : unmanaged
        {
            T state;
            Check(anim_crowd_get_stage_states(this, &character, 1, stage, &state, sizeof(T), 0));
            return state;
        }

        /// <summary>Replaces characters' states in a stage, which is how it gets their inputs.</summary>
        public void SetStageStates<T>(ReadOnlySpan<AnimCharacter> characters, int stage, ReadOnlySpan<T> states) where T : unmanaged
        {
            CheckLength(nameof(states), states.Length, characters.Length);
            fixed (AnimCharacter* who = characters)
            fixed (T* given = states)
                Check(anim_crowd_set_stage_states(this, who, characters.Length, stage, given, sizeof(T), 0));
        }

        internal void ThrowStageFailure()
        {
            foreach (var call in stageCalls)
            {
                var failure = Interlocked.Exchange(ref call.Failure, null);
                if (failure != null) ExceptionDispatchInfo.Capture(failure).Throw();
            }
        }
    }

    /// <summary>A stage at an address that the library can keep. An exception must not cross native frames.</summary>
    internal sealed unsafe class StageCall
    {
        // IL2CPP calls back only static methods, and the delegate must outlive its pointer.
        static readonly AnimStageFn Callback = Call;
        internal static readonly IntPtr Function = Marshal.GetFunctionPointerForDelegate(Callback);

        internal Exception Failure;

        readonly StageFunction run;
        readonly int stateSize;
        // Weak, so that a function which refers to its crowd does not keep it alive. The crowd holds this.
        GCHandle self;

        internal StageCall(CustomStage stage)
        {
            run = stage.Run;
            stateSize = stage.FreshState.Length;
            self = GCHandle.Alloc(this, GCHandleType.Weak);
        }

        ~StageCall()
        {
            if (self.IsAllocated) self.Free();
        }

        internal void* User => (void*)GCHandle.ToIntPtr(self);

        [AOT.MonoPInvokeCallback(typeof(AnimStageFn))]
        static void Call(void* user, AnimTile* tile)
        {
            var call = (StageCall)GCHandle.FromIntPtr((IntPtr)user).Target;
            try
            {
                call.run(new StageTile(tile, call.stateSize));
            }
            catch (Exception exception)
            {
                Interlocked.CompareExchange(ref call.Failure, exception, null);
            }
        }
    }
}
