using System.IO;
using System.Linq;
using UnityEditor;
using UnityEngine;

namespace Anim.Unity.Editor
{
    /// <summary>Bakes a rig from the selected model, with its own clips and any others that are selected.</summary>
    internal static class RigMenu
    {
        const string Item = "Assets/Create/anim/Rig From Model";

        static GameObject[] Models => Selection.GetFiltered<GameObject>(SelectionMode.Assets);

        [MenuItem(Item, true)]
        static bool CanBake() => Models.Length == 1;

        [MenuItem(Item)]
        static void Bake()
        {
            var model = Models[0];
            string source = AssetDatabase.GetAssetPath(model);
            var clips = AssetDatabase.LoadAllAssetRepresentationsAtPath(source).OfType<AnimationClip>()
                .Union(Selection.objects.OfType<AnimationClip>());
            string path = EditorUtility.SaveFilePanelInProject(
                "Save the rig", model.name, "animrig", "", Path.GetDirectoryName(source));
            if (path.Length == 0) return;

            using var recorder = new ModelRecorder(model.name, new ModelNodes(model.transform).Sources);
            foreach (var clip in clips) Record(recorder, model, clip);
            using var rig = recorder.Builder.Build();
            rig.Save(FileUtil.GetPhysicalPath(path));
            AssetDatabase.ImportAsset(path);
        }

        static void Record(ModelRecorder recorder, GameObject model, AnimationClip clip)
        {
            // A fresh copy, so that no channel keeps the value of the clip before.
            var puppet = Object.Instantiate(model);
            try
            {
                var nodes = new ModelNodes(puppet.transform).Transforms;
                int index = recorder.Record(clip.name, clip.length, clip.frameRate, (time, locals) =>
                {
                    clip.SampleAnimation(puppet, time);
                    for (int node = 0; node < locals.Length; node++) locals[node] = UnitySpace.Local(nodes[node]);
                });
                foreach (var call in AnimationUtility.GetAnimationEvents(clip))
                {
                    float time = Mathf.Clamp(call.time, 0, clip.length);
                    recorder.Builder.AddEvent(index, call.functionName, time, payload: call.stringParameter);
                }
            }
            finally
            {
                Object.DestroyImmediate(puppet);
            }
        }
    }
}
