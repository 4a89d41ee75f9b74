"""The HTTP API and its page. Each module imports without the `serve` extra."""
