-- The views that people query; docs/workspace.md describes them. Their columns are stable.
-- A migration drops them all, changes the tables, and then runs this script.
--
-- Names are joined, so that a filter on one can use its index. Words are subqueries, which cost
-- nothing in a query that does not read them.

CREATE VIEW runs AS
SELECT id, mode, settings, status, text_bytes, data_bytes, bss_bytes, wall_seconds, cpu_seconds,
  peak_rss_bytes, instructions, modules, reused, jobs, label, git_commit,
  datetime(started, 'unixepoch') AS started, repeat_of, planned_by_lld, message
FROM run_rows;

CREATE VIEW inputs AS
SELECT r.id AS run, (SELECT text FROM texts WHERE id = i.path) AS path,
  CASE i.kind WHEN 0 THEN 'bitcode' WHEN 1 THEN 'native' WHEN 2 THEN 'fat' WHEN 3 THEN 'archive'
    WHEN 4 THEN 'thin-archive' WHEN 5 THEN 'shared' ELSE 'other' END AS kind,
  i.size AS bytes, lower(hex(i.content)) AS hash
FROM run_rows r JOIN input_rows i ON i.share = r.inputs;

-- module_rows with each module's name: the start of every view below.
CREATE VIEW named_module_rows AS
SELECT m.*, t.text AS module FROM module_rows m JOIN texts t ON t.id = m.name;

CREATE VIEW modules AS
SELECT m.run, m.module, m.size AS bitcode_bytes,
  (SELECT sum(instructions) FROM definition_rows WHERE share = m.summary) AS instructions,
  o.text_bytes, o.data_bytes, o.bss_bytes,
  (SELECT module FROM named_module_rows WHERE run = m.run AND position = m.leader) AS compiled_with
FROM named_module_rows m LEFT JOIN outcomes o ON o.share = m.outcome;

CREATE VIEW symbols AS
SELECT m.run, m.module, n.name,
  (SELECT text FROM texts WHERE id = d.kind) AS kind,
  (SELECT text FROM texts WHERE id = d.linkage) AS linkage,
  d.instructions, f.live,
  (SELECT text FROM texts WHERE id = f.liveness) AS liveness,
  (SELECT text FROM texts WHERE id = f.linkage) AS final_linkage,
  (SELECT text FROM texts WHERE id = f.scope) AS scope,
  coalesce(n.demangled, n.name) AS demangled
FROM named_module_rows m
JOIN definition_rows d ON d.share = m.summary
LEFT JOIN names n ON n.id = d.name
LEFT JOIN fate_rows f ON f.share = m.fates AND f.position = d.position;

CREATE VIEW edges AS
SELECT m.run, m.module, s.name AS source, t.name AS target,
  CASE WHEN e.is_call THEN 'call' ELSE 'ref' END AS kind,
  (SELECT text FROM texts WHERE id = e.hotness) AS hotness
FROM named_module_rows m
JOIN edge_rows e ON e.share = m.summary
LEFT JOIN names s ON s.id = e.source
LEFT JOIN names t ON t.id = e.target;

CREATE VIEW imports AS
SELECT m.run, m.module, s.name AS symbol,
  (SELECT text FROM texts WHERE id = i.source_module) AS source_module,
  i.imported,
  (SELECT text FROM texts WHERE id = i.reason) AS reason,
  i.size, i.threshold,
  CASE WHEN i.is_call THEN 'call' ELSE 'ref' END AS kind,
  c.name AS caller,
  (SELECT text FROM texts WHERE id = i.hotness) AS hotness,
  coalesce(s.demangled, s.name) AS symbol_demangled,
  coalesce(c.demangled, c.name) AS caller_demangled
FROM named_module_rows m
JOIN import_rows i ON i.share = m.imports
LEFT JOIN names s ON s.id = i.symbol
LEFT JOIN names c ON c.id = i.caller;

CREATE VIEW inlines AS
SELECT m.run, m.module, a.name AS caller, b.name AS callee, i.inlined, i.cost, i.threshold,
  (SELECT coalesce(
      CASE WHEN v.undefined THEN (
        SELECT 'not imported: ' || t.text FROM import_rows r JOIN texts t ON t.id = r.reason
        WHERE r.share = m.imports AND r.symbol = i.callee AND NOT r.imported
          AND coalesce(r.guid = i.callee_guid, 1)) END,
      (SELECT text FROM texts WHERE id = i.reason),
      v.word)
    FROM verdicts v WHERE v.verdict = i.verdict) AS reason,
  (SELECT text FROM texts WHERE id = i.file) AS file,
  i.line, i.col,
  (SELECT word FROM verdicts WHERE verdict = i.verdict) AS verdict,
  (SELECT partial FROM verdicts WHERE verdict = i.verdict) AS cost_is_partial,
  (SELECT cost FROM whole_cost_rows
   WHERE run = m.run AND module = m.position AND position = i.position) AS whole_cost,
  (SELECT threshold FROM whole_cost_rows
   WHERE run = m.run AND module = m.position AND position = i.position) AS whole_threshold,
  coalesce(a.demangled, a.name) AS caller_demangled,
  coalesce(b.demangled, b.name) AS callee_demangled,
  i.caller_guid, i.callee_guid
FROM named_module_rows m
JOIN inline_rows i ON i.share = m.outcome
LEFT JOIN names a ON a.id = i.caller
LEFT JOIN names b ON b.id = i.callee;

CREATE VIEW functions AS
SELECT m.run, m.module, n.name, e.bytes, coalesce(n.demangled, n.name) AS demangled, e.guid
FROM named_module_rows m
JOIN emitted_rows e ON e.share = m.outcome AND e.is_function
LEFT JOIN names n ON n.id = e.name;

CREATE VIEW variables AS
SELECT m.run, m.module, n.name, e.bytes, coalesce(n.demangled, n.name) AS demangled, e.guid
FROM named_module_rows m
JOIN emitted_rows e ON e.share = m.outcome AND NOT e.is_function
LEFT JOIN names n ON n.id = e.name;

CREATE VIEW backends AS
SELECT run, module, reused, (SELECT text FROM texts WHERE id = m.reason) AS reason,
  codegen_skipped, worker
FROM named_module_rows m;

CREATE VIEW phases AS
SELECT p.run, m.module, (SELECT text FROM texts WHERE id = p.phase) AS phase, p.wall_seconds,
  p.cpu_seconds, p.peak_rss_bytes, p.instructions, p.start / 1e6 AS start_seconds
FROM phase_rows p
LEFT JOIN (SELECT run, position, (SELECT text FROM texts WHERE id = name) AS module
           FROM module_rows) m ON m.run = p.run AND m.position = p.module;
