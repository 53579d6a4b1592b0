"""Running steps again, outside any task, and comparing two versions on the eval set."""
