// Drives the shipped level `crates` for two seconds, in Unity's axes.
using System;
using Nadir;

static class Drive
{
    static void Main()
    {
        using (var play = new Play("crates", new Options { Axes = Axes.Unity }))
        {
            NdBody car = play.Find("player");
            play.SetAction("throttle", 1);
            play.Step(120);
            Console.WriteLine($"Forward at {play.GetBody(car).Velocity.Linear.Z:F0} m/s");
            Console.WriteLine(play.Hash);
        }
    }
}
