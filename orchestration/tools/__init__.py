"""Work that a command does on request, outside any run."""
