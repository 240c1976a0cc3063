using System.Runtime.InteropServices;

namespace Bmspack.Tests;

/// <summary>The rows of tests/bindings/report.c, made through the package.</summary>
internal sealed class Report
{
    private const int MostCharts = 2;
    private const int PlaybackSteps = 40;
    private const int BufferFrames = 1000;
    private const int BuffersPerStep = 15;

    public Report(Pack pack)
    {
        AddSummary(pack.Summary);
        foreach (PackFile file in pack.Files)
        {
            AddFile(pack, file);
        }
        foreach (ChartSummary listed in pack.Summary.Charts.Take(MostCharts))
        {
            using Chart chart = pack.LoadChart(listed.Name, new ChartOptions { Seed = 7 });
            AddInfo(chart.Info);
            AddTables(chart);
            AddSlots(chart);
            AddPlayback(chart);
            using var loader = Loader.Start(chart);
            loader.Wait();
            AddPressesAndPictures(chart, loader);
            AddAutoplay(loader);
            AddControlledPlay(loader);
        }
    }

    public List<List<object>> Rows { get; } = [];

    /// <summary>FNV-1a.</summary>
    private static uint HashOf<T>(T[] values)
        where T : struct
    {
        uint hash = 2166136261;
        foreach (byte next in MemoryMarshal.AsBytes(values.AsSpan()))
        {
            hash = (hash ^ next) * 16777619;
        }
        return hash;
    }

    private static uint HashOf(string hexadecimal) => HashOf(Convert.FromHexString(hexadecimal));

    private static long IdOf(int? file) => file is int id ? id : uint.MaxValue;

    private void Start(params object[] values) => Rows.Add([.. values]);

    private void Add(params object[] values) => Rows[^1].AddRange(values);

    private void StartChart(string label, ChartBasics chart)
    {
        Start(label, chart.Name, chart.Title, chart.Subtitle, chart.Artist, chart.Subartist, chart.Genre, chart.Level);
        Add(chart.Bpm, chart.MinBpm, chart.MaxBpm);
    }

    private void AddSummary(Summary song)
    {
        Start("summary", song.Cover, song.Preview, song.PackSize, song.SourceSize, song.DecodedSize, song.FileCount);
        Add(song.SoundCount, song.ImageCount, song.Profile, song.Layout, HashOf(song.Fingerprint));
        foreach (ChartSummary chart in song.Charts)
        {
            StartChart("listed", chart);
            Add(chart.LengthUs, chart.Mode, chart.Difficulty, chart.TotalNotes, chart.MissingFiles, chart.DrawCount);
            ChartStatistics? known = chart.Statistics;
            Add(HashOf(chart.Md5), HashOf(chart.Sha256), known is not null);
            Add(known?.LongNotes ?? 0, known?.ScratchNotes ?? 0, known?.Mines ?? 0, known?.MainBpm ?? 0);
            Add(HashOf(known?.Density.ToArray() ?? []), known?.PeakDensity ?? 0, known?.PreviewStartUs ?? 0);
            Add(chart.LoudnessLufs.HasValue, chart.LoudnessLufs ?? 0);
        }
    }

    private void AddFile(Pack pack, PackFile file)
    {
        Start("file", file.Name, file.Size, file.Offset, file.DecodedSize, file.FrameCount, file.SampleRate);
        Add(file.Channels, file.Width, file.Height, file.Kind, file.Content);
        if (file.Kind == FileKind.Sound)
        {
            Add(HashOf(pack.DecodeSound(file.Id)), HashOf(pack.DecodeSoundAsFloats(file.Id)));
        }
        else if (file.Kind != FileKind.Image)
        {
            Add(HashOf(pack.ReadFile(file.Id)));
        }
        else if (!file.Name.Contains(".jpg"))
        {
            Add(HashOf(pack.DecodeImage(file.Id, blackTransparent: true)));
        }
    }

    private void AddInfo(ChartInfo info)
    {
        StartChart("chart", info);
        Add(info.Total, info.JudgePercent, info.Volume, info.LengthUs, info.EndUs, info.Mode, info.LongMode);
        Add(info.Difficulty, info.Rank, info.TotalNotes, info.IdBase);
        Add(IdOf(info.StageImage), IdOf(info.BannerImage), IdOf(info.BackImage), IdOf(info.PreviewSound));
        Add([.. info.Draws]);
        for (int lane = 0; lane < info.LaneChannels.Count; lane++)
        {
            Add(info.LaneChannels[lane], (info.ScratchLanes >> lane) & 1);
        }
    }

    private void AddTables(Chart chart)
    {
        foreach ((string key, string value) in chart.Headers)
        {
            Start("header", key, value);
        }
        foreach (Bar bar in chart.Bars)
        {
            Start("bar", bar.TimeUs, bar.Count, bar.Length, bar.Scale);
        }
        foreach (Timing timing in chart.Timing)
        {
            Start("timing", timing.TimeUs, timing.StopUs, timing.Count, timing.Position, timing.Bpm, timing.Scroll);
        }
        for (int index = 0; index < chart.Objects.Length; index++)
        {
            AddObject(chart.Objects[index], chart.SoundsOf(index));
        }
    }

    private void AddObject(ChartObject row, NoteSounds sounds)
    {
        Start("object", row.TimeUs, row.EndUs, row.Count, row.EndCount, row.Position, row.EndPosition, row.Id);
        Add(row.EndId, row.Value, row.Channel, row.Lane, row.Kind, row.LongMode);
        Check(sounds.MoveNext() && sounds.Current == row.Id);
        foreach (int layered in sounds)
        {
            Add(layered);
        }
    }

    private void AddSlots(Chart chart)
    {
        for (int id = 0; id < chart.Info.SoundSlotCount; id++)
        {
            if (chart.GetSoundSlot(id) is SoundSlot slot)
            {
                Start("sound", id, slot.StartUs, slot.LengthUs, IdOf(slot.File), slot.Volume, slot.Pan, slot.SampleRate);
            }
        }
        for (int id = 0; id < chart.Info.ImageSlotCount; id++)
        {
            if (chart.GetImageSlot(id) is ImageSlot slot)
            {
                Start("image", id, IdOf(slot.File), slot.ColorKey ?? -1L);
                Add(slot.Crop is { } crop ? [crop.X, crop.Y, crop.Width, crop.Height, crop.DrawX, crop.DrawY] : []);
            }
        }
    }

    private void AddFrame(Chart chart, long timeUs)
    {
        double count = chart.CountAt(timeUs);
        Start("frame", count, chart.PositionAt(timeUs), chart.BpmAt(timeUs), chart.SpeedAt(timeUs), chart.BarAt(timeUs));
        Add(chart.TimeAt(count), chart.LaneSoundAt(0, timeUs) is int note ? chart.Objects[note].Id : -1);
        foreach (Layer layer in Enum.GetValues<Layer>())
        {
            Add(chart.OpacityAt(layer, timeUs));
            Add(chart.ImageAt(layer, timeUs, out long sinceUs) is ImageSlot slot ? [IdOf(slot.File), sinceUs] : [-1, -1]);
        }
    }

    private void AddPlayback(Chart chart)
    {
        using Cursor cursor = chart.OpenCursor();
        var window = new ChartWindow(chart);
        for (long step = -1; step <= PlaybackSteps + 1; step++)
        {
            long timeUs = chart.Info.EndUs / PlaybackSteps * step;
            AddFrame(chart, timeUs);
            Start("window");
            foreach (int shown in window.Find(chart.PositionAt(timeUs), chart.PositionAt(timeUs) + 4))
            {
                Add(chart.Objects[shown].Count, chart.Objects[shown].Channel);
            }
            Start("due");
            while (cursor.Next(timeUs) is int due)
            {
                Add(chart.Objects[due].Count, chart.Objects[due].Channel);
            }
            Add(cursor.Ended);
        }
    }

    private void AddPressesAndPictures(Chart chart, Loader loader)
    {
        const int Width = 160, Height = 120;
        var pixels = new byte[Width * Height * 4];
        for (long step = 0; step <= PlaybackSteps; step++)
        {
            long timeUs = chart.Info.EndUs / PlaybackSteps * step;
            loader.DrawAnimation(timeUs, pixels, Width, Height, missed: step % 2 == 1, background: step % 4 < 2);
            Start("moment");
            Add(chart.PressedNote(0, timeUs) is int note ? chart.Objects[note].Count : -1, HashOf(pixels));
        }
    }

    private void AddMix<T>(Mixer mixer, Action<T[]> mix)
        where T : struct
    {
        var samples = new T[2 * BufferFrames];
        Start("mix");
        for (int i = 0; i < BuffersPerStep; i++)
        {
            mix(samples);
            Add(HashOf(samples));
        }
        Add(mixer.TimeUs, mixer.Ended);
    }

    private void AddAutoplay(Loader loader)
    {
        using var mixer = Mixer.Open(loader, new MixerOptions { Autoplay = true });
        while (!mixer.Ended)
        {
            AddMix<short>(mixer, samples => mixer.Mix(samples));
        }
    }

    private void AddControlledPlay(Loader loader)
    {
        var options = new MixerOptions { Gain = 0.75, SampleRate = 48000, Format = SampleFormat.F32 };
        options.Limit = options.Declick = false;
        using var mixer = Mixer.Open(loader, options);
        void AddStep() => AddMix<float>(mixer, samples => mixer.Mix(samples));
        mixer.Trigger(1);
        mixer.Trigger(2, gain: 0.5, pan: -0.25, timeUs: 90000);
        AddStep();
        mixer.StopSlot(1);
        mixer.SetVolume(Volume.Background, 0.5, 100000);
        mixer.SetAutoplay(0b101);
        AddStep();
        mixer.SetRate(1.5);
        mixer.Seek(1500000);
        AddStep();
        short[] beep = [0, 9000, 12000, 9000, 0, -9000, -12000, -9000];
        var sound = new OwnSound(beep, 8000, 1) { Gain = 0.5, Pan = 0.75, FadeInUs = 200, FadeOutUs = 300, Loop = true };
        uint playing = mixer.Play(sound).GetValueOrDefault();
        mixer.SetPaused(true);
        AddStep();
        Add(mixer.IsPlaying(playing));
        mixer.Stop(playing, 20000);
        mixer.SetPaused(false);
        AddStep();
        Add(mixer.IsPlaying(playing));
    }
}
