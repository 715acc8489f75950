use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// Numbers stored as little-endian IEEE bytes in base64, in single precision where that is exact.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Packed(pub Vec<f64>);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Encoded {
    F32(String),
    F64(String),
}

impl Serialize for Packed {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let values = || self.0.iter().copied();
        let encoded = if values().all(|x| f64::from(x as f32) == x) {
            Encoded::F32(
                STANDARD.encode(
                    values()
                        .flat_map(|x| (x as f32).to_le_bytes())
                        .collect::<Vec<_>>(),
                ),
            )
        } else {
            Encoded::F64(STANDARD.encode(values().flat_map(f64::to_le_bytes).collect::<Vec<_>>()))
        };
        encoded.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Packed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Encoded::deserialize(deserializer)? {
            Encoded::F32(text) => decode(&text, |bytes| f32::from_le_bytes(bytes).into()),
            Encoded::F64(text) => decode(&text, f64::from_le_bytes),
        }
    }
}

fn decode<const WIDTH: usize, E: de::Error>(
    text: &str,
    number: impl Fn([u8; WIDTH]) -> f64,
) -> Result<Packed, E> {
    match STANDARD.decode(text).map_err(E::custom)?.as_chunks() {
        (whole, []) => Ok(Packed(whole.iter().copied().map(number).collect())),
        _ => Err(E::custom("packed numbers end in the middle of one")),
    }
}
