//! Verdicts on drafts, and the rule that a self-review is never the owner's taste.

use crate::prelude::*;

keywords! {
    /// What a verdict says.
    Decision { Keep = "keep", Reject = "reject", Revise = "revise" }
}

keywords! {
    /// Whose judgement a review claims to be. The server cannot verify it.
    Provenance { AgentSelfReview = "agent_self_review", User = "user", Client = "client" }
}

/// Who made a review.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reviewer {
    /// The agent, or the user or their client as the agent reports them.
    pub provenance: Provenance,
    /// Where the user said it. It never leaves the studio.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source_ref: Option<String>,
}

impl Reviewer {
    /// Refuses a claim to speak for the user that does not say where they spoke.
    pub fn new(provenance: Provenance, source_ref: Option<String>) -> Result<Self> {
        let source_ref = source_ref.filter(|text| !text.trim().is_empty());
        limits::note("source_ref", source_ref.as_deref())?;
        if provenance != Provenance::AgentSelfReview && source_ref.is_none() {
            let message = format!(
                "`provenance` is \"{provenance}\", which needs `source_ref`: a link, or a date and a quote."
            );
            let hint = format!(
                "Quote the {provenance} in `source_ref`. If the judgement is your own, leave `provenance` out."
            );
            return Err(Refusal::invalid(message, hint));
        }
        Ok(Self { provenance, source_ref })
    }

    /// The owner, who is about to be asked and so need not be quoted.
    pub fn owner(source_ref: Option<String>) -> Result<Self> {
        let source_ref = Self::new(Provenance::AgentSelfReview, source_ref)?.source_ref;
        Ok(Self { provenance: Provenance::User, source_ref })
    }

    /// The authority of a record by this reviewer. One that has none stored takes it from its
    /// provenance, and a self-review never has more than the agent's.
    pub(crate) fn authority(&self, stored: Option<Authority>) -> Authority {
        match self.provenance {
            Provenance::AgentSelfReview => Authority::Agent,
            Provenance::User => stored.unwrap_or(Authority::Relayed),
            Provenance::Client => Authority::Relayed,
        }
    }

    /// The rank of a record by this reviewer that has this authority.
    pub(crate) fn rank(&self, authority: Authority) -> Rank {
        if self.provenance == Provenance::Client { Rank::Client } else { authority.into() }
    }

    /// Refuses a client's word about `what`, unless that is for a client.
    pub(crate) fn check_client(&self, what: &str, client: Option<&Client>) -> Result<()> {
        if self.provenance == Provenance::Client && client.is_none() {
            return Err(Refusal::invalid(
                format!("`provenance` is \"client\", but {what} has no `client`."),
                "Give it one. For the owner's own words, pass `provenance: \"user\"`.",
            ));
        }
        Ok(())
    }
}

/// One item of feedback. A pure retraction has neither `target` nor `decision`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Item {
    /// A document's kind or an artifact. It is stored as a kind, or as a path.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub decision: Option<Decision>,
    pub reason: String,
    /// Whether it holds for every project, until it is retracted.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub standing: bool,
    /// The id of an earlier verdict, of any project, that no longer holds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub retracts: Option<String>,
}

impl Item {
    /// Refuses a standing rule that is the agent's own.
    pub fn check_speaker(&self, reviewer: &Reviewer) -> Result<()> {
        if self.standing && reviewer.provenance == Provenance::AgentSelfReview {
            let hint = "If the owner said so, pass `confirm: true`, and the server asks them.";
            return Err(Refusal::invalid(needs_user("`standing`"), hint));
        }
        Ok(())
    }
}

/// A verdict as it is stored.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Verdict {
    /// `<slug>:V1`, `<slug>:V2`, ...: unique in the studio.
    pub id: String,
    #[serde(flatten)]
    pub item: Item,
    /// The target's hash at the time.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target_sha256: Option<Digest>,
    #[serde(flatten)]
    pub reviewer: Reviewer,
    /// Read it with [`Self::authority`]. The first release did not store it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) authority: Option<Authority>,
    /// The client of its project at the time, or else the first that the project got afterwards.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub client: Option<Client>,
    /// For a client's word, the number of the package that it answers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub round: Option<u32>,
    /// For a `keep`, the ids of other projects' objections to the same bytes that it came after.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) lifts: Vec<String>,
    /// For the owner's objection, the hashes of the files that would have left. It is left out if
    /// it is the same as the last one in the log.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) seen: Option<BTreeSet<Digest>>,
    /// When it was recorded. Verdicts are ordered by their position in the log, never by time.
    pub recorded: String,
    #[serde(flatten)]
    pub(crate) extra: Extra,
}

impl Verdict {
    /// Whose word it is.
    pub fn authority(&self) -> Authority {
        self.reviewer.authority(self.authority)
    }

    /// What it can undo, and be undone by.
    pub fn rank(&self) -> Rank {
        self.reviewer.rank(self.authority())
    }

    /// The other projects that may be shown it. Of the owner's own work, only a rule is for all.
    pub fn reach(&self) -> Reach<'_> {
        Reach::of(self.client.as_ref(), !self.item.standing)
    }

    /// Whether it was not said for another client than this one.
    pub fn is_for(&self, client: Option<&Client>) -> bool {
        Reach::of(self.client.as_ref(), false).includes(client)
    }

    /// The same verdict with its authority written out, as replies show it.
    pub fn with_authority(self) -> Self {
        Self { authority: Some(self.authority()), seen: None, ..self }
    }

    /// Its target's path from the project's folder.
    pub fn path(&self) -> Option<&str> {
        let target = self.item.target.as_deref()?;
        Some(Section::parse(target).map_or(target, |section| section.path()))
    }

    /// Whether its target is a take. That bars the take's bytes, and holds up nothing else.
    pub fn is_of_take(&self) -> bool {
        self.path().is_some_and(|path| path.split('/').next() == Some(TAKES))
    }

    /// Whether it says `reject` or `revise`.
    pub fn objects(&self) -> bool {
        matches!(self.item.decision, Some(Decision::Reject | Decision::Revise))
    }
}

/// Refuses a retraction of a verdict that has a higher rank, or that another client gave.
pub(crate) fn check_retraction(
    retracted: &Verdict,
    rank: Rank,
    client: Option<&Client>,
) -> Result<()> {
    let id = &retracted.id;
    let message = match retracted.authority() {
        _ if rank == Rank::Client && !retracted.is_for(client) => {
            format!("{id} was said for another client.")
        }
        // The owner must not be led to confirm this. A lower word is recorded, as in the first release.
        _ if retracted.item.decision.is_none() && rank == Authority::Confirmed.into() => {
            let message =
                format!("{id} is itself a retraction, and retracting it brings nothing back.");
            return Err(Refusal::invalid(message, "Record the earlier verdict again."));
        }
        _ if rank >= retracted.rank() => return Ok(()),
        Authority::Relayed if rank == Rank::Client => {
            format!("{id} is the owner's word, which a client cannot retract.")
        }
        Authority::Confirmed => {
            format!("The owner confirmed {id}, so only they can retract it.")
        }
        _ => needs_user("`retracts` of a user's verdict"),
    };
    let hint = "If the owner wants it retracted, pass `confirm: true`, and the server asks them.";
    Err(Refusal::invalid(message, hint))
}

/// The log's last sequence number. It is the log's length, unless the owner has pruned the log.
pub fn sequence(log: &[Verdict]) -> usize {
    log.iter().map(|verdict| number_in(&verdict.id)).fold(log.len(), usize::max)
}

/// Whether a verdict past the sequence number `seen` says `reject` or `revise`, but not of a take.
pub fn objected_since(log: &[Verdict], seen: usize) -> bool {
    let is_later = |(position, verdict): &(usize, &Verdict)| {
        *position >= seen || number_in(&verdict.id) > seen
    };
    log.iter().enumerate().filter(is_later).any(|(_, it)| it.objects() && !it.is_of_take())
}

fn needs_user(what: &str) -> String {
    format!("{what} needs `provenance: \"user\"`: a self-review is not the owner's taste.")
}
