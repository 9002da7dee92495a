export { type HttpToolOptions, httpTool } from "./built-in/http.js"
export type * from "./definition.js"
export * from "./errors.js"
export { withPipelines } from "./feature.js"
export { mcpTools } from "./mcp/mcp-tools.js"
export type { McpOptions } from "./mcp/options.js"
export * from "./service.js"
export { Sink, type SinkBatch, type SinkOutcome, type SinkService } from "./sink.js"
export * from "./tools/registry.js"
export { type CallToolOptions, callTool } from "./tools/step.js"
export {
  type Connector,
  type ConnectorAccess,
  type ConnectorOptions,
  defineConnector,
  defineTool,
  type Tool,
  type ToolApproval,
  type ToolContext,
  type ToolDefinition,
  type ToolOptions,
  type ToolResult,
  type ToolSource,
} from "./tools/tool.js"
