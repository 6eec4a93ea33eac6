// Calls agents with the official JavaScript SDK, over both bindings, and prints what it saw.
// Usage: node client.js '[{"url", "text", "webhook"}, ...]', with REACH_TOKEN set.
import { randomUUID } from "node:crypto";

import { SendMessageRequest, TaskState } from "@a2a-js/sdk";
import { ClientFactory, JsonRpcTransportFactory, RestTransportFactory } from "@a2a-js/sdk/client";

const options = { serviceParameters: { Authorization: `Bearer ${process.env.REACH_TOKEN}` } };

const request = (text, configuration) =>
  SendMessageRequest.fromJSON({
    message: { messageId: randomUUID(), role: "ROLE_USER", parts: [{ text }] },
    configuration,
  });
const textOf = (artifact) => artifact.parts.find((part) => part.content.$case === "text").content.value;
const stateOf = ({ status }) => TaskState[status.state].replace("TASK_STATE_", "").toLowerCase();

async function call(transport, { url, text, webhook }) {
  const client = await new ClientFactory({ transports: [transport] }).createFromUrl(url);
  const sent = await client.sendMessage(request(text, { taskPushNotificationConfig: { url: webhook } }), options);
  const fetched = await client.getTask({ id: sent.id }, options);
  const { configs } = await client.listTaskPushNotificationConfig({ taskId: sent.id }, options);
  const events = [];
  for await (const { payload } of client.sendMessageStream(request(text), options)) events.push(payload);
  const streamed = events.find((event) => event.$case === "artifactUpdate").value.artifact;
  return {
    url,
    task: sent.id,
    states: [sent, fetched, events.at(-1).value].map(stateOf),
    texts: [sent.artifacts[0], fetched.artifacts[0], streamed].map(textOf),
    webhooks: configs.map((config) => config.url),
  };
}

const transports = [new JsonRpcTransportFactory(), new RestTransportFactory()];
const calls = JSON.parse(process.argv[2]).flatMap((each) => transports.map((transport) => call(transport, each)));
console.log(JSON.stringify(await Promise.all(calls)));
