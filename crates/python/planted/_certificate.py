"""A certificate as an object."""

import json
import os
from typing import Any

from ._native import Proof

FilePath = str | os.PathLike[str]


class Certificate:
    """An answer, a bound, and the proof of that bound. Only `planted.verify` says if it holds.

    Its file is the one that the command `planted verify` reads.

    >>> triangle = [[0, 1, 1], [1, 0, 1], [1, 1, 0]]
    >>> content = planted.max_clique(triangle).certificate.to_bytes()
    >>> planted.Certificate.from_bytes(content)
    <Certificate: clique, bound 3.0>
    """

    def __init__(self, proof: Proof) -> None:
        self._proof = proof

    @classmethod
    def load(cls, path: FilePath) -> "Certificate":
        """Reads a file. A damaged one raises `InvalidCertificate`."""
        return cls(Proof.load(path))

    @classmethod
    def from_bytes(cls, content: bytes) -> "Certificate":
        """Parses the content of a file."""
        return cls(Proof(bytes(content)))

    def save(self, path: FilePath) -> None:
        """Writes a file, whole or not at all."""
        self._proof.save(path)

    def to_bytes(self) -> bytes:
        """The content of its file."""
        return self._proof.to_bytes()

    @property
    def problem(self) -> dict[str, Any]:
        """The problem that it is about, with every parameter."""
        return dict(self._statement["problem"])

    @property
    def bound(self) -> float:
        """The bound that it claims."""
        return self._proof.bound()

    @property
    def _statement(self) -> Any:
        return json.loads(self._proof.statement())

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).from_bytes, (self.to_bytes(),)

    def __repr__(self) -> str:
        problem = self.problem
        name = "independent set" if problem.get("complement") else problem.get("objective", problem["name"])
        groups = f", k = {problem['k']}" if "k" in problem else ""
        return f"<Certificate: {name}{groups}, bound {self.bound}>"
