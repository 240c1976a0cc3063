using System.Runtime.CompilerServices;

namespace Bmspack.Tests;

internal static class ClosingTests
{
    private static readonly MixerOptions Autoplay = new() { Autoplay = true };

    public static void AMixerPlaysOnAfterAllThatItCameFromIsDisposed()
    {
        using Mixer kept = OpenMixer(disposeTheRest: false), orphan = OpenMixer(disposeTheRest: true);
        CollectGarbage();
        short[] samples = MixOneSecond(orphan);
        Check(samples.Any(sample => sample != 0) && samples.SequenceEqual(MixOneSecond(kept)));
    }

    public static void InAnyOrderThePackIsClosedWithItsLastUser()
    {
        foreach (List<int> order in OrdersOf([0, 1, 2, 3, 4]))
        {
            Pack pack = OpenPack("instant");
            Chart chart = pack.LoadChart();
            var loader = Loader.Start(chart);
            IDisposable[] opened = [pack, loader, Mixer.Open(loader), chart, chart.OpenCursor()];
            var users = new HashSet<int> { 0, 1, 2 };
            foreach (int index in order)
            {
                opened[index].Dispose();
                opened[index].Dispose();
                users.Remove(index);
                CheckEqual(IsOpen("instant.ck"), users.Count > 0);
            }
        }
    }

    public static void WhatIsForgottenIsClosedByFinalizers()
    {
        CollectGarbage();
        Check(OpenAndForget());
        CollectGarbage();
        Check(!IsOpen("rich.ck"));
    }

    public static void WhatIsDisposedThrowsThoughItsChildrenKeepItOpen()
    {
        Pack pack = OpenPack("rich");
        Chart chart = pack.LoadChart();
        var loader = Loader.Start(chart);
        using var mixer = Mixer.Open(loader);
        pack.Dispose();
        CheckEqual(CheckThrows<ObjectDisposedException>(() => Loader.Start(chart)).ObjectName, "Pack");
        chart.Dispose();
        loader.Dispose();
        CheckEqual(CheckThrows<ObjectDisposedException>(() => pack.LoadChart()).ObjectName, "Pack");
        CheckEqual(CheckThrows<ObjectDisposedException>(() => _ = chart.Objects).ObjectName, "Chart");
        CheckEqual(CheckThrows<ObjectDisposedException>(() => chart.OpenCursor()).ObjectName, "Chart");
        CheckEqual(CheckThrows<ObjectDisposedException>(() => loader.Wait()).ObjectName, "Loader");
        CheckEqual(chart.Info.Title, "全部入り");
    }

    public static void DisposingWhileTheAudioThreadMixesIsSafe()
    {
        for (int round = 0; round < 20; round++)
        {
            Mixer mixer = OpenMixer(disposeTheRest: true);
            using var hasMixed = new ManualResetEventSlim();
            void MixForever()
            {
                while (true)
                {
                    MixOneSecond(mixer);
                    hasMixed.Set();
                }
            }
            Task audio = Task.Run(() => CheckThrows<ObjectDisposedException>(MixForever));
            hasMixed.Wait();
            mixer.Dispose();
            audio.Wait();
        }
    }

    public static void AnOwnSoundIsHeldWhileItPlaysAndNoLonger()
    {
        using var mixer = Mixer.Open(null);
        WeakReference samples = PlayAndForget(mixer);
        CollectGarbage();
        Check(samples.IsAlive);
        CheckEqual(MixOneSecond(mixer)[1000], (short)1234);
        PlayAndForget(mixer);
        CollectGarbage();
        Check(!samples.IsAlive);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static WeakReference PlayAndForget(Mixer mixer)
    {
        short[] samples = Enumerable.Repeat((short)1234, 4000).ToArray();
        mixer.Play(new OwnSound(samples, 44100, 2));
        return new WeakReference(samples);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static bool OpenAndForget()
    {
        Mixer mixer = OpenMixer(disposeTheRest: false);
        bool isOpen = IsOpen("rich.ck");
        GC.KeepAlive(mixer);
        return isOpen;
    }

    private static Mixer OpenMixer(bool disposeTheRest)
    {
        Pack pack = OpenPack("rich");
        Chart chart = pack.LoadChart();
        var loader = Loader.Start(chart);
        loader.Wait();
        var mixer = Mixer.Open(loader, Autoplay);
        if (disposeTheRest)
        {
            pack.Dispose();
            chart.Dispose();
            loader.Dispose();
        }
        return mixer;
    }

    private static bool IsOpen(string fileName)
    {
        FileSystemInfo[] descriptors = new DirectoryInfo("/proc/self/fd").GetFileSystemInfos();
        return descriptors.Any(descriptor => Path.GetFileName(descriptor.LinkTarget) == fileName);
    }

    private static void CollectGarbage()
    {
        GC.Collect();
        GC.WaitForPendingFinalizers();
    }

    private static IEnumerable<List<int>> OrdersOf(List<int> items)
    {
        if (items.Count == 0)
        {
            return [[]];
        }
        return from first in items
               from rest in OrdersOf([.. items.Except([first])])
               select rest.Prepend(first).ToList();
    }
}
