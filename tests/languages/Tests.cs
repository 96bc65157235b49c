// Tests of Nadir.cs. It leaves a recording in host.rec, and prints its hash last.
using System;
using System.Collections.Generic;
using System.Text;
using Nadir;
using UnityEngine;

static class Tests
{
    const double G = 9.81;
    static readonly string Project = Environment.GetEnvironmentVariable("PROJECT");

    static void Check(bool holds, string what)
    {
        if (!holds)
            throw new InvalidOperationException(what);
    }

    static void Equal(object a, object b) => Check(Equals(a, b), $"{a} is not {b}");

    static void Near(double a, double b, double tolerance) => Check(Math.Abs(a - b) <= tolerance, $"{a} is not near {b}");

    static T Throws<T>(string text, Action action) where T : Exception
    {
        try { action(); }
        catch (T error) when (error.Message.Contains(text)) { return error; }
        throw new InvalidOperationException($"nothing threw '{text}'");
    }

    static NdPose At(float x, float y, float z) => new NdPose(new Vector3(x, y, z));

    static void ABallFallsAndLands()
    {
        var options = new Options { Project = Project, ReportEvents = true, Tunables = { ["height"] = 20 } };
        using (var play = new Play("main", options))
        {
            play.Step(60);
            Near(play.ReadFrame().Bodies[0].Pose.Position.Y, 20 - G / 2, 0.1);
            play.Step(90);
            NdPlayEvent landing = play.ReadFrame().Events[0];
            Equal(landing.Kind, NdEventKind.Contact);
            Near(landing.Tick / 60.0, Math.Sqrt(2 * 19.5 / G), 0.05);
            Near(play.Advance(1.5 / 60), 0.5, 1e-6);
            Equal(play.Info.Tick, 151UL);
            Equal(play.Bodies().Length, 2);
            Near(Convert.ToDouble(play.GetTunable("height"), null), 20, 0);
            Equal(play.ListTunables().Length, 2);
        }
    }

    // In Unity, +Z is forward, and a positive turn about +Y is to the right, toward +X.
    static void UnitysAxesAreLeftHanded()
    {
        using (var play = new Play(null, new Options { Axes = Axes.Unity }))
        {
            play.AddBody(Shape.Box(500, 1, 500));
            float half = (float)Math.Sqrt(0.5);
            NdBody ahead = play.Spawn("vehicles.hover_car", At(0, 2, 30), 1);
            NdBody right = play.Spawn("vehicles.hover_car", new NdPose(new Vector3(0, 2, 0), new Quaternion(0, half, 0, half)), 2);
            Near((double)play.Query("(...).position.z", ahead), -30, 0);
            play.SetAction("throttle", 1);
            play.SetAction("throttle", 1, 2);
            play.Step(60);
            Check(play.GetBody(ahead).Velocity.Linear.Z > 3, "forward is +Z");
            Check(play.GetBody(right).Velocity.Linear.X > 3, "a quarter turn faces +X");
            play.SetAction("steer", 1);
            play.Step(30);
            NdPlayBody turning = play.GetBody(ahead);
            Quaternion rotation = turning.Pose.Rotation;
            Vector3 position = turning.Pose.Position;
            Check(turning.Velocity.Angular.Y > 0 && rotation.y * rotation.w > 0 && position.x > 0, "right is positive");
            Equal(play.Query("...", new NdPoint(1, 2, 3)), new NdPoint(1, 2, 3));
            Equal(play.Query("(...).z", new NdVec3(1, 2, 3)), -3.0);
        }
    }

    // Each slope is y = z, in the host's axes. The mesh's front faces up, by the host's winding.
    static void GroundMeansTheSameInEachConvention()
    {
        foreach (Axes axes in new[] { Axes.Nadir, Axes.Unity, Axes.Godot })
        {
            var corners = new[] { new NdVec3(0, 9, 9), new NdVec3(9, -9, -9), new NdVec3(-9, -9, -9) };
            int[] order = axes == Axes.Godot ? new[] { 0, 2, 1 } : new[] { 0, 1, 2 };
            foreach (Shape shape in new[] { Shape.Mesh(corners, order), Shape.Heightfield(new float[,] { { -9, -9 }, { 9, 9 } }, 18) })
            {
                using (var play = new Play(null, new Options { Axes = axes }))
                {
                    NdVec3[] c = play.Triangles(play.AddBody(shape));
                    double up = (c[1].Z - c[0].Z) * (c[2].X - c[0].X) - (c[1].X - c[0].X) * (c[2].Z - c[0].Z);
                    Equal(up > 0, axes != Axes.Godot);
                    NdBody ball = play.AddBody(Shape.Sphere(0.5f), At(0, 1, 0), NdBodyType.Dynamic);
                    play.Step(60);
                    NdPoint end = play.GetBody(ball).Pose.Position;
                    Check(end.Z < -1, $"the ball rolls toward -Z in {axes}");
                    Near(end.Y - end.Z, Math.Sqrt(0.5), 0.02);
                }
            }
        }
    }

    static void ValuesKeepTheirKind()
    {
        using (var play = new Play("main", new Options { Project = Project }))
        {
            var sent = new object[] { 1L, 2.5, "a\0é", "", false, play.Find("ball"), new NdQuat(0, 1, 0, 0) };
            play.SetState("sent", new Dictionary<string, object> { ["list"] = sent });
            var back = (object[])((Dictionary<object, object>)play.GetState("sent"))["list"];
            for (int i = 0; i < sent.Length; i++)
                Equal(back[i], sent[i]);
            Equal(play.Call("select('#', ...)", null), 1L);
            Equal(play.Call("#'é'"), 2L);
            sent[0] = sent;
            Throws<ArgumentException>("32 deep", () => play.SetState("sent", sent));
        }
    }

    static void ErrorsComeBackAndThePlayGoesOn()
    {
        Play play = null;
        var options = new Options { Project = Project, TimeLimit = 0.2, Log = line => throw new FormatException(line) };
        options.Functions["twice"] = arguments => { GC.Collect(); return new[] { $"{arguments[0]}{arguments[0]}" }; };
        options.Functions["close"] = arguments => { play.Dispose(); return null; };
        using (play = new Play("main", options))
        {
            Equal(play.Call("nadir.host.twice(7)[1]"), "77");
            Check(Throws<NadirException>("dispose", () => play.Call("nadir.host.close()")).InnerException != null, "cause");
            Throws<FormatException>("hello", () => play.Call("print 'hello'"));
            foreach (string fault in new[] { "error", "loop" })
            {
                play.SetState("fault", fault);
                Throws<NadirException>("main.lua:", () => play.Step());
            }
            play.SetState("fault", null);
            play.Step();
        }
        Throws<ObjectDisposedException>("", () => play.Step());
        Throws<NadirException>("nowhere", () => new Play("nowhere").Dispose());
        Throws<NadirException>("rate", () => new Play(null, new Options { Rate = -1 }).Dispose());
    }

    static void ALoaderServesTheFiles()
    {
        string source = "return { build = function(_, state) state.version = 1 end }";
        var options = new Options { Load = path => path == "levels/main.lua" ? Encoding.UTF8.GetBytes(source) : null };
        using (var play = new Play("main", options))
        {
            source = source.Replace("1", "2");
            play.Reload();
            source = "return {";
            Throws<NadirException>("main.lua:1", play.Reload);
            Equal(play.GetState("version"), 2L);
        }
    }

    static void Main()
    {
        ABallFallsAndLands();
        UnitysAxesAreLeftHanded();
        GroundMeansTheSameInEachConvention();
        ValuesKeepTheirKind();
        ErrorsComeBackAndThePlayGoesOn();
        ALoaderServesTheFiles();

        using (var play = new Play(null))
        {
            play.Record("host.rec");
            play.AddBody(Shape.Cylinder(99, 1), fields: new Dictionary<string, object> { ["friction"] = 0.25 });
            play.Spawn("vehicles.racer", At(0, 2, 0), 1);
            play.SetAction("throttle", 1);
            ulong start = play.Checkpoint();
            play.Step(60);
            string hash = play.Hash;
            play.Restore(start);
            play.Step(60);
            Equal(play.Hash, hash);
            Console.WriteLine(hash);
        }
    }
}
