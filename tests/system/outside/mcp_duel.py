"""Plays a duel with the official MCP client, and prints what each tool said: mcp_duel.py URL TOKEN MODE."""

import asyncio
import json
import sys

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client


async def play(url, token, mode):
    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, timeout=60, trust_env=False) as http,
        Client(streamable_http_client(url, http_client=http), mode=mode) as client,
    ):

        async def call(tool, **arguments):
            result = await client.call_tool(tool, arguments)
            assert not result.is_error, result
            answer = json.loads(result.content[0].text)
            return await call(tool, **arguments) if answer.get("timedOut") else answer

        return {
            "version": client.protocol_version,
            "tools": [tool.name for tool in (await client.list_tools()).tools],
            "observe": await call("observe"),
            "join": await call("join_duel", role="melee", model="test-model"),
            "fight": await call("wait", until="fight"),
            "plan": await call("set_plan", approach="aggressive", eatBelowPercent=30),
            "act": await call("act", command={"chat": {"text": "have at you"}}),
            "result": await call("wait", until="result"),
            "leaderboard": await call("leaderboard", limit=50),
        }


print(json.dumps(asyncio.run(play(*sys.argv[1:]))))
