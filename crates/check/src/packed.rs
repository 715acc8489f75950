//! Long lists of numbers in a file.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// Numbers stored as little-endian IEEE bytes, in single precision where that is exact. In JSON
/// the bytes are in base64.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Packed(pub Vec<f64>);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Encoded {
    F32(Bytes),
    F64(Bytes),
}

struct Bytes(Vec<u8>);

impl Serialize for Packed {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let values = || self.0.iter().copied();
        let encoded = if values().all(|x| f64::from(x as f32) == x) {
            Encoded::F32(Bytes(
                values().flat_map(|x| (x as f32).to_le_bytes()).collect(),
            ))
        } else {
            Encoded::F64(Bytes(values().flat_map(f64::to_le_bytes).collect()))
        };
        encoded.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Packed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Encoded::deserialize(deserializer)? {
            Encoded::F32(bytes) => decode(&bytes, |bytes| f32::from_le_bytes(bytes).into()),
            Encoded::F64(bytes) => decode(&bytes, f64::from_le_bytes),
        }
    }
}

fn decode<const WIDTH: usize, E: de::Error>(
    bytes: &Bytes,
    number: impl Fn([u8; WIDTH]) -> f64,
) -> Result<Packed, E> {
    match bytes.0.as_chunks() {
        (whole, []) => Ok(Packed(whole.iter().copied().map(number).collect())),
        _ => Err(E::custom("packed numbers end in the middle of one")),
    }
}

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match serializer.is_human_readable() {
            true => serializer.serialize_str(&STANDARD.encode(&self.0)),
            false => serializer.serialize_bytes(&self.0),
        }
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            let text = String::deserialize(deserializer)?;
            STANDARD.decode(text).map(Self).map_err(de::Error::custom)
        } else {
            <&[u8]>::deserialize(deserializer).map(|bytes| Self(bytes.to_vec()))
        }
    }
}
