/** An address in the module's memory. 0 is NULL. */
export type Pointer = number;
type Result = number;
/** 0 or 1. */
type Bool = number;
/** The last parameters of a call that lists ranges. */
export type RangeList = [ranges: Pointer, capacity: number, count: Pointer, error: Pointer];

/** What bmspack.wasm exports: the build takes its list of functions from here. `bpkw_` ones are in wasm/. */
export interface Exports {
  readonly memory: WebAssembly.Memory;
  readonly _initialize: () => void;
  malloc(size: number): Pointer;
  free(memory: Pointer): void;

  bpkw_summary_open(size: bigint, summary: Pointer, error: Pointer): Result;
  bpk_summary_chart(summary: Pointer, index: number): Pointer;

  bpkw_pack_open(size: bigint, pack: Pointer, error: Pointer): Result;
  bpk_pack_summary(pack: Pointer): Pointer;
  bpk_file_get_info(pack: Pointer, file: number): Pointer;
  bpk_file_read(pack: Pointer, file: number, buffer: Pointer, capacity: number, error: Pointer): Result;
  bpkw_file_range(pack: Pointer, file: number, range: Pointer): void;
  bpk_sound_decode(pack: Pointer, file: number, format: number, out: Pointer, size: number, error: Pointer): Result;
  bpk_image_decode(pack: Pointer, file: number, flags: number, out: Pointer, size: number, error: Pointer): Result;

  bpkw_chart_range(pack: Pointer, name: Pointer, range: Pointer): void;
  bpk_chart_load(pack: Pointer, name: Pointer, options: Pointer, chart: Pointer, error: Pointer): Result;
  bpk_chart_close(chart: Pointer): void;
  bpk_chart_get_info(chart: Pointer): Pointer;
  bpk_chart_header(chart: Pointer, index: number): Pointer;
  bpk_chart_bar(chart: Pointer, index: number): Pointer;
  bpk_chart_timing(chart: Pointer, index: number): Pointer;
  bpk_chart_object(chart: Pointer, index: number): Pointer;
  bpk_chart_channel_object(chart: Pointer, channel: number, index: number): Pointer;
  bpk_chart_lane_note(chart: Pointer, lane: number, index: number): Pointer;
  bpk_chart_sound_slot(chart: Pointer, id: number): Pointer;
  bpk_chart_image_slot(chart: Pointer, id: number): Pointer;

  bpk_chart_count_at(chart: Pointer, timeUs: bigint): number;
  bpk_chart_position_at(chart: Pointer, timeUs: bigint): number;
  bpk_chart_bpm_at(chart: Pointer, timeUs: bigint): number;
  bpk_chart_speed_at(chart: Pointer, timeUs: bigint): number;
  bpk_chart_bar_at(chart: Pointer, timeUs: bigint): number;
  bpk_chart_time_at(chart: Pointer, count: number): bigint;
  bpk_chart_window(chart: Pointer, from: number, to: number, objects: Pointer, capacity: number): number;
  bpk_chart_pressed_note(chart: Pointer, lane: number, timeUs: bigint): Pointer;
  bpk_chart_lane_sound(chart: Pointer, lane: number, timeUs: bigint): Pointer;
  bpk_chart_image_at(chart: Pointer, layer: number, timeUs: bigint, sinceUs: Pointer): Pointer;
  bpk_chart_opacity_at(chart: Pointer, layer: number, timeUs: bigint): number;
  bpk_cursor_open(chart: Pointer, options: Pointer, cursor: Pointer, error: Pointer): Result;
  bpk_cursor_close(cursor: Pointer): void;
  bpk_cursor_next(cursor: Pointer, timeUs: bigint): Pointer;
  bpk_cursor_seek(cursor: Pointer, timeUs: bigint): void;
  bpk_cursor_ended(cursor: Pointer): Bool;

  bpk_loader_start(pack: Pointer, chart: Pointer, options: Pointer, loader: Pointer, error: Pointer): Result;
  bpkw_loader_start_handing_over(pack: Pointer, chart: Pointer, options: Pointer, out: Pointer, error: Pointer): Result;
  bpkw_loader_receive(loader: Pointer, file: number, firstFrame: bigint, runFirst: bigint, runEnd: bigint): Pointer;
  bpk_loader_restart(loader: Pointer, chart: Pointer, options: Pointer, error: Pointer): Result;
  bpk_loader_close(loader: Pointer): void;
  bpk_loader_work(loader: Pointer): Bool;
  bpk_loader_wait(loader: Pointer, timeUs: bigint, error: Pointer): Result;
  bpk_loader_retry(loader: Pointer): void;
  bpk_loader_set_time(loader: Pointer, timeUs: bigint, error: Pointer): Result;
  bpk_loader_progress(loader: Pointer): number;
  bpk_loader_ready_us(loader: Pointer): bigint;
  bpk_loader_images_left_out(loader: Pointer): number;
  bpk_loader_image(loader: Pointer, file: number, flags: number): Pointer;
  bpk_loader_ranges(loader: Pointer, chart: Pointer, startUs: bigint, endUs: bigint, ...list: RangeList): Result;
  bpki_loader_failed_ranges(loader: Pointer, chart: Pointer, ...list: RangeList): Result;

  bpki_animation_draw(
    chart: Pointer,
    pictures: Pointer,
    timeUs: bigint,
    flags: number,
    pixels: Pointer,
    width: number,
    height: number,
    error: Pointer,
  ): Result;

  bpk_mixer_open(chart: Pointer, loader: Pointer, options: Pointer, mixer: Pointer, error: Pointer): Result;
  bpk_mixer_mix(mixer: Pointer, samples: Pointer, frameCount: number): void;
  bpk_mixer_seek(mixer: Pointer, timeUs: bigint): void;
  bpk_mixer_time_us(mixer: Pointer): bigint;
  bpk_mixer_ended(mixer: Pointer): Bool;
  bpk_mixer_trigger_with(mixer: Pointer, slot: number, options: Pointer): Bool;
  bpk_mixer_stop_slot(mixer: Pointer, slot: number): Bool;
  bpk_mixer_set_volume(mixer: Pointer, volume: number, gain: number, fadeUs: bigint): Bool;
  bpk_mixer_set_paused(mixer: Pointer, paused: Bool): Bool;
  bpk_mixer_set_rate(mixer: Pointer, rate: number): Bool;
  bpk_mixer_set_autoplay(mixer: Pointer, lanes: bigint): Bool;
  bpk_mixer_jump(mixer: Pointer, timeUs: bigint): Bool;
  bpk_mixer_play(mixer: Pointer, sound: Pointer): number;
  bpk_mixer_stop(mixer: Pointer, playing: number, fadeUs: bigint): Bool;
  bpk_mixer_is_playing(mixer: Pointer, playing: number): Bool;

  bpkw_clock_map_size(): number;
  bpkw_mixer_clock_map(mixer: Pointer): Pointer;
  bpkw_clock_open(sampleRate: number): Pointer;
  bpkw_clock_follow(clock: Pointer, map: Pointer, nowUs: bigint, delayUs: bigint): void;
  bpkw_clock_forget_stamps(clock: Pointer): void;
  bpkw_clock_read(clock: Pointer, nowUs: bigint, unstampedUs: bigint): bigint;
}
