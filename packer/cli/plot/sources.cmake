target_sources(bmspack PRIVATE
  cli/plot/canvas.c cli/plot/lanes.c cli/plot/layout.c cli/plot/plot.c cli/plot/timing.c)
