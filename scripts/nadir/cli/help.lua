-- What `nadir --help` prints.

return [[
Usage: nadir run [LEVEL] [options]    play a level: a path, or a shipped level's name
       nadir replay FILE [options]    play a recording, and check each tick against it
       nadir test PATH... [options]   run the scenarios in files and folders
       nadir sweep FILE [CSV...]      rank values of tunables by a scenario's score
       nadir new FOLDER [options]     start a project
       nadir gym [SHEET] [options]    measure the three character models against a sheet
       nadir gym VEHICLE [options]    measure a vehicle class on the proving ground
       nadir                          pick a shipped level in a window

For run and replay:
  --headless         no window; as fast as possible. A run lasts 10 s unless --seconds says
  --seconds S        stop after S simulated seconds
  --screenshot F.png run headless, then write a picture; needs no display
  --frames FOLDER    run headless, and write a picture after each tick
  --wav F.wav        run headless, and write the sound to a file
  --mute             open no sound device
  --size WxH         of the window or the pictures (default: 1280x720)
  --ui-scale S       the size of text and panels (default: the display's)
  --shaders FOLDER   draw with a copy of the shipped shaders
  --hash             print the world's hash as the last line
For run:
  --watch            headless: run in real time and reload on save, as a window does
  --profile          print the scripts' slowest functions at the end
  --record FILE      write a recording
For replay:
  --update           record it again with this engine and these scripts; keeps FILE.orig
  --tolerance M      metres that a recording of another engine may be off by (default: 0.1)
For test, sweep and gym:
  --filter TEXT      only the scenarios or trials whose names contain TEXT
For test and sweep:
  --jobs N           processes at once (default: one per processor)
  --shard I/N        only the Ith of N parts, from 1
  --timeout S        the longest that a scenario may take (default: 60; 0: none)
For test:
  --rates HZ,HZ...   run each scenario at these rates, unless it states its own
  --watch            run again what each save affects
  --junit FILE       write the results as JUnit XML
  --plots FOLDER     write what was traced as CSV, and a page of plots
  --show NAME        watch one scenario in a window
For sweep:
  --vary NAME=A,B,C  the values of a tunable, or NAME=LOW:HIGH:COUNT; may be repeated
  --samples N        take N at random, in place of the whole grid
  --best WHICH       highest or lowest (default: highest)
  --top N            how many to list (default: 10)
  --out FILE         the results, from which it resumes (default: sweep-NAME.csv)
For new:
  --template KIND    vehicle or character (default: vehicle)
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
  --memory-limit MB  the most memory that scripts may use (default: 2048; 0: none)
  --trusted          let scripts use any file, start programs, and load native code
  --help, --version

Exit status: 0 success, 1 a script or check failed, 2 wrong usage, 130 Ctrl-C.
]]
