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

-- Why a module was compiled or reused, as an LtsReason. `reason` has it in English, for the view.
ALTER TABLE module_rows ADD COLUMN causes BLOB;

-- What LLVM decided about a link's types, which its thin link needs: see core/summary/resolutions.h.
ALTER TABLE run_rows ADD COLUMN resolutions INTEGER;
