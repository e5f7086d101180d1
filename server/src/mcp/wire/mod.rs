//! The stdio transport: one JSON-RPC message a line, bounded before it is parsed.
//!
//! A reader thread frames, weighs and decodes each line, and itself answers
//! those that cannot be served. The rest reach rmcp under ids of our own, so
//! that each gets exactly one answer even if the client uses an id twice.
//! Replies are written from the protocol thread: while the client does not
//! read, no new work starts, and so no replies pile up.

mod budget;
mod decode;
mod frame;
mod scan;
mod stdio;

use std::collections::BTreeMap;
use std::io::{self, BufReader};
use std::sync::Arc;

use rmcp::model::{
    CancelledNotification, CancelledNotificationParam, ClientJsonRpcMessage, ClientResult,
    GetExtensions, JsonRpcMessage, RequestId, ServerJsonRpcMessage,
};
use rmcp::{ErrorData, RoleServer};
use serde_json::{Value, json};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use self::budget::Budget;
pub(super) use self::budget::{CAPACITY, Ticket};
use self::decode::{Message, decode};
use self::frame::Frame;
pub(crate) use self::scan::{Extent, count_values};

/// Makes the transport, and the reader that feeds it from a thread of its own.
pub(super) fn connect() -> (Transport, Reader) {
    // The budget bounds the channel: each message in it holds a ticket.
    let (sender, inbox) = unbounded_channel();
    let (pending, last_id, question, input_ended, hung_up) = Default::default();
    let transport = Transport { inbox, pending, last_id, question, input_ended, hung_up };
    (transport, Reader { sender })
}

pub(super) struct Reader {
    sender: UnboundedSender<(Message, Ticket)>,
}

impl Reader {
    /// Returns, and so ends the session, once the input has ended and
    /// everything received is answered.
    pub(super) fn run(self) {
        let budget = Arc::new(Budget::default());
        if let Err(error) = self.read(&budget) {
            crate::startup::log(format_args!("the client is gone: {error}"));
        }
        // No answer to a question can come now, so the call that waits for one must stop.
        drop(self.sender.send((Message::End, budget.admit(0))));
        budget.drain();
    }

    fn read(&self, budget: &Arc<Budget>) -> io::Result<()> {
        let mut input = BufReader::with_capacity(64 << 10, stdio::Input);
        while let Some(frame) = Frame::read(&mut input)? {
            let ticket = budget.admit(frame.weight());
            let message = match frame.parse() {
                Ok(value) => decode(value, &frame.extent),
                Err(error) => Message::Rejected(None, Box::new(error)),
            };
            match message {
                Message::Rejected(Some(id), error) => stdio::send_error(Some(&id), &error)?,
                Message::Rejected(None, error) => {
                    let mut ids = frame.ids.iter();
                    stdio::send_error(ids.next().as_ref(), &error)?;
                    ids.try_for_each(|id| stdio::send_error(Some(&id), &error))?;
                }
                Message::Ignored => {}
                message => self.sender.send((message, ticket)).map_err(io::Error::other)?,
            }
        }
        Ok(())
    }
}

pub(super) struct Transport {
    inbox: UnboundedReceiver<(Message, Ticket)>,
    /// The client's id and the ticket of each unanswered request, by our own id.
    pending: BTreeMap<i64, (Value, Arc<Ticket>)>,
    last_id: i64,
    /// The id of the question to the owner that is open. Only the first answer with it counts.
    question: Option<RequestId>,
    input_ended: bool,
    hung_up: bool,
}

impl Transport {
    fn admit(&mut self, message: Message, ticket: Ticket) -> Option<ClientJsonRpcMessage> {
        match message {
            Message::Request(id, mut request) => {
                // The handler shares the ticket: a cancelled call counts until it returns.
                let ticket = Arc::new(ticket);
                request.extensions_mut().insert(Arc::clone(&ticket));
                self.last_id += 1;
                self.pending.insert(self.last_id, (id, ticket));
                Some(JsonRpcMessage::request(*request, RequestId::Number(self.last_id)))
            }
            Message::Cancel(id) => {
                let (&own_id, _) = self.pending.iter().find(|(_, entry)| entry.0 == id)?;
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
        match (self.pending.remove(own_id), outcome) {
            (Some((id, _ticket)), Ok(result)) => stdio::send_result(&id, result),
            (Some((id, _ticket)), Err(error)) => stdio::send_error(Some(&id), error),
            (None, _) => Ok(()),
        }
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
            let (message, ticket) = self.inbox.recv().await?;
            if let Some(message) = self.admit(message, ticket) {
                return Some(message);
            }
        }
        None
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}
