//! The largest inputs that the readers accept. Past them a file is refused before memory is taken.

/// Vertices of a graph, or of one side of a bipartite graph.
pub const VERTICES: usize = 20_000_000;
/// Vertices of a graph whose complement is formed; that takes 200 MB.
pub const COMPLEMENT_ORDER: usize = 40_000;
/// Edges listed in a file, repeats included.
pub const EDGES: usize = 500_000_000;
/// Rows of a table of points.
pub const POINTS: usize = 10_000_000;
/// Numbers in a table of points.
pub const COORDINATES: usize = 250_000_000;
/// Columns of any table.
pub const COLUMNS: usize = 100_000;
/// Items of a similarity or distance matrix.
pub const MATRIX_ORDER: usize = 10_000;
/// Pixels of an image.
pub const PIXELS: usize = 64_000_000;
/// Bytes of an image file.
pub const IMAGE_BYTES: usize = 256 << 20;
/// Bytes of a file that is taken into memory whole: a workbook, Parquet, GML, XML, graph6 or labels.
pub const WHOLE_FILE_BYTES: usize = 1 << 30;
/// Cells in the rectangle that a sheet of a workbook uses.
pub const SHEET_CELLS: usize = 50_000_000;
/// Bytes of the text in those cells.
pub const SHEET_BYTES: usize = 256 << 20;
/// Bytes of one line of text.
pub const LINE_BYTES: usize = 32 << 20;
/// Attributes that a GraphML or GEXF file declares.
pub const ATTRIBUTES: usize = 10_000;
/// Depth of the lists in a GML file, or of the elements in XML.
pub const NESTING: usize = 64;
/// Bytes to which any gzip file, workbook or Parquet file may unpack.
pub const GZIP_FREE_BYTES: usize = 64 << 20;
/// Further bytes to which such a file may unpack, for each of its own.
pub const GZIP_RATIO: usize = 100;
