"""Deleting a task: a request stops and hides it at once, and a chore erases it in short transactions."""
