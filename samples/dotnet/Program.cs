// Lists the charts of a pack, a song's folder or a zip, and renders one of them as a WAV file.
using System.Runtime.InteropServices;
using Bmspack;

const int SampleRate = 44100;

if (args.Length is < 1 or > 3)
{
    Console.Error.WriteLine("Usage: Render SONG [OUTPUT.wav [CHART]]");
    return 2;
}
try
{
    using var pack = Pack.Open(args[0]);
    List(pack.Summary);
    if (args.Length > 1)
    {
        // The chart that the list describes. Without options, each #RANDOM would draw afresh.
        using Chart chart = pack.LoadChart(args.ElementAtOrDefault(2), new ChartOptions { Draws = [1] });
        Render(chart, args[1]);
    }
    return 0;
}
catch (Exception error) when (error is PackException or IOException or UnauthorizedAccessException)
{
    Console.Error.WriteLine($"error: {Printable(error.Message)}");
    return 1;
}

static void List(Summary song)
{
    foreach (ChartSummary chart in song.Charts)
    {
        string title = $"{chart.Title} {chart.Subtitle}".Trim();
        string figures = $"{chart.Mode} keys, level {chart.Level}, {chart.TotalNotes} notes, {chart.Bpm} BPM";
        Console.WriteLine(Printable($"{chart.Name}: {title} by {chart.Artist}, {figures}"));
    }
}

static void Render(Chart chart, string path)
{
    using var loader = Loader.Start(chart, new LoaderOptions { Images = false });
    loader.Wait();
    using var mixer = Mixer.Open(loader, new MixerOptions { SampleRate = SampleRate, Autoplay = true });
    using var wav = new WavWriter(path, SampleRate);
    var samples = new short[2 * 4096];
    while (!mixer.Ended)
    {
        mixer.Mix(samples);
        wav.Write(MemoryMarshal.AsBytes(samples.AsSpan()));
    }
    Console.WriteLine(Printable($"Wrote {mixer.TimeUs / 1e6:F1} s of {chart.Info.Name} to {path}"));
}

// A song's text could hold a terminal's escape sequences.
static string Printable(string text) => string.Concat(text.Select(letter => char.IsControl(letter) ? '?' : letter));
