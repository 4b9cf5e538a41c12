// An agent's side of one review, through the official TypeScript client. It prints each answer as a line of JSON.
// Usage: node review.ts PROJECT legacy|auto ADAPTER|URL, in a folder that holds first.stl and second.stl.
import { readFile } from "node:fs/promises";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [project, mode, target] = process.argv.slice(2);
const overHttp = target.startsWith("http://");
const client = new Client(
  { name: "review", version: "1" },
  { versionNegotiation: { mode: mode as "legacy" | "auto" } },
);

async function call(name: string, input: object) {
  const { content, isError } = await client.callTool({ name, arguments: { ...input } });
  if (isError || content[0].type !== "text") throw new Error(`${name}: ${JSON.stringify(content)}`);
  const answer = JSON.parse(content[0].text);
  console.log(JSON.stringify({ name, answer, blocks: content.map((block) => block.type) }));
  return answer;
}

async function upload(name: string): Promise<string> {
  const { url } = await call("upload_url", {});
  const response = await fetch(`${url}&name=${name}`, { method: "PUT", body: await readFile(name) });
  return (await response.json()).upload.id;
}

async function publish(name: string) {
  await call("open", { project, file: [overHttp ? await upload(name) : name] });
}

await client.connect(
  overHttp
    ? new StreamableHTTPClientTransport(new URL(target), {
        requestInit: { headers: { Authorization: `Bearer ${process.env.MESHCUE_TOKEN}` } },
      })
    : new StdioClientTransport({ command: target, env: process.env as Record<string, string> }),
);
try {
  const { tools } = await client.listTools();
  const protocol = client.getNegotiatedProtocolVersion();
  console.log(JSON.stringify({ protocol, instructions: client.getInstructions(), tools }));
  await publish("first.stl");
  const { submission } = await call("wait", { project });
  const [mark] = (await call("read", { project, submission: submission.id })).submission.marks;
  await call("echo", { project, summary: `${mark.label}: ${mark.note}` });
  await publish("second.stl");
} finally {
  await client.close();
}
