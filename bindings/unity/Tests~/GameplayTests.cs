using System.Linq;

namespace Anim.Tests
{
    /// <summary>Notices, machines and enums.</summary>
    static class GameplayTests
    {
        const string Graph = @"{""version"": 3,
            ""parameters"": {""gait"": {""type"": ""enum"", ""values"": [""stand"", ""go""]}},
            ""clips"": {""wave"": {""events"": [{""name"": ""greeting"", ""time"": 0.1, ""duration"": 0.5}]}},
            ""nodes"": {
                ""idle"": {""type"": ""clip"", ""clip"": ""idle""}, ""walk"": {""type"": ""clip"", ""clip"": ""walk""},
                ""legs"": {""type"": ""select"", ""parameter"": ""gait"", ""cases"": {""stand"": ""idle"", ""go"": ""walk""}},
                ""root"": {""type"": ""slot"", ""input"": ""legs""}}}";

        public static void A_machine_says_where_it_is_and_why()
        {
            using var rig = AnimRig.Mannequin();
            using var graph = AnimGraph.Compile(rig, Graph);
            using var crowd = AnimCrowd.Create(graph);
            var who = crowd.Spawn();
            int gait = graph.FindParameter("gait"), legs = graph.Find(AnimNameKind.Machine, "legs");
            crowd.SetRecording(who, true);
            crowd.Update(0.1);
            crowd.Set(who, gait, graph.FindChoice(gait, "go"));
            crowd.Update(0.125);
            Expect.Equal("Left,Entered", string.Join(",", crowd.ReadNotices().ToArray().Select(it => it.Kind)));
            var status = crowd.GetMachineStatus(who, legs);
            Expect.Equal(("go", 0.125), (graph.GetName(AnimNameKind.State, status.State), status.Time));
            Expect.Equal(("gait", 1.0), crowd.GetTakenTransitions(who).Single().Readings.Single());
            Expect.Equal(AnimVerdict.ConditionFalse, crowd.CheckTransitions(who, legs)[0].Verdict);
        }

        public static void A_shot_that_is_stopped_is_interrupted_with_its_span()
        {
            using var rig = AnimRig.Mannequin();
            using var graph = AnimGraph.Compile(rig, Graph);
            using var crowd = AnimCrowd.Create(graph);
            var who = crowd.Spawn();
            int shot = crowd.PlayShot(who, 0, rig.FindClip("wave"));
            crowd.Update(0.2);
            crowd.Stop(who, 0, 0);
            crowd.Update(0.1);
            var (ended, notice) = (crowd.ReadEvents()[0], crowd.ReadNotices()[0]);
            Expect.True(ended.Kind == AnimEventKind.End && ended.IsInterrupted, "the span is cut short");
            Expect.Equal((AnimNoticeKind.Interrupted, shot), (notice.Kind, notice.Shot));
        }
    }
}
