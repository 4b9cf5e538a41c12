"""REST and WebSocket: routes built from the contract, and one handler an operation."""
