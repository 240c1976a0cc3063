target_sources(bmspack_packer PRIVATE
  charts/bms.c charts/bms_control.c charts/bms_data.c charts/bms_headers.c charts/bms_open_blocks.c charts/bmson.c
  charts/bmson_info.c charts/bmson_lanes.c charts/bmson_sounds.c charts/bmson_values.c charts/candidates.c
  charts/compile.c charts/draft.c charts/other_draws.c charts/outline.c charts/resolve.c charts/statistics.c)
