//! Recordings that do not replay as they were made.

use limber_runtime::parts::{Decoder, Encoder};

/// The same recording with one frame half as long, and the digests of what really happened.
pub fn with_frame_halved(mut recording: &[u8], frame: usize) -> Vec<u8> {
    let (mut decoder, mut encoder, mut bytes) = (Decoder::default(), Encoder::default(), Vec::new());
    for (number, mut entry) in std::iter::from_fn(|| decoder.read(&mut recording).unwrap()).enumerate() {
        if number == frame {
            entry.inputs.dt *= 0.5;
        }
        encoder.write(&entry, &mut bytes);
    }
    bytes
}
