// A poet on the official JavaScript SDK. It asks for a subject, and sends its poem in two chunks.
// Usage: node agent.js JSONRPC|HTTP+JSON. It prints its address.
import { randomUUID } from "node:crypto";

import { AgentCard, Task, TaskArtifactUpdateEvent, TaskStatusUpdateEvent } from "@a2a-js/sdk";
import { AgentEvent, DefaultRequestHandler, InMemoryTaskStore } from "@a2a-js/sdk/server";
import { UserBuilder, agentCardHandler, jsonRpcHandler, restHandler } from "@a2a-js/sdk/server/express";
import express from "express";

const binding = process.argv[2];

const poet = {
  async execute({ taskId, contextId, task, userMessage }, bus) {
    const move = (status) =>
      bus.publish(AgentEvent.statusUpdate(TaskStatusUpdateEvent.fromJSON({ taskId, contextId, status })));
    const write = (text, append) => {
      const artifact = { artifactId: "poem", parts: [{ text }] };
      const event = { taskId, contextId, artifact, append, lastChunk: append };
      bus.publish(AgentEvent.artifactUpdate(TaskArtifactUpdateEvent.fromJSON(event)));
    };
    const opened = Task.fromJSON({ id: taskId, contextId, status: { state: "TASK_STATE_SUBMITTED" } });
    bus.publish(AgentEvent.task(task ?? opened));
    move({ state: "TASK_STATE_WORKING" });
    if (task) {
      write("Ode to ", false);
      write(userMessage.parts[0].content.value, true);
      move({ state: "TASK_STATE_COMPLETED" });
    } else {
      const message = { messageId: randomUUID(), role: "ROLE_AGENT", parts: [{ text: "About what?" }] };
      move({ state: "TASK_STATE_INPUT_REQUIRED", message });
    }
    bus.finished();
  },
  async cancelTask() {},
};

const app = express();
const server = app.listen(0, "127.0.0.1", () => {
  const url = `http://127.0.0.1:${server.address().port}`;
  const card = AgentCard.fromJSON({
    name: "poet",
    description: "Writes poems.",
    version: "1",
    supportedInterfaces: [{ url: `${url}/a2a`, protocolBinding: binding, protocolVersion: "1.0" }],
    capabilities: { streaming: true },
    defaultInputModes: ["text/plain"],
    defaultOutputModes: ["text/plain"],
    skills: [{ id: "poem", name: "Poem", description: "Writes a poem.", tags: ["poem"] }],
  });
  const requestHandler = new DefaultRequestHandler(card, new InMemoryTaskStore(), poet);
  const handler = binding === "JSONRPC" ? jsonRpcHandler : restHandler;
  app.use("/.well-known/agent-card.json", agentCardHandler({ agentCardProvider: requestHandler }));
  app.use("/a2a", handler({ requestHandler, userBuilder: UserBuilder.noAuthentication }));
  console.log(url);
});
