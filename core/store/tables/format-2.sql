-- From format 1 to format 2.
--
-- Until a release has written this format, a change to the tables goes at the end of this script,
-- under a comment of its own. It must leave the rows of earlier runs as the views show them. A new
-- table also needs its lines in sweep.sql, and what people query belongs in views.sql.
-- Do not rename a table or a column: SQLite refuses while a user's own view is without ours.

-- Format 1 left Rust's names half demangled, and any name unbounded. The function is in schema.c.
UPDATE names SET demangled = demangle_again(name, demangled)
WHERE demangled NOT NULL AND demangled != demangle_again(name, demangled);

-- A summary is named by its bitcode, of which a later reader may make another. `version` is
-- LTS_SUMMARY_REVISION for a summary, and 0 for shares that are named by their own content.
CREATE TEMP TABLE old_shares AS SELECT * FROM shares;
DROP TABLE shares;
CREATE TABLE shares (
  id INTEGER PRIMARY KEY, hash BLOB, kind INTEGER, version INTEGER, UNIQUE (hash, kind, version)
);
INSERT INTO shares SELECT id, hash, kind, iif(kind = 4, 1, 0) FROM old_shares;
DROP TABLE old_shares;

-- A recipe follows its project to another folder, and its response files through edits. `written` is
-- the link's words before those files were read, and `workspace_folder` where this file then was.
ALTER TABLE recipes ADD COLUMN written BLOB DEFAULT x'';
ALTER TABLE recipes ADD COLUMN workspace_folder TEXT;

-- A project has several current recipes, each with the name of its `target`. Its run is a row with
-- the totals, and a row for each link, which has that run as its `whole`.
ALTER TABLE recipes ADD COLUMN target TEXT;
ALTER TABLE run_rows ADD COLUMN whole INTEGER;
ALTER TABLE run_rows ADD COLUMN target TEXT;
ALTER TABLE run_rows ADD COLUMN number INTEGER AS (coalesce(whole, id));
CREATE INDEX runs_by_number ON run_rows (number);
CREATE INDEX runs_by_whole ON run_rows (whole);

-- Why a module was compiled or reused, as an LtsReason. `reason` has it in English, for the view.
ALTER TABLE module_rows ADD COLUMN causes BLOB;

-- A backend's LtsStepCounts.
ALTER TABLE module_rows ADD COLUMN pipelines INTEGER;
ALTER TABLE module_rows ADD COLUMN pipelines_reused INTEGER;
ALTER TABLE module_rows ADD COLUMN functions INTEGER;
ALTER TABLE module_rows ADD COLUMN functions_reused INTEGER;

-- The bytes of a run's program. `sizes` is a share of sized_inputs, each of which has a share of
-- size_rows, its `part`. Their columns are LtsSizeRow's.
ALTER TABLE run_rows ADD COLUMN sizes INTEGER;
ALTER TABLE run_rows ADD COLUMN bss_padding INTEGER;
CREATE TABLE sized_inputs (
  share INTEGER, position INTEGER, name INTEGER, part INTEGER, PRIMARY KEY (share, position)
) WITHOUT ROWID;
CREATE TABLE size_rows (
  share INTEGER, position INTEGER, symbol INTEGER, guid INTEGER, section INTEGER, kind INTEGER,
  bytes INTEGER, fate INTEGER, twin INTEGER, twin_guid INTEGER,
  PRIMARY KEY (share, position)
) WITHOUT ROWID;

-- An outcome's LtsCodeFacts. Its trees may be added later; it has a row of tree_methods once they are.
-- `root` and `parent` are the positions of other nodes.
CREATE TABLE function_rows (
  share INTEGER, function INTEGER, position INTEGER, guid INTEGER, stack INTEGER, own_locals INTEGER,
  inlined_locals INTEGER, culprit INTEGER, n_vectorized INTEGER, n_scalar INTEGER,
  PRIMARY KEY (share, function, position)
) WITHOUT ROWID;
CREATE TABLE loop_rows (
  share INTEGER, function INTEGER, position INTEGER, guid INTEGER, file INTEGER, line INTEGER,
  col INTEGER, width INTEGER, reason INTEGER, callee INTEGER,
  PRIMARY KEY (share, function, position)
) WITHOUT ROWID;
CREATE TABLE tree_methods (share INTEGER PRIMARY KEY, method INTEGER);
CREATE TABLE tree_rows (
  share INTEGER, function INTEGER, position INTEGER, root INTEGER, parent INTEGER, depth INTEGER,
  name INTEGER, guid INTEGER, copies INTEGER, bytes INTEGER, own_bytes INTEGER, at_link INTEGER,
  in_vector_loop INTEGER,
  PRIMARY KEY (share, function, position)
) WITHOUT ROWID;

-- What LLVM decided about a link's types, which its thin link needs: see core/summary/resolutions.h.
ALTER TABLE run_rows ADD COLUMN resolutions INTEGER;

-- Whole inline decisions; the columns are LtsInline's. `class` is an LtsCallClass. Where it is
-- known, `threshold` is NULL and follows from the run's base_rows, so that runs with other knobs
-- can share the row. `partial` is NULL in the rows of format 1, where every refusal's cost is.
ALTER TABLE inline_rows ADD COLUMN partial INTEGER;
ALTER TABLE inline_rows ADD COLUMN class INTEGER;
ALTER TABLE inline_rows ADD COLUMN one_block INTEGER;
ALTER TABLE inline_rows ADD COLUMN vector INTEGER;
ALTER TABLE inline_rows ADD COLUMN last_call INTEGER;
ALTER TABLE inline_rows ADD COLUMN turn INTEGER;
ALTER TABLE inline_rows ADD COLUMN nested INTEGER;
ALTER TABLE inline_rows ADD COLUMN ordinal INTEGER;
ALTER TABLE inline_rows ADD COLUMN through INTEGER;
ALTER TABLE inline_rows ADD COLUMN knows_chain INTEGER;
ALTER TABLE inline_rows ADD COLUMN call_end INTEGER;
ALTER TABLE inline_rows ADD COLUMN attribute INTEGER;
ALTER TABLE inline_rows ADD COLUMN in_caller INTEGER;
ALTER TABLE inline_rows ADD COLUMN in_callee INTEGER;

-- The calls that are left in a module although the inliner did not refuse them.
CREATE TABLE unweighed_rows (
  share INTEGER, callee INTEGER, position INTEGER, caller INTEGER, callee_guid INTEGER,
  caller_guid INTEGER, verdict INTEGER, file INTEGER, line INTEGER, col INTEGER, through INTEGER,
  knows_chain INTEGER, in_caller INTEGER, in_callee INTEGER,
  PRIMARY KEY (share, callee, position)
) WITHOUT ROWID;

CREATE TABLE frame_rows (
  share INTEGER, number INTEGER, function INTEGER, file INTEGER, line INTEGER, col INTEGER,
  outer_frame INTEGER,
  PRIMARY KEY (share, number)
) WITHOUT ROWID;

-- An outcome's LtsStanding.
ALTER TABLE outcomes ADD COLUMN rigid INTEGER DEFAULT 1;
ALTER TABLE outcomes ADD COLUMN may_defer INTEGER;
CREATE TABLE standing_rows (
  share INTEGER, slot INTEGER, low INTEGER, high INTEGER, PRIMARY KEY (share, slot)
) WITHOUT ROWID;

-- The base of each class in a run, and where it is from. With all other knobs as they are, one knob
-- sets that base to its own value, held between `floor` and `ceiling`.
CREATE TABLE base_rows (
  run INTEGER, class INTEGER, base INTEGER, basis TEXT, knob TEXT, PRIMARY KEY (run, class)
) WITHOUT ROWID;
CREATE TABLE base_limit_rows (
  run INTEGER, class INTEGER, knob TEXT, floor INTEGER, ceiling INTEGER,
  PRIMARY KEY (run, class, knob)
) WITHOUT ROWID;

-- A decision's site for inline replay, in runs that steer single calls.
ALTER TABLE inline_rows ADD COLUMN site INTEGER;

-- What `tune` and `modes` measured; the columns are LtsTrialRow's.
CREATE TABLE trial_rows (
  session INTEGER, position INTEGER, command TEXT, run INTEGER, settings TEXT, bytes INTEGER,
  benchmark TEXT, score_kind TEXT, rounds INTEGER, score REAL, squares REAL, margin REAL,
  check_score REAL, link_seconds REAL, verdict TEXT, failure TEXT, inputs BLOB, workload BLOB,
  PRIMARY KEY (session, position)
) WITHOUT ROWID;

-- How often one function of a run's program called another.
CREATE TABLE count_rows (
  run INTEGER, caller_guid INTEGER, callee_guid INTEGER, caller TEXT, callee TEXT, count INTEGER,
  sampled INTEGER,
  PRIMARY KEY (run, caller_guid, callee_guid)
) WITHOUT ROWID;

-- What the latest search that chose a rule about a single call got for it.
CREATE TABLE call_price_rows (
  rule TEXT PRIMARY KEY, calls INTEGER, instructions INTEGER, bytes INTEGER
) WITHOUT ROWID;

-- What the window needs to show a session of `tune` again; the columns are LtsTuningRow's.
CREATE TABLE tuning_rows (
  session INTEGER PRIMARY KEY, target TEXT, start_run INTEGER, chosen_run INTEGER, last_run INTEGER,
  owner TEXT, record TEXT
);

-- An outcome's decisions, counted. Verdict 4 is that the callee had no definition.
ALTER TABLE outcomes ADD COLUMN n_decisions INTEGER;
ALTER TABLE outcomes ADD COLUMN n_inlined INTEGER;
ALTER TABLE outcomes ADD COLUMN n_without_body INTEGER;
UPDATE outcomes SET (n_decisions, n_inlined, n_without_body) =
  (SELECT count(*), total(inlined), total(verdict = 4) FROM inline_rows i
   WHERE i.share = outcomes.share);
