using System;
using System.Diagnostics;
using System.IO;
using System.Runtime.InteropServices;
using System.Text;

namespace Anim.Tests
{
    /// <summary>
    /// The twin of host.c. It saves the last matrices and the count of events, and prints the
    /// nanoseconds that each character took in the fastest frame.
    /// </summary>
    static class Host
    {
        public static void Run(string graphPath, int count, int frames, string outputPath, string rigPath)
        {
            using var rig = rigPath != null ? AnimRig.Load(rigPath) : AnimRig.Mannequin();
            using var graph = AnimGraph.Load(rig, graphPath);
            using var crowd = AnimCrowd.Create(graph);
            using var layout = AnimLayout.Model(rig);
            var (x, y) = (graph.FindParameter("x"), graph.FindParameter("y"));
            var (characters, values) = (new AnimCharacter[count], new float[count]);
            var matrices = new AnimMatrix3x4[count * rig.Joints.Count];
            crowd.Spawn(characters);
            for (int i = 0; i < count; i++)
            {
                crowd.Seek(characters[i], i / 64.0);
                crowd.Set(characters[i], y, (i % 31 + 1) / 64.0);
            }

            long fastest = long.MaxValue, footsteps = 0;
            for (int frame = 0; frame < frames; frame++)
            {
                for (int i = 0; i < count; i++) values[i] = ((i + frame) % 29 + 1) / 64f;
                long start = Stopwatch.GetTimestamp();
                crowd.Set(characters, x, values);
                crowd.Update(1.0 / 60, AnimBuffer.Matrices(layout, matrices.AsSpan()));
                footsteps += crowd.ReadEvents().Length;
                fastest = Math.Min(fastest, Stopwatch.GetTimestamp() - start);
            }

            using var file = new BinaryWriter(File.Create(outputPath));
            file.Write(MemoryMarshal.AsBytes(matrices.AsSpan()).ToArray());
            file.Write(Encoding.ASCII.GetBytes(footsteps.ToString()));
            Console.WriteLine(Math.Round(fastest * 1e9 / Stopwatch.Frequency / count));
        }
    }
}
