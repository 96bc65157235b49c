-- What the program exits with.

return { OK = 0, FAILED = 1, USAGE = 2, INTERRUPTED = 130 }
