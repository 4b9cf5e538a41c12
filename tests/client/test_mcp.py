import asyncio
import json
import subprocess
from contextlib import asynccontextmanager

import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from meshcue.contract import catalogue
from tests.servers import BIN, Rest, eventually
from tests.stl_builder import box


def answer_of(result):
    assert not result.is_error, result.content[0].text
    return json.loads(result.content[0].text)


@asynccontextmanager
async def over_http(server, token, query="", **options):
    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, timeout=60, trust_env=False) as http,
        Client(streamable_http_client(f"{server.url}/mcp{query}", http_client=http), **options) as client,
    ):
        yield client


def size_of(listing):
    return len(json.dumps([tool.model_dump(by_alias=True, exclude_none=True) for tool in listing.tools]).encode())


@pytest.mark.parametrize(("listed", "budget"), [("default", 18_000), ("compact", 6_000), ("full", None)])
def test_tool_lists_keep_to_their_budgets_and_need_no_server(folder, server, agent, listed, budget):
    async def scenario():
        async with folder.mcp("--tools", listed) as local, over_http(server, agent.token, f"?tools={listed}") as remote:
            assert "authorises nothing else" in local.instructions
            return await local.list_tools(), await remote.list_tools()

    local, remote = asyncio.run(scenario())
    assert not folder.home.exists()
    for listing in (local, remote):
        assert size_of(listing) <= (budget or 10**6)
        for tool in listing.tools:
            assert "$ref" not in json.dumps(tool.input_schema)
            assert tool.input_schema["type"] == "object"
            assert not {"anyOf", "oneOf", "allOf"} & set(tool.input_schema)
            assert None not in (tool.annotations.read_only_hint, tool.annotations.destructive_hint)
    names = {tool.name for tool in remote.tools}
    assert names == {tool.name for tool in local.tools} | {"upload_url"}
    assert names == set(catalogue.NAMES) if listed == "full" else names >= {"help", "batch", "read", "render"}


@pytest.mark.parametrize("transport", ["stdio", "http", "http legacy"])
def test_an_agent_reviews_through_the_official_client(server, agent, person, project, tmp_path, transport):
    (tmp_path / "box.stl").write_bytes(box())

    def listening():
        return person.status(project=project)["notifier"]["listening"]

    async def scenario(connection):
        async with connection as client:

            async def call(name, **arguments):
                return await client.call_tool(name, {"project": project, **arguments})

            file = "box.stl"
            if transport != "stdio":
                assert (await call("open", file=str(tmp_path / file))).is_error
                route = answer_of(await client.call_tool("upload_url", {}))["url"].partition("/api/v1")[2]
                file = Rest(server).json("PUT", f"{route}&name=box.stl", box())["upload"]["id"]
                assert Rest(server).raw("GET", f"/api/v1/projects?{route.partition('?')[2]}").status == 401
            opened = answer_of(await call("open", file=file))
            assert opened["version"]["model"]["triangles"] == 12
            assert ("wait_command" in opened) == (transport == "stdio")

            if transport != "http legacy":  # that protocol cancels by a second request, which needs a session
                abandoned = asyncio.create_task(call("wait"))
                await asyncio.to_thread(eventually, listening)
                abandoned.cancel()
                await asyncio.to_thread(eventually, lambda: not listening(), 5)

            waiting = asyncio.create_task(call("wait"))
            await asyncio.to_thread(eventually, listening)
            person.mark(project=project, point=[5, 5, 12], note="平")
            person.submit(project=project)
            assert answer_of(await waiting)["submission"]["id"] == 1
            read = await call("read", submission="1")
            assert answer_of(read)["submission"]["marks"][0]["point"] == [5, 5, 10]
            assert [block.type for block in read.content] == ["text", "image"]

            mistaken = await call("echo", text="Flatten A")
            assert mistaken.is_error
            assert "summary" in json.loads(mistaken.content[0].text)["error"]["message"]
            assert answer_of(await call("echo", summary="Flatten A"))["submission"]["status"] == "echoed"

    legacy = {"mode": "legacy"} if "legacy" in transport else {}
    asyncio.run(
        scenario(server.mcp(cwd=tmp_path) if transport == "stdio" else over_http(server, agent.token, **legacy))
    )


def test_the_http_endpoint_needs_a_token_and_our_origin(server, agent):
    assert Rest(server).raw("POST", "/mcp", b"{}").status == 401
    assert agent.raw("POST", "/mcp", b"{}", {"Origin": "http://evil.test"}).status == 403


def test_the_compact_list_reaches_everything_with_progress_jobs_and_a_trace(server, project, tmp_path):
    (tmp_path / "box.stl").write_bytes(box(17.25))
    progress = []

    async def note(step, total, message):
        progress.append(message)

    async def scenario():
        async with server.mcp("--tools", "compact", "--trace", "trace.jsonl", cwd=tmp_path) as client:
            assert "keep" in answer_of(await client.call_tool("help", {"operation": "retain"}))["input"]["properties"]
            calls = [
                {"operation": "open", "input": {"file": "box.stl"}},
                {"operation": "retain", "input": {"keep": "3"}},
            ]
            batch = await client.call_tool("batch", {"project": project, "calls": calls}, progress_callback=note)
            assert "wait_command" in answer_of(batch)["results"][0]["answer"]
            job = answer_of(await client.call_tool("open", {"project": project, "background": True}))["job"]
        async with server.mcp(cwd=tmp_path) as client:
            return answer_of(await client.call_tool("job", {"job": job["id"], "timeout": 20}))["job"]

    assert "wait_command" in asyncio.run(scenario())["answer"]
    assert any("box.stl" in message for message in progress)
    lines = [json.loads(line) for line in (tmp_path / "trace.jsonl").read_text().splitlines()]
    assert [line["tool"] for line in lines] == ["help", "batch", "open"]
    assert set(lines[0]) == {"tool", "ms", "bytes", "error"}


def test_the_adapter_ends_with_its_client_even_in_the_middle_of_a_wait(server, review):
    review.publish()
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "wait", "arguments": {"project": review.project}}},
    ]
    with subprocess.Popen(
        [BIN / "meshcue-mcp"], env=server.env, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as adapter:
        adapter.stdin.write(b"".join(json.dumps({"jsonrpc": "2.0"} | message).encode() + b"\n" for message in messages))
        adapter.stdin.flush()
        eventually(lambda: review.agent.status()["notifier"]["listening"])
        output = adapter.communicate(timeout=15)[0]
    assert all(json.loads(line)["jsonrpc"] == "2.0" for line in output.splitlines())
