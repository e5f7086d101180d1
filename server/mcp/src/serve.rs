//! From the flags to a sealed process that answers on stdio.

use std::error::Error;

use hermes_studio_core::Studio;
use hermes_studio_policy::Access;
use rmcp::service::ServerInitializeError;

use crate::flags::Flags;
use crate::handler::Handler;
use crate::runner::Runner;
use crate::startup::{self, Seal};
use crate::threads::Pool;
use crate::wire;

/// Confines the process to the studio, and serves on stdio until the input ends.
/// It must be called on the only thread.
pub fn serve(flags: &Flags) -> Result<(), Box<dyn Error>> {
    let access = if flags.read_only { Access::ReadOnly } else { Access::ReadWrite };
    let (root, mode) = (flags.server_root()?, flags.mode(Access::ReadWrite));
    let (studio, seal) = startup::start_server(&root, &flags.inboxes, access, mode)?;
    answer(studio, seal)
}

/// No byte is read before the process is sealed.
fn answer(studio: Studio, seal: Seal) -> Result<(), Box<dyn Error>> {
    let (pool, threads) = Pool::start()?;
    let handler = Handler::new(Runner::new(studio, pool));
    threads.wait_until_started();
    seal.seal()?;

    let (transport, reader) = wire::connect();
    (threads.reader.send(Box::new(|| reader.run())))
        .map_err(|_| "the reader thread did not start")?;
    threads.run(async {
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
