using System.Reflection;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;

namespace Bmspack.Tests;

/// <summary>Has the C compilers of both platforms hold the package's structs and constants against the headers.</summary>
internal static class LayoutTests
{
    private const BindingFlags AnyAccess = BindingFlags.Public | BindingFlags.NonPublic;
    private static readonly Type[] Types = typeof(Pack).Assembly.GetTypes();
    private static readonly string[] Compilers = ["gcc", "x86_64-w64-mingw32-gcc"];
    private static readonly string[] IncludeFolders = ["", "chunkspec/include", "runtime/include", "packer/song/include"];

    private static readonly Dictionary<Type, string> EnumPrefixes = new()
    {
        [typeof(ErrorCode)] = "ERROR",
        [typeof(FileKind)] = "FILE",
        [typeof(FindingKind)] = "FINDING",
        [typeof(Layer)] = "LAYER",
        [typeof(Layout)] = "LAYOUT",
        [typeof(LongMode)] = "LONG",
        [typeof(ObjectKind)] = "OBJECT",
        [typeof(Profile)] = "PROFILE",
        [typeof(SampleFormat)] = "SAMPLES",
        [typeof(Volume)] = "VOLUME",
    };

    private static readonly Dictionary<string, string> OtherSpellings = new()
    {
        ["OBJECT_LONG_NOTE"] = "OBJECT_LONG",
        ["LAYER_LAYER1"] = "LAYER_1",
        ["LAYER_LAYER2"] = "LAYER_2",
    };

    public static void EachFieldHasTheOffsetSizeAndKindOfTheHeaders()
    {
        Type[] tables = [typeof(Bar), typeof(Timing), typeof(ChartObject), typeof(SoundSlot), typeof(ImageSlot)];
        var inner = Types.Where(type => type.IsValueType && type.Name.StartsWith("Native", StringComparison.Ordinal));
        CheckEqual(inner.Count(), 14);
        CheckEqual(ObjectionsTo(inner.Concat(tables).SelectMany(ClaimsAbout)), "");
    }

    public static void EachEnumAndFlagHasTheValueOfTheHeaders()
    {
        CheckEqual(Types.Count(type => type.IsEnum), EnumPrefixes.Count);
        var claims = EnumPrefixes.SelectMany(pair => ClaimsAboutConstants(pair.Key, $"{pair.Value}_"));
        CheckEqual(ObjectionsTo(claims.Concat(ClaimsAboutConstants(TypeNamed("Flags"), ""))), "");
    }

    public static void AWrongClaimIsNoticed()
    {
        Check(ObjectionsTo(["offsetof(bpk_bar, count) == 0"]).Contains("static assertion failed"));
    }

    public static void EachNativeLibraryHasEveryFunctionAndNeedsOnlyItsSystem()
    {
        string linux = Run("objdump", "-pT", "tests/out/runtimes/linux-x64/native/libbmspack.so").Output;
        string windows = Run("x86_64-w64-mingw32-objdump", "-p", "tests/out/runtimes/win-x64/native/libbmspack.dll").Output;
        foreach (MethodInfo function in TypeNamed("Native").GetMethods(BindingFlags.Public | BindingFlags.Static))
        {
            Check(linux.Contains($" {function.Name}\n") && windows.Contains($"] {function.Name}\n"), function.Name);
        }
        var needed = Regex.Matches(linux + windows, @"(?:NEEDED|DLL Name:) +(\S+)").Select(match => match.Groups[1].Value);
        string[] system = ["libc.so.6", "libm.so.6", "ld-linux-x86-64.so.2", "KERNEL32.dll", "msvcrt.dll"];
        CheckEqual(string.Join(' ', needed.Except(system)), "");
    }

    public static void ThePackageHasTheCommandsVersion()
    {
        string printed = Run(InCheckout("build/bmspack"), "--version").Output;
        CheckEqual(typeof(Pack).Assembly.GetName().Version?.ToString(3), printed.Split()[1]);
    }

    private static Type TypeNamed(string name) => Types.Single(type => type.Name == name);

    /// <summary>It also takes a private field's name, or the name of the field behind a property.</summary>
    private static string SnakeCase(string name)
    {
        string bare = Regex.Match(name, "[A-Za-z][A-Za-z0-9]*").Value;
        return Regex.Replace(bare, "(?<=.)[A-Z]", "_$0").ToLowerInvariant();
    }

    private static IEnumerable<string> ClaimsAbout(Type type)
    {
        string name = type == typeof(ChartObject) ? "bpk_object" : $"bpk_{SnakeCase(type.Name.Replace("Native", ""))}";
        // A span steps through the runtime's own rows.
        yield return $"sizeof({(type == typeof(Timing) ? "timing_point" : name)}) == {Marshal.SizeOf(type)}";
        foreach (FieldInfo field in type.GetFields(AnyAccess | BindingFlags.Instance))
        {
            Type held = field.FieldType.IsEnum ? field.FieldType.GetEnumUnderlyingType() : field.FieldType;
            string member = $"(({name} *)0)->{SnakeCase(field.Name)}";
            yield return $"offsetof({name}, {SnakeCase(field.Name)}) == {Marshal.OffsetOf(type, field.Name)}";
            yield return $"sizeof {member} == {Marshal.SizeOf(held)}";
            yield return $"__builtin_classify_type({member}) == __builtin_classify_type({ExampleOf(held)})";
        }
    }

    /// <summary>A C value of the same kind. An array, which is a struct here, counts as a pointer there.</summary>
    private static string ExampleOf(Type type)
    {
        if (!type.IsPrimitive)
        {
            return "NULL";
        }
        return type == typeof(double) || type == typeof(float) ? "0.5" : "1";
    }

    private static IEnumerable<string> ClaimsAboutConstants(Type type, string prefix)
    {
        foreach (FieldInfo constant in type.GetFields(BindingFlags.Public | BindingFlags.Static))
        {
            string macro = prefix + SnakeCase(constant.Name).ToUpperInvariant();
            yield return $"BPK_{OtherSpellings.GetValueOrDefault(macro, macro)} == {constant.GetRawConstantValue()}";
        }
    }

    private static string ObjectionsTo(IEnumerable<string> claims)
    {
        string[] includes = ["#include <bmspack/song.h>", "#include \"runtime/chart/chart.h\""];
        File.WriteAllLines("layouts.c", includes.Concat(claims.Select(claim => $"_Static_assert({claim}, \"\");")));
        string[] arguments = ["-fsyntax-only", "layouts.c", .. IncludeFolders.Select(path => $"-I{InCheckout(path)}")];
        return string.Concat(Compilers.Select(compiler => Run(compiler, arguments).Errors));
    }
}
