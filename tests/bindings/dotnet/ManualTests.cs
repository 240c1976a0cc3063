using System.Reflection;

namespace Bmspack.Tests;

/// <summary>The examples of docs/dotnet.md and of the READMEs, which run.sh puts beside this file.</summary>
internal static class ManualTests
{
    private const string OneSound = "#BPM 120\n#WAV01 a.wav\n#00001:01\n";

    public static void TheReadmesPlayASong()
    {
        PackSong("song", OneSound, WriteConstant("a.wav", 8000, 1)).Dispose();
        foreach (Action<short[]> run in new[] { ProjectReadme.Run, PackageReadme.Run })
        {
            var buffer = new short[2 * 512];
            run(buffer);
            CheckEqual(buffer[^1], 4000);
        }
    }

    public static void TheListenerPrintsEachFinding()
    {
        TextWriter errors = Console.Error, heard = new StringWriter();
        Console.SetError(heard);
        Songs.Open(SongTests.MakeSong()).Dispose();
        Console.SetError(errors);
        Check($"{heard}".StartsWith("a.bms", StringComparison.Ordinal) && $"{heard}".Contains("gone.wav"));
    }

    public static void TheStageDrawsSoundsAPressAndRewinds()
    {
        // Each measure of 2 seconds starts with a note in the first lane, and with a new image of 32 by 32.
        using Pack pack = OpenPack("long");
        using Chart chart = pack.LoadChart();
        using var loader = Loader.Start(chart);
        loader.Wait();
        using var mixer = Mixer.Open(loader);
        using Cursor cursor = chart.OpenCursor([chart.Info.LaneChannels[0]]);
        var stage = new RecordingStage(chart, loader, mixer, cursor);
        mixer.SeekNow(60_000_000);
        cursor.Seek(60_000_000);
        mixer.Stamp(0, 0);
        Check(MixOneSecond(mixer).All(sample => sample == 0));

        stage.Rewind(29_000_000);
        Check(cursor.Next(mixer.ClockUs(1_000_000)) is null);
        stage.Draw(1_000_000, justMissed: false);
        CheckEqual(string.Join(' ', stage.Notes), "2");
        byte[] topRow = pack.DecodeImage(pack.FindFile("15.bmp")!.Id)[..(4 * 32)];
        Check(stage.Picture.AsSpan(4 * 112, 4 * 32).SequenceEqual(topRow));
        stage.Press(0, 1_000_000);
        Check(MixOneSecond(mixer).Any(sample => sample != 0));
    }

    public static void TheUnityScriptMixesAndStamps()
    {
        using Pack pack = PackSong("unity", OneSound, WriteConstant("a.wav", 8192, 1));
        using Chart chart = pack.LoadChart();
        using var loader = Loader.Start(chart);
        loader.Wait();
        var script = new UnitySong();
        using Mixer mixer = script.Begin(loader);
        var data = new float[2 * 48000 / 2];
        long beforeUs = UnitySong.NowUs;
        typeof(UnitySong).GetMethod("OnAudioFilterRead", BindingFlags.NonPublic | BindingFlags.Instance)!.Invoke(script, [data, 2]);
        Check(Math.Abs(data[^1] - 0.125) < 1e-4 && mixer.ClockUs(beforeUs) == 0 && mixer.TimeUs > 0);
    }

    public static void TheGodotScriptKeepsKeysPromptAndTheClockTrue()
    {
        using Pack pack = PackSong("godot", OneSound, WriteConstant("a.wav", 8192, 9));
        using Chart chart = pack.LoadChart();
        using var loader = Loader.Start(chart);
        loader.Wait();
        var script = new GodotSong();
        script._Process(0);
        using Mixer mixer = script.Begin(loader);
        Queue<Godot.Vector2> queued = ((Godot.AudioStreamGeneratorPlayback)script.GetStreamPlayback()).Queued;
        // The game runs at 60 frames a second. The engine takes 512 audio frames at a time, and the last of
        // them is heard 20 ms later. The limiter adds 1.5 ms.
        for (long nowUs = 0, taken = 0; nowUs < 5_000_000; nowUs += 16_667)
        {
            for (; taken * 1e6 / 44100 < nowUs; taken += 512)
            {
                CheckEqual(Enumerable.Range(0, 512).Select(_ => queued.Dequeue()).ToArray()[^1].X, 0.125f);
            }
            Godot.Time.NowUs = (ulong)nowUs;
            script._Process(0);
            Check(queued.Count < 0.05 * 44100);
            long offUs = mixer.ClockUs(GodotSong.NowUs) - (nowUs + 512_000_000 / 44100 - 20_000 - 1500);
            Check(nowUs < 2_000_000 || Math.Abs(offUs) < 1000, $"the clock is off by {offUs}");
        }
    }

    private sealed class RecordingStage(Chart chart, Loader loader, Mixer mixer, Cursor cursor)
        : Stage(chart, loader, mixer, cursor)
    {
        public byte[] Picture { get; private set; } = [];
        public List<double> Notes { get; } = [];

        protected override void DrawPicture(ReadOnlySpan<byte> rgba) => Picture = rgba.ToArray();

        protected override void DrawNote(int lane, double beatsAhead)
        {
            if (lane == 0)
            {
                Notes.Add(beatsAhead);
            }
        }
    }
}
