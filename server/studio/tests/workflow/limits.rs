//! The limits of the protocol and the readers.

use hermes_studio_core::limits;
use hermes_studio_policy::Code;

use crate::refused;

#[test]
fn the_byte_limits_are_the_documented_ones() {
    assert_eq!([limits::REQUEST_BYTES, limits::DOCUMENT_BYTES], [2_097_152, 262_144]);
    assert_eq!([limits::SHOWN_PICTURE_BYTES, limits::STUDIO_REASON_BYTES], [4_194_304, 8_388_608]);
    assert_eq!(
        [limits::PROCESS_FILE_BYTES, limits::PROCESS_MEMORY_BYTES],
        [1_073_741_824, 4_294_967_296]
    );
    assert_eq!([limits::CHECKED_TEXT_BYTES, limits::METADATA_BYTES], [1_048_576, 8_388_608]);
    assert_eq!([limits::KNOWLEDGE_FILE_BYTES, limits::UNPACKED_BYTES], [134_217_728, 67_108_864]);
    assert_eq!(
        [
            limits::FILE_BYTES,
            limits::DELIVERABLE_BYTES,
            limits::DELIVERY_BYTES,
            limits::KNOWLEDGE_BYTES
        ],
        [8_388_608, 33_554_432, 104_857_600, 268_435_456]
    );
}

#[test]
fn a_list_needs_at_least_one_item() {
    assert_eq!(limits::not_empty("items", &[0]), Ok(()));
    refused(limits::not_empty("items", &[0; 0]), Code::InvalidArgument, "`items` is empty");
}
