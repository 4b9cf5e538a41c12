"""The HTTP client, the CLI and the MCP adapter: loops over the contract."""
