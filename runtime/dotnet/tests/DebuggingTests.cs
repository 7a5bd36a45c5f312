using System;
using System.IO;
using System.Net;
using System.Net.Sockets;
using System.Text;
using System.Threading;
using static Limber.Tests.Assert;

namespace Limber.Tests
{
    internal static class DebuggingTests
    {
        private static readonly IPEndPoint AnyPort = new IPEndPoint(IPAddress.Loopback, 0);

        /// <summary>The script <c>check</c> then asks <c>limber why</c> about it.</summary>
        public static void ARecorderWritesAHeroWhoJumps()
        {
            string path = Path.Combine(AppContext.BaseDirectory, "jump.limrec");
            File.Delete(path);
            using var hero = new Character("hero");
            var recorder = new Recorder(path);
            for (int frame = 0; frame < 60; frame++)
            {
                if (frame == 50)
                {
                    hero.Instance.Fire(HeroGraph.Parameters.JUMP);
                }
                recorder.Record(hero.Instance, 1 / 60f);
                hero.Instance.Update(1 / 60f);
            }
            recorder.Flush();
            True(new FileInfo(path).Length > 0);
            recorder.Dispose();
            Throws<ObjectDisposedException>(recorder.Flush);
            Refuses(LimberStatus.IO, "stick", () => new Recorder(Character.Export("stick")).Dispose());
        }

        public static void AnEditorWithTheTokenIsToldOfTheCharacter()
        {
            using var stick = new Character("stick");
            using Link link = Link.Open(AnyPort, "sesame");
            using var editor = new TcpClient();
            editor.Connect(IPAddress.Loopback, link.Port);
            // A greeting as runtime/src/link/wire.rs has it: the length, the tag, version 1 and the token.
            editor.Client.Send(Encoding.ASCII.GetBytes("\u000f\0\0\0" + "\0" + "\u0001\0\0\0" + "\u0006\0\0\0sesame"));
            True(SpinWait.SpinUntil(() =>
            {
                link.Serve("小棍", stick.Instance, 0);
                var heard = new byte[editor.Available];
                int length = heard.Length > 0 ? editor.Client.Receive(heard, SocketFlags.Peek) : 0;
                return Encoding.UTF8.GetString(heard, 0, length).Contains("小棍");
            }, TimeSpan.FromSeconds(30)));
        }

        public static void ALinkHoldsItsPortUntilItIsDisposedOrCollected()
        {
            Link link = Link.Open(AnyPort);
            var address = new IPEndPoint(IPAddress.Loopback, link.Port);
            Refuses(LimberStatus.IO, $"{link.Port}", () => Link.Open(address));
            link.Dispose();
            LifetimeTests.OnAnotherThread(() => Link.Open(address).Port);
            LifetimeTests.Collect();
            using Link again = Link.Open(address);
            Equal(address.Port, again.Port);
        }
    }
}
