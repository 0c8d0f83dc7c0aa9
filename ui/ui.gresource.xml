<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/ltoscope/Ltoscope">
    <file>editor/editor.ui</file>
    <file>languages/lts-assembly.lang</file>
    <file>languages/lts-ir.lang</file>
    <file>style.css</file>
    <file alias="gtk/menus.ui">shell/menus.ui</file>
    <file>shell/lesson/panel.ui</file>
    <file>shell/lesson/step-dialog.ui</file>
    <file>shell/record-dialog.ui</file>
    <file>shell/search.ui</file>
    <file>shell/shortcuts.ui</file>
    <file>shell/start-page.ui</file>
    <file>shell/workbench.ui</file>
    <file>views/code/view.ui</file>
    <file>views/compare/preview.ui</file>
    <file>views/compare/runs.ui</file>
    <file>views/compare/view.ui</file>
    <file>views/decisions/view.ui</file>
    <file>views/graph/map/page.ui</file>
    <file>views/graph/menus.ui</file>
    <file>views/graph/view.ui</file>
    <file>views/inspector/inspector.ui</file>
    <file>views/knobs/panel.ui</file>
    <file>views/modes/partitions.ui</file>
    <file>views/modes/view.ui</file>
    <file>views/overview/view.ui</file>
    <file>views/functions/view.ui</file>
    <file>views/size/view.ui</file>
    <file>views/steps/view.ui</file>
    <file>views/timeline/view.ui</file>
    <file>views/tune/bisect.ui</file>
    <file>views/tune/calls.ui</file>
    <file>views/tune/runs.ui</file>
    <file>views/tune/tuner.ui</file>
    <file>views/tune/view.ui</file>
    <file>views/view.ui</file>
    <file alias="icons/scalable/apps/org.ltoscope.Ltoscope.svg">../data/desktop/org.ltoscope.Ltoscope.svg</file>
  </gresource>
  <gresource prefix="/org/ltoscope/Ltoscope/icons/scalable/actions">
    <file alias="lts-code-symbolic.svg">icons/lts-code-symbolic.svg</file>
    <file alias="lts-compare-symbolic.svg">icons/lts-compare-symbolic.svg</file>
    <file alias="lts-decisions-symbolic.svg">icons/lts-decisions-symbolic.svg</file>
    <file alias="lts-expand-symbolic.svg">icons/lts-expand-symbolic.svg</file>
    <file alias="lts-graph-symbolic.svg">icons/lts-graph-symbolic.svg</file>
    <file alias="lts-modes-symbolic.svg">icons/lts-modes-symbolic.svg</file>
    <file alias="lts-overview-symbolic.svg">icons/lts-overview-symbolic.svg</file>
    <file alias="lts-functions-symbolic.svg">icons/lts-functions-symbolic.svg</file>
    <file alias="lts-size-symbolic.svg">icons/lts-size-symbolic.svg</file>
    <file alias="lts-steps-symbolic.svg">icons/lts-steps-symbolic.svg</file>
    <file alias="lts-timeline-symbolic.svg">icons/lts-timeline-symbolic.svg</file>
    <file alias="lts-tune-symbolic.svg">icons/lts-tune-symbolic.svg</file>
  </gresource>
</gresources>
