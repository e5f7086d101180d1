//! The thread that reads the input, and itself answers what cannot be served.

use std::io::{self, BufReader};
use std::sync::Arc;

use hermes_studio_core::limits;
use rmcp::ErrorData;
use rmcp::model::{ClientRequest, ProtocolVersion};
use serde_json::Value;
use tokio::sync::mpsc::UnboundedSender;

use super::batch::Destination;
use super::budget::{Budget, Ticket};
use super::decode::{Message, decode};
use super::frame::Frame;
use super::response::Response;
use super::stdio;

/// The revisions whose schema has no error without an id. JSON-RPC's `null` stands in for one.
const WITH_NULL_ID: [ProtocolVersion; 3] =
    [ProtocolVersion::V_2024_11_05, ProtocolVersion::V_2025_03_26, ProtocolVersion::V_2025_06_18];
/// The only revision that has batches.
const WITH_BATCHES: ProtocolVersion = ProtocolVersion::V_2025_03_26;

pub(super) type Incoming = (Message, Destination, Ticket);

pub(crate) struct Reader {
    sender: UnboundedSender<Incoming>,
    budget: Arc<Budget>,
    /// The revision that the first `initialize` asked for. The server agrees to any that it knows.
    revision: Option<ProtocolVersion>,
}

impl Reader {
    pub(super) fn new(sender: UnboundedSender<Incoming>) -> Self {
        Self { sender, budget: Arc::default(), revision: None }
    }

    /// Returns, and so ends the session, once the input has ended and
    /// everything received is answered.
    pub(crate) fn run(mut self) {
        if let Err(error) = self.read() {
            crate::startup::log(format_args!("the client is gone: {error}"));
        }
        // No answer to a question can come now, so the call that waits for one must stop.
        drop(self.sender.send((Message::End, Destination::default(), self.budget.admit(0))));
        self.budget.drain();
    }

    fn read(&mut self) -> io::Result<()> {
        let mut input = BufReader::with_capacity(64 << 10, stdio::Input);
        while let Some(frame) = Frame::read(&mut input)? {
            let ticket = self.budget.admit(frame.weight());
            let message = match frame.parse() {
                Ok(Value::Array(items)) if self.revision == Some(WITH_BATCHES) => {
                    drop(ticket);
                    self.batch(items, &frame)?;
                    continue;
                }
                Ok(value) => decode(value, &frame.extent),
                Err(error) => Message::Rejected(None, Box::new(error)),
            };
            match message {
                Message::Rejected(None, error) => self.reject_line(&frame, &error)?,
                message => self.pass_on(message, &Destination::default(), ticket)?,
            }
        }
        Ok(())
    }

    fn batch(&mut self, items: Vec<Value>, frame: &Frame) -> io::Result<()> {
        let (count, most) = (items.len(), limits::BATCH_REQUESTS);
        if !(1..=most).contains(&count) {
            let message = format!("the batch has {count} messages, and it takes 1 to {most}");
            return self.reject_line(frame, &ErrorData::invalid_request(message, None));
        }
        let destination = Destination::batch();
        for item in items {
            let ticket = self.budget.admit(frame.weight() / count);
            self.pass_on(decode(item, &frame.extent), &destination, ticket)?;
        }
        Ok(())
    }

    fn pass_on(&mut self, message: Message, to: &Destination, ticket: Ticket) -> io::Result<()> {
        if let Message::Request(id, request) = &message
            && let ClientRequest::InitializeRequest(initialize) = &**request
        {
            if to.is_batch() {
                let error = ErrorData::invalid_request("`initialize` cannot be in a batch", None);
                return self.reject(Some(id), &error, to);
            }
            self.revision.get_or_insert_with(|| initialize.params.protocol_version.clone());
        }
        match message {
            Message::Rejected(id, error) => self.reject(id.as_ref(), &error, to),
            Message::Ignored => Ok(()),
            message => (self.sender.send((message, to.clone(), ticket)))
                .map_err(|_| io::ErrorKind::BrokenPipe.into()),
        }
    }

    /// Answers each id that was found in a line of which nothing is run.
    fn reject_line(&self, frame: &Frame, error: &ErrorData) -> io::Result<()> {
        let (mut ids, alone) = (frame.ids.iter(), Destination::default());
        self.reject(ids.next().as_ref(), error, &alone)?;
        ids.try_for_each(|id| self.reject(Some(&id), error, &alone))
    }

    fn reject(&self, id: Option<&Value>, error: &ErrorData, to: &Destination) -> io::Result<()> {
        let needs_id = self.revision.as_ref().is_some_and(|it| WITH_NULL_ID.contains(it));
        to.send(&Response::error(id.or(needs_id.then_some(&Value::Null)), error))
    }
}
