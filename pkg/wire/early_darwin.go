package wire

// takeEarly has no worker to give: macOS's libraries do not survive a fork without an exec.
func takeEarly() (pid int, c channels) { return 0, c }
