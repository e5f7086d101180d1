//! The MCP server. A request goes one way:
//!
//! | Module | What happens |
//! |---|---|
//! | `wire` | A line of stdin is measured, admitted and decoded |
//! | `handler` | rmcp calls the method's handler |
//! | `runner` | The call waits in its project's queue, then goes to a worker thread |
//! | `tools` | The tool reads its arguments, runs an operation and makes the reply |
//! | `asking` | If a gate needs the owner's answer, it is asked for, and the call runs again |

mod asking;
mod completion;
mod errors;
mod handler;
mod lanes;
mod prompt;
mod resources;
mod runner;
mod spelling;
mod threads;
pub(crate) mod tools;
pub(crate) mod wire;

use std::error::Error;

use hermes_studio_core::Studio;
use rmcp::service::ServerInitializeError;

use self::handler::Handler;
use self::runner::Runner;
use self::threads::Pool;
use crate::startup::Seal;

/// Serves on stdio until the input ends. No byte is read before the process is sealed.
pub(crate) fn serve(studio: Studio, seal: Seal) -> Result<(), Box<dyn Error>> {
    // No I/O driver and no blocking pool: tokio needs only futexes and the clock.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let (pool, spare_thread) = Pool::start()?;
    seal.seal()?;

    let (transport, reader) = wire::connect();
    (spare_thread.send(Box::new(|| reader.run())))
        .map_err(|_| "the reader thread did not start")?;
    let handler = Handler::new(Runner::new(studio, pool));
    runtime.block_on(async {
        match rmcp::serve_server(handler, transport).await {
            Ok(session) => session.waiting().await.map(drop).map_err(Into::into),
            // The client left before the handshake was over.
            Err(
                ServerInitializeError::ConnectionClosed(_)
                | ServerInitializeError::TransportError { .. },
            ) => Ok(()),
            Err(error) => Err(error.into()),
        }
    })
}
