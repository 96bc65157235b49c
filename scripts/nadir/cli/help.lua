-- What `nadir --help` prints.

return [[
Usage: nadir run [LEVEL] [options]    play a level: a path, or a shipped level's name
       nadir replay FILE [options]    play a recording, and check each tick against it
       nadir test PATH... [options]   run the scenarios in files and folders
       nadir gym [SHEET] [options]    measure the three character models against a sheet
       nadir                          pick a shipped level in a window

For run and replay:
  --headless         no window; as fast as possible. A run lasts 10 s unless --seconds says
  --seconds S        stop after S simulated seconds
  --screenshot F.png run headless, then write a picture; needs no display
  --frames FOLDER    run headless, and write a picture after each tick
  --size WxH         of the window or the pictures (default: 1280x720)
  --ui-scale S       the size of text and panels (default: the display's)
  --shaders FOLDER   draw with a copy of the shipped shaders
  --hash             print the world's hash as the last line
For run:
  --watch            headless: run in real time and reload on save, as a window does
  --record FILE      write a recording
For test and gym:
  --filter TEXT      only the scenarios or trials whose names contain TEXT
For gym:
  --json             print the results as JSON
For all:
  --set NAME=VALUE   give a tunable a value; may be repeated
  --tuning FILE      give tunables the values saved there
  --threads N        threads for the physics (default: one per processor, up to 8)
  --simd WIDTH       solver lanes: auto, 4, 8 or 16 (default: auto)
  --rate HZ          ticks per second (default: 60)
  --seed N           the seed of math.random (default: 0)
  --time-limit S     the longest that one call into a level may take (default: 5; 0: none)
  --help, --version

Exit status: 0 success, 1 a script or check failed, 2 wrong usage, 130 Ctrl-C.
]]
