//! The stdio transport: one JSON-RPC message a line, bounded before it is parsed.
//!
//! A reader thread frames, weighs and decodes each line, and itself answers
//! those that cannot be served. The rest reach rmcp under ids of our own, so
//! that each gets exactly one answer even if the client uses an id twice.
//! Replies are written from the protocol thread: while the client does not
//! read, no new work starts, and so no replies pile up.

mod batch;
mod budget;
mod decode;
mod frame;
mod reader;
mod response;
mod scan;
mod stdio;

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use rmcp::model::{
    CancelledNotification, CancelledNotificationParam, ClientJsonRpcMessage, ClientResult,
    GetExtensions, GetMeta, Implementation, JsonRpcMessage, ProtocolVersion, RequestId,
    ServerJsonRpcMessage, ServerResult,
};
use rmcp::{ErrorData, RoleServer};
use serde_json::{Value, json};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use self::batch::Destination;
pub(super) use self::budget::{CAPACITY, Ticket};
use self::decode::Message;
use self::reader::{Incoming, Reader};
use self::response::Response;
pub use self::scan::Extent;
pub(crate) use self::scan::count_values;

/// The server's name and version.
pub(super) fn identity() -> Implementation {
    Implementation::new("hermes-studio", env!("CARGO_PKG_VERSION"))
}

/// Makes the transport, and the reader that feeds it from a thread of its own.
pub(super) fn connect() -> (Transport, Reader) {
    // The budget bounds the channel: each message in it holds a ticket.
    let (sender, inbox) = unbounded_channel();
    let (pending, last_id, question, input_ended, hung_up) = Default::default();
    let transport = Transport { inbox, pending, last_id, question, input_ended, hung_up };
    (transport, Reader::new(sender))
}

pub(super) struct Transport {
    inbox: UnboundedReceiver<Incoming>,
    /// The unanswered requests, by our own ids.
    pending: BTreeMap<i64, Pending>,
    last_id: i64,
    /// The id of the question to the owner that is open. Only the first answer with it counts.
    question: Option<RequestId>,
    input_ended: bool,
    hung_up: bool,
}

struct Pending {
    /// The client's id.
    id: Value,
    destination: Destination,
    /// Whether the request is of a revision in which every result names the server.
    wants_identity: bool,
    _ticket: Arc<Ticket>,
}

impl Pending {
    fn answer(self, outcome: Result<&ServerResult, &ErrorData>) -> io::Result<()> {
        match outcome {
            Ok(result) if self.wants_identity => {
                let mut result = serde_json::to_value(result)?;
                result["_meta"]["io.modelcontextprotocol/serverInfo"] = json!(identity());
                self.destination.send(&Response::result(&self.id, result))
            }
            Ok(result) => self.destination.send(&Response::result(&self.id, result)),
            Err(error) => self.destination.send(&Response::error(Some(&self.id), error)),
        }
    }
}

impl Transport {
    fn admit(&mut self, (message, destination, ticket): Incoming) -> Option<ClientJsonRpcMessage> {
        match message {
            Message::Request(id, mut request) => {
                // The handler shares the ticket: a cancelled call counts until it returns.
                let ticket = Arc::new(ticket);
                request.extensions_mut().insert(Arc::clone(&ticket));
                self.last_id += 1;
                let revision = request.get_meta().protocol_version();
                let wants_identity = revision.is_some_and(|it| it >= ProtocolVersion::V_2026_07_28);
                let pending = Pending { id, destination, wants_identity, _ticket: ticket };
                self.pending.insert(self.last_id, pending);
                Some(JsonRpcMessage::request(*request, RequestId::Number(self.last_id)))
            }
            Message::Cancel(id) => {
                let (&own_id, _) = self.pending.iter().find(|(_, entry)| entry.id == id)?;
                self.pending.remove(&own_id);
                let params = CancelledNotificationParam::new(Some(RequestId::Number(own_id)), None);
                Some(JsonRpcMessage::notification(CancelledNotification::new(params).into()))
            }
            Message::Response(id, answer) => {
                let id = self.question.take_if(|open| json!(open) == id)?;
                Some(match *answer {
                    Ok(result) => JsonRpcMessage::response(ClientResult::ElicitResult(result), id),
                    Err(error) => JsonRpcMessage::error(error, Some(id)),
                })
            }
            Message::End => {
                self.input_ended = true;
                let error = ErrorData::internal_error("the input has ended", None);
                Some(JsonRpcMessage::error(error, Some(self.question.take()?)))
            }
            Message::Ignored | Message::Rejected(..) => None,
        }
    }

    fn write(&mut self, message: &ServerJsonRpcMessage) -> io::Result<()> {
        let (id, outcome) = match message {
            JsonRpcMessage::Response(response) => (Some(&response.id), Ok(&response.result)),
            JsonRpcMessage::Error(error) => (error.id.as_ref(), Err(&error.error)),
            JsonRpcMessage::Request(question) => {
                self.question = Some(question.id.clone());
                return stdio::send(message);
            }
            // The only notification that the server sends takes a question back.
            JsonRpcMessage::Notification(_) => return stdio::send(message),
        };
        let Some(RequestId::Number(own_id)) = id else {
            return Ok(());
        };
        self.pending.remove(own_id).map_or(Ok(()), |pending| pending.answer(outcome))
    }
}

impl rmcp::transport::Transport<RoleServer> for Transport {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        if self.input_ended && matches!(message, JsonRpcMessage::Request(_)) {
            return std::future::ready(Err(io::ErrorKind::UnexpectedEof.into()));
        }
        let outcome = self.write(&message);
        self.hung_up |= outcome.is_err();
        std::future::ready(outcome)
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        while !self.hung_up {
            let incoming = self.inbox.recv().await?;
            if let Some(message) = self.admit(incoming) {
                return Some(message);
            }
        }
        None
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}
