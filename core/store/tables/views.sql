-- The views that people query; docs/workspace.md describes them. Their columns are stable.
-- A migration drops them all, changes the tables, and then runs this script.
--
-- Names are joined, so that a filter on one can use its index. Words are subqueries, which cost
-- nothing in a query that does not read them.

CREATE VIEW runs AS
SELECT id, mode, settings, status, text_bytes, data_bytes, bss_bytes, wall_seconds, cpu_seconds,
  peak_rss_bytes, instructions, modules, reused, jobs, label, git_commit,
  datetime(started, 'unixepoch') AS started, repeat_of, planned_by_lld, message
FROM run_rows WHERE whole ISNULL;

CREATE VIEW targets AS
SELECT whole AS run, target AS link, settings, status, text_bytes, data_bytes, bss_bytes, wall_seconds,
  cpu_seconds, modules, reused, message
FROM run_rows WHERE whole NOTNULL;

CREATE VIEW inputs AS
SELECT r.number AS run, (SELECT text FROM texts WHERE id = i.path) AS path,
  CASE i.kind WHEN 0 THEN 'bitcode' WHEN 1 THEN 'native' WHEN 2 THEN 'fat' WHEN 3 THEN 'archive'
    WHEN 4 THEN 'thin-archive' WHEN 5 THEN 'shared' ELSE 'other' END AS kind,
  i.size AS bytes, lower(hex(i.content)) AS hash, r.target AS link
FROM run_rows r JOIN input_rows i ON i.share = r.inputs;

-- module_rows with each module's name: the start of every view below.
CREATE VIEW named_module_rows AS
SELECT m.*, t.text AS module, r.number, r.target
FROM run_rows r CROSS JOIN module_rows m ON m.run = r.id JOIN texts t ON t.id = m.name;

CREATE VIEW modules AS
SELECT m.number AS run, m.module, m.size AS bitcode_bytes,
  (SELECT sum(instructions) FROM definition_rows WHERE share = m.summary) AS instructions,
  o.text_bytes, o.data_bytes, o.bss_bytes,
  (SELECT module FROM named_module_rows WHERE run = m.run AND position = m.leader) AS compiled_with,
  m.target AS link
FROM named_module_rows m LEFT JOIN outcomes o ON o.share = m.outcome;

CREATE VIEW symbols AS
SELECT m.number AS run, m.module, n.name,
  (SELECT text FROM texts WHERE id = d.kind) AS kind,
  (SELECT text FROM texts WHERE id = d.linkage) AS linkage,
  d.instructions, f.live,
  (SELECT text FROM texts WHERE id = f.liveness) AS liveness,
  (SELECT text FROM texts WHERE id = f.linkage) AS final_linkage,
  (SELECT text FROM texts WHERE id = f.scope) AS scope,
  coalesce(n.demangled, n.name) AS demangled, m.target AS link
FROM named_module_rows m
JOIN definition_rows d ON d.share = m.summary
LEFT JOIN names n ON n.id = d.name
LEFT JOIN fate_rows f ON f.share = m.fates AND f.position = d.position;

CREATE VIEW edges AS
SELECT m.number AS run, m.module, s.name AS source, t.name AS target,
  CASE WHEN e.is_call THEN 'call' ELSE 'ref' END AS kind,
  (SELECT text FROM texts WHERE id = e.hotness) AS hotness, m.target AS link
FROM named_module_rows m
JOIN edge_rows e ON e.share = m.summary
LEFT JOIN names s ON s.id = e.source
LEFT JOIN names t ON t.id = e.target;

CREATE VIEW imports AS
SELECT m.number AS run, m.module, s.name AS symbol,
  (SELECT text FROM texts WHERE id = i.source_module) AS source_module,
  i.imported,
  (SELECT text FROM texts WHERE id = i.reason) AS reason,
  i.size, i.threshold,
  CASE WHEN i.is_call THEN 'call' ELSE 'ref' END AS kind,
  c.name AS caller,
  (SELECT text FROM texts WHERE id = i.hotness) AS hotness,
  coalesce(s.demangled, s.name) AS symbol_demangled,
  coalesce(c.demangled, c.name) AS caller_demangled, m.target AS link
FROM named_module_rows m
JOIN import_rows i ON i.share = m.imports
LEFT JOIN names s ON s.id = i.symbol
LEFT JOIN names c ON c.id = i.caller;

-- inline_rows with what depends on the run. The sum is that of lts_bonuses_add().
CREATE VIEW run_inline_rows AS
SELECT m.run, r.number, r.target, m.position AS module_position, m.name AS module_name, m.imports, i.*, t.base, t.basis,
  t.knob,
  coalesce(i.threshold, t.base + t.base * i.one_block / 100 +
    CASE i.vector WHEN 0 THEN 0 WHEN 75 THEN t.base * 3 / 2 - t.base * 3 / 2 / 2
      ELSE t.base * 3 / 2 END) AS run_threshold,
  coalesce(i.partial, (SELECT partial FROM verdicts WHERE verdict = i.verdict)) AS is_partial
FROM run_rows r
CROSS JOIN module_rows m ON m.run = r.id
JOIN inline_rows i ON i.share = m.outcome
LEFT JOIN base_rows t ON t.run = m.run AND t.class = i.class;

CREATE VIEW inlines AS
SELECT i.number AS run, m.text AS module, a.name AS caller, b.name AS callee, i.inlined, i.cost,
  i.run_threshold AS threshold,
  (SELECT coalesce(
      CASE WHEN v.undefined THEN (
        SELECT 'not imported: ' || t.text FROM import_rows r JOIN texts t ON t.id = r.reason
        WHERE r.share = i.imports AND r.symbol = i.callee AND NOT r.imported
          AND coalesce(r.guid = i.callee_guid, 1)) END,
      (SELECT text FROM texts WHERE id = i.reason),
      v.word)
    FROM verdicts v WHERE v.verdict = i.verdict) AS reason,
  (SELECT text FROM texts WHERE id = i.file) AS file,
  i.line, i.col,
  (SELECT word FROM verdicts WHERE verdict = i.verdict) AS verdict,
  i.is_partial AS cost_is_partial,
  iif(i.partial = 0, i.cost, (SELECT cost FROM whole_cost_rows
    WHERE run = i.run AND module = i.module_position AND position = i.position)) AS whole_cost,
  iif(i.partial = 0, i.run_threshold, (SELECT threshold FROM whole_cost_rows
    WHERE run = i.run AND module = i.module_position AND position = i.position)) AS whole_threshold,
  coalesce(a.demangled, a.name) AS caller_demangled,
  coalesce(b.demangled, b.name) AS callee_demangled,
  i.caller_guid, i.callee_guid, i.position AS decision, i.basis, i.knob, i.base,
  i.one_block AS one_block_bonus, i.vector AS vector_bonus, i.last_call AS last_call_bonus,
  i.turn AS inlined_from, i.through AS frame, coalesce(i.knows_chain, 0) AS chain_is_whole,
  (SELECT text FROM texts WHERE id = i.attribute) AS conflict,
  (SELECT text FROM texts WHERE id = i.in_caller) AS in_caller,
  (SELECT text FROM texts WHERE id = i.in_callee) AS in_callee,
  CASE i.call_end WHEN 1 THEN 'call' WHEN 2 THEN 'no call' WHEN 3 THEN 'no caller' END AS in_object,
  i.target AS link
FROM run_inline_rows i
JOIN texts m ON m.id = i.module_name
LEFT JOIN names a ON a.id = i.caller
LEFT JOIN names b ON b.id = i.callee;

CREATE VIEW inline_ranges AS
SELECT m.number AS run, m.module, i.position AS decision, a.name AS caller, b.name AS callee, i.inlined,
  k.knob,
  CASE WHEN i.verdict != 2 AND k.floor < i.turn THEN i.turn END AS low,
  CASE WHEN i.verdict = 2 AND k.ceiling >= i.turn THEN i.turn - 1 END AS high,
  i.nested = 0 AND NOT (SELECT may_defer FROM outcomes WHERE share = m.outcome) AS exact,
  m.target AS link
FROM named_module_rows m
JOIN inline_rows i ON i.share = m.outcome
JOIN base_limit_rows k ON k.run = m.run AND k.class = i.class
LEFT JOIN names a ON a.id = i.caller
LEFT JOIN names b ON b.id = i.callee;

CREATE VIEW inline_frames AS
SELECT m.number AS run, m.module, f.number AS frame, n.name AS function,
  (SELECT text FROM texts WHERE id = f.file) AS file, f.line, f.col, f.outer_frame,
  coalesce(n.demangled, n.name) AS demangled, m.target AS link
FROM named_module_rows m
JOIN frame_rows f ON f.share = m.outcome
LEFT JOIN names n ON n.id = f.function;

CREATE VIEW unweighed_calls AS
SELECT m.number AS run, m.module, a.name AS caller, b.name AS callee,
  (SELECT word FROM verdicts WHERE verdict = u.verdict) AS verdict,
  (SELECT text FROM texts WHERE id = u.file) AS file, u.line, u.col, u.through AS frame,
  u.knows_chain AS chain_is_whole,
  (SELECT text FROM texts WHERE id = u.in_caller) AS call_type,
  (SELECT text FROM texts WHERE id = u.in_callee) AS callee_type,
  coalesce(a.demangled, a.name) AS caller_demangled,
  coalesce(b.demangled, b.name) AS callee_demangled, m.target AS link
FROM named_module_rows m
JOIN unweighed_rows u ON u.share = m.outcome
LEFT JOIN names a ON a.id = u.caller
LEFT JOIN names b ON b.id = u.callee;

CREATE VIEW functions AS
SELECT m.number AS run, m.module, n.name, e.bytes, coalesce(n.demangled, n.name) AS demangled, e.guid,
  m.target AS link
FROM named_module_rows m
JOIN emitted_rows e ON e.share = m.outcome AND e.is_function
LEFT JOIN names n ON n.id = e.name;

CREATE VIEW variables AS
SELECT m.number AS run, m.module, n.name, e.bytes, coalesce(n.demangled, n.name) AS demangled, e.guid,
  m.target AS link
FROM named_module_rows m
JOIN emitted_rows e ON e.share = m.outcome AND NOT e.is_function
LEFT JOIN names n ON n.id = e.name;

-- size_rows with each one's run and input: the start of the next two views. `fate` is an
-- LtsLinkFate, and the kinds are LtsByteKind's.
CREATE VIEW run_size_rows AS
SELECT r.id AS run, r.number, r.target, (SELECT text FROM texts WHERE id = i.name) AS module, s.*,
  CASE s.kind WHEN 0 THEN 'function' WHEN 1 THEN 'variable' WHEN 2 THEN 'table' WHEN 3 THEN 'string'
    WHEN 4 THEN 'unwind entry' WHEN 5 THEN 'exception table' WHEN 6 THEN 'relocation'
    WHEN 7 THEN 'dynamic symbol' WHEN 8 THEN 'PLT or GOT entry' WHEN 9 THEN 'padding'
    ELSE 'other' END AS word
FROM run_rows r
CROSS JOIN sized_inputs i ON i.share = r.sizes
CROSS JOIN size_rows s ON s.share = i.part;

CREATE VIEW sizes AS
SELECT number AS run, module, (SELECT text FROM texts WHERE id = s.section) AS section,
  (SELECT name FROM names WHERE id = s.symbol) AS symbol, word AS kind, bytes, target AS link
FROM run_size_rows s WHERE fate < 2;

CREATE VIEW removed AS
SELECT number AS run, module, (SELECT name FROM names WHERE id = s.symbol) AS symbol, word AS kind, bytes,
  iif(fate = 2, 'gc-sections', 'icf') AS removed_by,
  (SELECT name FROM names WHERE id = s.twin) AS folded_into, target AS link
FROM run_size_rows s WHERE fate >= 2;

-- The trees of the functions that the linker kept. The methods are LtsTreeMethod's.
CREATE VIEW inline_trees AS
SELECT m.number AS run, m.module, (SELECT name FROM names WHERE id = t.function) AS function,
  t.position AS node, nullif(t.parent, t.root) AS parent, t.depth,
  (SELECT name FROM names WHERE id = t.name) AS callee, t.copies, t.bytes, t.own_bytes,
  iif(t.at_link, 'link', 'compile') AS stage,
  (SELECT CASE method WHEN 1 THEN 'line tables' WHEN 3 THEN 'side compile' ELSE 'scaled' END
   FROM tree_methods WHERE share = m.outcome) AS method, m.target AS link
FROM named_module_rows m
CROSS JOIN tree_rows t ON t.share = m.outcome AND t.depth > 0
CROSS JOIN tree_rows f ON f.share = t.share AND f.function = t.function AND f.position = t.root
LEFT JOIN (SELECT DISTINCT run, guid FROM run_size_rows WHERE fate >= 2) gone
  ON gone.run = m.run AND gone.guid = f.guid
WHERE gone.run ISNULL;

CREATE VIEW inlined_code AS
SELECT run, module, function, callee, sum(copies) AS copies, sum(own_bytes) AS bytes, link
FROM inline_trees GROUP BY run, link, module, function, callee;

CREATE VIEW stack_frames AS
SELECT m.number AS run, m.module, (SELECT name FROM names WHERE id = f.function) AS function,
  f.stack AS bytes, f.own_locals AS own_variables, f.inlined_locals AS inlined_variables,
  m.target AS link
FROM named_module_rows m JOIN function_rows f ON f.share = m.outcome AND f.stack > 0;

CREATE VIEW loops AS
SELECT m.number AS run, m.module, (SELECT name FROM names WHERE id = l.function) AS function,
  (SELECT text FROM texts WHERE id = l.file) AS file, nullif(l.line, 0) AS line,
  iif(l.line, l.col, NULL) AS col, l.width > 0 AS vectorized, nullif(l.width, 0) AS width,
  (SELECT text FROM texts WHERE id = l.reason) AS reason,
  (SELECT name FROM names WHERE id = l.callee) AS callee, m.target AS link
FROM named_module_rows m JOIN loop_rows l ON l.share = m.outcome;

CREATE VIEW backends AS
SELECT number AS run, module, reused, (SELECT text FROM texts WHERE id = m.reason) AS reason,
  codegen_skipped, worker, pipelines, pipelines_reused, functions, functions_reused,
  target AS link
FROM named_module_rows m;

CREATE VIEW phases AS
SELECT r.number AS run, m.module, (SELECT text FROM texts WHERE id = p.phase) AS phase, p.wall_seconds,
  p.cpu_seconds, p.peak_rss_bytes, p.instructions, p.start / 1e6 AS start_seconds,
  r.target AS link
FROM run_rows r
CROSS JOIN phase_rows p ON p.run = r.id
LEFT JOIN (SELECT run, position, (SELECT text FROM texts WHERE id = name) AS module
           FROM module_rows) m ON m.run = p.run AND m.position = p.module;

CREATE VIEW trials AS
SELECT session, command, run, settings, bytes, benchmark, score_kind, rounds, score, margin,
  check_score, link_seconds, verdict, failure
FROM trial_rows;

CREATE VIEW call_counts AS
SELECT (SELECT number FROM run_rows WHERE id = run) AS run, caller, callee,
  iif(sampled, NULL, count) AS calls, iif(sampled, count, NULL) AS samples
FROM count_rows;
