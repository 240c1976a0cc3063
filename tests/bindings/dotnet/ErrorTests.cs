namespace Bmspack.Tests;

internal static class ErrorTests
{
    public static void OpeningNamesTheFileAndTheCause()
    {
        PackException absent = CheckThrows<PackException>(() => Pack.Open("無.ck"));
        CheckEqual((absent.Code, absent.File), (ErrorCode.Io, "無.ck"));
        Check(absent.Message.StartsWith("無.ck: ", StringComparison.Ordinal) && absent.Reason.Contains("No such file"));
        CheckFails(() => Summary.Read("packs/rich.txt"), ErrorCode.NotAPack, "packs/rich.txt");
        CheckFails(() => Pack.Open(Array.Empty<byte>()), ErrorCode.NotAPack, "");
        CheckThrows<ArgumentException>(() => Pack.Open("packs/rich.ck\0.txt"));
    }

    public static void WhatIsNoSongSaysWhy()
    {
        Directory.CreateDirectory("empty");
        CheckFails(() => Pack.Open("empty"), ErrorCode.Source, "empty");
        File.WriteAllBytes("song.7z", [.. "7z"u8, 0xBC, 0xAF, 0x27, 0x1C]);
        CheckFails(() => Summary.Read("song.7z"), ErrorCode.Unsupported, "song.7z");
    }

    public static void AFileThatVanishesFailsAloneAndAListenerMayThrow()
    {
        string folder = SongTests.MakeSong();
        using var pack = Pack.Open(folder, new SongOptions { OnFinding = _ => throw new InvalidOperationException() });
        File.Move($"{folder}/a.wav", $"{folder}.wav");
        int sound = pack.FindFile("a.wav")!.Id;
        CheckEqual(CheckThrows<PackException>(() => pack.DecodeSound(sound)).Code, ErrorCode.Io);
        File.Move($"{folder}.wav", $"{folder}/a.wav");
        CheckEqual(pack.DecodeSound(sound).Length, 44100);
    }

    public static void OtherFailuresHaveTheRuntimesCode()
    {
        using Pack pack = OpenPack("instant"), compact = OpenPack("rich");
        using Chart chart = compact.LoadChart();
        int sound = pack.FindFile("鍵.wav")!.Id;
        CheckFails(() => pack.LoadChart("absent.bms"), ErrorCode.NotFound, "absent.bms");
        CheckFails(() => pack.DecodeImage(sound), ErrorCode.Argument, "鍵.wav");
        CheckFails(() => pack.ReadFile(sound), ErrorCode.Unsupported, "鍵.wav");
        CheckFails(() => Loader.Start(chart, new LoaderOptions { MemoryLimit = 1000 }), ErrorCode.Limit, "all.bms");
        CheckThrows<ArgumentOutOfRangeException>(() => pack.DecodeSound(pack.Files.Count));
        Check(pack.FindFile("absent.wav") is null);
    }

    public static void ADamagedSoundIsNamedAndLoadsOnceItIsMended()
    {
        byte[] bytes = File.ReadAllBytes("packs/long.ck");
        bytes[bytes.Length / 2] ^= 0xFF;
        using var pack = Pack.Open(bytes);
        using Chart chart = pack.LoadChart();
        using var loader = Loader.Start(chart);
        PackException error = CheckThrows<PackException>(() => loader.Wait());
        CheckEqual(error.Code, ErrorCode.Corrupt);
        bytes[bytes.Length / 2] ^= 0xFF;
        loader.Retry();
        loader.Wait();
        CheckEqual(loader.GetSound(pack.FindFile(error.File)?.Id).Length, 2 * 44100);
    }

    public static void ACancelledLoaderSaysSo()
    {
        using Pack pack = OpenPack("rich");
        using Chart chart = pack.LoadChart();
        using var loader = Loader.Start(chart, new LoaderOptions { Threads = 0 });
        loader.Cancel();
        CheckFails(() => loader.Wait(), ErrorCode.Cancelled, "");
    }

    public static void TheMixerRefusesWhatIsOutOfRange()
    {
        using var mixer = Mixer.Open(null);
        CheckThrows<ArgumentException>(() => mixer.Mix(new float[2]));
        CheckThrows<ArgumentException>(() => mixer.Mix(new short[3]));
        CheckEqual(CheckThrows<ArgumentOutOfRangeException>(() => mixer.SetRate(3)).ParamName, "rate");
        CheckEqual(CheckThrows<ArgumentOutOfRangeException>(() => mixer.Trigger(1, double.NaN)).ParamName, "gain");
        CheckThrows<ArgumentOutOfRangeException>(() => mixer.Play(new OwnSound(new short[2], 44100, 0)));
        CheckFails(() => Mixer.Open(null, new MixerOptions { SampleRate = -1 }), ErrorCode.Argument, "");
    }

    public static void AGainOfZeroIsSilence()
    {
        using var mixer = Mixer.Open(null);
        Check(mixer.Play(new OwnSound(new short[] { 20000, 20000 }, 44100, 1) { Gain = 0, Loop = true }) is not null);
        Check(MixOneSecond(mixer).All(sample => sample == 0));
    }

    public static void WhatBelongsToNoChartOrToAnotherIsRefused()
    {
        using Pack pack = OpenPack("rich"), other = OpenPack("long");
        using Chart chart = pack.LoadChart(), otherChart = other.LoadChart();
        using var loader = Loader.Start(chart);
        Check(CheckThrows<ArgumentException>(() => loader.Restart(otherChart)).Message.Contains("another pack"));
        CheckThrows<ArgumentException>(() => loader.DrawAnimation(0, new byte[15], 2, 2));
        CheckFails(() => loader.DrawAnimation(0, new byte[16], -2, -2), ErrorCode.Argument, "");
        CheckFails(() => pack.LoadChart(null, new ChartOptions { LongMode = (LongMode)9 }), ErrorCode.Argument, "");
        using Mixer mixer = Mixer.Open(loader), menu = Mixer.Open(null);
        CheckEqual(CheckThrows<ArgumentOutOfRangeException>(() => mixer.TriggerNote(chart.Objects.Length)).ParamName, "note");
        CheckThrows<InvalidOperationException>(() => menu.TriggerNote(0));
    }

    private static void CheckFails(Action action, ErrorCode code, string file)
    {
        PackException error = CheckThrows<PackException>(action);
        CheckEqual((error.Code, error.File), (code, file));
    }
}
