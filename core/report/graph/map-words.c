#include "core/report/graph/map-words.h"

#include "core/base/format.h"
#include "core/base/i18n.h"

static const char *get_name(const LtsModuleMap *map, guint32 position) {
  const LtsMapGroup *group = lts_module_map_get(map, position);
  return group->module == LTS_NONE ? group->path : group->label;
}

char *lts_map_cell_dup_title(const LtsModuleMap *map, LtsMapCell cell) {
  const char *importers = get_name(map, cell.importers), *sources = get_name(map, cell.sources);
  if (cell.sources == 0)
    return g_strdup_printf(_("Into %s"), importers);
  if (cell.importers == 0)
    return g_strdup_printf(_("From %s"), sources);
  return cell.importers == cell.sources ? g_strdup_printf(_("Within %s"), sources)
                                        : g_strdup_printf(_("Into %s from %s"), importers, sources);
}

char *lts_traffic_describe(LtsTraffic traffic) {
  LtsFigure taken = lts_format_count(traffic.taken), refused = lts_format_count(traffic.refused);
  return traffic.foreseen == traffic.taken
             ? g_strdup_printf(_("%s imported, %s refused"), taken.text, refused.text)
             : g_strdup_printf(_("%s imported (%s with the knobs), %s refused"), taken.text,
                               lts_format_count(traffic.foreseen).text, refused.text);
}

char *lts_crossing_describe(const LtsCrossing *crossing) {
  LtsTraffic traffic = crossing->traffic;
  if (traffic.taken + traffic.refused > 1 || traffic.foreseen > 1)
    return lts_traffic_describe(traffic);
  if (traffic.foreseen != traffic.taken)
    return g_strdup(traffic.taken ? _("✓ would be lost") : _("✗ would be imported"));
  return traffic.taken
             ? g_strdup(_("✓ imported"))
             : g_strconcat("✗ ", _(lts_import_reason_get_name(crossing->import.reason)), NULL);
}
