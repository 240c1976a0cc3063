using Bmspack.Interop;

namespace Bmspack;

public sealed class LoaderOptions
{
    /// <summary>Where play begins: what it needs from there on comes first, and the rest last.</summary>
    public long StartUs { get; set; }

    /// <summary>Nothing is loaded but what play needs from <see cref="StartUs"/> to here.</summary>
    public long? EndUs { get; set; }

    /// <summary>False loads only sounds.</summary>
    public bool Images { get; set; } = true;

    /// <summary>
    /// Keeps a second copy of each image of the two upper layers, with its black transparent. False saves that memory:
    /// <see cref="Loader.DrawAnimation"/> does not need the copies.
    /// </summary>
    public bool TransparentLayers { get; set; } = true;

    /// <summary>Images are held only this far ahead of <see cref="Loader.SetTime"/>.</summary>
    public long? ImageWindowUs { get; set; }

    /// <summary>
    /// The bytes that the decoded sounds and images may take; by default 512 MiB. Sounds come first, and images that do
    /// not fit are counted in <see cref="Loader.ImagesLeftOut"/>.
    /// </summary>
    public long? MemoryLimit { get; set; }

    /// <summary>
    /// The default is one for each core. With 0, <see cref="Loader.Work"/> or <see cref="Loader.Wait"/> does the work.
    /// </summary>
    public int? Threads { get; set; }

    internal unsafe NativeLoaderOptions ToNative() => new()
    {
        StructSize = sizeof(NativeLoaderOptions),
        MemoryLimit = MemoryLimit is long limit ? Math.Max(limit, 1) : 0, // In C, 0 stands for the default.
        Threads = Threads ?? 0,
        Flags = Flags.If(Threads == 0, Flags.LoaderNoThreads)
            | Flags.If(!Images, Flags.LoaderNoImages)
            | Flags.If(!TransparentLayers, Flags.LoaderNoTransparentLayers),
        StartUs = StartUs,
        EndUs = EndUs ?? 0,
        ImageWindowUs = ImageWindowUs ?? 0,
    };
}
