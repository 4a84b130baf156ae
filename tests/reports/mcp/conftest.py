import pytest

from reports.configuration.current import current_config
from reports.configuration.mcp_servers import refresh_tools, servers
from reports.models import McpTool, StoredSetting
from tests.support.mcp_servers import TOKEN, wiki  # noqa: F401


@pytest.fixture
def connected(wiki, transactional_db):  # noqa: F811
    """The wiki, with every tool open to everyone."""
    StoredSetting.objects.create(name="FOOTNOTE_MCP_WIKI_URL", value=wiki.address)
    StoredSetting.objects.create(name="FOOTNOTE_MCP_WIKI_TOKEN", value=TOKEN)
    refresh_tools(servers(config := current_config())["wiki"], config)
    McpTool.objects.update(audience="everyone")
    return wiki
