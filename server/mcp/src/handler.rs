//! What each MCP method answers.

use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use hermes_studio_core::reply;
use hermes_studio_policy::Code;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, CompleteRequestParams, CompleteResult,
    ContentBlock, GetPromptRequestParams, GetPromptResponse, ListPromptsResult,
    ListResourceTemplatesResult, ListResourcesResult, ListToolsResult, PaginatedRequestParams,
    ReadResourceRequestParams, ReadResourceResponse, ServerCapabilities, ServerConfig,
    ToolAnnotations,
};
use rmcp::{ErrorData, ServerHandler};

use super::asking::{Asker, Reply};
use super::runner::{Context, Runner};
use super::tools::{self, Effect, TOOLS, Tool};
use super::{completion, prompt, resources, wire};

const INSTRUCTIONS: &str = "A private studio for posts, scripts, image and video prompts. You \
    write; the server supplies context, stores the work and checks the delivery. Begin with \
    get_guidance(module: \"start\").";

type Answer<T> = Result<T, ErrorData>;
type Cursor = Option<PaginatedRequestParams>;

pub(super) struct Handler {
    runner: Runner,
    asker: Asker,
    tools: Vec<rmcp::model::Tool>,
}

impl Handler {
    pub(super) fn new(runner: Runner) -> Self {
        Self { runner, asker: Asker::new(), tools: TOOLS.map(listing).into() }
    }
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        let capabilities = ServerCapabilities::builder()
            .enable_completions()
            .enable_prompts()
            .enable_resources()
            .enable_tools();
        ServerConfig::new(capabilities.build())
            .with_server_info(wire::identity())
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(&self, _: Cursor, _: Context) -> Answer<ListToolsResult> {
        Ok(ListToolsResult::with_all_items(self.tools.clone()))
    }

    /// A refusal is an ordinary result: Hermes shuts a server out after three errors in a row.
    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        context: Context,
    ) -> Answer<CallToolResponse> {
        let tool = tools::named(&call.name).map_err(|why| ErrorData::invalid_params(why, None))?;
        let outcome = match self.asker.call(&self.runner, tool, call, &context).await {
            Reply::Done(outcome) => outcome,
            Reply::InputRequired(request) => return Ok(CallToolResponse::InputRequired(request)),
        };
        let result = match &outcome {
            Err(refusal) if refusal.code == Code::Internal => CallToolResult::error,
            _ => CallToolResult::success,
        };
        let (outcome, picture) = match outcome {
            Ok((value, picture)) => (Ok(value), picture),
            Err(refusal) => (Err(refusal), None),
        };
        let mut blocks = vec![ContentBlock::text(reply::render(outcome))];
        blocks.extend(
            picture.map(|it| ContentBlock::image(STANDARD.encode(it.bytes), it.media_type)),
        );
        Ok(result(blocks).into())
    }

    async fn list_resources(&self, _: Cursor, _: Context) -> Answer<ListResourcesResult> {
        Ok(ListResourcesResult::with_all_items(resources::list(&self.runner).await?))
    }

    async fn list_resource_templates(
        &self,
        _: Cursor,
        _: Context,
    ) -> Answer<ListResourceTemplatesResult> {
        Ok(ListResourceTemplatesResult::with_all_items(vec![resources::template()]))
    }

    async fn read_resource(
        &self,
        read: ReadResourceRequestParams,
        context: Context,
    ) -> Answer<ReadResourceResponse> {
        Ok(resources::read(&self.runner, read.uri, &context).await?.into())
    }

    async fn list_prompts(&self, _: Cursor, _: Context) -> Answer<ListPromptsResult> {
        Ok(ListPromptsResult::with_all_items(vec![prompt::listing()]))
    }

    async fn get_prompt(
        &self,
        get: GetPromptRequestParams,
        context: Context,
    ) -> Answer<GetPromptResponse> {
        Ok(prompt::get(&self.runner, get, &context).await?.into())
    }

    async fn complete(&self, request: CompleteRequestParams, _: Context) -> Answer<CompleteResult> {
        completion::complete(&self.runner, request).await
    }
}

fn listing(tool: &Tool) -> rmcp::model::Tool {
    let hints = ToolAnnotations::new().read_only(tool.effect == Effect::Reads).open_world(false);
    let hints = match tool.effect {
        Effect::Reads => hints,
        Effect::Adds => hints.idempotent(true).destructive(false),
        Effect::Changes => hints.idempotent(true),
    };
    rmcp::model::Tool::new(tool.name, tool.description, Arc::new(tool.schema()))
        .with_annotations(hints)
}
