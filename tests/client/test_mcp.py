import asyncio
import json

from meshcue.contract import catalogue
from tests.servers import eventually
from tests.stl_builder import box


def answer_of(result):
    return json.loads(result.content[0].text)


def test_it_lists_every_operation_and_the_workflow_without_starting_a_server(folder):
    async def scenario():
        async with folder.mcp() as client:
            return client.instructions, (await client.list_tools()).tools

    instructions, tools = asyncio.run(scenario())
    assert [tool.name for tool in tools] == list(catalogue.NAMES)
    assert "$ref" not in json.dumps([tool.input_schema for tool in tools])
    assert "authorises nothing else" in instructions
    assert not folder.home.exists()


def test_an_agent_reviews_through_the_official_client(server, person, project, tmp_path):
    (tmp_path / "box.stl").write_bytes(box())

    def listening():
        return person.status(project=project)["notifier"]["listening"]

    async def scenario():
        async with server.mcp(cwd=tmp_path) as client:
            opened = answer_of(
                await client.call_tool("open", {"project": project, "file": "box.stl", "browser": False})
            )
            assert opened["version"]["model"]["triangles"] == 12
            assert "wait" in opened["wait_command"]

            abandoned = asyncio.create_task(client.call_tool("wait", {"project": project}))
            await asyncio.to_thread(eventually, listening)
            abandoned.cancel()
            await asyncio.to_thread(eventually, lambda: not listening(), 5)

            waiting = asyncio.create_task(client.call_tool("wait", {"project": project}))
            await asyncio.to_thread(eventually, listening)
            person.mark(project=project, point=[5, 5, 12], note="平")
            person.submit(project=project)
            assert answer_of(await waiting)["submission"]["id"] == 1
            read = answer_of(await client.call_tool("read", {"project": project, "submission": "1"}))
            assert read["submission"]["marks"][0]["point"] == [5, 5, 10]

            mistaken = await client.call_tool("echo", {"project": project, "text": "Flatten A"})
            assert mistaken.is_error
            assert "summary" in answer_of(mistaken)["error"]["message"]

    asyncio.run(scenario())
