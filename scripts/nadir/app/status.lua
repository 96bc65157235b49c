-- The program's exit statuses.

return {
  OK = 0,
  FAILED = 1, -- A script or a check failed.
  USAGE = 2, -- The command line is wrong.
  INTERRUPTED = 130, -- The user pressed Ctrl-C. Shells report SIGINT as 128 + 2.
}
