namespace Bmspack.Tests;

/// <summary>samples/dotnet, and the program of docs/dotnet.md.</summary>
internal static class SampleTests
{
    private const string Sample = "sample/out/Render.dll";

    public static void TheSampleListsASongAndRendersAWavFile()
    {
        (int status, string output, _) = Run("dotnet", Sample, "packs/sample.ck", "out.wav", "normal.bms");
        CheckEqual(status, 0);
        Check(output.Contains("hyper.bme: Twelve Bytes [Hyper] by bmspack, 7 keys, level 6, 266 notes, 140 BPM"), output);

        // The packer is the judge of the WAV file.
        using Pack rendered = PackSong("rendered", "#WAV01 out.wav\n#00111:01\n", "out.wav");
        PackFile wav = rendered.FindFile("out.wav")!;
        CheckEqual((wav.Kind, wav.SampleRate, wav.Channels), (FileKind.Sound, 44100, 2));
        using Pack pack = OpenPack("sample");
        using Chart chart = pack.LoadChart("normal.bms");
        using var loader = Loader.Start(chart);
        loader.Wait();
        using var mixer = Mixer.Open(loader, new MixerOptions { Autoplay = true });
        var expected = new short[2 * 4096];
        foreach (short[] buffer in rendered.DecodeSound(wav.Id).Chunk(expected.Length))
        {
            mixer.Mix(expected);
            Check(buffer.SequenceEqual(expected));
        }
        Check(mixer.Ended);
    }

    public static void TheSampleReportsAFileThatIsNoPackAndOverwritesNothing()
    {
        (int status, _, string errors) = Run("dotnet", Sample, "packs/rich.txt");
        Check(status == 1 && errors.StartsWith("error: packs/rich.txt: ", StringComparison.Ordinal), errors);
        (status, _, errors) = Run("dotnet", Sample, "packs/rich.ck", "packs/rich.txt");
        Check(status == 1 && errors.Contains("already exists"), errors);
    }

    public static void TheSampleKeepsASongsEscapeSequencesFromTheTerminal()
    {
        PackSong("escapes", "#TITLE a\u001b[2Jb\n#00111:01\n").Dispose();
        string output = Run("dotnet", Sample, "escapes.ck").Output;
        Check(output.Contains("a?[2Jb") && !output.Contains('\u001b'), output);
    }

    public static void TheManualsProgramPrintsTheNotes()
    {
        (int status, string output, _) = Run("dotnet", "manual/out/Manual.dll", "packs/sample.ck");
        // The first kick starts measure 1, which at 140 BPM is 4 * 60 / 140 seconds in.
        Check(status == 0 && output.Contains("1.714 s: lane 0"), output);
    }
}
