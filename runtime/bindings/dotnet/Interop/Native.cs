using System.Runtime.InteropServices;

namespace Bmspack.Interop;

/// <summary>The C functions. A C <c>bool</c> is a byte here, and text is what <see cref="Text.Encode"/> gives.</summary>
internal static unsafe class Native
{
    // Without "lib", Windows would take Bmspack.dll for it.
    private const string Library = "libbmspack";

    [DllImport(Library)]
    public static extern ErrorCode bpk_song_summary(
        byte[] path, in NativeSongOptions options, out NativeSummary* summary, out NativeError error);

    [DllImport(Library)]
    public static extern ErrorCode bpk_summary_open_memory(
        void* data, nint size, void* options, out NativeSummary* summary, out NativeError error);

    [DllImport(Library)]
    public static extern void bpk_summary_close(NativeSummary* summary);

    [DllImport(Library)]
    public static extern NativeChartSummary* bpk_summary_chart(NativeSummary* summary, int index);

    [DllImport(Library)]
    public static extern ErrorCode bpk_song_open(
        byte[] path, in NativeSongOptions options, out IntPtr pack, out NativeError error);

    [DllImport(Library)]
    public static extern ErrorCode bpk_pack_open_memory(
        void* data, nint size, void* options, out IntPtr pack, out NativeError error);

    [DllImport(Library)]
    public static extern void bpk_pack_close(IntPtr pack);

    [DllImport(Library)]
    public static extern NativeSummary* bpk_pack_summary(Handle pack);

    [DllImport(Library)]
    public static extern IntPtr bpk_pack_reader(Handle pack);

    [DllImport(Library)]
    public static extern IntPtr bpk_reader_first(IntPtr reader);

    [DllImport(Library)]
    public static extern int bpk_file_find(Handle pack, byte[] name);

    [DllImport(Library)]
    public static extern NativeFileInfo* bpk_file_get_info(Handle pack, int file);

    [DllImport(Library)]
    public static extern ErrorCode bpk_file_read(
        Handle pack, int file, void* buffer, nint capacity, out NativeError error);

    [DllImport(Library)]
    public static extern ErrorCode bpk_sound_decode(
        Handle pack, int file, SampleFormat format, void* samples, nint capacity, out NativeError error);

    [DllImport(Library)]
    public static extern ErrorCode bpk_image_decode(
        Handle pack, int file, uint flags, void* pixels, nint capacity, out NativeError error);

    [DllImport(Library)]
    public static extern ErrorCode bpk_chart_load(
        Handle pack, byte[]? name, NativeChartOptions* options, out IntPtr chart, out NativeError error);

    [DllImport(Library)]
    public static extern void bpk_chart_close(IntPtr chart);

    [DllImport(Library)]
    public static extern NativeChartInfo* bpk_chart_get_info(Handle chart);

    [DllImport(Library)]
    public static extern NativeHeader* bpk_chart_header(Handle chart, int index);

    [DllImport(Library)]
    public static extern Bar* bpk_chart_bar(Handle chart, int index);

    [DllImport(Library)]
    public static extern Timing* bpk_chart_timing(Handle chart, int index);

    [DllImport(Library)]
    public static extern ChartObject* bpk_chart_object(Handle chart, int index);

    [DllImport(Library)]
    public static extern ChartObject* bpk_chart_channel_object(Handle chart, ushort channel, int index);

    [DllImport(Library)]
    public static extern ChartObject* bpk_chart_lane_note(Handle chart, int lane, int index);

    [DllImport(Library)]
    public static extern SoundSlot* bpk_chart_sound_slot(Handle chart, int id);

    [DllImport(Library)]
    public static extern ImageSlot* bpk_chart_image_slot(Handle chart, int id);

    [DllImport(Library)]
    public static extern double bpk_chart_count_at(Handle chart, long timeUs);

    [DllImport(Library)]
    public static extern double bpk_chart_position_at(Handle chart, long timeUs);

    [DllImport(Library)]
    public static extern double bpk_chart_bpm_at(Handle chart, long timeUs);

    [DllImport(Library)]
    public static extern double bpk_chart_speed_at(Handle chart, long timeUs);

    [DllImport(Library)]
    public static extern int bpk_chart_bar_at(Handle chart, long timeUs);

    [DllImport(Library)]
    public static extern long bpk_chart_time_at(Handle chart, double count);

    [DllImport(Library)]
    public static extern nint bpk_chart_window(
        Handle chart, double from, double to, ChartObject** objects, nint capacity);

    [DllImport(Library)]
    public static extern ChartObject* bpk_chart_pressed_note(Handle chart, int lane, long timeUs);

    [DllImport(Library)]
    public static extern ChartObject* bpk_chart_lane_sound(Handle chart, int lane, long timeUs);

    [DllImport(Library)]
    public static extern ImageSlot* bpk_chart_image_at(Handle chart, Layer layer, long timeUs, out long sinceUs);

    [DllImport(Library)]
    public static extern byte bpk_chart_opacity_at(Handle chart, Layer layer, long timeUs);

    [DllImport(Library)]
    public static extern ErrorCode bpk_cursor_open(
        Handle chart, NativeCursorOptions* options, out IntPtr cursor, out NativeError error);

    [DllImport(Library)]
    public static extern void bpk_cursor_close(IntPtr cursor);

    [DllImport(Library)]
    public static extern ChartObject* bpk_cursor_next(Handle cursor, long timeUs);

    [DllImport(Library)]
    public static extern void bpk_cursor_seek(Handle cursor, long timeUs);

    [DllImport(Library)]
    public static extern byte bpk_cursor_ended(Handle cursor);

    [DllImport(Library)]
    public static extern ErrorCode bpk_loader_start(
        Handle pack, Handle chart, NativeLoaderOptions* options, out IntPtr loader, out NativeError error);

    [DllImport(Library)]
    public static extern ErrorCode bpk_loader_restart(
        Handle loader, Handle chart, NativeLoaderOptions* options, out NativeError error);

    [DllImport(Library)]
    public static extern void bpk_loader_close(IntPtr loader);

    [DllImport(Library)]
    public static extern byte bpk_loader_work(Handle loader);

    [DllImport(Library)]
    public static extern ErrorCode bpk_loader_wait(Handle loader, long timeUs, out NativeError error);

    [DllImport(Library)]
    public static extern void bpk_loader_retry(Handle loader);

    [DllImport(Library)]
    public static extern ErrorCode bpk_loader_set_time(Handle loader, long timeUs, out NativeError error);

    [DllImport(Library)]
    public static extern void bpk_loader_cancel(Handle loader);

    [DllImport(Library)]
    public static extern double bpk_loader_progress(Handle loader);

    [DllImport(Library)]
    public static extern long bpk_loader_ready_us(Handle loader);

    [DllImport(Library)]
    public static extern int bpk_loader_images_left_out(Handle loader);

    [DllImport(Library)]
    public static extern short* bpk_loader_sound(Handle loader, int file, out long framesReady);

    [DllImport(Library)]
    public static extern byte* bpk_loader_image(Handle loader, int file, uint flags);

    [DllImport(Library)]
    public static extern ErrorCode bpk_animation_draw(
        Handle chart, Handle loader, long timeUs, uint flags, void* pixels, int width, int height, out NativeError error);

    [DllImport(Library)]
    public static extern ErrorCode bpk_mixer_open(
        IntPtr chart, IntPtr loader, NativeMixerOptions* options, out IntPtr mixer, out NativeError error);

    [DllImport(Library)]
    public static extern void bpk_mixer_close(IntPtr mixer);

    [DllImport(Library)]
    public static extern void bpk_mixer_mix(Handle mixer, void* samples, nint frameCount);

    [DllImport(Library)]
    public static extern void bpk_mixer_stamp(Handle mixer, long nowUs, long delayUs);

    [DllImport(Library)]
    public static extern void bpk_mixer_seek(Handle mixer, long timeUs);

    [DllImport(Library)]
    public static extern long bpk_mixer_time_us(Handle mixer);

    [DllImport(Library)]
    public static extern byte bpk_mixer_ended(Handle mixer);

    [DllImport(Library)]
    public static extern long bpk_mixer_clock_us(Handle mixer, long nowUs);

    [DllImport(Library)]
    public static extern byte bpk_mixer_trigger_with(Handle mixer, int slot, NativeTriggerOptions* options);

    [DllImport(Library)]
    public static extern byte bpk_mixer_trigger_note(Handle mixer, ChartObject* note, NativeTriggerOptions* options);

    [DllImport(Library)]
    public static extern byte bpk_mixer_stop_slot(Handle mixer, int slot);

    [DllImport(Library)]
    public static extern byte bpk_mixer_set_volume(Handle mixer, Volume volume, double gain, long fadeUs);

    [DllImport(Library)]
    public static extern byte bpk_mixer_set_paused(Handle mixer, byte paused);

    [DllImport(Library)]
    public static extern byte bpk_mixer_set_rate(Handle mixer, double rate);

    [DllImport(Library)]
    public static extern byte bpk_mixer_set_autoplay(Handle mixer, ulong lanes);

    [DllImport(Library)]
    public static extern byte bpk_mixer_jump(Handle mixer, long timeUs);

    [DllImport(Library)]
    public static extern uint bpk_mixer_play(Handle mixer, NativeOwnSound* sound);

    [DllImport(Library)]
    public static extern byte bpk_mixer_stop(Handle mixer, uint playing, long fadeUs);

    [DllImport(Library)]
    public static extern byte bpk_mixer_is_playing(Handle mixer, uint playing);
}
