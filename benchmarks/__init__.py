"""Speed, memory and quality measurements. docs/performance.md has the commands and the results."""
