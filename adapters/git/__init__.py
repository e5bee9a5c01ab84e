"""Reading repositories through the git program. Nothing here writes to one."""
