//! What a delivery says about a video that it does not hold.

keywords! {
    /// Why a video project's package has no video file.
    VideoNotice { NotGenerated = "not_generated", DeliveredSeparately = "delivered_separately" }
}
