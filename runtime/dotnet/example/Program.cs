// Plays the `hero` sample in a terminal. With --link, the editor can attach. Piped input is one key for each frame.
using System;
using System.IO;
using System.Numerics;
using System.Threading;
using Limber;
using Limber.Example;
using static HeroGraph;

const float Step = 1 / 30f;

using Graph graph = Graph.Open(Path.Combine(AppContext.BaseDirectory, "exports", "hero.default.limber"));
using var hero = new Instance(graph);
using var scratch = new Scratch(graph);
using var pose = new SkeletonPose(graph);
using Link? link = args.AsSpan().Contains("--link") ? Link.Open() : null;
var matrices = new Matrix4x4[graph.Joints.Count];
int steps = 0;
double attackUntil = 0, waveUntil = 0; // A terminal does not say when a key is let go.

Console.Write(SideView.Clear);
for (char key = ReadKey(); key != 'q'; key = ReadKey())
{
    Steer(key);
    link?.Serve("hero", hero, Step);
    hero.Update(Step);
    hero.WorldTransform = hero.RootMotion.ApplyTo(hero.WorldTransform);
    foreach (GraphEvent reported in hero.Events)
    {
        if (reported.Id is Events.STEP_LEFT or Events.STEP_RIGHT && reported.Weight > 0.5f)
        {
            steps++;
        }
    }
    hero.RunTasks(scratch, pose);
    pose.GetModelMatrices(matrices);

    Console.Write(SideView.Draw(graph.Joints, matrices, hero.WorldTransform));
    string states = string.Join(", ", hero.GetStates());
    Console.WriteLine($"{hero.WorldTransform.Translation.Z:F1} m, {steps} steps: {states}".PadRight(SideView.Width));
    Console.WriteLine("0-6 speed   Space jump   C crouch   A attack   W wave   Q quit");
}

void Steer(char key)
{
    switch (key)
    {
        case >= '0' and <= '6':
            hero.Set(Parameters.SPEED, key - '0');
            break;
        case ' ':
            hero.Fire(Parameters.JUMP);
            break;
        case 'a':
            attackUntil = hero.Time + 1;
            break;
        case 'w':
            waveUntil = hero.Time + 2;
            break;
        case 'c':
            hero.Set(Parameters.CROUCH, !hero.Get(Parameters.CROUCH));
            break;
    }
    hero.Set(Parameters.ATTACK, hero.Time < attackUntil ? Ids.A_ : Ids.NONE);
    hero.Set(Parameters.ACTION, hero.Time < waveUntil ? Ids.WAVE : Ids.NONE);
}

static char ReadKey()
{
    if (Console.IsInputRedirected)
    {
        return Console.Read() is int piped and >= 0 ? (char)piped : 'q';
    }
    Thread.Sleep(TimeSpan.FromSeconds(Step));
    return Console.KeyAvailable ? char.ToLowerInvariant(Console.ReadKey(intercept: true).KeyChar) : '\0';
}
