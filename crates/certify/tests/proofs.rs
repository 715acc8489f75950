//! Long proofs on their way through a temporary file and a certificate.

use planted_certify::check::format;
use planted_certify::model::Problem;
use planted_certify::{Certificate, Proof, ProofWriter, Statement, Step};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn file_of(proof: Proof) -> Vec<u8> {
    let problem = Problem::Clique { complement: false };
    let statement = Statement {
        problem,
        reading: None,
        digest: String::new(),
        gap: 0.0,
    };
    let mut file = Vec::new();
    Certificate::new(statement, Vec::new(), 1.0, proof)
        .to_writer(&mut file)
        .unwrap();
    file
}

#[test]
fn megabytes_of_steps_come_back_in_order() {
    let (mut rng, mut writer) = (ChaCha8Rng::seed_from_u64(1), ProofWriter::default());
    let mut steps = Vec::from_iter((0..500_000).map(|_| Step::Branch(rng.random())));
    steps[1000] = Step::Order((0..1_000_000).collect());
    steps
        .iter()
        .for_each(|step| writer.push(step.clone()).unwrap());
    let written = writer.finish();
    let proof = Proof::from(vec![Step::Trivial])
        .then(written.clone())
        .then(written);
    let expected = Proof::from([&[Step::Trivial], &steps[..], &steps].concat());
    assert_eq!(proof, expected);
    assert_eq!(
        Certificate::from_slice(&file_of(proof)).unwrap().proof,
        expected
    );
}

#[test]
fn a_block_that_unpacks_to_far_more_than_its_size_is_refused() {
    use std::io::Write;

    let mut packed = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::best());
    packed.write_all(&vec![0; 2 << 20]).unwrap();
    let packed = packed.finish().unwrap();
    let blocks = [&(packed.len() as u32).to_le_bytes(), &packed[..]].concat();
    let first = format::Steps::new(&blocks[..], 2 << 20).next().unwrap();
    assert!(
        first
            .unwrap_err()
            .to_string()
            .contains("unpacks to too much")
    );
}
