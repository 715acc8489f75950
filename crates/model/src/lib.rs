//! Graphs, point sets, similarities and their file formats.
