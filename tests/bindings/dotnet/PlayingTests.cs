using System.Runtime.CompilerServices;

namespace Bmspack.Tests;

internal static class PlayingTests
{
    private const long FrameUs = 10_000;

    public static void AFrameAndAnAudioCallbackAllocateNothing()
    {
        using Pack pack = OpenPack("rich");
        using Chart chart = pack.LoadChart();
        using var loader = Loader.Start(chart, new LoaderOptions { ImageWindowUs = 1_000_000 });
        using var mixer = Mixer.Open(loader, new MixerOptions { Format = SampleFormat.F32 });
        using Cursor cursor = chart.OpenCursor();
        var window = new ChartWindow(chart);
        var click = new OwnSound(new short[100], 44100, 1);
        var buffer = new float[2 * 441];
        var pixels = new byte[16 * 16 * 4];
        long AllocatedByPlaying()
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            mixer.Seek(0);
            cursor.Seek(0);
            for (long nowUs = 0; !cursor.Ended; nowUs += FrameUs)
            {
                mixer.Stamp(nowUs, 0);
                mixer.Mix(buffer);
                Draw(chart, loader, window, nowUs);
                loader.DrawAnimation(nowUs, pixels, 16, 16);
                Sound(chart, mixer, cursor, click, nowUs);
            }
            return GC.GetAllocatedBytesForCurrentThread() - before;
        }
        // The first call of each function has .NET look it up.
        AllocatedByPlaying();
        CheckEqual(AllocatedByPlaying(), 0);
    }

    public static void TablesAreTheRuntimesOwnMemory()
    {
        using Pack pack = OpenPack("rich");
        using Chart chart = pack.LoadChart();
        long before = GC.GetAllocatedBytesForCurrentThread();
        bool isSame = Unsafe.AreSame(ref Unsafe.AsRef(in chart.Objects[3]), ref Unsafe.AsRef(in chart.Objects[3]));
        isSame &= chart.Bars == chart.Bars[..] && chart.Timing == chart.Timing[..];
        CheckEqual((isSame, GC.GetAllocatedBytesForCurrentThread()), (true, before));
    }

    public static void TheClockGivesWhatIsHeard()
    {
        using Pack pack = OpenPack("rich");
        using Chart chart = pack.LoadChart();
        using var loader = Loader.Start(chart);
        using var mixer = Mixer.Open(loader, new MixerOptions { Limit = false });
        mixer.SeekNow(2_000_000);
        mixer.Stamp(nowUs: 500_000, delayUs: 20_000);
        MixOneSecond(mixer);
        CheckEqual((mixer.ClockUs(nowUs: 820_000), mixer.TimeUs), (2_300_000, 3_000_000));
    }

    public static void DrawsChooseTheBranchesAndACursorFollowsItsChannels()
    {
        const ushort Channel13 = 36 + 3;
        using Pack pack = OpenPack("rich");
        using Chart chart = pack.LoadChart("all.bms", new ChartOptions { Draws = [3] });
        int[] notes = chart.FindChannelObjects(Channel13);
        CheckEqual(string.Join(' ', notes.Select(note => chart.Objects[note].Id)), "6 5 3 3 3");
        using Cursor cursor = chart.OpenCursor([Channel13]);
        Check(notes.All(note => cursor.Next(long.MaxValue) == note) && cursor.Next(long.MaxValue) is null);
    }

    public static void ALoaderWithoutThreadsWorksWhenItIsAsked()
    {
        using Pack pack = OpenPack("rich");
        using Chart chart = pack.LoadChart();
        using var loader = Loader.Start(chart, new LoaderOptions { Threads = 0 });
        int sound = pack.FindFile("鍵.wav")!.Id, image = pack.FindFile("layer.bmp")!.Id;
        Check(loader.Progress == 0 && loader.GetSound(sound).IsEmpty && loader.GetImage(null).IsEmpty);
        while (loader.Work())
        {
        }
        CheckEqual((loader.Progress, loader.ReadyUs), (1, Loader.WholeChart));
        Check(loader.GetSound(sound).SequenceEqual(pack.DecodeSound(sound)));
        Check(loader.GetImage(image).SequenceEqual(pack.DecodeImage(image)));
        Check(loader.GetImage(image, true).SequenceEqual(pack.DecodeImage(image, true)));
    }

    public static void ALoaderLoadsAStretchAndRestartsOnlyWithoutAMixer()
    {
        using Pack pack = OpenPack("long");
        using Chart chart = pack.LoadChart();
        using var loader = Loader.Start(chart, new() { StartUs = 39_500_000, EndUs = 41_000_000, Images = false });
        string Loaded()
        {
            loader.Wait();
            var loaded = pack.Files.Where(file => !loader.GetSound(file.Id).IsEmpty || !loader.GetImage(file.Id).IsEmpty);
            return string.Join(' ', loaded.Select(file => file.Name));
        }
        CheckEqual(Loaded(), "21.wav");
        using (Mixer.Open(loader))
        {
            CheckThrows<InvalidOperationException>(() => loader.Restart(chart));
        }
        loader.Restart(chart, new LoaderOptions { EndUs = 1_000_000 });
        CheckEqual(Loaded(), "01.bmp 01.wav 21.wav");
    }

    private static double Draw(Chart chart, Loader loader, ChartWindow window, long timeUs)
    {
        loader.SetTime(timeUs);
        loader.Wait(-1);
        double position = chart.PositionAt(timeUs);
        double sum = loader.Progress + loader.ReadyUs + chart.BpmAt(timeUs) + chart.SpeedAt(timeUs);
        sum += chart.TimeAt(chart.CountAt(timeUs)) + chart.Bars[chart.BarAt(timeUs)].Scale + chart.Timing[0].Bpm;
        foreach (int index in window.Find(position, position + 4))
        {
            sum += chart.Objects[index].Position + (chart.GetSoundSlot(chart.Objects[index].Id)?.File ?? 0);
        }
        ImageSlot? shown = chart.ImageAt(Layer.Base, timeUs, out _);
        return sum + loader.GetImage(shown?.File).Length + (shown?.Crop?.X ?? 0) + chart.OpacityAt(Layer.Base, timeUs);
    }

    private static void Sound(Chart chart, Mixer mixer, Cursor cursor, OwnSound click, long nowUs)
    {
        long heardUs = mixer.Ended ? mixer.TimeUs : mixer.ClockUs(nowUs);
        while (cursor.Next(nowUs) is int due)
        {
            foreach (int slot in chart.SoundsOf(chart.LaneSoundAt(0, heardUs) ?? due))
            {
                mixer.StopSlot(slot);
                mixer.Trigger(slot, pan: 0.5, timeUs: heardUs);
            }
            mixer.TriggerNote(chart.PressedNote(0, heardUs));
            mixer.SetVolume(Volume.Keys, 0.5);
            mixer.SetRate(1);
            mixer.SetAutoplay(1);
            mixer.SetPaused(false);
            if (mixer.Play(click) is uint playing && mixer.IsPlaying(playing))
            {
                mixer.Stop(playing);
            }
        }
    }
}
