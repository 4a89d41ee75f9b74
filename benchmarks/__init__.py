"""Speed, memory and quality measurements. docs/performance.md has the commands and the results."""

import irbidaf.runtime  # noqa: F401  (turns off onnxruntime's telemetry before a peer starts it)
