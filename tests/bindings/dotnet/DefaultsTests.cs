namespace Bmspack.Tests;

/// <summary>What a game gets without asking. The charts are at 120 BPM, so a measure lasts 2 seconds.</summary>
internal static class DefaultsTests
{
    private const int Second = 2 * 44100, LimiterDelay = 2 * 66;

    public static void TheMixHasHeadroomAndFadesARestartedSlot()
    {
        using Pack pack = PackSong("restart", "#BPM 120\n#WAV01 a.wav\n#00001:0101\n", WriteConstant("a.wav", 8000, 3));
        const int HalfwayThroughTheFade = Second + 2 * 110;
        short[] usual = Play(pack, null, 2), plain = Play(pack, new() { Gain = 1, Limit = false, Declick = false }, 2);
        CheckEqual((usual[Second / 2], plain[HalfwayThroughTheFade]), (4000, 8000));
        Check(Math.Abs(usual[HalfwayThroughTheFade + LimiterDelay] - 6000) < 20);
        Check(Play(pack, new() { Gain = 0 }, 2).All(sample => sample == 0));
    }

    public static void ALoudSongIsLimitedWithItsShapeKept()
    {
        // Four constants add up to 1.8 times full scale at the default gain, and a fifth takes a quarter off at 1 s.
        string chart = string.Concat(Enumerable.Range(1, 4).Select(id => $"#WAV0{id} a.wav\n#00001:0{id}\n"));
        string[] files = [WriteConstant("a.wav", 30000, 3), WriteConstant("b.wav", -30000, 3)];
        using Pack pack = PackSong("loud", $"#BPM 120\n{chart}#WAV05 b.wav\n#00001:0005\n", files);
        Check(Play(pack, new() { Limit = false }, 2).All(sample => sample == short.MaxValue));
        // A limiter that pumps would be back at full scale.
        Check(Play(pack, null, 2)[2 * Second - 1] is > 24000 and < 30000);
    }

    public static void EachLoadDrawsAfreshAndCanBeReplayed()
    {
        using Pack pack = PackSong("random", "#RANDOM 2000000000\n#ENDRANDOM\n#00111:01\n");
        using Chart first = pack.LoadChart(), second = pack.LoadChart(null, new ChartOptions());
        using Chart replay = pack.LoadChart(null, new ChartOptions { Draws = first.Info.Draws });
        Check(first.Info.Draws[0] != second.Info.Draws[0] && first.Info.Draws[0] == replay.Info.Draws[0]);
    }

    public static void APressMeansTheNearestNoteAndSoundsItsLayers()
    {
        const string Chart = """
            {"version": "1.0.0", "info": {"init_bpm": 120}, "sound_channels": [
                {"name": "a.wav", "notes": [{"x": 1, "y": 480}]}, {"name": "b.wav", "notes": [{"x": 1, "y": 480}]},
                {"name": "b.wav", "notes": [{"x": 1, "y": 528}]}]}
            """;
        using Pack pack = PackSong("press", Chart, WriteConstant("a.wav", 8000, 2), WriteConstant("b.wav", 2000, 2));
        using Chart chart = pack.LoadChart();
        int[] notes = chart.FindLaneNotes(0);
        CheckEqual(string.Join(' ', notes.Select(note => chart.Objects[note].TimeUs)), "1000000 1100000");
        CheckEqual((chart.PressedNote(0, 1_040_000), chart.PressedNote(0, 1_060_000)), (notes[0], notes[1]));
        using var loader = Loader.Start(chart);
        loader.Wait();
        using var mixer = Mixer.Open(loader);
        Check(mixer.TriggerNote(chart.PressedNote(1, 0)) && mixer.TriggerNote(notes[0], gain: 0));
        CheckEqual(MixOneSecond(mixer)[^1], 0);
        mixer.TriggerNote(notes[0]);
        CheckEqual(MixOneSecond(mixer)[^1], 5000);
    }

    public static void TheClockAnswersForPastInstantsAndShowsASeekAtOnce()
    {
        using var mixer = Mixer.Open(null);
        mixer.Stamp(nowUs: 0, delayUs: 0);
        MixOneSecond(mixer);
        CheckEqual(mixer.ClockUs(900_000) - mixer.ClockUs(880_000), 20_000);
        Check(Enumerable.Range(1, 1000).All(step => mixer.Seek(100 * step)));
        CheckEqual((mixer.ClockUs(900_000), mixer.TimeUs), (100_000, 100_000));
    }

    public static void ThePlayersLongNoteModeSetsTheCountAndTheTotal()
    {
        using Pack pack = PackSong("held", $"#00151:{string.Concat(Enumerable.Repeat("01", 1000))}\n");
        using Chart usual = pack.LoadChart(), charged = pack.LoadChart(null, new() { LongMode = LongMode.Hcn });
        CheckEqual((usual.Info.TotalNotes, charged.Info.TotalNotes, charged.Info.LongMode), (500, 1000, LongMode.Hcn));
        Check(Math.Abs(charged.Info.Total - 7.605 * 1000 / 16.5) < 1e-9);
    }

    public static void ImagesThatPassTheMemoryLimitAreLeftOutAndTheSoundsLoad()
    {
        const long Sounds = 40 * 44100 * 4, Image = 32 * 32 * 4;
        using Pack pack = OpenPack("long");
        using Chart chart = pack.LoadChart();
        using var loader = Loader.Start(chart, new LoaderOptions { MemoryLimit = Sounds + 3 * Image });
        loader.Wait();
        CheckEqual(loader.ImagesLeftOut, 37);
        Check(!loader.GetImage(pack.FindFile("03.bmp")?.Id).IsEmpty && loader.GetImage(pack.FindFile("04.bmp")?.Id).IsEmpty);
        Check(!loader.GetSound(pack.FindFile("40.wav")?.Id).IsEmpty);
        loader.Restart(chart, new LoaderOptions { MemoryLimit = Sounds, ImageWindowUs = 1 });
        loader.SetTime(3_000_000);
        CheckEqual(loader.ImagesLeftOut, 1);
    }

    private static short[] Play(Pack pack, MixerOptions? options, int seconds)
    {
        using Chart chart = pack.LoadChart();
        using var loader = Loader.Start(chart);
        loader.Wait();
        using var mixer = Mixer.Open(loader, options);
        var samples = new short[seconds * Second];
        mixer.Mix(samples);
        return samples;
    }
}
