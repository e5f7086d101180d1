//! Runs the studio's synchronous operations for the asynchronous protocol.

use hermes_studio_core::limits;
use hermes_studio_core::ops::Attempt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use hermes_studio_core::Studio;
use hermes_studio_core::reply::Outcome;
use hermes_studio_policy::{Code, QuestionHash, Refusal, Result};
use rmcp::RoleServer;
use rmcp::model::JsonObject;
use rmcp::service::RequestContext;
use serde_json::Value;
use tokio::time::sleep;

use super::errors::internal;
use super::lanes::Lanes;
use super::threads::Pool;
use super::tools::{Output, Tool};
use super::wire::Ticket;

const LOCK_WAIT: Duration = Duration::from_secs(limits::LOCK_SECONDS);
const FIRST_PAUSE: Duration = Duration::from_millis(1);
const LONGEST_PAUSE: Duration = Duration::from_millis(20);

pub(super) type Context = RequestContext<RoleServer>;

pub(super) struct Runner {
    studio: Arc<Studio>,
    pool: Arc<Pool>,
    lanes: Lanes,
}

impl Runner {
    pub(super) fn new(mut studio: Studio, pool: Pool) -> Self {
        let pool = Arc::new(pool);
        let helpers = Arc::clone(&pool);
        studio.set_helpers(move |work| helpers.share(work));
        Self { studio: Arc::new(studio), pool, lanes: Lanes::default() }
    }

    /// Runs a tool call that needs no answer from the owner.
    pub(super) async fn call(
        &self,
        tool: &'static Tool,
        arguments: JsonObject,
        context: &Context,
    ) -> Outcome {
        self.run(tool, Self::arguments(tool, arguments)?, None, context)
            .await?
            .unasked()
            .map(|(result, _)| result)
    }

    /// Brings a call's arguments to their normal form.
    pub(super) fn arguments(tool: &Tool, arguments: JsonObject) -> Result<Arc<JsonObject>> {
        let arguments = catch_unwind(AssertUnwindSafe(|| tool.arguments(arguments)));
        arguments.map_err(|_| internal())?.map(Arc::new)
    }

    /// Runs a tool call in its turn. While its project is locked it holds no thread. `accepted` is
    /// the question that the owner has accepted for it.
    ///
    /// Calls about no project queue by tool, so slow searches cannot take every worker.
    pub(super) async fn run(
        &self,
        tool: &'static Tool,
        arguments: Arc<JsonObject>,
        accepted: Option<QuestionHash>,
        context: &Context,
    ) -> Result<Attempt<Output>> {
        let lane = arguments.get("slug").and_then(Value::as_str).unwrap_or(tool.name);
        let ticket = context.extensions.get::<Arc<Ticket>>().map(Arc::as_ref);
        let weight = ticket.map_or(0, |ticket| ticket.weight);
        let waiting = context.ct.run_until_cancelled(self.lanes.enter(lane, weight));
        // The answer to a cancelled call is never sent, so any refusal will do for one.
        let turn = waiting.await.flatten().ok_or_else(crowded)?;

        let mut pause = FIRST_PAUSE;
        while !context.ct.is_cancelled() {
            let arguments = Arc::clone(&arguments);
            let job = move |studio: &Studio| tool.run(studio, &arguments, accepted);
            match self.with_studio(ticket, job).await {
                Err(refusal) if refusal.code == Code::Busy => {
                    if turn.blocked().ok_or_else(crowded)?.elapsed() >= LOCK_WAIT {
                        return Err(refusal);
                    }
                }
                outcome => {
                    turn.unblocked();
                    return outcome;
                }
            }
            sleep(pause).await;
            pause = LONGEST_PAUSE.min(pause * 2);
        }
        Err(crowded())
    }

    /// Runs a job on a worker. The job must not wait for a lock. A panic in it becomes `internal`.
    pub(super) async fn with_studio<T: Send + 'static>(
        &self,
        ticket: Option<&Ticket>,
        job: impl FnOnce(&Studio) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let studio = Arc::clone(&self.studio);
        (self.pool.run(ticket, move || job(&studio)).await).unwrap_or_else(|| Err(internal()))
    }
}

fn crowded() -> Refusal {
    Refusal::new(
        Code::Busy,
        "Another process has the project locked, and too many calls are already waiting.",
        "Nothing was changed. Let the earlier calls finish, then repeat this one.",
    )
}
