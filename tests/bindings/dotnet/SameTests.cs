using System.Globalization;

namespace Bmspack.Tests;

/// <summary>The package gives the notes, times, samples and pixels that the C runtime gives, bit for bit.</summary>
internal static class SameTests
{
    public static void EachPackGivesWhatItGivesInC()
    {
        string[] paths = Directory.GetFiles("packs", "*.ck", SearchOption.AllDirectories);
        string[] reported = paths.Where(path => File.Exists(Path.ChangeExtension(path, "txt"))).ToArray();
        Check(reported.Length >= 6);
        foreach (string path in reported)
        {
            using var pack = Pack.Open(path);
            CheckSameAsC(pack, Path.ChangeExtension(path, "txt"));
        }
    }

    public static void APackInMemoryDoesTooThoughTheHeapIsCompacted()
    {
        using var pack = Pack.Open(File.ReadAllBytes("packs/released.ck"));
        GC.Collect(GC.MaxGeneration, GCCollectionMode.Aggressive, blocking: true, compacting: true);
        CheckSameAsC(pack, "packs/released.txt");
    }

    public static void ASummaryIsReadWithoutOpeningThePack()
    {
        byte[] bytes = File.ReadAllBytes("packs/rich.ck");
        CheckEqual(Summary.Read("packs/rich.ck").Charts[0].Title, "全部入り");
        CheckEqual(Summary.Read(bytes).Charts[1].Mode, 14);
    }

    private static void CheckSameAsC(Pack pack, string reportPath)
    {
        List<List<object>> rows = new Report(pack).Rows;
        string[] lines = File.ReadAllText(reportPath)[1..^1].Split('\n');
        foreach ((List<object> row, string line) in rows.Zip(lines))
        {
            string[] cells = line.Split('\t');
            bool isSame = row.Count == cells.Length && row.Zip(cells, IsSame).All(same => same);
            Check(isSame, $"{reportPath} has\n{line}\nand the package gives\n{string.Join('\t', row)}");
        }
        CheckEqual(rows.Count, lines.Length);
    }

    private static bool IsSame(object value, string cell)
    {
        if (value is string text)
        {
            return text.Replace('\t', ' ').Replace('\r', ' ').Replace('\n', ' ') == cell;
        }
        CultureInfo plain = CultureInfo.InvariantCulture;
        return Convert.ToDouble(value, plain) == double.Parse(cell.Replace("inf", "Infinity"), plain);
    }
}
