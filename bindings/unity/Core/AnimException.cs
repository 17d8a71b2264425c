using System;

namespace Anim
{
    /// <summary>A call failed and changed nothing. The message names the cause and its place.</summary>
    public sealed class AnimException : Exception
    {
        /// <summary>The kind of failure.</summary>
        public AnimStatus Status { get; }

        internal AnimException(AnimStatus status, string message) : base(message) => Status = status;
    }
}
