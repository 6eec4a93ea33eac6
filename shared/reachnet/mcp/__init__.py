"""An MCP server's tools as nodes. The modules here need the `mcp` extra."""

from reachnet.extras import require_extra


def require_mcp() -> None:
    require_extra("mcp", "MCP")
