-- Deletes every row that no run and no current recipe leads to.

DELETE FROM run_rows WHERE whole NOT IN (SELECT id FROM run_rows) AND whole NOTNULL;
DELETE FROM module_rows WHERE run NOT IN (SELECT id FROM run_rows);
DELETE FROM phase_rows WHERE run NOT IN (SELECT id FROM run_rows);
DELETE FROM base_rows WHERE run NOT IN (SELECT id FROM run_rows);
DELETE FROM base_limit_rows WHERE run NOT IN (SELECT id FROM run_rows);
DELETE FROM whole_cost_rows WHERE run NOT IN (SELECT id FROM run_rows);
DELETE FROM count_rows WHERE run NOT IN (SELECT id FROM run_rows);
DELETE FROM trial_rows WHERE run NOT IN (SELECT id FROM run_rows);
DELETE FROM trial_rows WHERE session NOT IN (SELECT session FROM trial_rows WHERE run NOT NULL);
DELETE FROM tuning_rows WHERE session NOT IN (SELECT session FROM trial_rows);
DELETE FROM call_price_rows WHERE NOT EXISTS (SELECT 1 FROM run_rows);
DELETE FROM recipes WHERE NOT current AND share NOT IN (SELECT recipe FROM run_rows);
DELETE FROM kept_files WHERE share NOT IN (SELECT share FROM recipes);
DELETE FROM sized_inputs WHERE share NOT IN (SELECT sizes FROM run_rows WHERE sizes NOT NULL);

DELETE FROM shares WHERE id IN (
  SELECT id FROM shares
  EXCEPT SELECT share FROM recipes
  EXCEPT SELECT content FROM kept_files
  EXCEPT SELECT inputs FROM run_rows
  EXCEPT SELECT sizes FROM run_rows
  EXCEPT SELECT part FROM sized_inputs
  EXCEPT SELECT resolutions FROM run_rows
  EXCEPT SELECT summary FROM module_rows
  EXCEPT SELECT binding FROM module_rows
  EXCEPT SELECT fates FROM module_rows
  EXCEPT SELECT imports FROM module_rows
  EXCEPT SELECT outcome FROM module_rows);

DELETE FROM blobs WHERE share NOT IN (SELECT id FROM shares);
DELETE FROM size_rows WHERE share NOT IN (SELECT id FROM shares);
DELETE FROM function_rows WHERE share NOT IN (SELECT id FROM shares);
DELETE FROM loop_rows WHERE share NOT IN (SELECT id FROM shares);
DELETE FROM tree_methods WHERE share NOT IN (SELECT id FROM shares);
DELETE FROM tree_rows WHERE share NOT IN (SELECT id FROM shares);
DELETE FROM input_rows WHERE share NOT IN (SELECT id FROM shares);
DELETE FROM definition_rows WHERE share NOT IN (SELECT id FROM shares);
DELETE FROM fate_rows WHERE share NOT IN (SELECT id FROM shares);
DELETE FROM edge_rows WHERE share NOT IN (SELECT id FROM shares);
DELETE FROM import_rows WHERE share NOT IN (SELECT id FROM shares);
DELETE FROM outcomes WHERE share NOT IN (SELECT id FROM shares);
DELETE FROM inline_rows WHERE share NOT IN (SELECT id FROM shares);
DELETE FROM unweighed_rows WHERE share NOT IN (SELECT id FROM shares);
DELETE FROM frame_rows WHERE share NOT IN (SELECT id FROM shares);
DELETE FROM standing_rows WHERE share NOT IN (SELECT id FROM shares);
DELETE FROM emitted_rows WHERE share NOT IN (SELECT id FROM shares);

-- Imports name only what definitions and edges name.
DELETE FROM names WHERE id IN (
  SELECT id FROM names
  EXCEPT SELECT name FROM definition_rows
  EXCEPT SELECT target FROM edge_rows
  EXCEPT SELECT symbol FROM size_rows
  EXCEPT SELECT twin FROM size_rows
  EXCEPT SELECT function FROM loop_rows
  EXCEPT SELECT callee FROM loop_rows
  EXCEPT SELECT name FROM tree_rows
  EXCEPT SELECT caller FROM inline_rows
  EXCEPT SELECT callee FROM inline_rows
  EXCEPT SELECT caller FROM unweighed_rows
  EXCEPT SELECT callee FROM unweighed_rows
  EXCEPT SELECT function FROM frame_rows
  EXCEPT SELECT name FROM emitted_rows);

DELETE FROM texts WHERE id IN (
  SELECT id FROM texts
  EXCEPT SELECT name FROM module_rows
  EXCEPT SELECT reason FROM module_rows
  EXCEPT SELECT phase FROM phase_rows
  EXCEPT SELECT path FROM input_rows
  EXCEPT SELECT name FROM sized_inputs
  EXCEPT SELECT section FROM size_rows
  EXCEPT SELECT file FROM loop_rows
  EXCEPT SELECT reason FROM loop_rows
  EXCEPT SELECT kind FROM definition_rows
  EXCEPT SELECT linkage FROM definition_rows
  EXCEPT SELECT liveness FROM fate_rows
  EXCEPT SELECT linkage FROM fate_rows
  EXCEPT SELECT scope FROM fate_rows
  EXCEPT SELECT hotness FROM edge_rows
  EXCEPT SELECT reason FROM import_rows
  EXCEPT SELECT hotness FROM import_rows
  EXCEPT SELECT reason FROM inline_rows
  EXCEPT SELECT attribute FROM inline_rows WHERE attribute NOTNULL
  EXCEPT SELECT in_caller FROM inline_rows WHERE attribute NOTNULL
  EXCEPT SELECT in_callee FROM inline_rows WHERE attribute NOTNULL
  EXCEPT SELECT file FROM unweighed_rows
  EXCEPT SELECT in_caller FROM unweighed_rows
  EXCEPT SELECT in_callee FROM unweighed_rows
  EXCEPT SELECT file FROM frame_rows
  EXCEPT SELECT site FROM inline_rows WHERE site NOTNULL
  EXCEPT SELECT file FROM inline_rows);
