-- The tables of a workspace. People query the views of views.sql instead.
--
-- A run is a row of run_rows, and a row of module_rows for each module. All that is large hangs
-- from those as a *share*: a set of rows, or a blob, that is named by a hash of its content and
-- stored once however many runs have it.

-- Symbols' names. `demangled` is NULL for a name that is not mangled.
CREATE TABLE names (id INTEGER PRIMARY KEY, name TEXT UNIQUE, demangled TEXT);
-- All other text that repeats: modules, paths, reasons, and words such as a linkage.
CREATE TABLE texts (id INTEGER PRIMARY KEY, text TEXT UNIQUE);

CREATE TABLE shares (id INTEGER PRIMARY KEY, hash BLOB, kind INTEGER, UNIQUE (hash, kind));
CREATE TABLE blobs (share INTEGER PRIMARY KEY, data BLOB);

-- `arguments` and `command` are GVariants of type aay.
CREATE TABLE recipes (
  share INTEGER PRIMARY KEY, current INTEGER, directory TEXT, arguments BLOB, linker TEXT,
  linker_version TEXT, command_directory TEXT, command BLOB, owner TEXT, driver BLOB,
  compile_level TEXT
);
CREATE TABLE kept_files (
  share INTEGER, position INTEGER, path TEXT, content INTEGER,
  PRIMARY KEY (share, position)
) WITHOUT ROWID;

-- `process` identifies the process that is building a run.
CREATE TABLE run_rows (
  id INTEGER PRIMARY KEY AUTOINCREMENT, status TEXT, process TEXT, message TEXT, mode TEXT,
  settings TEXT, label TEXT, git_commit TEXT, started INTEGER, repeat_of INTEGER,
  planned_by_lld INTEGER, jobs INTEGER, modules INTEGER, reused INTEGER, text_bytes INTEGER,
  data_bytes INTEGER, bss_bytes INTEGER, program BLOB, wall_seconds REAL, cpu_seconds REAL,
  peak_rss_bytes INTEGER, instructions INTEGER, recipe INTEGER, inputs INTEGER
);

CREATE TABLE module_rows (
  run INTEGER, position INTEGER, name INTEGER, rank INTEGER, file BLOB, file_offset INTEGER,
  size INTEGER, summary INTEGER, binding INTEGER, fates INTEGER, imports INTEGER, outcome INTEGER,
  leader INTEGER, reused INTEGER, codegen_skipped INTEGER, reason INTEGER, worker INTEGER,
  object BLOB, dwarf BLOB,
  PRIMARY KEY (run, position)
) WITHOUT ROWID;

-- `module` is a position, or -1 for the link itself. `start` is in microseconds.
CREATE TABLE phase_rows (
  run INTEGER, module INTEGER, position INTEGER, phase INTEGER, start INTEGER, wall_seconds REAL,
  cpu_seconds REAL, peak_rss_bytes INTEGER, instructions INTEGER,
  PRIMARY KEY (run, module, position)
) WITHOUT ROWID;

CREATE TABLE input_rows (
  share INTEGER, position INTEGER, path INTEGER, kind INTEGER, content BLOB, size INTEGER,
  PRIMARY KEY (share, position)
) WITHOUT ROWID;

-- The large tables are ordered by the name that is most often asked for, so that a lookup is one
-- seek a module, and no second index has to be written.
CREATE TABLE definition_rows (
  share INTEGER, name INTEGER, position INTEGER, kind INTEGER, linkage INTEGER,
  instructions INTEGER,
  PRIMARY KEY (share, name, position)
) WITHOUT ROWID;

CREATE TABLE fate_rows (
  share INTEGER, position INTEGER, live INTEGER, liveness INTEGER, linkage INTEGER, scope INTEGER,
  PRIMARY KEY (share, position)
) WITHOUT ROWID;

CREATE TABLE edge_rows (
  share INTEGER, target INTEGER, position INTEGER, source INTEGER, is_call INTEGER, hotness INTEGER,
  PRIMARY KEY (share, target, position)
) WITHOUT ROWID;

-- `guid` is NULL except for a static, whose name alone is ambiguous.
CREATE TABLE import_rows (
  share INTEGER, symbol INTEGER, position INTEGER, guid INTEGER, source_module INTEGER,
  imported INTEGER, reason INTEGER, size INTEGER, threshold INTEGER, caller INTEGER,
  hotness INTEGER, is_call INTEGER,
  PRIMARY KEY (share, symbol, position)
) WITHOUT ROWID;

CREATE TABLE outcomes (
  share INTEGER PRIMARY KEY, text_bytes INTEGER, data_bytes INTEGER, bss_bytes INTEGER
);

CREATE TABLE inline_rows (
  share INTEGER, callee INTEGER, position INTEGER, caller INTEGER, callee_guid INTEGER,
  caller_guid INTEGER, inlined INTEGER, verdict INTEGER, cost INTEGER, threshold INTEGER,
  reason INTEGER, file INTEGER, line INTEGER, col INTEGER,
  PRIMARY KEY (share, callee, position)
) WITHOUT ROWID;

-- What a refused call costs when LLVM counts to the end. These rows are added on demand, a module
-- at a time; `position` is that of inline_rows. `verdict` is NULL where the count was not repeatable.
CREATE TABLE whole_cost_rows (
  run INTEGER, module INTEGER, position INTEGER, verdict INTEGER, cost INTEGER, threshold INTEGER,
  reason TEXT,
  PRIMARY KEY (run, module, position)
) WITHOUT ROWID;

CREATE TABLE emitted_rows (
  share INTEGER, name INTEGER, position INTEGER, guid INTEGER, bytes INTEGER, is_function INTEGER,
  PRIMARY KEY (share, name, position)
) WITHOUT ROWID;

-- What each LtsInlineVerdict means.
CREATE TABLE verdicts (verdict INTEGER PRIMARY KEY, word TEXT, partial INTEGER, undefined INTEGER);

-- Typical proportions, so that the planner goes from a run to its modules to their rows.
ANALYZE sqlite_schema;
INSERT INTO sqlite_stat1 VALUES
  ('run_rows', NULL, '10'),
  ('names', 'sqlite_autoindex_names_1', '100000 1'),
  ('texts', 'sqlite_autoindex_texts_1', '5000 1'),
  ('module_rows', 'module_rows', '5000 500 1'),
  ('phase_rows', 'phase_rows', '10000 1000 3 1'),
  ('input_rows', 'input_rows', '2000 500 1'),
  ('definition_rows', 'definition_rows', '200000 200 1 1'),
  ('fate_rows', 'fate_rows', '200000 200 1'),
  ('edge_rows', 'edge_rows', '500000 500 2 1'),
  ('import_rows', 'import_rows', '1000000 300 1 1'),
  ('inline_rows', 'inline_rows', '2000000 500 2 1'),
  ('emitted_rows', 'emitted_rows', '200000 50 1 1');
ANALYZE sqlite_schema;
