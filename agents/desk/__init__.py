"""The Ask desk: a question becomes a call of a tool, and the tool's result is the answer."""
