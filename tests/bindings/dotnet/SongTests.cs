using System.IO.Compression;
using System.Text;

namespace Bmspack.Tests;

/// <summary>Songs that are not packed. None of these throws, so they run under Wine too.</summary>
internal static class SongTests
{
    private const string TwoSounds = "#TITLE Two\n#BPM 120\n#WAV01 a.wav\n#WAV02 gone.wav\n#00001:0102\n";

    public static void AFolderAndItsZipPlayAsTheirPackDoes()
    {
        foreach (string name in new[] { "rich", "vorbis" })
        {
            string folder = $"packs/songs/{name}", zip = $"{Guid.NewGuid()}曲.zip";
            ZipFile.CreateFromDirectory(folder, zip, CompressionLevel.Fastest, includeBaseDirectory: true);
            string[] packed = Play($"packs/{name}.ck");
            Check(packed.Any(row => row.StartsWith("mix", StringComparison.Ordinal)));
            foreach (string[] played in new[] { Play(folder), Play(zip) })
            {
                CheckEqual(played.Length, packed.Length);
                Array.ForEach([.. played.Zip(packed)], pair => CheckEqual(pair.First, pair.Second));
            }
        }
    }

    public static void AFileIsReadOnlyOnceItIsNeeded()
    {
        string folder = MakeSong();
        File.WriteAllText($"{folder}/junk.wav", "no sound");
        File.WriteAllText($"{folder}/b.bms", "#WAV01 lost.wav\n#00001:01\n");
        var heard = new List<Finding>();
        using var pack = Pack.Open(folder, new SongOptions { OnFinding = heard.Add });
        GC.Collect();
        using Chart chart = pack.LoadChart();
        using var loader = Loader.Start(chart);
        loader.Wait();
        CheckEqual(loader.GetSound(pack.FindFile("a.wav")!.Id)[0], 8000);
        CheckEqual((heard.Single().Kind, heard[0].File), (FindingKind.Missing, "a.bms"));
        Check(heard[0].Message.Contains("gone.wav"));
        CheckEqual(pack.Files.Count, 4);
        CheckEqual(string.Join(' ', heard.Select(finding => finding.File)), "a.bms b.bms");
        CheckEqual(pack.FindFile("junk.wav")!.Kind, FileKind.Other);
        CheckEqual((heard[^1].Kind, heard[^1].File), (FindingKind.Undecodable, "junk.wav"));
    }

    public static void AChartFileIsItsSongsOnlyChart()
    {
        string folder = MakeSong();
        File.WriteAllText($"{folder}/b.bms", TwoSounds.Replace("Two", "Other"));
        CheckEqual(string.Join(' ', Summary.Read(folder).Charts.Select(chart => chart.Title)), "Two Other");
        CheckEqual(Summary.Read($"{folder}/b.bms").Charts.Single().Title, "Other");
        using var pack = Pack.Open($"{folder}/b.bms");
        using Chart chart = pack.LoadChart();
        CheckEqual(chart.Info.Title, "Other");
    }

    public static void AnEncodingIsDetectedOrGiven()
    {
        string folder = MakeSong();
        Encoding.RegisterProvider(CodePagesEncodingProvider.Instance);
        File.WriteAllText($"{folder}/a.bms", TwoSounds.Replace("Two", "あの曲"), Encoding.GetEncoding(932));
        CheckEqual(Summary.Read(folder).Charts[0].Title, "あの曲");
        File.WriteAllText($"{folder}/a.bms", TwoSounds.Replace("Two", "Песня"), Encoding.GetEncoding(1251));
        CheckEqual(Summary.Read(folder, new SongOptions { Encoding = "CP1251" }).Charts[0].Title, "Песня");
    }

    public static void AFileTellsWhereItLiesOnDisk()
    {
        string folder = MakeSong();
        ZipFile.CreateFromDirectory(folder, $"{folder}.zip", CompressionLevel.NoCompression, false);
        foreach (string path in new[] { folder, $"{folder}.zip" })
        {
            using var song = Pack.Open(path);
            PackFile file = song.FindFile("a.wav")!;
            Check(File.ReadAllBytes(file.Path!).AsSpan((int)file.Offset, (int)file.Size).SequenceEqual(song.ReadFile(file.Id)));
        }
        using Pack pack = OpenPack("rich");
        Check(pack.Files.All(file => file.Path is null));
    }

    public static void ALoaderOutlastsItsSong()
    {
        var pack = Pack.Open(MakeSong());
        using Chart chart = pack.LoadChart();
        using var loader = Loader.Start(chart);
        pack.Dispose();
        loader.Wait();
        CheckEqual(loader.GetSound(chart.GetSoundSlot(1)?.File).Length, 44100);
    }

    internal static string MakeSong()
    {
        string folder = Directory.CreateDirectory($"曲{Guid.NewGuid()}").Name;
        File.WriteAllText($"{folder}/a.bms", TwoSounds);
        WriteConstant($"{folder}/a.wav", 8000, 1);
        return folder;
    }

    /// <summary>All of a report that does not tell how the song is stored.</summary>
    private static string[] Play(string path)
    {
        const int Offset = 3, Content = 11;
        using var pack = Pack.Open(path);
        return new Report(pack).Rows
            .Where(row => row[0] is not ("summary" or "listed"))
            .Select(row => string.Join(' ', row.Where((_, cell) => row[0] is not "file" || cell is not (Offset or Content))))
            .ToArray();
    }
}
