//! Asks the owner a gate's question through the client, and runs the call again if they accept.
//!
//! While a question is open, its call holds no lock, no worker and no place in a queue. Up to
//! protocol 2025-11-25 the server sends `elicitation/create` and waits. From 2026-07-28 it answers
//! `input_required`, and the client repeats the call with the answer.

use hermes_studio_core::findings::not_accepted;
use hermes_studio_core::limits;
use hermes_studio_core::ops::Attempt;
use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use hermes_studio_policy::{Answer, Code, Digest, Question, Refusal, Result, hash};
use rmcp::ServiceError;
use rmcp::model::{
    CallToolRequestParams, ClientResult, ElicitRequest, ElicitRequestParams, ElicitResult,
    ElicitationAction, ElicitationSchema, ErrorCode, InputRequest, InputRequiredResult,
    InputResponses, ProtocolVersion, ServerRequest,
};
use rmcp::service::PeerRequestOptions;
use serde::Deserialize;
use serde_json::json;
use tokio::sync::Semaphore;
use tokio::time::{Instant, timeout};

use super::runner::{Context, Runner};
use super::threads::lock;
use super::tools::{Output, Tool};

const PATIENCE: Duration = Duration::from_secs(limits::QUESTION_SECONDS);
/// The name of our one request in an `input_required` result.
const INPUT_NAME: &str = "confirm";

pub(super) enum Reply {
    Done(Result<Output>),
    InputRequired(InputRequiredResult),
}

pub(super) struct Asker {
    /// Held while the server waits for an answer, so that one question is open at a time.
    turn: Semaphore,
    /// The question of the last `input_required` result. A client need never come back, so a new
    /// question replaces it.
    handed_out: Mutex<Option<HandedOut>>,
}

struct HandedOut {
    /// The `requestState` that the answer must come with.
    state: String,
    /// The hash of the tool's name and arguments.
    call: Digest,
    question: Question,
    expires: Instant,
}

impl Asker {
    pub(super) fn new() -> Self {
        Self { turn: Semaphore::new(1), handed_out: Mutex::new(None) }
    }

    /// Runs a tool call, and asks the owner if its gate needs their answer.
    pub(super) async fn call(
        &self,
        runner: &Runner,
        tool: &'static Tool,
        call: CallToolRequestParams,
        context: &Context,
    ) -> Reply {
        let attempt = async {
            let arguments = Runner::arguments(tool, call.arguments.unwrap_or_default())?;
            let call_hash = || hash::of(json!([tool.name, *arguments]).to_string());
            let run = |accepted| runner.run(tool, Arc::clone(&arguments), accepted, context);
            let state = call.request_state.as_deref();
            if let Some(question) = state.and_then(|state| self.take(state, call_hash())) {
                accepted(&question, read_input(call.input_responses.as_ref()))?;
                return Ok(Reply::Done(run(Some(question.digest)).await?.unasked()));
            }
            let question = match run(None).await? {
                Attempt::Ask(question) if can_ask(context) => question,
                attempt => return Ok(Reply::Done(attempt.unasked())),
            };
            if state.is_some() {
                // The answer is late, used before, or meant for another call.
                return Err(not_accepted(&question, Answer::Cancelled));
            }
            if context.protocol_version() >= Some(ProtocolVersion::V_2026_07_28) {
                return Ok(Reply::InputRequired(self.hand_out(question, call_hash())));
            }
            self.ask(&question, context).await?;
            Ok(Reply::Done(run(Some(question.digest)).await?.unasked()))
        };
        attempt.await.unwrap_or_else(|refusal| Reply::Done(Err(refusal)))
    }

    /// Sends the question and waits. It succeeds only if the owner accepts.
    async fn ask(&self, question: &Question, context: &Context) -> Result<()> {
        let turn = self.turn.try_acquire().map_err(|_| {
            Refusal::new(
                Code::Busy,
                "Another question to the owner is still open. Nothing was recorded.",
                "Wait for its answer, then repeat this call.",
            )
        })?;
        let request = ServerRequest::ElicitRequest(elicitation(question));
        let sent = context.peer.send_cancellable_request(request, PeerRequestOptions::no_options());
        let mut sent = sent.await.map_err(|_| not_accepted(question, Answer::Cancelled))?;
        let answer = match context.ct.run_until_cancelled(timeout(PATIENCE, &mut sent.rx)).await {
            Some(Ok(Ok(Ok(ClientResult::ElicitResult(result))))) => Ok(result),
            Some(Ok(Ok(Err(ServiceError::McpError(error)))))
                if error.code == ErrorCode::METHOD_NOT_FOUND =>
            {
                Err(Answer::Unsupported)
            }
            Some(Ok(_)) => Err(Answer::Cancelled),
            // The call was cancelled or the time ran out, so the client can take the question down.
            None | Some(Err(_)) => {
                // First, so that a client which has seen it taken down is never told `busy`.
                drop(turn);
                drop(sent.cancel(None).await);
                Err(Answer::Cancelled)
            }
        };
        accepted(question, answer)
    }

    fn hand_out(&self, question: Question, call: Digest) -> InputRequiredResult {
        let request = InputRequest::Elicitation(elicitation(&question));
        // Each `RandomState` has other keys, so no state comes twice, even from another process.
        let state = format!("{:016x}", RandomState::new().hash_one(call));
        let expires = Instant::now() + PATIENCE;
        *lock(&self.handed_out) = Some(HandedOut { state: state.clone(), call, question, expires });
        InputRequiredResult::new(Some([(INPUT_NAME.into(), request)].into()), Some(state))
    }

    /// The open question, if this very call raised it. It can be taken only once.
    fn take(&self, state: &str, call: Digest) -> Option<Question> {
        let is_its = |open: &mut HandedOut| open.state == state && open.call == call;
        let open = lock(&self.handed_out).take_if(is_its)?;
        (Instant::now() < open.expires).then_some(open.question)
    }
}

/// Whether the client has declared that it can show a form. One that names no mode means a form.
fn can_ask(context: &Context) -> bool {
    let declared = context.client_capabilities().and_then(|client| client.elicitation);
    declared.is_some_and(|modes| modes.form.is_some() || modes.url.is_none())
}

/// A form with no fields, which a client shows as buttons.
fn elicitation(question: &Question) -> ElicitRequest {
    ElicitRequest::new(ElicitRequestParams::FormElicitationParams {
        meta: None,
        message: question.text.clone(),
        requested_schema: ElicitationSchema::new(BTreeMap::new()),
    })
}

fn read_input(responses: Option<&InputResponses>) -> Result<ElicitResult, Answer> {
    let response = responses.and_then(|responses| responses.get(INPUT_NAME));
    let response = response.filter(|response| response["action"].is_string());
    response.and_then(|response| ElicitResult::deserialize(response).ok()).ok_or(Answer::Cancelled)
}

/// Refuses anything but a well-formed `accept`.
fn accepted(question: &Question, answer: Result<ElicitResult, Answer>) -> Result<()> {
    let answer = answer.and_then(|ElicitResult { action, content, .. }| match action {
        ElicitationAction::Accept if content.is_none_or(|content| content.is_object()) => Ok(()),
        ElicitationAction::Decline => Err(Answer::Declined),
        _ => Err(Answer::Cancelled),
    });
    answer.map_err(|answer| not_accepted(question, answer))
}
